"""From the stream of tokens to the corpus: which tokens count, and as which terms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from generator.arrays import Flags, Floats, Ints, Sparse
from generator.documents import Document
from generator.method import Method
from generator.text.corpus import Corpus
from generator.text.phrases import Phrases, find_phrases
from generator.text.repeats import find_boilerplate, find_twins
from generator.text.spelling import commonest_forms, form_quality, join_words, standing_alone
from generator.text.stream import Stream
from generator.text.tokens import Role


def count_terms(documents: Sequence[Document], stream: Stream, query_words: Flags, method: Method) -> Corpus:
    """`query_words` marks the tokens that are query terms."""
    twins = find_twins(stream)
    usable = _near(query_words, stream, method.window)
    repeated = find_boilerplate(stream, twins) if method.refined else np.zeros(len(usable), bool)
    if method.mask_queries:
        usable &= ~query_words
    words: Ints = np.flatnonzero(usable & (stream.roles >= Role.PLAIN))
    shown, by_form = commonest_forms(stream), form_quality(stream)
    names = [stream.entries[form].written for form in shown.tolist()]
    places, terms, qualities = [words], [stream.stems[words]], [by_form[shown]]
    phrase_stems: dict[int, tuple[int, ...]] = {}
    found = list(find_phrases(stream, usable)) if method.refined else []
    for phrases in found:
        places.append(phrases.places)
        terms.append((phrases.phrase + len(names)).astype(np.int32))
        qualities.append(_phrase_quality(stream, phrases, by_form))
        for forms in phrases.forms.tolist():
            entries = [stream.entries[form] for form in forms]
            phrase_stems[len(names)] = tuple(
                stream.stem_index[e.stem] for e in entries if e.role == Role.WORD
            )
            names.append(join_words([entry.written for entry in entries]))
    quality = np.concatenate(qualities)
    quality *= _independence(places, terms, found, len(names), len(stream.forms))
    uses = _Uses(stream, np.concatenate(places), np.concatenate(terms), len(names))
    quality *= uses.not_imperative()
    quality[: len(shown)] *= standing_alone(stream)
    counted, shared, titled = (
        uses.frequent(method.min_frequency),
        repeated[uses.places],
        stream.in_title[uses.places],
    )
    weights = (titled & method.refined) + np.float32(1)
    return Corpus(
        documents=tuple(documents),
        language=stream.ranked_languages[0],
        stream=stream,
        counts=uses.matrix(counted & ~shared, weights),
        boilerplate=uses.matrix(counted & shared, weights),
        titles=uses.matrix(counted & ~shared & titled, weights).sign(),
        names=np.array(names, object),
        quality=quality,
        phrase_stems=phrase_stems,
        twins=twins,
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

    def matrix(self, chosen: Flags, weights: Floats) -> Sparse:
        cells = self.stream.owners[self.places[chosen]], self.terms[chosen]
        return sparse.csr_array((weights[chosen], cells), (len(self.stream.languages), self.vocabulary))

    def not_imperative(self) -> Floats:
        """Low for an English term that nearly always opens a sentence, as "Choose Format" does."""
        stream = self.stream
        prose = (stream.written_in("en") & ~stream.in_title)[self.places]
        opens = np.roll(stream.roles, 1)[self.places] == Role.END
        uses, openings = (
            np.bincount(self.terms[where], minlength=self.vocabulary) for where in (prose, prose & opens)
        )
        return np.interp(openings / (uses + 3), [0.55, 0.8], [1, 0.15])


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


def _phrase_quality(stream: Stream, phrases: Phrases, by_form: Floats) -> Floats:
    is_word = stream.form_role[phrases.forms] == Role.WORD
    parts = np.where(is_word, by_form[phrases.forms], np.nan)
    capitalised = np.array([entry.written[:1].isupper() for entry in stream.entries])[phrases.forms]
    proper = (capitalised | ~is_word).all(axis=1)
    head = np.where(is_word[:, -1], parts[:, -1], 0.8)
    best, worst = np.nanmax(parts, axis=1, initial=0), np.nanmin(parts, axis=1, initial=1)
    stems = np.sort(stream.form_stem[phrases.forms], axis=1)
    stutters = (stems[:, 1:] == stems[:, :-1]).any(axis=1)
    quality: Floats = np.where(proper, best, head * np.sqrt(best) * worst**0.2) * (worst > 0) * ~stutters
    return quality


def _independence(
    places: list[Ints], terms: list[Ints], found: list[Phrases], size: int, tokens: int
) -> Floats:
    """Near 0 for a fragment: a term that mostly stands inside one longer phrase, as "Giuseppe" does."""
    lengths = [1, *(phrases.length for phrases in found)]
    uses = np.bincount(np.concatenate(terms), minlength=size)
    inside = np.zeros(size, np.int64)
    for short, length in enumerate(lengths[:-1]):
        term_at = np.full(tokens, -1, np.int32)
        term_at[places[short]] = terms[short]
        for long in range(short + 1, len(lengths)):
            for offset in range(lengths[long] - length + 1):
                part = term_at[places[long] + offset]
                np.maximum.at(inside, part[part >= 0], uses[terms[long][part >= 0]])
    return np.clip((0.8 - inside / np.maximum(uses, 1)) / 0.3, 0.02, 1)
