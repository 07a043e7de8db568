"""Joins what the sources deliver into one collection, with clean texts and unique ids."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from generator import limits
from generator.documents import BLANK, REPEATED, Collection, Document, Skipped
from generator.sources.formats.decoding import too_long
from generator.sources.job import check_count
from generator.sources.linking import linked
from generator.sources.web_links import doi_in, page_key

Entry = tuple[int, Document]  # with the number of its source
Renamed = dict[int, dict[str, str]]  # for each source, its documents' old and new ids

_TERMINAL_COLOURS = re.compile(r"\x1b\[[\d;]*m")


def pooled(collections: Sequence[Collection]) -> tuple[Collection, list[int]]:
    """Also gives the number of each document's source."""
    skipped = [entry for collection in collections for entry in collection.skipped]
    entries = []
    for source, document in _each_page_once(collections):
        if len(document.text) + len(document.title) > limits.DOCUMENT_CHARACTERS:
            skipped.append(Skipped(document.id, too_long(), document=document))
        elif (tidy := _tidied(document)).title or tidy.text:
            entries.append((source, tidy))
        else:
            skipped.append(Skipped(document.id, BLANK, document=document))
    check_count(len(entries), "the spec's sources together")
    credits = dict.fromkeys(credit for collection in collections for credit in collection.credits)
    entries, renamed, repeats = _with_unique_ids(entries)
    documents = linked([document for _, document in entries], [renamed[source] for source, _ in entries])
    return Collection(documents, (*skipped, *repeats), tuple(credits)), [source for source, _ in entries]


def joined(first: Document, second: Document) -> Document:
    """One page or paper that was found twice. The second fills in what the first lacks."""
    return replace(
        first,
        text=first.text or second.text,
        outline=(first if first.text else second).outline,
        url=second.url if doi_in(second.url) and not doi_in(first.url) else first.url or second.url,
        queries=tuple(dict.fromkeys(first.queries + second.queries)),
        date=first.date or second.date,
        facets={**second.facets, **first.facets},
        links=first.links or second.links,
        topic=first.topic or second.topic,
    )


def _each_page_once(collections: Sequence[Collection]) -> list[Entry]:
    """Within one source nothing is joined here: a table's rows may well share a link."""
    entries = [(0, document) for document in collections[0].documents]
    places: dict[str, int] = {}
    indexed = 0
    for source, collection in enumerate(collections[1:], 1):
        for place in range(indexed, len(entries)):
            if url := entries[place][1].url:
                places.setdefault(page_key(url), place)
        indexed = len(entries)
        for document in collection.documents:
            if document.url and (twin := places.get(page_key(document.url))) is not None:
                entries[twin] = entries[twin][0], joined(entries[twin][1], document)
            else:
                entries.append((source, document))
    return entries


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


def _with_unique_ids(entries: Sequence[Entry]) -> tuple[list[Entry], Renamed, list[Skipped]]:
    """A repeated document is mapped once; another document under a used id gets a number.

    A repeat is skipped under its original's id.
    """
    taken = {document.id for _, document in entries}
    kept: dict[tuple[object, ...], Entry] = {}
    repeats = []
    renamed: Renamed = {source: {} for source, _ in entries}
    uses: Counter[str] = Counter()
    for source, document in entries:
        key = _identity(document)
        if key in kept:
            repeats.append(Skipped(kept[key][1].id, REPEATED, document=document))
            kept[key] = kept[key][0], joined(kept[key][1], document)
        else:
            kept[key] = source, numbered(document, uses, taken)
        renamed[source].setdefault(document.id, kept[key][1].id)
    # Which of the documents that share an id gets which number depends on their order.
    unique = [
        (source, replace(one, is_numbered=True) if uses[str(key[0])] > 1 else one)
        for key, (source, one) in kept.items()
    ]
    return unique, renamed, repeats


def _identity(document: Document) -> tuple[object, ...]:
    """A row's link may be that of the product which it reviews, so there its date and facets count too."""
    has_own_id = document.row < 0 or document.id != document.url or document.queries
    details = () if has_own_id else (document.date, *document.facets.items())
    return document.id, document.title, document.text, *details


def numbered(document: Document, uses: Counter[str], taken: set[str]) -> Document:
    uses[document.id] += 1
    if uses[document.id] == 1:
        return document
    while (name := f"{document.id} ({uses[document.id]})") in taken:
        uses[document.id] += 1
    return replace(document, id=name)
