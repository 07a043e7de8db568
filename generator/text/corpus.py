"""The documents as counts of terms."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress

import numpy as np
from scipy import sparse

from generator.arrays import Flags, Floats, Ints, Sparse, Strings, best_in_rows
from generator.documents import Document
from generator.languages import Language, english
from generator.steps import fold
from generator.text.terms.phrases import LONGEST
from generator.text.tokens.stream import Stream

_KEYWORDS = 8
_UNSHARED_WORTH = 0.5
_PHRASE_WORTH = 1.3
_SECOND_LANGUAGE = 0.05  # of the documents


@dataclass(frozen=True, eq=False)
class NameVectors:
    """What a sentence model makes of the possible names: first the subject headings, then likely terms."""

    names: tuple[str, ...]
    vectors: Floats  # for each name
    under: Floats  # headings × headings: 1 where the first is the second, or lies under it
    must_be_said: frozenset[str]  # headings that meaning alone cannot give
    are_foreign: bool  # The headings are shown in another language than that of the documents.
    documents: Floats  # a vector for every document
    near: Sparse  # documents × names, stored by column: set where the name is among the document's nearest

    @cached_property
    def rows(self) -> dict[str, int]:
        """The row of each folded name. A term that is spelt like a heading is that heading."""
        return {fold(name): row for row, name in reversed(list(enumerate(self.names)))}

    def is_heading(self, name: str) -> bool:
        return name in self.names[: len(self.under)]


@dataclass(frozen=True, eq=False)
class Corpus:
    """A term is a stem or a phrase. The stems come first, numbered as in the stream."""

    documents: tuple[Document, ...]
    language: str  # of most documents
    stream: Stream = field(repr=False)
    counts: Sparse = field(repr=False)  # documents × terms, without repeated sentences
    titles: Sparse = field(repr=False)  # 1 where a term stands in a title
    # Documents × terms: 1 where a document says the term. Those that say it only in one and the same
    # sentence, such as a signature or a quotation, share that 1. "Not clean" does not say "clean".
    mentions: Sparse = field(repr=False)
    names: Strings = field(repr=False)  # each term as people write it
    merit: Floats = field(repr=False)  # from 0 to 1: how good a name each term makes
    phrase_stems: Mapping[int, tuple[int, ...]] = field(repr=False)
    twins: Ints = field(repr=False)  # for each document, the first that it nearly copies, or itself
    series: Ints = field(repr=False)  # for each document, the first of its thread or author, or itself
    non_answers: Flags = field(repr=False)  # the documents that say nothing, such as "n/a"
    titles_may_name: bool = True  # a region that has no term left
    masked: tuple[Sparse, ...] = field(default=(), repr=False)  # documents × values, for each masked facet
    embeddings: Floats | None = field(default=None, repr=False)  # zero for a document that was not embedded
    word_agreement: float = 1  # with ready vectors, from about 0 for none to 1
    name_vectors: NameVectors | None = field(default=None, repr=False)
    embed: Callable[[list[str]], Floats] | None = field(default=None, repr=False)  # for further texts
    missing_model: str = ""  # the sentence model that was wanted, and could not be had
    interface: Language = field(default_factory=english, repr=False)  # gives names such as "Other"

    @cached_property
    def is_phrase(self) -> Flags:
        flags = np.zeros(len(self.names), bool)
        flags[list(self.phrase_stems)] = True
        return flags

    @cached_property
    def stem_table(self) -> Ints:
        """(terms, words of the longest phrase): each term's stems, the first repeated to fill its row."""
        table = np.repeat(np.arange(len(self.names), dtype=np.int32)[:, None], LONGEST, axis=1)
        for term, stems in self.phrase_stems.items():
            table[term] = (*stems, *(stems or (term,))[:1] * (LONGEST - len(stems)))
        return table

    @cached_property
    def lengths(self) -> Floats:
        """Each document's number of words."""
        return np.maximum(self.stream.word_counts, 1).astype(np.float32)

    @cached_property
    def is_embedded(self) -> Flags:
        return (
            np.zeros(len(self.documents), bool)
            if self.embeddings is None
            else np.asarray(self.embeddings.any(axis=1))
        )

    @cached_property
    def is_multilingual(self) -> bool:
        others = len(self.documents) - self.stream.languages.count(self.language)
        return others > max(_SECOND_LANGUAGE * len(self.documents), 1)

    @cached_property
    def mentions_by_term(self) -> Sparse:
        return self.mentions.tocsc()

    @cached_property
    def spread(self) -> Ints:
        """How many documents say each term."""
        return np.bincount(self.mentions.indices, minlength=len(self.names))

    @cached_property
    def _reach(self) -> Ints:
        """How many hold it in any way. A step finds "clean" where all say "not clean"."""
        return np.maximum(self.spread, np.bincount(self.counts.indices, minlength=len(self.names)))

    @cached_property
    def spellings(self) -> dict[str, int]:
        """The term that each folded spelling stands for."""
        held = self._reach[self.stream.form_stem] > 0
        forms = compress(zip(self.stream.spellings, self.stream.form_stem.tolist(), strict=True), held)
        return {fold(word): stem for word, stem in forms} | {
            name: terms[0] for name, terms in self._named.items()
        }

    @cached_property
    def _named(self) -> dict[str, list[int]]:
        """The terms of each folded name, the most widespread first: each language may stem a word its way."""
        named: dict[str, list[int]] = {}
        for term in np.argsort(-self._reach, kind="stable")[: np.count_nonzero(self._reach)].tolist():
            named.setdefault(fold(self.names[term]), []).append(term)
        return named

    @cached_property
    def namesakes(self) -> Ints:
        """The terms whose name stands for another one."""
        return np.array([term for terms in self._named.values() if len(terms) > 1 for term in terms[1:]], int)

    @cached_property
    def links(self) -> Sparse:
        """Documents × documents: 1 where either links to the other."""
        numbers, size = {one.id: n for n, one in enumerate(self.documents)}, len(self.documents)
        pairs = [(n, numbers.get(link, n)) for n, one in enumerate(self.documents) for link in one.links]
        ends = np.array([pair for pair in pairs if pair[0] != pair[1]], int).reshape(-1, 2).T
        directed = sparse.csr_array((np.ones(ends.shape[1], np.float32), tuple(ends)), (size, size))
        return (directed + directed.T).sign()

    @cached_property
    def queries(self) -> frozenset[str]:
        return frozenset(query for document in self.documents for query in document.queries)

    @cached_property
    def keywords(self) -> Sparse:
        """Documents × terms: each one's most telling terms, the best at 1. No two of them share a word."""
        # A term on this document alone says less of its place on the map than one that it shares.
        worth = self.merit * np.log1p(len(self.documents) / np.maximum(self.spread, 1))
        worth *= np.where(self.spread > 1, 1, _UNSHARED_WORTH) * np.where(self.is_phrase, _PHRASE_WORTH, 1)
        counts = sparse.csr_array(self.counts.multiply(self.mentions > 0))
        terms, scores = best_in_rows(counts, np.sqrt(counts.data) * worth[counts.indices], _KEYWORDS)
        stems, kept = self.stem_table[terms], terms >= 0
        for place in range(1, _KEYWORDS):
            kept[:, place] &= ~(stems[:, place, :, None, None] == stems[:, None, :place]).any(axis=(1, 2, 3))
        shares = scores / (scores[:, :1] + np.float32(1e-12))
        return sparse.csr_array((shares[kept], (np.nonzero(kept)[0], terms[kept])), counts.shape)

    @cached_property
    def _counted(self) -> dict[int, list[int]]:
        """Some terms also count where another stands: a namesake, or one such as "locale.uk" for "UK"."""
        wholes: dict[str, list[int]] = {}
        for term, name in enumerate(self.names):
            for word in name.split(".") if "." in name else ():
                wholes.setdefault(fold(word), []).append(term)
        shared = ((name, terms) for name, terms in self._named.items() if len(terms) > 1 or name in wholes)
        return {term: [*terms, *wholes.get(name, ())] for name, terms in shared for term in terms}

    def terms_named(self, keywords: Iterable[str]) -> Ints:
        return np.array([self.spellings[key] for key in map(fold, keywords) if key in self.spellings], int)

    def counting_as(self, term: int) -> list[int]:
        """The terms whose documents hold this one."""
        return self._counted.get(term) or [term]

    def holders(self, terms: Ints) -> Flags:
        """Which documents hold any of these terms."""
        counted = [each for term in terms.tolist() for each in self.counting_as(term)]
        entries = np.flatnonzero(np.isin(self.counts.indices, counted))
        flags = np.zeros(len(self.documents), bool)
        flags[np.searchsorted(self.counts.indptr, entries, "right") - 1] = True
        return flags

    def originals(self, documents: Ints) -> Ints:
        """For each of these documents, the position among them of the first of its near copies."""
        first = np.empty(len(self.twins), np.int64)
        first[self.twins[documents[::-1]]] = np.arange(len(documents))[::-1]
        return first[self.twins[documents]]

    def stems_of(self, term: int) -> tuple[int, ...]:
        return self.phrase_stems.get(term, (term,))
