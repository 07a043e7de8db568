"""Names, feature terms and typical documents for regions and their sub-regions."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, count, islice

import numpy as np

from generator.arrays import Floats, Ints, row_of_entries
from generator.maps.labels import Groups, members
from generator.maps.regions.feature_terms import Candidates, candidates, g
from generator.maps.view import FEATURE_TERMS, SUBREGION_TERMS, TYPICAL_DOCUMENTS, Region
from generator.steps import fold
from generator.text.corpus import Corpus

_TITLE_WORDS, _TITLE_CHARACTERS = 4, 30  # of a title that stands in for a name
_COMPANION_BASE = 0.4


def describe_regions(
    corpus: Corpus,
    documents: Ints,
    vectors: Floats,
    groups: Groups,
    hidden: tuple[str, ...],
    *,
    by_documents: bool,
) -> list[Region]:
    """`documents`, `vectors` and `groups` leave near copies out."""
    table = candidates(corpus, documents, corpus.terms_named(hidden), by_documents=by_documents)
    clusters = members(groups.region, 1)
    shares, merit = table.shares(clusters)
    scores = g(shares, table.background) * merit
    taken = set(map(fold, hidden))
    regions: dict[int, Region] = {}
    # Where two regions want one name, it goes to the one that it fits best.
    for j in np.argsort(-scores.max(axis=1, initial=0), kind="stable").tolist():
        regions[j] = _describe(
            table, shares[j], scores[j], documents, clusters[j], vectors, taken, FEATURE_TERMS
        )
    taken.update(fold(region.companion) for region in regions.values())
    everywhere = shares.sum(axis=0) + table.background
    for j, rows in enumerate(clusters):
        elsewhere = everywhere - shares[j]
        subregions: list[Region] = []
        if groups.subregion[rows[0]] >= 0:
            parts = [rows[part] for part in members(groups.subregion[rows], 1)]
            part_shares, part_merit = table.shares(parts)
            part_scores = g(part_shares, elsewhere) * part_merit
            subregions = [
                _describe(
                    table, part_shares[k], part_scores[k], documents, part, vectors, taken, SUBREGION_TERMS
                )
                for k, part in enumerate(parts)
            ]
        by_query = terms_by_query(table, documents, rows, elsewhere)
        regions[j] = replace(regions[j], subregions=tuple(subregions), by_query=by_query)
    return [regions[j] for j in range(len(clusters))]


def _describe(
    table: Candidates,
    shares: Floats,
    scores: Floats,
    documents: Ints,
    rows: Ints,
    vectors: Floats,
    taken: set[str],
    terms: int,
) -> Region:
    ranked = table.ranked(scores)
    free = table.in_full([column for column in ranked if fold(table.name(column)) not in taken], shares)
    typical = typical_documents(documents[rows], vectors[rows])
    if free:
        keyword = table.name(free[0])
    else:
        title = " ".join(table.corpus.documents[typical[0]].title.split()[:_TITLE_WORDS])[:_TITLE_CHARACTERS]
        keyword = first_free([title] if title and table.corpus.titles_may_name else [], taken)
    taken.add(fold(keyword))
    listed = list(islice(table.distinct(free[:1] + ranked), terms))
    rivals = [column for column in listed[1:] if column in free and not _overlap(table.name(column), keyword)]
    companion = _companion(table, scores, rows, free[0], rivals) if rivals and terms == FEATURE_TERMS else ""
    return Region(keyword, companion, tuple(map(table.name, listed)), typical)


def _overlap(a: str, b: str) -> bool:
    return fold(a) in fold(b) or fold(b) in fold(a)


def first_free(names: Iterable[str], taken: set[str]) -> str:
    return next(name for name in chain(names, (f"#{i}" for i in count(1))) if fold(name) not in taken)


def _companion(table: Candidates, scores: Floats, rows: Ints, keyword: int, rivals: list[int]) -> str:
    """The good term that most adds to the keyword, by standing on documents that lack it."""
    counts = table.counts[rows]
    owners = row_of_entries(counts)
    lacking = np.ones(len(rows), bool)
    lacking[owners[counts.indices == keyword]] = False
    added = np.bincount(counts.indices, lacking[owners], len(scores))[rivals]
    held = np.bincount(counts.indices, minlength=len(scores))[rivals]
    return table.name(rivals[int(np.argmax(scores[rivals] * (_COMPANION_BASE + added / held)))])


def typical_documents(documents: Ints, vectors: Floats) -> tuple[int, ...]:
    """Those nearest in direction to their mean."""
    closeness = vectors @ vectors.sum(axis=0) / (np.linalg.norm(vectors, axis=1) + 1e-12)
    return tuple(documents[np.argsort(-closeness, kind="stable")[:TYPICAL_DOCUMENTS]].tolist())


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
    queries = sorted(parts, key=lambda query: (-len(parts[query]), query))
    shares, merit = table.shares([np.array(parts[query]) for query in queries])
    return tuple(
        (query, tuple(map(table.name, islice(table.distinct(table.ranked(scores)), SUBREGION_TERMS))))
        for query, scores in zip(queries, g(shares, elsewhere) * merit, strict=True)
    )
