"""From the stream of tokens to the corpus: which tokens count, as which terms, and how each is written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain

import numpy as np
from scipy import sparse

from generator.arrays import Flags, Floats, Ints, Sparse, tally
from generator.documents import Document
from generator.presets import Settings
from generator.text.corpus import Corpus
from generator.text.terms.duplicates import find_repeats, find_series, find_twins
from generator.text.terms.merit import form_merit, independence, negation_merit, phrase_merit
from generator.text.terms.negation import find_negations
from generator.text.terms.phrases import Phrases, are_whole, best_of_each, find_phrases, join_words
from generator.text.tokens import Role
from generator.text.tokens.stop_words import DECLINING
from generator.text.tokens.stream import Stream

_LONGEST_NON_ANSWER = 8  # words


@dataclass(frozen=True, eq=False)
class _Terms:
    """The stems come first, then the phrases, and then the negations of both."""

    names: list[str]
    merit: Floats
    phrase_stems: dict[int, tuple[int, ...]]
    places: Ints  # the token at which each use of a term starts
    used: Ints  # the term of each use
    is_said: Flags  # for each use: not if it is negated, or only a part of a word


def count_terms(
    documents: Sequence[Document], stream: Stream, query_words: Flags, settings: Settings
) -> Corpus:
    """`query_words` marks the tokens that are query terms."""
    usable = _near(query_words, stream, settings.window)
    if settings.mask_queries:
        usable &= ~query_words
    terms, twins = _find_terms(stream, usable, with_phrases=settings.refined), find_twins(stream)
    owners, titled, size = stream.owners[terms.places], stream.in_title[terms.places], len(terms.names)

    def matrix(chosen: Flags, weights: Floats) -> Sparse:
        cells = owners[chosen], terms.used[chosen]
        return sparse.csr_array((weights[chosen], cells), (len(documents), size))

    weights = (titled & settings.refined) + np.float32(1)
    counted = (tally(terms.used, size) >= settings.min_frequency)[terms.used]
    if settings.min_documents > 1:
        holders = np.bincount(matrix(counted, weights).indices, minlength=size)
        counted &= (holders >= settings.min_documents)[terms.used]
    repeated, originality = find_repeats(stream, twins)
    is_boilerplate, originality = repeated[terms.places] & settings.refined, originality[terms.places]
    # A title that a whole series shares still counts where it is all that a document is called.
    has_own_title = np.bincount(owners[titled & ~is_boilerplate], minlength=len(documents)) > 0
    in_title = counted & titled & ~(is_boilerplate & has_own_title[owners])
    is_mention = terms.is_said & (in_title | (counted & ~is_boilerplate))
    return Corpus(
        documents=tuple(documents),
        language=stream.ranked_languages[0],
        stream=replace(stream),  # This drops the arrays that the stream has cached for every token.
        counts=matrix(counted & ~is_boilerplate, weights),
        titles=matrix(in_title, weights).sign(),
        mentions=matrix(is_mention, np.maximum(originality, titled)).minimum(1),
        names=np.array(terms.names, object),
        merit=terms.merit,
        phrase_stems=terms.phrase_stems,
        twins=twins,
        series=find_series(documents),
        non_answers=_non_answers(stream),
        titles_may_name=settings.min_documents == 1,
    )


def _near(marked: Flags, stream: Stream, window: int) -> Flags:
    """Tokens within `window` words of a marked one. A document without any is kept whole."""
    if not window or not marked.any():
        return np.ones(len(marked), bool)
    # The gap between documents keeps a window from reaching into the next.
    position = np.cumsum(stream.roles > Role.PAUSE) + stream.owners * np.int64(window + 1)
    marks = position[marked]
    near = np.searchsorted(marks, position + window, "right") > np.searchsorted(marks, position - window)
    result: Flags = near | ~stream.by_token(np.logical_or.reduceat(marked, stream.starts[:-1]))
    return result


def _find_terms(stream: Stream, usable: Flags, *, with_phrases: bool) -> _Terms:
    words: Ints = np.flatnonzero(usable & (stream.roles >= Role.PLAIN)).astype(np.int32)
    shown = _commonest_forms(stream)
    names, by_stem = [stream.spellings[form] for form in shown.tolist()], form_merit(stream)[shown]
    plain = [Phrases(1, words, stream.stems[words], shown[:, None])]
    if not with_phrases:
        return _Terms(names, by_stem, {}, words, plain[0].phrase, np.ones(len(words), bool))
    plain += find_phrases(stream, usable)
    names += [
        join_words([stream.spellings[f] for f in forms]) for p in plain[1:] for forms in p.forms.tolist()
    ]
    merit = np.concatenate([by_stem, *(phrase_merit(stream, phrases, by_stem) for phrases in plain[1:])])
    negations = find_negations(stream, usable)
    negated, negated_names = zip(*map(negations.of, plain), strict=True)
    negated_merit = np.concatenate([negation_merit(stream, phrases, by_stem) for phrases in negated])
    kinds = [*plain, *negated]
    firsts = accumulate((len(phrases.forms) for phrases in kinds), initial=0)
    stems = (
        tuple(stream.form_stem[forms[stream.form_role[forms] >= Role.PLAIN]].tolist())
        for phrases in kinds[1:]
        for forms in phrases.forms
    )
    is_said, denied = list(are_whole(stream, kinds)), negations.scope(negated)
    for said, phrases in zip(is_said, plain, strict=False):
        said &= ~denied[phrases.places] & ~denied[phrases.places + phrases.length - 1]
    return _Terms(
        names=[*names, *chain.from_iterable(negated_names)],
        merit=np.append(merit * independence(stream, plain), negated_merit * independence(stream, negated)),
        phrase_stems=dict(enumerate(stems, len(shown))),
        places=np.concatenate([phrases.places for phrases in kinds]),
        used=np.concatenate([(p.phrase + n).astype(np.int32) for p, n in zip(kinds, firsts, strict=False)]),
        is_said=np.concatenate(is_said),
    )


def _commonest_forms(stream: Stream) -> Ints:
    """For each stem, the form to show. Lower case is slightly preferred, and all capitals are avoided."""
    uses = tally(stream.forms, len(stream.entries), stream.spelling_weights)
    preference = np.array([3 + word.islower() - 2 * word.isupper() for word in stream.spellings])
    return best_of_each(stream.form_stem, uses * (stream.form_role >= Role.PLAIN) * preference)


def _non_answers(stream: Stream) -> Flags:
    """The short documents that only decline a question, as a survey's "No comment" does."""
    telling = (stream.form_role >= Role.PLAIN) & ~stream.forms_where(lambda word: word.lower() in DECLINING)
    told = np.logical_or.reduceat(telling[stream.forms], stream.starts[:-1])
    return np.asarray(~told & (stream.word_counts <= _LONGEST_NON_ANSWER))
