"""Reads CSL JSON, as Zotero, Pandoc and Crossref write it."""

from collections.abc import Iterator, Sequence
from typing import Any

from generator.sources.formats.values import cell_text
from generator.sources.literature.exports import Paper, Record, citations_noted, first

_OWN_KEYS = {"container-title", "citation-key"}
_NAME_PARTS = ("given", "dropping-particle", "non-dropping-particle", "family", "suffix")


def is_csl(records: Sequence[Record]) -> bool:
    typed = (record for record in records if "type" in record and "text" not in record)
    return any(_OWN_KEYS & record.keys() or isinstance(record.get("issued"), dict) for record in typed)


def read_csl(records: Sequence[Record]) -> Iterator[Paper]:
    for record in records:
        people = first(record, "author editor")
        paper = {
            # Zotero's id is an address that holds the user's account number.
            "id": cell_text(first(record, "citation-key id")).rpartition("/items/")[2],
            "title": record.get("title"),
            "abstract": record.get("abstract"),
            "date": _date(record.get("issued")),
            "doi": first(record, "DOI doi"),
            "url": first(record, "URL url"),
            "authors": list(map(_name, people)) if isinstance(people, list) else people,
            "venue": first(record, "container-title event-title event"),
            "keywords": first(record, "keyword categories subject"),
            "citations": record.get("is-referenced-by-count", citations_noted(cell_text(record.get("note")))),
        }
        yield paper, record


def _name(person: Any) -> str:
    if not isinstance(person, dict):
        return cell_text(person)
    parts = (cell_text(person.get(part)) for part in _NAME_PARTS)
    return cell_text(first(person, "literal name")) or " ".join(filter(None, parts))


def _date(issued: Any) -> str:
    match issued:
        case {"date-parts": [[_, *_] as parts, *_]}:
            return "-".join(map(cell_text, parts))
        case dict():
            return cell_text(first(issued, "raw literal"))
    return cell_text(issued)
