"""Reads BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator
from typing import Any

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import Entry, ParsingFailedBlock, String

from generator import limits
from generator.sources.formats.decoding import UnreadableError
from generator.sources.formats.markup.tex import text_of_tex
from generator.sources.literature.exports import Paper, Record, citations_noted, first

# BibTeX itself reads an entry behind a per cent sign, but its author meant to set it aside.
_COMMENTED_OUT = re.compile(r"^[ \t]*%+[ \t]*(?:@|[\w-]+[ \t]*=).*", re.MULTILINE)
# A token of a value is a possible comment, a run of text or one sign.
_TOKEN = re.compile(r'%(?:\\.|[^{}"\n\\])*+|(?:\\.|[^{}"#=%\\])++|.', re.DOTALL)
_SMALL_FILE = 100_000  # characters, which any file may grow from

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def read_bibtex(text: str) -> Iterator[Paper]:
    macros = _Macros(limits.BIBTEX_GROWTH * max(len(text), _SMALL_FILE))
    records = list(_records(_COMMENTED_OUT.sub("", text), macros))
    by_key = {record["id"]: record for record in records}
    for record in records:
        parent = by_key.get(record["crossref"], {}) if "crossref" in record else {}
        inherited = {"year": first(parent, "year"), "booktitle": first(parent, "booktitle title")}
        yield _paper({name: macros.counted(value) for name, value in inherited.items()} | record), record


class _Macros:
    """The file's `@string` definitions. Each may repeat another, so all that they expand to is counted."""

    def __init__(self, most_characters: int) -> None:
        self.strings: dict[str, str] = {}
        self._room = most_characters

    def counted(self, text: str) -> str:
        self._room -= len(text)
        if self._room < 0:
            raise UnreadableError(
                f"its @string and crossref entries expand to more than {limits.BIBTEX_GROWTH} times "
                "its size, the limit"
            )
        return text

    def expanded(self, written: str, line: int) -> str:
        """bibtexparser does not join the parts of `name # "text"`."""
        return "".join(
            part[1:-1] if part.startswith(("{", '"')) else self.counted(self.strings.get(part.lower(), part))
            for part in map(str.strip, _parts(written, line))
        )


def _records(text: str, macros: _Macros) -> Iterator[dict[str, str]]:
    """A key or a field that is used twice is no reason to lose a paper."""
    blocks: list[Any] = parse_string(text, parse_stack=[]).blocks
    for block in blocks:
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if entry is None:
            raise _malformed(block.start_line)
        if isinstance(entry, String):
            macros.strings[entry.key.lower()] = macros.expanded(entry.value, entry.start_line or 0)
        elif isinstance(entry, Entry):
            values = {one.key: macros.expanded(one.value, one.start_line or 0) for one in entry.fields}
            fields = {_name(key): " ".join(value.split()) for key, value in values.items()}
            yield {"type": entry.entry_type, **fields, "id": entry.key}


def _malformed(line: int) -> UnreadableError:
    return UnreadableError(f"line {line + 1}: an entry that is not BibTeX; look for a missing comma or brace")


def _name(key: str) -> str:
    """bibtexparser takes a comment on the lines before a field for a part of its name."""
    return key.rpartition("\n")[2].strip().lower()


def _parts(written: str, line: int) -> Iterator[str]:
    """Splits a value at each `#`. Where a comma is missing, bibtexparser leaves the next field inside it."""
    if re.fullmatch(r"\w+://\S+", written):  # Some people write an address without braces.
        written = f"{{{written}}}"
    depth, is_quoted = 0, False
    part: list[str] = []
    for token in _TOKEN.findall(written):
        is_outside = not (depth or is_quoted)
        if is_outside and token == "=":
            raise _malformed(line)
        if is_outside and token == "#":
            yield "".join(part)
            part = []
        elif not (is_outside and token.startswith("%")):
            part.append(token)
        depth += (token == "{") - (token == "}")
        is_quoted ^= token == '"' and not depth
    yield "".join(part)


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
