"""Feature terms: G(w, j) of Yasukawa and Yamada, and lists of terms that do not repeat themselves."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from generator.arrays import Flags, Floats, Ints, Sparse, keep_columns, row_of_entries, row_places
from generator.text.corpus import Corpus
from generator.text.weights import saturated

_MOST_CANDIDATES = 30_000
_RANKED = 40
_PHRASE_BONUS = 1.5
_TITLE_BONUS = 1.5
_OUTSIDE_SHARE = 0.6  # of its coverage of a cluster, what a feature term may have of the others
_SATURATION, _LENGTH_EFFECT = 1.5, 0.5
_LONE_DOUBT = 0.99
_ENOUGH_TO_SHARE = 20
_BACKGROUND = 2


def g(shares: Floats, others: Floats | float = 0.0) -> Floats:
    """G(w, j) = F_j(w) · F_j(w) / Σ_i F_i(w), for a row of F_j each; `others` adds clusters to the sum."""
    scores: Floats = shares * shares / (shares.sum(axis=0) + others + 1e-12)
    return scores


@dataclass(frozen=True, eq=False)
class Ranking:
    """How each candidate term stands in one cluster of documents."""

    rows: Ints  # the cluster's
    scores: Floats  # G, and next to nothing for a term of one document
    coverage: Floats  # the share of the cluster's documents that hold the term
    rival: Floats  # the same in whichever other cluster has most of it
    outside: Floats  # the same in all other clusters together

    @cached_property
    def sets_apart(self) -> Flags:
        """Not so the collection's own subject, nor a word that every text needs."""
        return self.outside < _OUTSIDE_SHARE * self.coverage


@dataclass(frozen=True, eq=False)
class Candidates:
    """The terms that could describe some documents. Each is a column."""

    corpus: Corpus
    terms: Ints
    counts: Sparse  # documents × these terms
    merit: Floats  # as a name
    background: Floats  # F(w) in the whole corpus
    by_documents: bool

    def rank(self, clusters: list[Ints], elsewhere: Floats) -> tuple[list[Ranking], Floats]:
        """For each cluster of rows, its ranking and its F_j(w). `elsewhere` is F(w) beyond all of them."""
        shares, holders = self._count(clusters)
        scores = g(shares, elsewhere) * (1 - _LONE_DOUBT / np.maximum(holders, 1)) ** 2
        sizes = np.array([[len(rows)] for rows in clusters], np.float32)
        coverage = holders / sizes
        outside = (holders.sum(axis=0) - holders) / np.maximum(sizes.sum() - sizes, 1)
        return list(map(Ranking, clusters, scores, coverage, _most_of_others(coverage), outside)), shares

    def _count(self, clusters: list[Ints]) -> tuple[Floats, Floats]:
        """For each cluster, F_j(w) and how many documents hold w."""
        shape = (len(clusters), len(self.terms))
        shares, holders = np.empty(shape, np.float32), np.empty(shape, np.float32)
        for j, rows in enumerate(clusters):
            entries = row_places(self.counts.indptr, rows)
            columns = self.counts.indices[entries]
            uses = np.bincount(columns, self.counts.data[entries], shape[1])
            shares[j] = uses / max(len(rows) if self.by_documents else uses.sum(), 1)
            holders[j] = np.bincount(columns, minlength=shape[1])
        return shares, holders

    def feature_terms(self, ranking: Ranking, count: int, first: Sequence[int] = ()) -> tuple[str, ...]:
        scores = ranking.scores * self.merit
        if self.by_documents and ranking.sets_apart.any():
            scores *= ranking.sets_apart
        return tuple(map(self.name, islice(self._distinct([*first, *best_first(scores)]), count)))

    @cached_property
    def is_phrase(self) -> Flags:
        return self.corpus.is_phrase[self.terms]

    @cached_property
    def word_columns(self) -> Ints:
        """Like the corpus's `stem_table`, with a row for each word. A word that is no column is the term."""
        column = np.full(len(self.corpus.names), -1, np.int32)
        column[self.terms] = own = np.arange(len(self.terms))
        words = column[self.corpus.stem_table[self.terms].T]
        return np.where(words >= 0, words, own)

    def name(self, column: int) -> str:
        return str(self.corpus.names[self.terms[column]])

    def stems(self, column: int) -> frozenset[int]:
        return frozenset(self.corpus.stems_of(int(self.terms[column])))

    def _distinct(self, columns: Iterable[int]) -> Iterator[int]:
        """Without those that share a word with an earlier one, as "Blair" does after "Tony Blair"."""
        seen: set[int] = set()
        for column in columns:
            if seen.isdisjoint(stems := self.stems(column)):
                seen.update(stems)
                yield column


def _most_of_others(values: Floats) -> Floats:
    """For each row, the greatest of the other rows."""
    most = values.max(axis=0)
    leads = values == most
    second = np.where(leads.sum(axis=0) > 1, most, (values * ~leads).max(axis=0))
    others: Floats = np.where(leads, second, most)
    return others


def best_first(scores: Floats) -> list[int]:
    """The places of the best few scores above zero."""
    present = np.flatnonzero(scores > 0)
    if len(present) > _RANKED:
        present = np.sort(present[np.argpartition(-scores[present], _RANKED)[:_RANKED]])
    best: list[int] = present[np.argsort(-scores[present], kind="stable")].tolist()
    return best


def candidates(corpus: Corpus, documents: Ints, hidden: Ints, *, by_documents: bool) -> Candidates:
    counts = corpus.counts[documents]
    titles = corpus.titles[documents]
    spread = np.maximum(*(np.bincount(m.indices, minlength=m.shape[1]) for m in (counts, titles)))
    merit = corpus.merit * np.where(corpus.is_phrase, _PHRASE_BONUS, 1)
    merit[hidden] = 0
    worth = spread * merit
    # Few documents may share no word at all, and must still get a name.
    terms = np.flatnonzero((worth > 0) & (spread >= (2 if len(documents) >= _ENOUGH_TO_SHARE else 1)))
    if len(terms) > _MOST_CANDIDATES:
        terms = np.sort(terms[np.argsort(-worth[terms], kind="stable")[:_MOST_CANDIDATES]])
    counts = keep_columns(counts, terms)
    background = np.zeros(len(terms), np.float32)
    if by_documents:
        # A document counts about once: more where it dwells on the word, and most where that is in its title.
        length = corpus.lengths[documents] / corpus.lengths.mean()
        counts.data = (1 + _SATURATION) * saturated(
            counts.data, length[row_of_entries(counts)], _SATURATION, _LENGTH_EFFECT
        )
        counts = counts + _TITLE_BONUS * keep_columns(titles, terms)
        background = (_BACKGROUND * corpus.spread[terms] / len(corpus.documents)).astype(np.float32)
    return Candidates(corpus, terms, counts, merit[terms].astype(np.float32), background, by_documents)
