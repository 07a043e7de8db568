"""The documents that a page publishes, numbered once for all its views."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from generator.arrays import Ints
from generator.documents import Document
from generator.maps.view import View
from generator.page.safe_links import safe_link
from generator.text.corpus import Corpus

_UNTITLED_CHARACTERS = 60
_YEARS_SHOWN_BY_MONTH = 2
_SPACE_ALLOWANCE = 4  # times an excerpt's length is read, since runs of spaces shrink


class Catalogue:
    """Only documents that some view shows are in it: what the author deleted stays unpublished."""

    def __init__(self, first: View) -> None:
        self.documents: list[Document] = []
        self.introduced: list[tuple[View, Ints]] = []  # each view, and which of its documents it added
        self._by_id: dict[str, int] = {}
        self._numbers: dict[Corpus, Ints] = {}
        # Documents that share a cell stay near each other in every view, so this order compresses well.
        self._add(first, np.argsort(first.document_cell, kind="stable"))

    def numbers(self, view: View) -> Ints:
        """For each document of the view's corpus its number, or -1. Adds the view's documents."""
        self._add(view, np.arange(len(view.documents)))
        return self._numbers[view.corpus]

    def _add(self, view: View, order: Ints) -> None:
        documents = view.corpus.documents
        numbers = self._numbers.setdefault(view.corpus, np.full(len(documents), -1))
        added = []
        for position in order[numbers[view.documents[order]] < 0].tolist():
            index = view.documents[position]
            numbers[index] = number = self._by_id.setdefault(documents[index].id, len(self.documents))
            if number == len(self.documents):
                self.documents.append(documents[index])
                added.append(position)
        if added:
            self.introduced.append((view, np.array(added)))


def title_of(document: Document, text: str) -> str:
    """`text` is the spec's `page.text`: under `none`, not even an opening stands in for a title."""
    opening = "" if text == "none" else excerpt(document.text, _UNTITLED_CHARACTERS)
    return document.title.strip() or opening or document.id


def excerpt(text: str, length: int) -> str:
    """The opening, cut between words where the script has spaces."""
    opening = " ".join(text.lstrip()[: _SPACE_ALLOWANCE * length].split())
    if len(opening) <= length:
        return opening
    return re.sub(r" \S{0,20}$", "", opening[:length]).rstrip(" ,;:.、。") + "…"


def listing(documents: list[Document], text: str) -> dict[str, Any]:
    """What the viewer lists of each document."""
    return {
        "titles": [title_of(document, text) for document in documents],
        "urls": [safe_link(document.url) for document in documents],
        "dates": [document.date for document in documents],
    }


def facets(documents: list[Document]) -> tuple[list[dict[str, Any]], list[Ints]]:
    """The ways to colour and filter. Each has two arrays: how many values each document has, and which."""
    years = {document.date[: len("YYYY")] for document in documents if document.date}
    precision = len("YYYY-MM" if len(years) <= _YEARS_SHOWN_BY_MONTH else "YYYY")
    columns: dict[tuple[str, str], list[Iterable[str]]] = {
        ("query", "query"): [document.queries for document in documents],
        ("site", "site"): [[_host(document.url)] for document in documents],
        ("date", "date"): [[document.date[:precision]] for document in documents],
    }
    for name in sorted({name for document in documents for name in document.facets}):
        columns["column", name] = [document.facets.get(name, ()) for document in documents]
    heads: list[dict[str, Any]] = []
    arrays: list[Ints] = []
    for (kind, name), column in columns.items():
        ids: dict[str, int] = {}
        rows = [[ids.setdefault(value, len(ids)) for value in values if value] for values in column]
        if len(ids) > 1 or (ids and kind == "column"):
            heads.append({"kind": kind, "name": name, "values": list(ids)})
            arrays += [np.array([len(row) for row in rows]), np.array([i for row in rows for i in row])]
    return heads, arrays


def _host(url: str) -> str:
    return (urlsplit(safe_link(url)).hostname or "").removeprefix("www.")
