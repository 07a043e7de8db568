"""The first view in brief: the gallery's card, and the outline for readers without JavaScript."""

import numpy as np

from generator.arrays import Ints
from generator.documents import safe_link
from generator.maps.colours import shown_colour
from generator.maps.view import View
from generator.page.data import CELL_TIP, CELL_WIDTH, ROW_HEIGHT, Card, Patch, Point, Section
from generator.page.published import title_of

OUTLINE_LINKS = 1000


def _largest_first(view: View) -> list[int]:
    counts = np.bincount(view.document_region, minlength=len(view.regions))
    return [int(region) for region in np.argsort(-counts, kind="stable")]


def _starts(cells: Ints, cols: int) -> list[Point]:
    places = (divmod(cell, cols) for cell in cells.tolist())
    return [[CELL_WIDTH * (2 * col + row % 2) // 2, ROW_HEIGHT * row + CELL_TIP] for row, col in places]


def card_of(view: View) -> Card:
    grid, patches = view.grid, []
    is_full = np.bincount(view.document_cell, minlength=grid.size) > 0
    for i in _largest_first(view):
        region, cells = view.regions[i], np.flatnonzero(view.cell_region == i)
        full, empty = (_starts(cells[chosen], grid.cols) for chosen in (is_full[cells], ~is_full[cells]))
        colour = shown_colour(region.colour, mixed=region.mixed)
        patches.append(Patch(view.label(region), colour, full, empty, region.mixed))
    width, height = CELL_WIDTH * (2 * grid.cols + 1) // 2, ROW_HEIGHT * grid.rows + CELL_TIP
    return Card(view.corpus.interface.code, len(view.documents), width, height, tuple(patches))


def outline_of(view: View, text: str) -> tuple[Section, ...]:
    """On a large map each region lists its share of `OUTLINE_LINKS`, typical documents first."""
    share = min(OUTLINE_LINKS / len(view.documents), 1)
    document_region = view.document_region
    sections = []
    for i in _largest_first(view)[: len(np.unique(document_region))]:
        region, documents = view.regions[i], view.documents[document_region == i]
        listed = max(int(len(documents) * share), 1)
        chosen = list(dict.fromkeys([*region.typical, *documents[:listed].tolist()]))[:listed]
        shown = (view.corpus.documents[index] for index in chosen)
        links = [[title_of(document, text), safe_link(document.url)] for document in shown]
        name = " · ".join(filter(None, (view.title(region), "" if region.mixed else region.companion)))
        sections.append(Section(name, len(documents), links))
    return tuple(sections)
