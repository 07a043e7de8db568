"""Names a region's sub-regions, and divides it again where one of them has no true name."""

from dataclasses import replace

import numpy as np

from generator.arrays import Floats, Ints, unit_rows
from generator.maps.names.choice import Draft, Namer
from generator.maps.names.cluster import Cluster
from generator.maps.names.coverage import fit
from generator.maps.regions.tree import MOST_SUBREGIONS, smallest_subregion


def named_parts(
    namer: Namer, parts: list[Draft], vectors: Floats, elsewhere: Floats, *, is_settled: bool
) -> list[Draft]:
    """A region's sub-regions. One without a true name is not split off.

    The documents of those are divided again, by the terms that they say. What is left joins the other
    sub-regions if their names stay true, and is otherwise one mixed remainder.
    """
    table = namer.table

    def named(rows: list[Ints], kept: list[str]) -> list[Draft]:
        clusters = [Cluster(table, ranking) for ranking in table.rank(rows, elsewhere)]
        kept = [
            name if name and each.may_keep(name) else "" for name, each in zip(kept, clusters, strict=True)
        ]
        names = namer.copy().true_names(clusters, kept)
        return [Draft(cluster, None, name) for cluster, name in zip(clusters, names, strict=True)]

    names = namer.copy().true_names([part.cluster for part in parts], [part.keyword for part in parts])
    drafts = [replace(part, keyword=name) for part, name in zip(parts, names, strict=True)]
    nameless = [draft for draft in drafts if not draft.keyword]
    # A remainder that an earlier build left is not divided again.
    if nameless and not is_settled and (len(nameless) > 1 or not nameless[0].former):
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
    if len(drafts) < 2 or not (is_settled or any(draft.keyword for draft in drafts)):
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
        cluster = Cluster(table, table.rank([rest, *others, *carved], elsewhere)[0])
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
