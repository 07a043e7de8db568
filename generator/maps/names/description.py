"""Names, feature terms and typical documents for regions and their sub-regions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain, filterfalse

import numpy as np

from generator.arrays import Floats, Ints, unit_rows
from generator.maps.labels import Groups, members
from generator.maps.names.choice import Namer, first_free
from generator.maps.names.cluster import Cluster
from generator.maps.names.coverage import fit
from generator.maps.names.feature_terms import Candidates, candidates
from generator.maps.regions.tree import MOST_SUBREGIONS, smallest_subregion
from generator.maps.view import FEATURE_TERMS, SUBREGION_TERMS, TYPICAL_DOCUMENTS, Region
from generator.maps.warm_start import Names, Place, Tree, successors
from generator.steps import fold
from generator.text.corpus import Corpus

_TITLE_WORDS, _TITLE_CHARACTERS = 4, 30  # of a title that stands in for a name
_STRAY_NAMES = ("regions.other", "regions.miscellaneous")


def describe_regions(
    corpus: Corpus,
    documents: Ints,
    vectors: Floats,
    groups: Groups,
    hidden: tuple[str, ...],
    *,
    by_documents: bool,
    earlier: Tree | None = None,
) -> tuple[Groups, list[Region]]:
    """Names the regions, and gives up the sub-regions that have no true name.

    Near copies must have been left out. `earlier` is about the same documents, and its names are kept for
    as long as they are true.
    """
    table = candidates(corpus, documents, corpus.terms_named(hidden), by_documents=by_documents)
    namer, former = Namer(table), _former_names(earlier, groups)
    for name in hidden:
        namer.reserve(name)
    rankings, shares = table.rank(members(groups.region, 1))
    elsewhere, named = shares.sum(axis=0) - shares, [j for j in range(len(rankings)) if j != groups.strays]
    wholes, parts = [], []
    for j in named:
        rows = rankings[j].rows
        wholes.append(_Draft(Cluster(table, rankings[j]), former.get((j, -1))))
        divided = (
            [rows[part] for part in members(groups.subregion[rows])] if groups.subregion[rows[0]] >= 0 else []
        )
        ranked = table.rank(divided, elsewhere[j])[0] if divided else []
        parts.append([_Draft(Cluster(table, each), former.get((j, k))) for k, each in enumerate(ranked)])
    for draft in chain(wholes, *parts):
        if (
            draft.former
            and fold(draft.former.keyword) not in namer.taken
            and draft.cluster.may_keep(draft.former.keyword)
        ):
            draft.keyword = namer.reserve(draft.former.keyword)
    found = namer.true_names(
        [draft.cluster for draft in wholes], [draft.keyword for draft in wholes], are_regions=True
    )
    for draft, name in zip(wholes, found, strict=True):
        draft.keyword = name or draft.stand_in(namer)
    for draft in wholes:
        draft.take_alias(namer)
    subregion = np.full(len(documents), -1)
    for i, j in enumerate(named):
        parts[i] = _named_parts(namer, parts[i], vectors, elsewhere[j])
        for k, part in enumerate(parts[i]):
            subregion[part.rows] = k
    for draft in chain(*parts):
        draft.take_alias(namer)
    regions = [
        replace(
            whole.region(namer, vectors, FEATURE_TERMS),
            subregions=tuple(part.region(namer, vectors, SUBREGION_TERMS) for part in own),
            by_query=terms_by_query(table, documents, rankings[j].rows, elsewhere[j]),
        )
        for j, whole, own in zip(named, wholes, parts, strict=True)
    ]
    if groups.strays >= 0:  # They have no words in common to be named by.
        rows, keyword = (
            rankings[groups.strays].rows,
            first_free(map(corpus.interface.say, _STRAY_NAMES), namer.taken),
        )
        typical = typical_documents(documents[rows], vectors[rows])
        regions.insert(groups.strays, Region(keyword, typical=typical, coverage=0, mixed=True))
    return replace(groups, subregion=subregion), regions


def _former_names(earlier: Tree | None, groups: Groups) -> Mapping[Place, Names]:
    if not earlier:
        return {}
    names = {
        place: earlier.names[region] if part < 0 else Names(earlier.names[region].of(part))
        for place, (region, part) in successors(earlier.groups, groups).items()
        if region != earlier.groups.strays
    }
    return {place: own for place, own in names.items() if own.keyword}


@dataclass
class _Draft:
    """A cluster while it is being named. Its companion is chosen last, when all keywords are known."""

    cluster: Cluster
    former: Names | None = None
    keyword: str = ""
    aliases: tuple[str, ...] = ()

    @property
    def rows(self) -> Ints:
        return self.cluster.ranking.rows

    def stand_in(self, namer: Namer) -> str:
        """A cluster without a true name still needs a keyword, by which steps address it."""
        cluster, corpus = self.cluster, self.cluster.table.corpus
        former = [self.former.keyword] if self.former and cluster.coverage(self.former.keyword) else []
        # Numbers would make a title the twin of others in its series.
        words = [
            w for w in corpus.documents[cluster.documents[0]].title.split() if not any(map(str.isdigit, w))
        ]
        title = " ".join(words[:_TITLE_WORDS])[:_TITLE_CHARACTERS].strip() * corpus.titles_may_name
        name = namer.take_first(
            filterfalse(cluster.only_seems_true, chain(former, cluster.terms(), filter(None, [title])))
        )
        return name or namer.reserve(first_free((), namer.taken))

    def take_alias(self, namer: Namer) -> None:
        """Steps may also address it by its fittest term, so that they do not depend on the sentence model."""
        term = next(self.cluster.terms(), self.keyword)
        if fold(term) not in namer.taken | namer.aliases:
            namer.aliases.add(fold(term))
            self.aliases = (term,)

    def region(self, namer: Namer, vectors: Floats, terms: int) -> Region:
        cluster, keyword, former = self.cluster, self.keyword, self.former
        companion = namer.companion(cluster, keyword)
        if (
            former
            and former.keyword == keyword
            and namer.is_free(former.companion)
            and cluster.coverage(former.companion)
        ):
            companion = former.companion
        return Region(
            keyword,
            companion,
            cluster.table.feature_terms(cluster.ranking, terms, keyword),
            typical_documents(cluster.documents, vectors[cluster.ranking.rows]),
            aliases=self.aliases,
            coverage=cluster.coverage(keyword),
            mixed=not cluster.is_true(keyword),
        )


def _named_parts(namer: Namer, parts: list[_Draft], vectors: Floats, elsewhere: Floats) -> list[_Draft]:
    """A region's sub-regions. One without a true name is not split off.

    The documents of those are divided again, by the terms that they say. What is left joins the other
    sub-regions if their names stay true, and is otherwise one mixed remainder.
    """
    table = namer.table

    def named(rows: list[Ints], kept: list[str]) -> list[_Draft]:
        clusters = [Cluster(table, ranking) for ranking in table.rank(rows, elsewhere)[0]]
        kept = [
            name if name and each.may_keep(name) else "" for name, each in zip(kept, clusters, strict=True)
        ]
        names = namer.copy().true_names(clusters, kept)
        return [_Draft(cluster, None, name) for cluster, name in zip(clusters, names, strict=True)]

    names = namer.copy().true_names([part.cluster for part in parts], [part.keyword for part in parts])
    drafts = [replace(part, keyword=name) for part, name in zip(parts, names, strict=True)]
    # A remainder that an earlier build left is not divided again.
    if any(not draft.keyword and not draft.former for draft in drafts) or names.count("") > 1:
        rows, kept = (
            [d.rows for d in drafts if d.keyword],
            [p.keyword for p, name in zip(parts, names, strict=True) if name],
        )
        rest = np.sort(np.concatenate([draft.rows for draft in drafts if not draft.keyword]))
        smallest = smallest_subregion(sum(len(part.rows) for part in parts))
        carved, rest = _by_terms(
            namer, rest, rows, min(names.count("") + 1, MOST_SUBREGIONS - 1 - len(rows)), smallest, elsewhere
        )
        rows, kept = rows + carved, kept + [""] * len(carved)
        drafts = named(_shared_out(rest, rows, vectors), kept) if len(rows) > 1 else []
        while rows and len(rest) and not (drafts and all(draft.keyword for draft in drafts)):
            drafts = named([*rows, rest], [*kept, ""])
            if not (failed := [i for i in range(len(rows)) if not drafts[i].keyword]):
                break
            rest = np.union1d(rest, rows.pop(failed[0]))
            del kept[failed[0]]
    if len(drafts) < 2 or not any(draft.keyword for draft in drafts):
        return []
    for draft in sorted(drafts, key=lambda draft: not draft.keyword):
        draft.keyword = namer.reserve(draft.keyword) if draft.keyword else draft.stand_in(namer)
    return drafts


def _by_terms(
    namer: Namer, rest: Ints, others: list[Ints], most: int, smallest: int, elsewhere: Floats
) -> tuple[list[Ints], Ints]:
    """Takes from some documents those that say their fittest term, several times. Also returns the rest."""
    table, carved = namer.table, list[Ints]()
    while len(carved) < most and len(rest) > smallest:
        cluster = Cluster(table, table.rank([rest, *others, *carved], elsewhere)[0][0])
        terms = filter(namer.is_free, cluster.telling_terms(smallest / len(rest)))
        sayers = (fit(table.corpus, term, cluster.documents, by_meaning=False) > 0 for term in terms)
        if (
            chosen := next((flags for flags in sayers if smallest <= flags.sum() < len(flags)), None)
        ) is None:
            break
        carved, rest = [*carved, rest[chosen]], rest[~chosen]
    return carved, rest


def _shared_out(going: Ints, parts: list[Ints], vectors: Floats) -> list[Ints]:
    centres = unit_rows(np.array([vectors[rows].mean(axis=0) for rows in parts]))
    nearest = (vectors[going] @ centres.T).argmax(axis=1)
    return [np.union1d(rows, going[nearest == i]) for i, rows in enumerate(parts)]


def closeness_to_mean(vectors: Floats, weights: Floats | None = None) -> Floats:
    """In direction."""
    mean = vectors.sum(axis=0) if weights is None else weights @ vectors
    return np.asarray(vectors @ mean / (np.linalg.norm(vectors, axis=1) + 1e-12))


def typical_documents(documents: Ints, vectors: Floats) -> tuple[int, ...]:
    return tuple(
        documents[np.argsort(-closeness_to_mean(vectors), kind="stable")[:TYPICAL_DOCUMENTS]].tolist()
    )


def terms_by_query(
    table: Candidates, documents: Ints, rows: Ints, elsewhere: Floats
) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Split a region by the queries that found its documents, and rank each part's terms."""
    if len(table.corpus.queries) < 2:
        return ()
    parts: dict[str, list[int]] = {}
    for row, document in zip(rows.tolist(), documents[rows].tolist(), strict=True):
        for query in table.corpus.documents[document].queries:
            parts.setdefault(query, []).append(row)
    if not parts:
        return ()
    queries = sorted(parts, key=lambda query: (-len(parts[query]), query))
    rankings, _ = table.rank([np.array(parts[query]) for query in queries], elsewhere)
    return tuple(
        (query, table.feature_terms(ranking, SUBREGION_TERMS))
        for query, ranking in zip(queries, rankings, strict=True)
    )
