"""The document that a row of a table stands for."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from generator.documents import Document, Heading
from generator.sources.formats.markup.tex import without_tex
from generator.sources.formats.outlines import headings_in_html
from generator.sources.formats.tables.columns import Layout
from generator.sources.formats.tables.workbooks import LinkedText
from generator.sources.formats.values import cell_text, facet_values, prose
from generator.sources.formats.web.fragments import plain, plain_title
from generator.sources.literature.matching import cited_in
from generator.sources.literature.paper_columns import PAPER_FACETS
from generator.sources.literature.paper_fields import (
    authors_as_listed,
    cleaned_abstract,
    paper_facets,
)
from generator.sources.web_links import typed_link, web_link
from generator.spec.sources import TableSource

_NO_VALUES = ("", "[No abstract available]")  # Scopus


def _says_something(cell: Any) -> bool:
    return cell_text(cell).strip() not in _NO_VALUES


@dataclass(frozen=True, slots=True)
class Row:
    cells: Sequence[Any]
    layout: Layout
    source: TableSource
    dates: Mapping[int, Mapping[str, str]]  # for each date column, what its texts stand for
    lists: Mapping[str, Mapping[str, list[str]]]  # for each facet, the values of the texts that list several

    def document(self, number: int, place: int) -> Document:
        url, is_scholarly = next(filter(None, self._links()), ""), self.layout.is_scholarly
        pieces = self.filled("text") if self.source.columns.text else self._under_best_name("text")
        written = "\n\n".join(map(prose, pieces))
        text = without_tex(plain(written), is_scholarly=is_scholarly)
        title = next(map(prose, self.filled("title")), "")
        named = facet_values({name: self._facet_cells(name) for name in self.layout.facets})
        return Document(
            id=self.first("id") or url or str(number),
            title=without_tex(plain_title(title), is_scholarly=is_scholarly),
            text=cleaned_abstract(text) if self.layout.lists_papers else text,
            url=url,
            queries=facet_values({"": queries}).get("", ()) if (queries := self.filled("query")) else (),
            date=next(
                filter(None, (self.dates[at][cell_text(self.cells[at])] for at in self.layout.roles["date"])),
                "",
            ),
            facets=named | self._paper_facets() if self.layout.has_paper_fields else named,
            topic=" ".join(self.first("topic").split()),
            links=self._references() if self.layout.roles["references"] else (),
            row=place,
            is_numbered=not (self.first("id") or url),
            outline=tuple(Heading(*row) for row in headings_in_html(written)) if self.source.split else (),
        )

    def filled(self, role: str) -> list[Any]:
        places = self.layout.roles[role]
        return [self.cells[at] for at in places if _says_something(self.cells[at])] if places else []

    def values(self, role: str) -> list[str]:
        return list(map(cell_text, self.filled(role)))

    def first(self, role: str) -> str:
        return cell_text(cells[0]) if (cells := self.filled(role)) else ""

    def _facet_cells(self, name: str) -> list[Any]:
        cells = (self.cells[at] for at in self.layout.facets[name])
        return [self.lists[name].get(cell, cell) if isinstance(cell, str) else cell for cell in cells]

    def _under_best_name(self, role: str) -> list[Any]:
        """An export repeats a column to hold several values, such as comments or keywords."""
        places = [at for at in self.layout.roles[role] if _says_something(self.cells[at])]
        return [self.cells[at] for at in places if self.layout.names[at] == self.layout.names[places[0]]]

    def _links(self) -> Iterator[str]:
        """A link behind a cell is absolute or else a local file, so `base_url` does not apply to it."""
        yield from self._links_behind("url")
        yield from (typed_link(text.strip(), self.source.base_url or "") for text in self.values("url"))
        yield from self._links_behind("title") if self.source.columns.url is None else ()

    def _links_behind(self, role: str) -> list[str]:
        return [web_link(cell.target) for cell in self.filled(role) if isinstance(cell, LinkedText)]

    def _references(self) -> tuple[str, ...]:
        """Without an id column a bare number is a count, and no row's id."""
        cited = (one for cell in self.filled("references") for one in cited_in(cell))
        return tuple(one for one in cited if self.layout.roles["id"] or not one.isdigit())

    def _paper_facets(self) -> dict[str, tuple[str, ...]]:
        filled = {role: self._under_best_name(role) for role in PAPER_FACETS}
        cells = {role: found[0] for role, found in filled.items() if found}
        cells |= {role: filled[role] for role in ("authors", "keywords") if len(filled[role]) > 1}
        if "authors" in cells:
            cells["authors"] = authors_as_listed(cells["authors"], self.layout.names)
        return paper_facets(cells)
