"""The first view in brief: the gallery's card, and the outline for readers without JavaScript."""

import numpy as np

from generator.arrays import Ints
from generator.maps.colours import PALETTE
from generator.maps.view import View
from generator.page.catalogue import title_of
from generator.page.data import Card, Patch, Section
from generator.page.safe_links import safe_link

OUTLINE_LINKS = 1000


def _largest_first(view: View) -> list[int]:
    counts = np.bincount(view.document_region, minlength=len(view.regions))
    return [int(region) for region in np.argsort(-counts, kind="stable")]


def _hexagons(cells: Ints, cols: int) -> str:
    """In units that keep every corner whole: a cell is 14 wide, and rows are 12 apart."""
    places = (divmod(cell, cols) for cell in cells.tolist())
    return "".join(f"M{14 * col + 7 * (row % 2)} {12 * row + 4}l7-4 7 4v8l-7 4-7-4z" for row, col in places)


def card_of(view: View, language: str) -> Card:
    patches = []
    for i in _largest_first(view):
        region, cells = view.regions[i], np.flatnonzero(view.cell_region == i)
        paths = (
            _hexagons(some, view.grid.cols) for some in (cells, np.intersect1d(cells, view.document_cell))
        )
        patches.append(Patch(region.keyword, PALETTE[region.colour], *paths))
    return Card(
        language, len(view.documents), 14 * view.grid.cols + 7, 12 * view.grid.rows + 4, tuple(patches)
    )


def outline_of(view: View, text: str) -> tuple[Section, ...]:
    """On a large map each region lists its share of `OUTLINE_LINKS`, typical documents first."""
    share = min(OUTLINE_LINKS / len(view.documents), 1)
    document_region = view.document_region
    sections = []
    for i in _largest_first(view):
        region, documents = view.regions[i], view.documents[document_region == i]
        listed = max(int(len(documents) * share), 1)
        chosen = list(dict.fromkeys([*region.typical, *documents[:listed].tolist()]))[:listed]
        shown = (view.corpus.documents[index] for index in chosen)
        links = [[title_of(document, text), safe_link(document.url)] for document in shown]
        sections.append(
            Section(" · ".join(filter(None, (region.keyword, region.companion))), len(documents), links)
        )
    return tuple(sections)
