"""Names, feature terms and typical documents for regions and their sub-regions."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain

import numpy as np

from generator.arrays import Floats, Ints
from generator.maps.labels import Groups, members
from generator.maps.names.choice import Draft, Namer, first_free
from generator.maps.names.cluster import Cluster
from generator.maps.names.feature_terms import Candidates, candidates
from generator.maps.names.subregions import named_parts
from generator.maps.view import FEATURE_TERMS, SUBREGION_TERMS, TYPICAL_DOCUMENTS, Region
from generator.maps.warm_start import Names, Place, Tree, successors
from generator.text.corpus import Corpus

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
    is_settled: bool = False,
) -> tuple[Groups, list[Region]]:
    """Names the regions, and gives up the sub-regions that have no true name.

    Near copies must have been left out. `earlier` is about the same documents, and its names are kept for
    as long as they are true. If nothing has changed since, it `is_settled`, and all stays as it was.
    """
    table = candidates(corpus, documents, corpus.terms_named(hidden), by_documents=by_documents)
    namer, former = Namer(table), _former_names(earlier, groups)
    for name in hidden:
        namer.reserve(name)
    rankings = table.rank(clusters := members(groups.region, 1))
    everywhere, named = table.shares_in(clusters), [j for j in range(len(rankings)) if j != groups.strays]
    elsewhere = [everywhere - table.shares_in([rows]) for rows in clusters]
    wholes, parts = [], []
    for j in named:
        rows = rankings[j].rows
        wholes.append(Draft(Cluster(table, rankings[j]), former.get((j, -1))))
        divided = (
            [rows[part] for part in members(groups.subregion[rows])] if groups.subregion[rows[0]] >= 0 else []
        )
        ranked = table.rank(divided, elsewhere[j])
        parts.append([Draft(Cluster(table, each), former.get((j, k))) for k, each in enumerate(ranked)])
    for draft in chain(wholes, *parts):
        draft.take_former(namer, is_settled=is_settled)
    found = namer.true_names(
        [draft.cluster for draft in wholes], [draft.keyword for draft in wholes], are_regions=True
    )
    for draft, name in zip(wholes, found, strict=True):
        draft.keyword = name or draft.stand_in(namer)
    for draft in wholes:  # This keeps the sub-regions from taking those terms as their keywords.
        draft.take_alias(namer)
    subregion = np.full(len(documents), -1)
    for i, j in enumerate(named):
        parts[i] = named_parts(namer, parts[i], vectors, elsewhere[j], is_settled=is_settled)
        for k, part in enumerate(parts[i]):
            subregion[part.rows] = k
    # Former names that were given up are free again, as they will be in the next build.
    namer = Namer(table)
    for name in (*hidden, *(draft.keyword for draft in chain(wholes, *parts))):
        namer.reserve(name)
    for draft in chain(wholes, *parts):
        draft.take_alias(namer)
    regions = [
        replace(
            _region(whole, namer, vectors, FEATURE_TERMS),
            subregions=tuple(_region(part, namer, vectors, SUBREGION_TERMS) for part in own),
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
    """Only a region that stays one keeps its companion, since the record holds none for a sub-region."""
    if not earlier:
        return {}
    names = {
        place: earlier.names[region] if max(part, place[1]) < 0 else Names(earlier.names[region].of(part))
        for place, (region, part) in successors(earlier.groups, groups).items()
        if region != earlier.groups.strays
    }
    return {place: own for place, own in names.items() if own.keyword}


def _region(draft: Draft, namer: Namer, vectors: Floats, terms: int) -> Region:
    cluster, keyword, former = draft.cluster, draft.keyword, draft.former
    companion = namer.companion(cluster, keyword)
    if (
        former
        and former.keyword == keyword
        and namer.is_free(former.companion)
        and cluster.coverage(former.companion)
    ):
        companion = former.companion
    # A mixed place is shown by its first terms, and its keyword may be a former name that hardly fits.
    mixed = not cluster.is_true(keyword)
    first = "" if mixed and cluster.table.by_documents else keyword
    return Region(
        keyword,
        companion,
        cluster.table.feature_terms(cluster.ranking, terms, first),
        typical_documents(cluster.documents, vectors[cluster.ranking.rows]),
        aliases=draft.aliases,
        coverage=cluster.coverage(keyword),
        mixed=mixed,
    )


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
    rankings = table.rank([np.array(parts[query]) for query in queries], elsewhere)
    return tuple(
        (query, table.feature_terms(ranking, SUBREGION_TERMS))
        for query, ranking in zip(queries, rankings, strict=True)
    )
