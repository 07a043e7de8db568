"""How well each term would name a cluster of documents, and which names are true of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from generator.arrays import Floats, Ints, row_places
from generator.maps.names.coverage import AND, coverage, fit, least_coverage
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

    @property
    def columns(self) -> Ints:
        """The terms that the cluster holds. `fitness` and the ranking have an item for each."""
        return self.ranking.tally.columns

    @cached_property
    def _merit(self) -> Floats:
        return self.table.merit[self.columns]

    @cached_property
    def fitness(self) -> Floats:
        fitness = self.ranking.scores * self._merit * np.sqrt(self.ranking.coverage)
        return np.where(self.ranking.sets_apart, fitness, _LAST_RESORT * fitness)

    @cached_property
    def _telling(self) -> Floats:
        """For each of `columns`, its coverage if it is a fair name that sets the cluster apart, or 0."""
        table, size = self.table, len(self.documents)
        shares, others = self.ranking.coverage, max(len(table.corpus.documents) - size, 1)
        usual = (table.corpus.spread[table.terms[self.columns]] - size * shares) / others
        is_good = (shares >= _LIFT * usual) & (self._merit >= _LEAST_MERIT)
        return np.asarray(shares * (is_good & self.ranking.sets_apart))

    @cached_property
    def _phrases(self) -> dict[int, list[int]]:
        """For each stem, the items of its usual phrases that set the cluster apart, the best first."""
        table, shares = self.table, self.ranking.coverage
        is_usual = shares >= max(_SAID_IN_FULL * ADDED, 1.5 / len(self.documents))  # It takes two documents.
        items = np.flatnonzero(is_usual & table.is_phrase[self.columns] & self.ranking.sets_apart)
        items = items[np.argsort(-shares[items] * self._merit[items], kind="stable")]
        by_stem = defaultdict(list)
        for item, term in zip(items.tolist(), table.terms[self.columns[items]].tolist(), strict=True):
            for stem in table.corpus.stems_of(term):
                by_stem[stem].append(item)
        return by_stem

    def coverage(self, name: str, *, by_meaning: bool = True) -> float:
        tally = self.ranking.tally
        if (name, by_meaning) not in tally.coverages:
            values = fit(self.table.corpus, name, self.documents, by_meaning=by_meaning)
            tally.coverages[name, by_meaning] = coverage(values, tally.voices)
        return tally.coverages[name, by_meaning]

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
        for item in best_first(scores):
            yield from self._in_full(item)
            yield self.columns.item(item)

    def terms(self) -> Iterator[str]:
        """The fittest terms, true or not."""
        return map(self.table.name, self.best(self.fitness))

    def telling_terms(self, said: float) -> Iterator[str]:
        """The fairly good names that set the cluster apart and that this share of it says, fittest first."""
        telling = self._telling >= said
        allowed = set(self.columns[telling].tolist())
        return (self.table.name(c) for c in self.best(self.fitness * telling) if c in allowed)

    def true_pairs(self, firsts: Sequence[str], seconds: Sequence[str]) -> Iterator[str]:
        """For a cluster of two subjects, such as cars and bikes."""
        for first, second in product(firsts, seconds):
            pair, alone = f"{first}{AND}{second}", max(self.coverage(first), self.coverage(second))
            if not overlap(first, second) and self.coverage(pair) >= max(1 / 2, alone + ADDED):
                yield pair

    def _in_full(self, item: int) -> Iterator[int]:
        table, shares, term = self.table, self.ranking.coverage, self.columns.item(item)
        stems = table.stems(term)
        for longer in self._phrases.get(min(stems, default=-1), ()):
            phrase, is_usual = self.columns.item(longer), shares[longer] >= _SAID_IN_FULL * shares[item]
            is_good = is_usual and table.merit[phrase] >= _FULL_MERIT * table.merit[term]
            if is_good and stems <= table.stems(phrase) and len(table.name(phrase)) > len(table.name(term)):
                # A word of most documents adds nothing, as "note" does where every title has it.
                added = table.corpus.spread[list(table.stems(phrase) - stems)]
                if not len(added) or 2 * added.min() <= len(table.corpus.documents):
                    yield phrase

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
