"""What a cell of references cites."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from generator.documents import Document
from generator.sources.formats.cells import cell_text
from generator.sources.literature.same_papers import title_key
from generator.sources.web_links import typed_link

_DOI = re.compile(r"\b10\.\d{4,9}/[^\s,;\]]+")
_OPENING_LETTERS, _REFERENCE_CHARACTERS = 20, 600


def cited_in(cell: Any) -> list[str]:
    """The DOIs in it, as addresses, and its entries: ids, addresses or whole references."""
    text = cell_text(cell)
    parts = (part.strip() for part in re.split(r"[;|\n]" if re.search(r"[;|\n]", text) else ",", text))
    dois = [typed_link(doi.rstrip(".")) for doi in _DOI.findall(text)]
    return [*dois, *filter(None, parts)]


def with_titles_found(papers: Sequence[Document]) -> list[Document]:
    """Scopus gives a reference no DOI, but its title, which starts after some comma."""
    by_opening: dict[str, list[tuple[str, str]]] = {}
    for paper in papers:
        if len(key := title_key(paper.title)) >= _OPENING_LETTERS:
            by_opening.setdefault(key[:_OPENING_LETTERS], []).append((key, paper.id))

    def cited(reference: str) -> str:
        parts = list(map(title_key, re.split(r", | \((?=\d{4}\))", reference[:_REFERENCE_CHARACTERS])))
        for start in range(1, len(parts)):
            for key, paper in by_opening.get("".join(parts[start:])[:_OPENING_LETTERS], ()):
                if key in accumulate(parts[start:]):
                    return paper
        return reference

    return [replace(one, links=tuple(map(cited, one.links))) if one.links else one for one in papers]
