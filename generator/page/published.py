"""The documents that a page publishes, numbered once for all its views."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from generator.arrays import Ints
from generator.documents import Document, excerpt, safe_link
from generator.maps.view import View
from generator.page.packet import pack
from generator.runtime.cache import digest
from generator.text.corpus import Corpus
from generator.text.tokens.replies import divided

_UNTITLED_CHARACTERS = 60
_MAIL_ADDRESS = re.compile(r"[^@/]+@[\w-]+\.[^@/]+")
_ID_DIGITS = 12


class PublishedDocuments:
    """Holds only the documents that some view shows, so what the author deleted stays unpublished."""

    def __init__(self, first: View) -> None:
        self.documents: list[Document] = []
        self.introduced: list[tuple[View, Ints]] = []  # each view, and which of its documents it added
        self._by_id: dict[str, int] = {}
        self._numbers: dict[Corpus, Ints] = {}
        # Documents that share a cell stay near each other in every view, so this order compresses well.
        self._add(first, np.lexsort((first.document_also, first.document_cell)))

    def numbers(self, view: View) -> Ints:
        """Adds the view's documents, and returns the number of each document of its corpus, or -1."""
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
    """An untitled document is listed by its opening, unless `text`, the spec's `page.text`, is `none`."""
    if document.title.strip() or text == "none":
        return document.title.strip() or _published_id(document)
    return excerpt(divided("", document.text).own, _UNTITLED_CHARACTERS) or _published_id(document)


def _published_id(document: Document) -> str:
    """A survey's rows often have mail addresses as their ids, and those must not be published."""
    return digest(document.id)[:_ID_DIGITS] if _MAIL_ADDRESS.fullmatch(document.id) else document.id


def listing(documents: list[Document], text: str) -> dict[str, Any]:
    """What the viewer lists of each document. An id is left empty where it is the link."""
    urls = [safe_link(document.url) for document in documents]
    return {
        "ids": [
            "" if one.id == url else _published_id(one) for one, url in zip(documents, urls, strict=True)
        ],
        "titles": [title_of(document, text) for document in documents],
        "urls": urls,
        "dates": [document.date for document in documents],
        "checksums": [_checksum(document, text) for document in documents],
    }


def member_blocks(documents: list[Document], text: str) -> dict[str, str]:
    """For each document, the title, link and date of each of its members, if any is a group."""
    rows = [[(title_of(m, text), safe_link(m.url), m.date) for m in one.members] for one in documents]
    return {"members": pack(rows)} if any(rows) else {}


def addresses_of(documents: list[Document], text: str) -> Iterator[str]:
    """The fragment that opens each document, as `documentKey` in the viewer's `permalinks.ts` writes it."""
    listed = listing(documents, text)
    uses, columns = Counter(listed["titles"]), (listed[key] for key in ("ids", "titles", "urls", "checksums"))
    for name, title, url, checksum in zip(*columns, strict=True):
        is_untitled = title == (name or url)
        marks = (
            zlib.crc32(one.encode("utf-8", "replace")) for one in (name or url, "" if is_untitled else title)
        )
        key = "-".join(np.base_repr(mark, 36).lower() for mark in (*marks, checksum))
        yield f"#/?page={key}{'-s' * (is_untitled or uses[title] > 1)}"


def _checksum(document: Document, text: str) -> int:
    """Lets an address find a document whose id has changed.

    A withheld text is not used, since its checksum would let a reader confirm a guess at it.
    """
    content = repr((document.date, sorted(document.facets.items()))) if text == "none" else document.text
    return zlib.crc32(content.encode("utf-8", "replace"))
