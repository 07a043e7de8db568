"""Chooses each cluster's keyword, which must be true of it, and the companion that stands beside it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count, filterfalse, islice, takewhile

import numpy as np

from generator.arrays import Ints
from generator.maps.names.cluster import ADDED, SAID, Cluster, overlap
from generator.maps.names.coverage import AND
from generator.maps.names.feature_terms import Candidates
from generator.maps.names.headings import Subject, misleading, subjects_of
from generator.maps.warm_start import Names
from generator.steps import fold

_NEAR = 0.4  # A name must be at least this near in meaning to its cluster, relative to the nearest name.
_AS_NEAR = 0.7  # A heading replaces a term if it is at least this near, relative to the term.
_OWN_TERM = 0.8  # No heading replaces a term that this share of the documents say.
# A heading must be the nearest of the names around it for this share of a sub-region, and of a region.
# A region's may be wide, and a wide name is seldom the nearest.
_FINDABLE = (0.8, 0.5)
_PAIRED_TERMS = 8
_RANK_COST = 0.88  # What a term's nearness is worth falls by this factor for each fitter term.
_TITLE_WORDS, _TITLE_CHARACTERS = 4, 30  # of a title that stands in for a name
_COMPANION_BASE = 0.15  # This is what a companion is worth if it stands only where the keyword does.
_COMPANION_COVERAGE = 0.08


def first_free(names: Iterable[str], taken: set[str]) -> str:
    return next(name for name in chain(names, (f"#{i}" for i in count(1))) if fold(name) not in taken)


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
        """Takes the first of these that may be a keyword. If there is none, the result is empty."""
        name = next(filter(self.may_be_keyword, names), "")
        return name and self.reserve(name)

    def may_be_keyword(self, name: str) -> bool:
        return bool(name) and self.is_free(name) and fold(name) not in self.aliases

    def is_free(self, name: str) -> bool:
        stems = self._stems(name)
        return fold(name) not in self.taken and not (stems and stems in self._wordings)

    def true_names(
        self, clusters: Sequence[Cluster], kept: Sequence[str], *, are_regions: bool = False
    ) -> list[str]:
        """A true name for each of some neighbouring clusters, or an empty string.

        Those that are `kept` have been reserved. Where two clusters want one name, it goes to the one that
        it fits best.
        """
        vectors, documents = self.table.corpus.name_vectors, [cluster.documents for cluster in clusters]
        subjects: list[Subject | None] = [None] * len(kept)
        if vectors and not all(kept):
            subjects = list(subjects_of(vectors, documents))
        claims = [
            (s.share if s else 0, c.fitness.max(initial=0)) for s, c in zip(subjects, clusters, strict=True)
        ]
        while True:
            names, trial = list(kept), self.copy()
            for i in sorted(range(len(clusters)), key=claims.__getitem__, reverse=True):
                names[i] = names[i] or trial.take_first(trial._options(clusters[i], subjects[i], are_regions))
            headed = {i: s for i, s in enumerate(subjects) if s and not kept[i] and names[i] in s.headings}
            doubtful = (
                misleading(vectors, documents, names, _FINDABLE[are_regions]) if vectors and headed else ()
            )
            if not (rejected := [i for i in doubtful if i in headed and not headed[i].misleads]):
                return [name and self.reserve(name) for name in names]
            for i in rejected:
                subjects[i] = replace(headed[i], misleads=True)

    def _options(self, cluster: Cluster, subject: Subject | None, is_region: bool) -> Iterator[str]:
        """The cluster's true names, the best first."""

        def is_apt(name: str) -> bool:
            nearness = subject.nearness(name) if subject else None
            return self.may_be_keyword(name) and (nearness is None or nearness >= _NEAR)

        def terms(said: float) -> Iterator[str]:
            return filter(is_apt, cluster.telling_terms(said))

        if not self.table.by_documents:
            yield from cluster.terms()
        term = _nearest(filter(cluster.is_true, terms(SAID)), subject)
        heading = self._heading(cluster, subject) if subject else ""
        is_doubtful = subject and (subject.vectors.are_foreign or self.table.corpus.language != "en")
        if is_doubtful and not (is_region or cluster.coverage(heading, by_meaning=False)):
            heading = ""  # Outside English, the model often errs on a small cluster that never says the word.
        is_better = bool(subject and is_apt(heading) and _says_more(heading, term, cluster, subject))
        if subject and is_better and not subject.misleads:
            yield heading
        if is_region and is_better and term and not overlap(heading, term):
            # The heading says how wide the region is, and the term leads a reader to it.
            yield f"{heading}{AND}{term}"
        yield term
        if is_region:
            said, added = (list(islice(terms(share), _PAIRED_TERMS)) for share in (SAID, ADDED))
            if is_apt(heading):
                partner = _nearest((each for each in said or added if not overlap(heading, each)), subject)
                yield partner and f"{heading}{AND}{partner}"
            yield from cluster.true_pairs(said, added)

    def _heading(self, cluster: Cluster, subject: Subject) -> str:
        """The narrowest that is true. Above one that names something else, all are too wide."""
        for name in takewhile(self.is_free, subject.headings):
            if name in subject.vectors.must_be_said and cluster.coverage(name, by_meaning=False) < SAID:
                break
            if cluster.is_true(name):
                return name
        return ""

    def companion(self, cluster: Cluster, keyword: str) -> str:
        """The good term that adds most to the keyword, by standing in documents that do not say that."""
        shares, stems = cluster.ranking.coverage, self._stems(keyword)
        scores = cluster.fitness * (_COMPANION_BASE + np.minimum(cluster.added_to(keyword) / shares, 1))
        scores *= cluster.ranking.sets_apart & (shares >= _COMPANION_COVERAGE)
        names = (self.table.name(c) for c in cluster.best(scores) if stems.isdisjoint(self.table.stems(c)))
        return next((n for n in names if self.is_free(n) and not overlap(n, keyword)), "")

    def _stems(self, name: str) -> frozenset[int]:
        term = self.table.corpus.spellings.get(fold(name))
        return frozenset(() if term is None else self.table.corpus.stems_of(term))


@dataclass
class Draft:
    """A cluster while it is being named. Its companion is chosen last, when all keywords are known."""

    cluster: Cluster
    former: Names | None = None
    keyword: str = ""
    held: str = ""
    aliases: tuple[str, ...] = ()

    @property
    def rows(self) -> Ints:
        return self.cluster.ranking.rows

    def take_former(self, namer: Namer, *, is_settled: bool) -> None:
        """The former keyword stays if it is true. Otherwise it is held, in case no other is true either."""
        name = self.former.keyword if self.former else ""
        if name and fold(name) not in namer.taken and (is_settled or self.cluster.coverage(name)):
            self.held = name
            self.keyword = namer.reserve(name) if is_settled or self.cluster.may_keep(name) else ""

    def stand_in(self, namer: Namer) -> str:
        """A cluster without a true name still needs a keyword, by which steps address it."""
        cluster, corpus = self.cluster, self.cluster.table.corpus
        if self.held and fold(self.held) not in namer.taken:
            return namer.reserve(self.held)
        # Numbers would make a title the twin of others in its series.
        words = [
            w for w in corpus.documents[cluster.documents[0]].title.split() if not any(map(str.isdigit, w))
        ]
        title = " ".join(words[:_TITLE_WORDS])[:_TITLE_CHARACTERS].strip() * corpus.titles_may_name
        name = namer.take_first(
            filterfalse(cluster.only_seems_true, chain(cluster.terms(), filter(None, [title])))
        )
        return name or namer.reserve(first_free((), namer.taken))

    def take_alias(self, namer: Namer) -> None:
        """Steps may also address it by its fittest term, so that they do not depend on the sentence model."""
        term = next(self.cluster.terms(), self.keyword)
        self.aliases = () if fold(term) in namer.taken | namer.aliases else (term,)
        namer.aliases.update(map(fold, self.aliases))


def _nearest(fittest: Iterable[str], subject: Subject | None) -> str:
    """The fittest term may be a mere habit of speech, as "percent" is in business news."""
    best, best_worth, seen = "", 0.0, set[str]()
    for name in filterfalse(seen.__contains__, fittest):
        nearness = subject and subject.nearness(name)
        if not (best or nearness):
            return name  # A term that the model has not read cannot be compared, and keeps its lead.
        if (worth := (nearness or 0) * _RANK_COST ** len(seen)) > best_worth:
            best, best_worth = name, worth
        seen.add(name)
        if best_worth >= _RANK_COST ** len(seen):
            break
    return best


def _says_more(heading: str, term: str, cluster: Cluster, subject: Subject) -> bool:
    """The documents' own term stays where it is the name, as "Haskell" is beside "programming"."""
    own = subject.nearness(term)
    if (
        not (term and own)
        or subject.vectors.are_foreign
        or cluster.coverage(term, by_meaning=False) >= _OWN_TERM
    ):
        return not term
    return (subject.nearness(heading) or 0) >= _AS_NEAR * own
