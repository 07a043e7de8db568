"""Feature terms: G(w, j) of Yasukawa and Yamada, and lists of terms that do not repeat themselves."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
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


def g(shares: Floats, totals: Floats) -> Floats:
    """G(w, j) = F_j(w) · F_j(w) / Σ_i F_i(w), where `totals` has those sums."""
    scores: Floats = shares * shares / (totals + 1e-12)
    return scores


@dataclass(frozen=True, eq=False)
class Tally:
    """What a cluster of documents holds, whichever clusters stand beside it."""

    rows: Ints
    voices: Floats  # how much each of those counts
    columns: Ints  # the terms that it holds
    shares: Floats  # F_j(w) of each of those
    holders: Floats
    coverages: dict[tuple[str, bool], float] = field(default_factory=dict)  # of the names that were tried


@dataclass(frozen=True, eq=False)
class Ranking:
    """How a cluster's terms stand among the other clusters'. Arrays have an item for each of its columns."""

    tally: Tally
    scores: Floats  # G, and next to nothing for a term of one document
    coverage: Floats  # the share of the cluster's documents that say the term
    outside: Floats  # the same in all other clusters together

    @property
    def rows(self) -> Ints:
        return self.tally.rows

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
    _tallies: dict[bytes, Tally] = field(default_factory=dict)  # A region may be divided in several ways.

    def rank(self, clusters: list[Ints], elsewhere: Floats | None = None) -> list[Ranking]:
        """For each cluster of rows. `elsewhere` is F(w) beyond all of them."""
        tallies = list(map(self._tally, clusters))
        shares, holders = self.shares_in(clusters), np.zeros(len(self.terms), np.float32)
        for each in tallies:
            holders[each.columns] += each.holders
        sizes = [np.float32(each.voices.sum()) for each in tallies]
        totals = shares if elsewhere is None else shares + elsewhere
        return [
            Ranking(
                each,
                g(each.shares, totals[each.columns]) * (1 - _LONE_DOUBT / np.maximum(each.holders, 1)) ** 2,
                each.holders / size,
                (holders[each.columns] - each.holders) / max(sum(sizes) - size, np.float32(1)),
            )
            for each, size in zip(tallies, sizes, strict=True)
        ]

    def shares_in(self, clusters: list[Ints]) -> Floats:
        """Σ_j F_j(w) over these clusters."""
        shares = np.zeros(len(self.terms), np.float32)
        for each in map(self._tally, clusters):
            shares[each.columns] += each.shares
        return shares

    def _tally(self, rows: Ints) -> Tally:
        if (key := rows.tobytes()) not in self._tallies:
            own = voices(self.corpus, self.documents[rows]) if self.by_documents else np.ones(len(rows))
            entries, bounds = row_places(self.counts.indptr, rows), self.counts.indptr
            terms, weights = self.counts.indices[entries], np.repeat(own, bounds[rows + 1] - bounds[rows])
            uses = np.bincount(terms, self.counts.data[entries] * weights)
            holders = np.bincount(terms, self.mentions[entries] * weights)
            columns = np.flatnonzero(holders > 0)
            shares = uses[columns] / max(own.sum() if self.by_documents else uses.sum(), 1)
            self._tallies[key] = Tally(
                rows, own, columns, shares.astype(np.float32), holders[columns].astype(np.float32)
            )
        return self._tallies[key]

    def feature_terms(self, ranking: Ranking, count: int, first: str = "") -> tuple[str, ...]:
        columns = ranking.tally.columns
        scores = ranking.scores * self.merit[columns]
        if self.by_documents and ranking.sets_apart.any():
            scores *= ranking.sets_apart
        leading = np.flatnonzero(self.terms == self.corpus.spellings.get(fold(first), -1)).tolist()
        best = columns[best_first(scores)].tolist()
        return tuple(map(self.name, islice(self._distinct([*leading, *best]), count)))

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
