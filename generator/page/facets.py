"""The ways to colour, filter and break down a map. The viewer's `data/core.ts` reads them."""

from collections.abc import Set
from typing import Any

import numpy as np

from generator.arrays import Ints
from generator.documents import Document
from generator.facets import Facet, facets_of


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
