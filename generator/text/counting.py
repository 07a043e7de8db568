"""From the stream of tokens to the corpus: which tokens count, and as which terms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from generator.arrays import Flags, Floats, Ints, Sparse
from generator.documents import Document
from generator.presets import Settings
from generator.text.corpus import Corpus
from generator.text.merit import form_merit, independence, not_imperative, phrase_merit, standing_alone
from generator.text.phrases import find_phrases
from generator.text.repeats import find_boilerplate, find_twins
from generator.text.spelling import commonest_forms, join_words
from generator.text.stream import Stream
from generator.text.tokens import Role


def count_terms(
    documents: Sequence[Document], stream: Stream, query_words: Flags, settings: Settings
) -> Corpus:
    """`query_words` marks the tokens that are query terms."""
    twins = find_twins(stream)
    usable = _near(query_words, stream, settings.window)
    repeated = find_boilerplate(stream, twins) if settings.refined else np.zeros(len(usable), bool)
    if settings.mask_queries:
        usable &= ~query_words
    words: Ints = np.flatnonzero(usable & (stream.roles >= Role.PLAIN))
    shown, by_form = commonest_forms(stream), form_merit(stream)
    names = [stream.entries[form].written for form in shown.tolist()]
    places, terms, merits = [words], [stream.stems[words]], [by_form[shown]]
    phrase_stems: dict[int, tuple[int, ...]] = {}
    found = list(find_phrases(stream, usable)) if settings.refined else []
    for phrases in found:
        places.append(phrases.places)
        terms.append((phrases.phrase + len(names)).astype(np.int32))
        merits.append(phrase_merit(stream, phrases, by_form))
        for forms in phrases.forms.tolist():
            entries = [stream.entries[form] for form in forms]
            phrase_stems[len(names)] = tuple(
                stream.stem_index[e.stem] for e in entries if e.role == Role.WORD
            )
            names.append(join_words([entry.written for entry in entries]))
    merit = np.concatenate(merits)
    merit *= independence(places, terms, found, len(names), len(stream.forms))
    uses = _Uses(stream, np.concatenate(places), np.concatenate(terms), len(names))
    merit *= not_imperative(stream, uses.places, uses.terms, len(names))
    merit[: len(shown)] *= standing_alone(stream)
    counted, shared, titled = (
        uses.frequent(settings.min_frequency) & uses.widespread(settings.min_documents),
        repeated[uses.places],
        stream.in_title[uses.places],
    )
    weights = (titled & settings.refined) + np.float32(1)
    return Corpus(
        documents=tuple(documents),
        language=stream.ranked_languages[0],
        stream=stream,
        counts=uses.matrix(counted & ~shared, weights),
        boilerplate=uses.matrix(counted & shared, weights),
        titles=uses.matrix(counted & ~shared & titled, weights).sign(),
        names=np.array(names, object),
        merit=merit,
        phrase_stems=phrase_stems,
        twins=twins,
        titles_may_name=settings.min_documents == 1,
    )


@dataclass(frozen=True, eq=False)
class _Uses:
    """Every use of every term."""

    stream: Stream
    places: Ints
    terms: Ints
    vocabulary: int

    def frequent(self, least: int) -> Flags:
        return (np.bincount(self.terms, minlength=self.vocabulary) >= least)[self.terms]

    def widespread(self, least: int) -> Flags:
        """The uses of terms that at least so many documents hold."""
        every = np.ones(len(self.terms), bool)
        if least == 1:
            return every
        holders = np.bincount(self.matrix(every, every.astype(np.float32)).indices, minlength=self.vocabulary)
        return (holders >= least)[self.terms]

    def matrix(self, chosen: Flags, weights: Floats) -> Sparse:
        cells = self.stream.owners[self.places[chosen]], self.terms[chosen]
        return sparse.csr_array((weights[chosen], cells), (len(self.stream.languages), self.vocabulary))


def _near(marked: Flags, stream: Stream, window: int) -> Flags:
    """Tokens within `window` words of a marked one. A document without any is kept whole."""
    if not window or not marked.any():
        return np.ones(len(marked), bool)
    # The gap between documents keeps a window from reaching into the next.
    position = np.cumsum(stream.roles > Role.PAUSE) + stream.owners * np.int64(window + 1)
    marks = position[marked]
    near = np.searchsorted(marks, position + window, "right") > np.searchsorted(marks, position - window)
    result: Flags = near | ~np.logical_or.reduceat(marked, stream.starts[:-1])[stream.owners]
    return result
