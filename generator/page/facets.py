"""The ways to colour, filter and break down a map. The viewer's `data/core.ts` reads them."""

from collections import Counter
from collections.abc import Sequence, Set
from typing import Any

import numpy as np

from generator.arrays import Ints
from generator.documents import BLANK, NO_WORDS, REPEATED, Document, Skipped
from generator.facets import Facet, facet_of, facets_of
from generator.facets.ordered_values import in_order
from generator.spec.model import Spec
from generator.steps import parse_step

_REASONS = {BLANK: "blank", NO_WORDS: "blank", REPEATED: "repeated"}


def facets(documents: list[Document], new: Set[str]) -> tuple[list[dict[str, Any]], list[Ints]]:
    """Describes each facet, with two arrays for each: how many values each document has, and which."""
    heads: list[dict[str, Any]] = []
    arrays: list[Ints] = []
    news = [Facet("new", "new", [["yes"] * (document.id in new) for document in documents])] if new else []
    for facet in (*news, *facets_of(documents)):
        ids, column = {value: number for number, value in enumerate(facet.uses)}, facet.column
        heads.append({"kind": facet.kind, "name": facet.name, "values": list(ids), **facet.order})
        arrays += [np.array(list(map(len, column))), np.array([ids[v] for values in column for v in values])]
    return heads, arrays


def skipped_rows(
    skipped: Sequence[Skipped], spec: Spec, published: Sequence[Document], heads: Sequence[dict[str, Any]]
) -> list[dict[str, Any]]:
    """Counts the skipped rows by reason and facet values, so that a reader can reconcile page and source.

    A repeat counts only if its original is published. Any other row counts only if the map stands for the
    whole source, since nobody can tell whether a blank row belongs to a query or a focus. Rows do not add up
    with parts or groups, so a map of those counts none.
    """
    if any(source.unit("split") or source.unit("group") for source in spec.source):
        return []
    ids, steps = {document.id for document in published}, map(parse_step, spec.feedback.start)
    is_whole = not (spec.query or spec.limit or any(step.kind in ("focus", "map") for step in steps))
    counted = [one for one in skipped if (one.id in ids if one.reason == REPEATED else is_whole)]
    if not (rows := [one.document for one in counted if one.document]):
        return []
    reasons = [_REASONS.get(one.reason, "other") for one in counted if one.document]
    alike = Counter(zip(reasons, *(_placed(rows, head) for head in heads), strict=True))
    entries = (
        {"reason": reason, "count": count, "ids": [p[0] for p in places], "readings": [p[1] for p in places]}
        for (reason, *places), count in alike.items()
    )
    return sorted(entries, key=repr)


def _placed(rows: Sequence[Document], head: dict[str, Any]) -> list[tuple[tuple[int, ...], Any]]:
    """Each row's values and its number or date. A value that no published document has is left out."""
    if head["kind"] == "new":
        return [((), None)] * len(rows)
    facet, ids = facet_of(rows, head["kind"], head["name"]), {v: i for i, v in enumerate(head["values"])}
    read: dict[str, Any] = {}
    for order in head.keys() & {"numbers", "dates"}:
        uses = Counter([*ids, *facet.uses])
        read = dict(zip(uses, in_order(uses).get(order, head[order]), strict=False))
    readings = [read.get(values[0]) if values else None for values in facet.column]
    if facet.whole_dates:
        readings = [date or None for date in facet.whole_dates]
    return [
        (tuple(ids[value] for value in values if value in ids), reading)
        for values, reading in zip(facet.column, readings, strict=True)
    ]
