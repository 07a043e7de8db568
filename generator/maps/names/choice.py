"""Chooses each cluster's keyword, which must be true of it, and the companion that stands beside it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count, islice, product, takewhile

import numpy as np

from generator.arrays import Floats, Ints, row_places
from generator.maps.names.coverage import AND, coverage, fit, least_coverage, voices
from generator.maps.names.feature_terms import Candidates, Ranking, best_first
from generator.maps.names.headings import Subject, misleading, subjects_of
from generator.steps import fold

_SAID = 0.25  # Whatever it means, a term names a cluster only if this share of the documents say it.
_LEAST_MERIT = 0.2
_NEAR = 0.4  # A name must be at least this near in meaning to its cluster, relative to the nearest name.
_AS_NEAR = 0.7  # A heading replaces a term if it is at least this near, relative to the term.
_PAIRED_TERMS, _ADDED = 8, 0.15  # Each name of a pair must fit this share of documents that the other misses.
_LAST_RESORT = 1e-3
_SAID_IN_FULL = 0.45  # A term gives way to a longer phrase that this share of its documents use.
_FULL_MERIT = 0.6  # The phrase must also have this share of the term's merit.
_COMPANION_BASE = 0.15  # This is what a companion is worth if it stands only where the keyword does.
_COMPANION_COVERAGE = 0.08


def first_free(names: Iterable[str], taken: set[str]) -> str:
    return next(name for name in chain(names, (f"#{i}" for i in count(1))) if fold(name) not in taken)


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
        telling = (ranking.coverage >= said) & ranking.sets_apart & (self.table.merit >= _LEAST_MERIT)
        return (self.table.name(c) for c in self.best(self.fitness * telling[self.columns]) if telling[c])

    def true_pairs(self, firsts: Sequence[str], seconds: Sequence[str]) -> Iterator[str]:
        """For a cluster of two subjects, such as cars and bikes."""
        for first, second in product(firsts, seconds):
            pair, alone = f"{first}{AND}{second}", max(self.coverage(first), self.coverage(second))
            if not _overlap(fold(first), fold(second)) and self.coverage(pair) >= max(1 / 2, alone + _ADDED):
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


@dataclass
class Namer:
    """Gives out the names of one view. No two have the same words, or differ only in a number."""

    table: Candidates
    taken: set[str] = field(default_factory=set)  # folded
    aliases: set[str] = field(default_factory=set)  # folded; they may be companions, but not keywords
    _wordings: set[frozenset[int]] = field(default_factory=set)

    def copy(self) -> "Namer":
        return Namer(self.table, set(self.taken), set(self.aliases), set(self._wordings))

    def reserve(self, name: str) -> str:
        """No later name has just these words, or one of them alone."""
        self.taken.add(fold(name))
        self._wordings.update(map(frozenset, (stems := self._stems(name), *zip(stems))))
        return name

    def take_first(self, names: Iterable[str]) -> str:
        """The first of these that is free, or an empty string."""
        name = next((name for name in names if self.is_free(name) and fold(name) not in self.aliases), "")
        return name and self.reserve(name)

    def is_free(self, name: str) -> bool:
        stems = self._stems(name)
        return fold(name) not in self.taken and not (stems and stems in self._wordings)

    def true_names(self, clusters: Sequence[Cluster], kept: Sequence[str]) -> list[str]:
        """A true name for each of some neighbouring clusters, or an empty string.

        Those that are `kept` have been reserved. Where two clusters want one name, it goes to the one that
        it fits best.
        """
        vectors, documents = self.table.corpus.name_vectors, [cluster.documents for cluster in clusters]
        subjects: list[Subject | None] = [None] * len(kept)
        if vectors and not all(kept):
            subjects = list(subjects_of(vectors, documents))
        while True:
            names, trial = list(kept), self.copy()
            for i in sorted(range(len(clusters)), key=lambda i: -clusters[i].fitness.max(initial=0)):
                names[i] = names[i] or trial.take_first(trial._options(clusters[i], subjects[i]))
            headed = {i: s for i, s in enumerate(subjects) if s and not kept[i] and names[i] in s.headings}
            doubtful = headed.keys() & misleading(vectors, documents, names) if vectors and headed else ()
            if not doubtful:
                return [name and self.reserve(name) for name in names]
            for i in doubtful:
                subjects[i] = replace(headed[i], headings=())

    def _options(self, cluster: Cluster, subject: Subject | None) -> Iterator[str]:
        """The cluster's true names, the best first."""

        def is_apt(name: str) -> bool:
            nearness = subject.nearness(name) if subject else None
            is_free = self.is_free(name) and fold(name) not in self.aliases
            return is_free and (nearness is None or nearness >= _NEAR)

        if not self.table.by_documents:
            yield from cluster.terms()
        terms = list(islice(filter(is_apt, cluster.telling_terms(_SAID)), _PAIRED_TERMS))
        term = next(filter(cluster.is_true, terms), "")
        if subject and (heading := self._heading(cluster, subject)) and is_apt(heading):
            # The documents' own term stays where it says more, as "Haskell" does beside "programming".
            own = subject.nearness(term)
            if cluster.coverage(term) < 1 / 2 or (own and (subject.nearness(heading) or 0) >= _AS_NEAR * own):
                yield heading
        yield from filter(None, [term])
        yield from cluster.true_pairs(
            terms, list(islice(filter(is_apt, cluster.telling_terms(_ADDED)), _PAIRED_TERMS))
        )

    def _heading(self, cluster: Cluster, subject: Subject) -> str:
        """The narrowest that is true. Above one that names something else, all are too wide."""
        for name in takewhile(self.is_free, subject.headings):
            if name in subject.vectors.must_be_said and cluster.coverage(name, by_meaning=False) < _SAID:
                break
            if cluster.is_true(name):
                return name
        return ""

    def companion(self, cluster: Cluster, keyword: str) -> str:
        """The good term that adds most to the keyword, by standing in documents that do not say that."""
        ranking, columns, stems = cluster.ranking, cluster.columns, self._stems(keyword)
        shares = ranking.coverage[columns]
        scores = cluster.fitness * (_COMPANION_BASE + np.minimum(cluster.added_to(keyword) / shares, 1))
        scores *= ranking.sets_apart[columns] & (shares >= _COMPANION_COVERAGE)
        names = (self.table.name(c) for c in cluster.best(scores) if stems.isdisjoint(self.table.stems(c)))
        return next((n for n in names if self.is_free(n) and not _overlap(fold(n), fold(keyword))), "")

    def _stems(self, name: str) -> frozenset[int]:
        term = self.table.corpus.spellings.get(fold(name))
        return frozenset(() if term is None else self.table.corpus.stems_of(term))


def _overlap(a: str, b: str) -> bool:
    return min(len(a), len(b)) > 1 and (a in b or b in a)
