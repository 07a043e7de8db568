"""Feature terms: G(w, j) of Yasukawa and Yamada, and lists of terms that do not repeat themselves."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from generator.arrays import Flags, Floats, Ints, Sparse, keep_columns, row_of_entries, row_places
from generator.maps.names.coverage import voices
from generator.steps import fold
from generator.text.corpus import Corpus
from generator.text.weights import saturated

_MOST_CANDIDATES = 30_000
_RANKED = 40
_TITLE_BONUS = 1.5
OUTSIDE_SHARE = 0.6  # A name may cover other clusters only this much as well as it covers its own.
_SATURATION, _LENGTH_EFFECT = 1.5, 0.5
_LONE_DOUBT = 0.99
_ENOUGH_TO_SHARE = 20


def g(shares: Floats, others: Floats | float = 0.0) -> Floats:
    """G(w, j) = F_j(w) · F_j(w) / Σ_i F_i(w), for a row of F_j each; `others` adds clusters to the sum."""
    scores: Floats = shares * shares / (shares.sum(axis=0) + others + 1e-12)
    return scores


@dataclass(frozen=True, eq=False)
class Ranking:
    """How each candidate term stands in one cluster of documents."""

    rows: Ints  # the cluster's
    voices: Floats  # how much each of those counts
    scores: Floats  # G, and next to nothing for a term of one document
    coverage: Floats  # the share of the cluster's documents that say the term
    outside: Floats  # the same in all other clusters together

    @cached_property
    def sets_apart(self) -> Flags:
        """True for terms that are much commoner in this cluster than outside it."""
        return self.outside < OUTSIDE_SHARE * self.coverage


@dataclass(frozen=True, eq=False)
class Candidates:
    """The terms that could describe some documents. Each is a column."""

    corpus: Corpus
    documents: Ints
    terms: Ints
    counts: Sparse  # these documents × these terms
    mentions: Floats  # for each entry of `counts`
    merit: Floats  # as a name
    by_documents: bool

    def rank(self, clusters: list[Ints], elsewhere: Floats | float = 0) -> tuple[list[Ranking], Floats]:
        """For each cluster of rows, its ranking and its F_j(w). `elsewhere` is F(w) beyond all of them."""
        shape = (len(clusters), len(self.terms))
        shares, holders = np.empty(shape, np.float32), np.empty(shape, np.float32)
        sizes = np.empty((len(clusters), 1), np.float32)
        counting = [
            voices(self.corpus, self.documents[rows]) if self.by_documents else np.ones(len(rows))
            for rows in clusters
        ]
        for j, (rows, own) in enumerate(zip(clusters, counting, strict=True)):
            entries = row_places(self.counts.indptr, rows)
            columns, weights = self.counts.indices[entries], np.repeat(own, np.diff(self.counts.indptr)[rows])
            uses, sizes[j] = np.bincount(columns, self.counts.data[entries] * weights, shape[1]), own.sum()
            shares[j] = uses / max(own.sum() if self.by_documents else uses.sum(), 1)
            holders[j] = np.bincount(columns, self.mentions[entries] * weights, shape[1])
        scores = g(shares, elsewhere) * (1 - _LONE_DOUBT / np.maximum(holders, 1)) ** 2
        outside = (holders.sum(axis=0) - holders) / np.maximum(sizes.sum() - sizes, 1)
        return list(map(Ranking, clusters, counting, scores, holders / sizes, outside)), shares

    def feature_terms(self, ranking: Ranking, count: int, first: str = "") -> tuple[str, ...]:
        scores = ranking.scores * self.merit
        if self.by_documents and ranking.sets_apart.any():
            scores *= ranking.sets_apart
        leading = np.flatnonzero(self.terms == self.corpus.spellings.get(fold(first), -1)).tolist()
        return tuple(map(self.name, islice(self._distinct([*leading, *best_first(scores)]), count)))

    @cached_property
    def is_phrase(self) -> Flags:
        return self.corpus.is_phrase[self.terms]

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


def best_first(scores: Floats) -> list[int]:
    """The places of the best few scores above zero."""
    present = np.flatnonzero(scores > 0)
    if len(present) > _RANKED:
        present = np.sort(present[np.argpartition(-scores[present], _RANKED)[:_RANKED]])
    best: list[int] = present[np.argsort(-scores[present], kind="stable")].tolist()
    return best


def candidates(corpus: Corpus, documents: Ints, hidden: Ints, *, by_documents: bool) -> Candidates:
    mentions = corpus.mentions[documents]
    spread, merit = np.bincount(mentions.indices, minlength=mentions.shape[1]), corpus.merit.copy()
    merit[hidden] = 0
    worth = spread * merit
    # Few documents may share no word at all, and must still get a name.
    terms = np.flatnonzero((worth > 0) & (spread >= (2 if len(documents) >= _ENOUGH_TO_SHARE else 1)))
    if len(terms) > _MOST_CANDIDATES:
        terms = np.sort(terms[np.argsort(-worth[terms], kind="stable")[:_MOST_CANDIDATES]])
    counts, mentions = keep_columns(corpus.counts[documents], terms), keep_columns(mentions, terms)
    if by_documents:
        # A document counts about once: more where it dwells on the word, and most where that is in its title.
        length = corpus.lengths[documents] / corpus.lengths.mean()
        counts.data = (1 + _SATURATION) * saturated(
            counts.data, length[row_of_entries(counts)], _SATURATION, _LENGTH_EFFECT
        )
        counts = (counts + _TITLE_BONUS * keep_columns(corpus.titles[documents], terms)).multiply(mentions)
    merit = merit[terms].astype(np.float32)
    return Candidates(corpus, documents, terms, counts, mentions.data, merit, by_documents)
