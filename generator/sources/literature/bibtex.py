"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator
from typing import Any

from bibtexparser.entrypoint import parse_string
from bibtexparser.library import Library
from bibtexparser.middlewares import RemoveEnclosingMiddleware, ResolveStringReferencesMiddleware
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import Entry, ParsingFailedBlock, String

from generator.sources.formats.decoding import UnreadableError
from generator.sources.formats.tex import text_of_tex
from generator.sources.literature.exports import Paper, Record, citations_noted, first

# BibTeX itself reads an entry behind a per cent sign, but its author meant to set it aside.
_SET_ASIDE = re.compile(r"^[ \t]*%+[ \t]*(?:@|[\w-]+[ \t]*=).*", re.MULTILINE)

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def read_bibtex(text: str) -> Iterator[Paper]:
    records = [_fields(entry) for entry in _entries(_SET_ASIDE.sub("", text))]
    by_key = {record["id"]: record for record in records}
    for record in records:
        parent = by_key.get(record["crossref"], {}) if "crossref" in record else {}
        inherited = {"year": parent.get("year"), "booktitle": first(parent, "booktitle title")}
        yield _paper(inherited | record), record


def _entries(text: str) -> list[Entry]:
    """A key or a field that is used twice is no reason to lose a paper."""
    blocks: list[Any] = parse_string(text, parse_stack=[]).blocks
    library = Library([block for block in blocks if isinstance(block, String)])
    keys: list[str] = []
    for block in blocks:
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if entry is None:
            raise UnreadableError(
                f"line {block.start_line + 1}: an entry that is not BibTeX; look for a missing comma or brace"
            )
        if isinstance(entry, Entry):
            library.add(Entry(entry.entry_type, str(len(keys)), entry.fields))
            keys.append(entry.key)
    library = RemoveEnclosingMiddleware().transform(ResolveStringReferencesMiddleware().transform(library))
    return [Entry(one.entry_type, key, one.fields) for one, key in zip(library.entries, keys, strict=True)]


def _fields(entry: Entry) -> dict[str, str]:
    fields = {field.key.lower(): " ".join(str(field.value).split()) for field in entry.fields}
    return {"type": entry.entry_type, **fields, "id": entry.key}


def _paper(record: Record) -> Record:
    def text(names: str) -> str:
        return text_of_tex(first(record, names))

    def verbatim(names: str) -> str:
        return re.sub(r"\\url|[\\{}]", "", first(record, names))

    authors = split_multiple_persons_names(first(record, "author editor"))
    is_preprint = text("archiveprefix eprinttype").lower() == "arxiv" and "eprint" in record
    preprint = f"https://arxiv.org/abs/{verbatim('eprint')}" if is_preprint else ""
    return {
        "id": record["id"],
        "title": ": ".join(filter(None, [text("title"), text("subtitle")])),
        "abstract": text("abstract"),
        "date": text("date") or f"{text('year')} {text('month')}",
        "doi": verbatim("doi"),
        "url": verbatim("url") or preprint,
        "authors": [text_of_tex(name) for name in authors if name != "others"],
        "venue": text("journal journaltitle booktitle school institution"),
        "keywords": text("author_keywords keywords keyword keywords-plus"),
        "citations": text("times-cited") or citations_noted(first(record, "note")),
        "references": verbatim("cited-references references cites"),
    }
