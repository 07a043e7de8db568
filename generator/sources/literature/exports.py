"""Tells the formats of references apart, and gives their records the columns of a table of papers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from generator.sources.formats.tables import Table
from generator.sources.formats.values import folded

Record = Mapping[str, Any]
Paper = tuple[Record, Record]  # the columns of a table of papers, and the fields as the file names them

_COLUMNS = (
    *("id", "title", "abstract", "date", "doi", "url"),
    *("authors", "venue", "keywords", "citations", "references"),
)
_SIGNS = {
    "Web of Science": r"\A\s*(?:FN .*\s+VR \d|PT [A-Z]\s+[A-Z]{2} )|\A(?:\w\w\t)*(?:PT|AU)\t(?:\w\w\t)*TI\t",
    "PubMed": r"\A\s*(?:PMID- ?\d|OWN - ERIC\b)",
    # Some publishers write a few lines of their own before the first record.
    "RIS": r"\A(?:.*\n){0,12}?[ \t]*TY {1,2}- ?[A-Za-z]+\s+[A-Z][A-Z\d] {1,2}-",
    "BibTeX": r"\A(?:\s|%.*\n|Scopus\s+EXPORT DATE.*\n)*+@[A-Za-z]+\s*\{[^{}=]*=",
}
FORMATS_BY_KIND = {
    ".ris": "RIS",
    ".bib": "BibTeX",
    ".bibtex": "BibTeX",
    ".nbib": "PubMed",
    ".ciw": "Web of Science",
}
_SNIFFED_CHARACTERS = 4000
_CITED = re.compile(r"\b(?:cited by|times cited[a-z ]*) ?:? *(\d+)", re.IGNORECASE)


def format_of(text: str, kind: str = "") -> str:
    """The export's format, or an empty string. Its opening counts first, as downloads are often misnamed."""
    start = re.sub(r"\r\n?", "\n", text[:_SNIFFED_CHARACTERS])
    signed = (name for name, sign in _SIGNS.items() if re.search(sign, start))
    return next(signed, FORMATS_BY_KIND.get(kind, ""))


def table_of(papers: Iterable[Paper], named: Sequence[str]) -> Table:
    """Any other field, such as a note or an attachment's path, is a column only if the spec names it."""
    papers = list(papers)
    present = {folded(name): name for _, fields in papers for name in fields}
    others = [present[name] for name in map(folded, named) if name in present and name not in _COLUMNS]
    rows = [[*map(paper.get, _COLUMNS), *map(fields.get, others)] for paper, fields in papers]
    return Table([*_COLUMNS, *others], rows)


def first(record: Record, names: str) -> Any:
    return next(filter(None, map(record.get, names.split())), "")


def citations_noted(note: str) -> str:
    """Scopus and Web of Science write the count into a note. Nothing else of a note is read."""
    return cited[1] if (cited := _CITED.search(note)) else ""
