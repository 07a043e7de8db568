"""How well each term would name a cluster of documents, and which names are true of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from generator.arrays import Floats, Ints, row_places
from generator.maps.names.coverage import AND, coverage, fit, least_coverage, voices
from generator.maps.names.feature_terms import Candidates, Ranking, best_first
from generator.steps import fold

SAID = 0.25  # Whatever it means, a term names a cluster only if this share of the documents say it.
ADDED = 0.15  # Each name of a pair must fit this share of documents that the other misses.
_LEAST_MERIT = 0.2
_LIFT = 2.5  # A name must be this many times as common in its cluster as in the rest of the corpus.
_LAST_RESORT = 1e-3
# A term gives way to a longer phrase that has this share of its documents, and this share of its merit.
_SAID_IN_FULL, _FULL_MERIT = 0.45, 0.6


@dataclass(frozen=True, eq=False)
class Cluster:
    """Some documents that need a name, and how well each term would name them."""

    table: Candidates
    ranking: Ranking

    @cached_property
    def documents(self) -> Ints:
        return self.table.documents[self.ranking.rows]

    @cached_property
    def columns(self) -> Ints:
        """The terms that the cluster holds. `fitness` has an item for each."""
        return np.flatnonzero(self.ranking.coverage)

    @cached_property
    def fitness(self) -> Floats:
        ranking, columns = self.ranking, self.columns
        fitness = ranking.scores[columns] * self.table.merit[columns] * np.sqrt(ranking.coverage[columns])
        return np.where(ranking.sets_apart[columns], fitness, _LAST_RESORT * fitness)

    @cached_property
    def _voices(self) -> Floats:
        return voices(self.table.corpus, self.documents)

    def coverage(self, name: str, *, by_meaning: bool = True) -> float:
        return coverage(fit(self.table.corpus, name, self.documents, by_meaning=by_meaning), self._voices)

    def is_true(self, name: str) -> bool:
        return self.coverage(name) >= least_coverage(self.table.corpus, name)

    def only_seems_true(self, term: str) -> bool:
        """Whether a term is near most documents in meaning, although few of them say it."""
        return self.is_true(term) and self.coverage(term, by_meaning=False) < SAID

    def may_keep(self, name: str) -> bool:
        """The papers' methods name a cluster by a term of its own, however few documents say that."""
        return self.is_true(name) if self.table.by_documents else self.coverage(name) > 0

    def best(self, scores: Floats) -> Iterator[int]:
        """The columns of the best terms, each after the longer phrases that it is mostly said in."""
        for column in self.columns[best_first(scores)].tolist():
            yield from self._in_full(column)
            yield column

    def terms(self) -> Iterator[str]:
        """The fittest terms, true or not."""
        return map(self.table.name, self.best(self.fitness))

    def telling_terms(self, said: float) -> Iterator[str]:
        """The fairly good names that set the cluster apart and that this share of it says, fittest first."""
        ranking = self.ranking
        corpus, size = self.table.corpus, len(self.documents)
        usual = (corpus.spread[self.table.terms] - size * ranking.coverage) / max(
            len(corpus.documents) - size, 1
        )
        telling = (ranking.coverage >= np.maximum(said, _LIFT * usual)) & (self.table.merit >= _LEAST_MERIT)
        telling &= ranking.sets_apart
        return (self.table.name(c) for c in self.best(self.fitness * telling[self.columns]) if telling[c])

    def true_pairs(self, firsts: Sequence[str], seconds: Sequence[str]) -> Iterator[str]:
        """For a cluster of two subjects, such as cars and bikes."""
        for first, second in product(firsts, seconds):
            pair, alone = f"{first}{AND}{second}", max(self.coverage(first), self.coverage(second))
            if not overlap(first, second) and self.coverage(pair) >= max(1 / 2, alone + ADDED):
                yield pair

    def _in_full(self, term: int) -> list[int]:
        table, shares = self.table, self.ranking.coverage
        least = max(_SAID_IN_FULL * shares[term], 1.5 / len(self.documents))  # It takes two documents.
        often = self.columns[shares[self.columns] >= least]
        often = often[table.is_phrase[often] & (table.merit[often] >= _FULL_MERIT * table.merit[term])]
        longer = (c for c in often.tolist() if len(table.name(c)) > len(table.name(term)))
        phrases = (c for c in longer if table.stems(term) <= table.stems(c) and self.ranking.sets_apart[c])
        return sorted(phrases, key=lambda c: -shares[c] * table.merit[c])

    def added_to(self, keyword: str) -> Floats:
        """For each of `columns`, the share of the documents that hold it and do not say the keyword."""
        counts = self.table.counts
        rows = self.ranking.rows[fit(self.table.corpus, keyword, self.documents, by_meaning=False) == 0]
        holders = np.bincount(counts.indices[row_places(counts.indptr, rows)], minlength=counts.shape[1])
        return np.asarray(holders[self.columns] / len(self.documents))


def overlap(first: str, second: str) -> bool:
    """Whether one name is written within the other."""
    first, second = fold(first), fold(second)
    return min(len(first), len(second)) > 1 and (first in second or second in first)
