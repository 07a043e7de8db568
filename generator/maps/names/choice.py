"""Which of a cluster's terms is its keyword, and which its companion."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count

import numpy as np

from generator.arrays import Floats, Ints, row_places
from generator.maps.names.feature_terms import Candidates, Ranking, best_first
from generator.steps import fold

_COVERAGE = 0.15  # of a region's documents, the share that a word of its name must be in
_RIVAL_COST = 0.9  # to a term that another cluster holds just as often
_COMMONPLACE = 1e-3  # what is left of a term that does not set its cluster apart
_NARROW = 1e-6  # and of one that does not cover it
# Of a term's documents, the share with a phrase that then takes its place: a word pair, and a longer one.
_SAID_AS_PAIR, _SAID_AT_LENGTH = 0.35, 0.7
_FULL_MERIT = 0.9  # of the term's, with a phrase's bonus
_COMPANION_BASE = 0.15  # what a companion is worth that stands only where the keyword does
_COMPANION_COVERAGE = 0.08


def first_free(names: Iterable[str], taken: set[str]) -> str:
    return next(name for name in chain(names, (f"#{i}" for i in count(1))) if fold(name) not in taken)


@dataclass(frozen=True, eq=False)
class Fitness:
    """How well each term of a cluster would name it."""

    table: Candidates
    ranking: Ranking

    @cached_property
    def columns(self) -> Ints:
        """The terms that the cluster holds; the other arrays follow this one."""
        return np.flatnonzero(self.ranking.coverage)

    @cached_property
    def as_companion(self) -> Floats:
        table, ranking, columns = self.table, self.ranking, self.columns
        coverage = ranking.coverage[columns]
        lead = 1 - _RIVAL_COST * np.minimum(ranking.rival[columns] / coverage, 1)
        fitness = ranking.scores[columns] * table.merit[columns] * lead * np.sqrt(coverage)
        return np.where(ranking.sets_apart[columns], fitness, _COMMONPLACE * fitness)

    @cached_property
    def as_keyword(self) -> Floats:
        """Where no term covers the cluster, the nearest to doing so counts most."""
        widest = self.ranking.coverage[self.table.word_columns[:, self.columns]].max(axis=0)
        return self.as_companion * np.where(widest >= _COVERAGE, 1, _NARROW * widest)

    def best(self, scores: Floats) -> list[int]:
        best: list[int] = self.columns[best_first(scores)].tolist()
        return best

    def in_full(self, column: int) -> list[int]:
        """The longer phrases that a term is often said in, the best first, and then the term."""
        table, coverage = self.table, self.ranking.coverage
        least = max(_SAID_AS_PAIR * coverage[column], 1.5 / len(self.ranking.rows))  # two documents
        often = self.columns[coverage[self.columns] >= least]
        phrases = [c for c in often[table.is_phrase[often]].tolist() if self._says_in_full(c, column)]
        return [*sorted(phrases, key=lambda c: -coverage[c] * table.merit[c]), column]

    def _says_in_full(self, phrase: int, term: int) -> bool:
        table, coverage, stems = self.table, self.ranking.coverage, self.table.stems(phrase)
        return bool(
            table.stems(term) <= stems
            and len(table.name(phrase)) > len(table.name(term))
            and (len(stems) <= 2 or coverage[phrase] >= _SAID_AT_LENGTH * coverage[term])
            and table.merit[phrase] >= _FULL_MERIT * table.merit[term]
            and self.ranking.sets_apart[phrase]
        )


@dataclass
class Namer:
    """Gives out the names of one view. None is another's twin, with the same words or another number."""

    table: Candidates
    taken: set[str] = field(default_factory=set)  # folded
    _wordings: set[frozenset[int]] = field(default_factory=set)

    def reserve(self, name: str) -> str:
        self.taken.add(fold(name))
        if (term := self.table.corpus.spellings.get(fold(name))) is not None:
            self._reserve_words(self.table.corpus.stems_of(term))
        return name

    def _reserve_words(self, stems: Collection[int]) -> None:
        """No later name has just these words, or one of them bare."""
        self._wordings.update(map(frozenset, (stems, *zip(stems))))

    def keyword(self, fitness: Fitness) -> int | None:
        """Takes the column of an `apt` term, or else of the fittest, that is still free."""
        column = self._first_free(fitness, fitness.best(fitness.as_keyword), frozenset())
        if column is not None:
            self.taken.add(fold(self.table.name(column)))
            self._reserve_words(self.table.stems(column))
        return column

    def companion(self, fitness: Fitness, keyword: int) -> int | None:
        """The column of the good term that most adds to the keyword, by standing on documents without it."""
        ranking, columns = fitness.ranking, fitness.columns
        coverage = ranking.coverage[columns]
        scores = fitness.as_companion * (_COMPANION_BASE + self._added(ranking, keyword)[columns] / coverage)
        scores *= ranking.sets_apart[columns] & (coverage >= _COMPANION_COVERAGE)
        name = fold(self.table.name(keyword))
        apart = (c for c in fitness.best(scores) if not _overlap(fold(self.table.name(c)), name))
        return self._first_free(fitness, apart, self.table.stems(keyword))

    def _first_free(self, fitness: Fitness, columns: Iterable[int], avoided: frozenset[int]) -> int | None:
        free = (column for column in columns if self._is_free(column, avoided))
        wordings = chain.from_iterable(map(fitness.in_full, free))
        return next((column for column in wordings if self._is_free(column, avoided)), None)

    def _is_free(self, column: int, avoided: frozenset[int]) -> bool:
        stems = self.table.stems(column)
        is_new = fold(self.table.name(column)) not in self.taken and stems not in self._wordings
        return is_new and stems.isdisjoint(avoided)

    def _added(self, ranking: Ranking, keyword: int) -> Floats:
        """For each column, the share of the cluster's documents that hold it and lack the keyword."""
        counts, rows = self.table.counts, ranking.rows
        columns = counts.indices[row_places(counts.indptr, rows)]
        owners = np.repeat(np.arange(len(rows)), counts.indptr[rows + 1] - counts.indptr[rows])
        lacking = np.ones(len(rows), bool)
        lacking[owners[columns == keyword]] = False
        return np.bincount(columns[lacking[owners]], minlength=counts.shape[1]) / len(rows)


def _overlap(a: str, b: str) -> bool:
    return min(len(a), len(b)) > 1 and (a in b or b in a)
