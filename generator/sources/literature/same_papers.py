"""A paper that several exports hold counts once."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from generator.documents import Document
from generator.sources.pooling import joined
from generator.sources.web_links import doi_in

_TELLING_LETTERS = 20  # A shorter title, such as "Editorial", may be many papers'.
_YEARS_APART = 1  # online first, and then in print


def each_paper_once(exports: Sequence[Sequence[Document]]) -> list[Document]:
    """By DOI, or else by title and year. Within one export both must agree: chapters share a book's DOI."""
    papers: list[Document] = []
    earlier: dict[str, int] = {}
    for export in exports:
        own: dict[str, int] = {}
        for paper in export:
            doi, title = doi_in(paper.url), title_key(paper.title)
            twin = own.get(f"{doi} {title}") if doi else None
            place = next(_twins(paper, doi, title, earlier, papers), len(papers)) if twin is None else twin
            papers[place : place + 1] = [joined(papers[place], paper) if place < len(papers) else paper]
            own |= dict.fromkeys(filter(None, (doi, title, f"{doi} {title}")), place)
        earlier = own | earlier
    return papers


def _twins(
    paper: Document, doi: str, title: str, places: dict[str, int], papers: Sequence[Document]
) -> Iterator[int]:
    yield from (places[key] for key in (f"{doi} {title}", doi) if doi and key in places)
    if title in places and len(title.encode()) >= _TELLING_LETTERS:
        other = papers[places[title]]
        years = [int(one.date[: len("YYYY")]) for one in (paper, other) if one.date]
        if not (doi and doi_in(other.url)) and max(years, default=0) - min(years, default=0) <= _YEARS_APART:
            yield places[title]


def title_key(title: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", title).casefold())
