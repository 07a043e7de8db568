"""Recognises the same paper in several exports, and in the references of other papers."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from generator.documents import REPEATED, Document, Skipped
from generator.sources.formats.values import cell_text
from generator.sources.pooling import joined
from generator.sources.web_links import doi_in, typed_link

_DISTINCTIVE_LETTERS = 20  # A shorter title, such as "Editorial", may be many papers'.
_YEARS_APART = 1  # online first, and then in print

_DOI = re.compile(r"\b10\.\d{4,9}/[^\s,;\]]+")
_OPENING_LETTERS, _REFERENCE_CHARACTERS = 20, 600


def each_paper_once(exports: Sequence[Sequence[Document]]) -> tuple[list[Document], list[Skipped]]:
    """Joins the papers that have the same DOI, or else the same title and year, and lists the repeats.

    Within one export both the DOI and the title must agree, because chapters share their book's DOI.
    """
    papers: list[Document] = []
    repeats = []
    earlier: dict[str, int] = {}
    for export in exports:
        own: dict[str, int] = {}
        for paper in export:
            doi, title = doi_in(paper.url), _title_key(paper.title)
            repeat = own.get(f"{doi} {title}") if doi else None
            place = (
                next(_duplicates(paper, doi, title, earlier, papers), len(papers))
                if repeat is None
                else repeat
            )
            if place < len(papers):
                papers[place] = joined(papers[place], paper)
                repeats.append(Skipped(papers[place].id, REPEATED, document=paper))
            else:
                papers.append(paper)
            own |= dict.fromkeys(filter(None, (doi, title, f"{doi} {title}")), place)
        earlier = own | earlier
    return papers, repeats


def _duplicates(
    paper: Document, doi: str, title: str, places: dict[str, int], papers: Sequence[Document]
) -> Iterator[int]:
    yield from (places[key] for key in (f"{doi} {title}", doi) if doi and key in places)
    if title in places and len(title.encode()) >= _DISTINCTIVE_LETTERS:
        other = papers[places[title]]
        years = [int(one.date[: len("YYYY")]) for one in (paper, other) if one.date]
        if not (doi and doi_in(other.url)) and max(years, default=0) - min(years, default=0) <= _YEARS_APART:
            yield places[title]


def _title_key(title: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", title).casefold())


def cited_in(cell: Any) -> list[str]:
    """The DOIs in a cell, as addresses, and then its entries, which may be ids, addresses or references."""
    text = cell_text(cell)
    parts = (part.strip() for part in re.split(r"[;|\n]" if re.search(r"[;|\n]", text) else ",", text))
    dois = [typed_link(doi.rstrip(".")) for doi in _DOI.findall(text)]
    return [*dois, *filter(None, parts)]


def with_titles_found(papers: Sequence[Document]) -> list[Document]:
    """Resolves references by their titles. Scopus gives no DOI, and the title starts after some comma."""
    by_opening: dict[str, list[tuple[str, str]]] = {}
    for paper in papers:
        if len(key := _title_key(paper.title)) >= _OPENING_LETTERS:
            by_opening.setdefault(key[:_OPENING_LETTERS], []).append((key, paper.id))

    def cited(reference: str) -> str:
        parts = list(map(_title_key, re.split(r", | \((?=\d{4}\))", reference[:_REFERENCE_CHARACTERS])))
        for start in range(1, len(parts)):
            for key, paper in by_opening.get("".join(parts[start:])[:_OPENING_LETTERS], ()):
                if key in accumulate(parts[start:]):
                    return paper
        return reference

    return [replace(one, links=tuple(map(cited, one.links))) if one.links else one for one in papers]
