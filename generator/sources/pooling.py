"""Joins what the sources deliver into one collection, with clean texts and unique ids."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from generator import limits
from generator.documents import Collection, Document, Skipped
from generator.sources.formats.decoding import too_long
from generator.sources.job import check_count
from generator.sources.web_links import doi_in, page_key

_TERMINAL_COLOURS = re.compile(r"\x1b\[[\d;]*m")


def pooled(collections: Sequence[Collection]) -> Collection:
    skipped = [entry for collection in collections for entry in collection.skipped]
    documents = []
    for document in _each_page_once(collections):
        if len(document.text) + len(document.title) > limits.DOCUMENT_CHARACTERS:
            skipped.append(Skipped(document.id, too_long()))
        elif (tidy := _tidied(document)).title or tidy.text:
            documents.append(tidy)
        else:
            skipped.append(Skipped(document.id, "no title and no text"))
    check_count(len(documents), "the spec's sources together")
    credits = dict.fromkeys(credit for collection in collections for credit in collection.credits)
    return Collection(_with_unique_ids(documents), tuple(skipped), tuple(credits))


def joined(first: Document, second: Document) -> Document:
    """One page or paper that was found twice. The second fills in what the first lacks."""
    return replace(
        first,
        text=first.text or second.text,
        url=second.url if doi_in(second.url) and not doi_in(first.url) else first.url or second.url,
        queries=tuple(dict.fromkeys(first.queries + second.queries)),
        date=first.date or second.date,
        facets={**second.facets, **first.facets},
    )


def _each_page_once(collections: Sequence[Collection]) -> list[Document]:
    """Within one source nothing is joined here: a table's rows may well share a link."""
    documents = list(collections[0].documents)
    places: dict[str, int] = {}
    indexed = 0
    for collection in collections[1:]:
        for place in range(indexed, len(documents)):
            if url := documents[place].url:
                places.setdefault(page_key(url), place)
        indexed = len(documents)
        for document in collection.documents:
            if document.url and (twin := places.get(page_key(document.url))) is not None:
                documents[twin] = joined(documents[twin], document)
            else:
                documents.append(document)
    return documents


def _tidied(document: Document) -> Document:
    return replace(document, title=" ".join(_clean(document.title).split()), text=_clean(document.text))


def _clean(text: str) -> str:
    # Looking first is many times quicker than a pattern that finds nothing.
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = _TERMINAL_COLOURS.sub("", text)
    text = text.replace("\0", "").replace("\xa0", " ")
    if " \n" in text:
        text = "\n".join(map(str.rstrip, text.split("\n")))
    return unicodedata.normalize("NFC", text).strip()


def _with_unique_ids(documents: Iterable[Document]) -> tuple[Document, ...]:
    """A repeated document counts once; another document under a used id gets a number."""
    documents = list(documents)
    taken = {document.id for document in documents}
    kept: dict[tuple[str, str, str], Document] = {}
    uses: Counter[str] = Counter()
    for document in documents:
        key = (document.id, document.title, document.text)
        if key in kept:
            kept[key] = joined(kept[key], document)
            continue
        uses[document.id] += 1
        if uses[document.id] > 1:
            while (numbered := f"{document.id} ({uses[document.id]})") in taken:
                uses[document.id] += 1
            document = replace(document, id=numbered)
        kept[key] = document
    return tuple(kept.values())
