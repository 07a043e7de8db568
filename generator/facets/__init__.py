"""The documents' facets, and which documents a filter leaves, as in the viewer's `facets/filters.ts`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf, nan
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from generator.arrays import Flags, Floats
from generator.documents import Document, safe_link
from generator.facets.ordered_values import in_order

_DATE = re.compile(r"\d{4}(-\d\d){0,2}")
_FEW_NUMBERS = 12  # The page gives each number a bar of its own if there are at most so many.


@dataclass(frozen=True, eq=False)
class Facet:
    kind: str
    name: str
    column: Sequence[Sequence[str]]  # each document's values
    whole_dates: Sequence[str] = ()  # For the documents' own dates, `column` has only the years.

    @property
    def key(self) -> str:
        """As addresses and steps write it."""
        return f".{self.name}" if self.kind == "column" else self.kind

    @cached_property
    def uses(self) -> Counter[str]:
        return Counter(value for values in self.column for value in values)

    @cached_property
    def order(self) -> dict[str, list[Any]]:
        """What `in_order` reads in each of `uses`."""
        is_single = self.kind == "column" and all(len(values) <= 1 for values in self.column)
        return in_order(self.uses) if is_single else {}

    def choices(self, among: Sequence[int]) -> Counter[str]:
        """The values that a reader can choose with one press, and how many of these documents have each."""
        if self._places is None:
            return Counter(value for document in among for value in dict.fromkeys(self.column[document]))
        places = self._places[among] // 10_000 if self._is_dated else self._places[among]
        counts = Counter(repr(place).removesuffix(".0") for place in places[np.isfinite(places)].tolist())
        return counts if self._is_dated or len(counts) <= _FEW_NUMBERS else Counter()

    def having(self, value: str) -> Flags:
        """The value of an ordered facet may be a range: `2015..2020`, `100..` or `..2`."""
        flags = np.array([value in values for values in self.column])
        if self._places is not None:
            first, last = (end.strip() for end in (value.split("..") * 2)[:2])
            low, high = self._place(first, "0") if first else -inf, self._place(last, "9") if last else inf
            flags |= (low <= self._places) & (self._places <= high)
        return flags

    def spellings(self, value: str) -> list[str]:
        """How the source writes this value, such as "1 star" for 1. A range has none."""
        numbers = zip(self.uses, self.order.get("numbers", ()), strict=False)
        return [value, *(written for written, number in numbers if number == self._place(value, "0"))]

    @property
    def _is_dated(self) -> bool:
        return bool(self.whole_dates) or "dates" in self.order

    @cached_property
    def _places(self) -> Floats | None:
        """Each document's number, or its date as YYYYMMDD. It is None if the values have no order."""
        if self.whole_dates:
            return np.array([self._place(date, "0") for date in self.whole_dates])
        for readings in self.order.values():
            read = {value: self._place(str(one), "0") for value, one in zip(self.uses, readings, strict=True)}
            return np.array([read[values[0]] if values else nan for values in self.column])
        return None

    def _place(self, text: str, filler: str) -> float:
        if self._is_dated:
            return float(text.replace("-", "").ljust(8, filler)) if _DATE.fullmatch(text) else nan
        try:
            return float(text)
        except ValueError:
            return nan


def facets_of(documents: Sequence[Document]) -> Iterator[Facet]:
    """The source's own facets, after the built-in ones in which the documents differ."""
    for kind in ("query", "site", "date"):
        facet = facet_of(documents, kind, kind)
        if len(set(facet.whole_dates or facet.uses) - {""}) > 1:
            yield facet
    for name in sorted({name for document in documents for name in document.facets}):
        if any((facet := facet_of(documents, "column", name)).column):
            yield facet


def facet_of(documents: Sequence[Document], kind: str, name: str) -> Facet:
    if kind == "query":
        return Facet(kind, name, [document.queries for document in documents])
    if kind == "site":
        hosts = (urlsplit(safe_link(document.url)).hostname or "" for document in documents)
        return Facet(kind, name, [_filled([host.removeprefix("www.")]) for host in hosts])
    if kind == "date":
        dates = [document.date for document in documents]
        return Facet(kind, name, [_filled([date[: len("YYYY")]]) for date in dates], dates)
    return Facet(kind, name, [_filled(document.facets.get(name, ())) for document in documents])


def _filled(values: Sequence[str]) -> list[str]:
    return list(filter(None, values))
