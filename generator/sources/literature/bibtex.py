"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator, Mapping
from typing import Any

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import Entry, ParsingFailedBlock, String

from generator.sources.formats.decoding import UnreadableError
from generator.sources.formats.markup.tex import text_of_tex
from generator.sources.literature.exports import Paper, Record, citations_noted, first

# BibTeX itself reads an entry behind a per cent sign, but its author meant to set it aside.
_SET_ASIDE = re.compile(r"^[ \t]*%+[ \t]*(?:@|[\w-]+[ \t]*=).*", re.MULTILINE)
_PART = re.compile(r""""[^"]*+"|\{[^{}]*+\}|[^\s#"{}]++""")
_JOINED = re.compile(rf"(?:\s*+(?:{_PART.pattern})\s*+#)++\s*+(?:{_PART.pattern})\s*")

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def read_bibtex(text: str) -> Iterator[Paper]:
    records = list(_records(_SET_ASIDE.sub("", text)))
    by_key = {record["id"]: record for record in records}
    for record in records:
        parent = by_key.get(record["crossref"], {}) if "crossref" in record else {}
        inherited = {"year": parent.get("year"), "booktitle": first(parent, "booktitle title")}
        yield _paper(inherited | record), record


def _records(text: str) -> Iterator[dict[str, str]]:
    """A key or a field that is used twice is no reason to lose a paper."""
    strings: dict[str, str] = {}
    blocks: list[Any] = parse_string(text, parse_stack=[]).blocks
    for block in blocks:
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if entry is None:
            raise UnreadableError(
                f"line {block.start_line + 1}: an entry that is not BibTeX; look for a missing comma or brace"
            )
        if isinstance(entry, String):
            strings[entry.key.lower()] = _value(entry.value, strings)
        elif isinstance(entry, Entry):
            fields = {_name(one.key): " ".join(_value(one.value, strings).split()) for one in entry.fields}
            yield {"type": entry.entry_type, **fields, "id": entry.key}


def _name(key: str) -> str:
    """bibtexparser takes a comment on the lines before a field for a part of its name."""
    return key.rpartition("\n")[2].strip().lower()


def _value(written: str, strings: Mapping[str, str]) -> str:
    """bibtexparser does not join the parts of `name # "text"`."""
    parts = _PART.findall(written) if _JOINED.fullmatch(written) else [written.strip()]
    return "".join(part[1:-1] if part[:1] in '{"' else strings.get(part.lower(), part) for part in parts)


def _paper(record: Record) -> Record:
    def text(names: str) -> str:
        return text_of_tex(first(record, names))

    def verbatim(names: str) -> str:
        return re.sub(r"\\url|[\\{}]", "", first(record, names))

    month = text("month")
    authors = split_multiple_persons_names(first(record, "author editor"))
    is_preprint = text("archiveprefix eprinttype").lower() == "arxiv" and "eprint" in record
    preprint = f"https://arxiv.org/abs/{verbatim('eprint')}" if is_preprint else ""
    return {
        "id": record["id"],
        "title": ": ".join(filter(None, [text("title"), text("subtitle")])),
        "abstract": text("abstract"),
        "date": text("date") or text("year") + ("-" if month.isdigit() else " ") + month,
        "doi": verbatim("doi"),
        "url": verbatim("url") or preprint,
        "authors": [text_of_tex(name) for name in authors if name != "others"],
        "venue": text("journal journaltitle booktitle school institution"),
        "keywords": text("author_keywords keywords keyword keywords-plus"),
        "citations": text("times-cited") or citations_noted(first(record, "note")),
        "references": verbatim("cited-references references cites"),
    }
