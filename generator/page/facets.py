"""The ways to colour, filter and break down a map. The viewer's `data/core.ts` reads them."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from generator.arrays import Ints
from generator.documents import Document
from generator.page.data import safe_link
from generator.page.ordered_values import in_order


def facets(documents: list[Document], new: Set[str]) -> tuple[list[dict[str, Any]], list[Ints]]:
    """Describes each facet, with two arrays for each: how many values each document has, and which."""
    heads: list[dict[str, Any]] = []
    arrays: list[Ints] = []
    for kind, name, column in _columns(documents, new):
        uses = Counter(value for values in column for value in values)
        ids = {value: number for number, value in enumerate(uses)}
        is_single = kind == "column" and all(len(values) <= 1 for values in column)
        heads.append(
            {"kind": kind, "name": name, "values": list(uses), **(in_order(uses) if is_single else {})}
        )
        arrays += [np.array(list(map(len, column))), np.array([ids[v] for values in column for v in values])]
    return heads, arrays


def _columns(documents: list[Document], new: Set[str]) -> Iterable[tuple[str, str, Sequence[Sequence[str]]]]:
    """The source's own facets, after the built-in ones in which the documents differ."""
    if new:
        yield "new", "new", [["yes"] * (document.id in new) for document in documents]
    if len({query for document in documents for query in document.queries}) > 1:
        yield "query", "query", [document.queries for document in documents]
    hosts = [_host(document.url) for document in documents]
    if len(set(hosts) - {""}) > 1:
        yield "site", "site", [_filled([host]) for host in hosts]
    if len({document.date for document in documents} - {""}) > 1:
        # The viewer has each document's whole date, so the facet needs only its year.
        yield "date", "date", [_filled([document.date[: len("YYYY")]]) for document in documents]
    for name in sorted({name for document in documents for name in document.facets}):
        if any(column := [_filled(document.facets.get(name, ())) for document in documents]):
            yield "column", name, column


def _filled(values: Iterable[str]) -> list[str]:
    return list(filter(None, values))


def _host(url: str) -> str:
    return (urlsplit(safe_link(url)).hostname or "").removeprefix("www.")
