"""A view as three.js objects. All cells are one mesh, since each object is a widget with its own traffic."""

import numpy as np
import pythreejs as three

from generator.arrays import Floats
from generator.maps.colours import shown_colour
from generator.maps.view import View

_CORNERS = np.pi / 6 + np.pi / 3 * np.arange(6)
_RADIUS, _FLOOR = 0.53, 0.04
# Corners 0-5 are a prism's foot and 6-11 its top: four triangles of the top, then two for each side.
_TRIANGLES = np.array(
    [(6, 8 + i, 7 + i) for i in range(4)]
    + [side for i in range(6) for j in [(i + 1) % 6] for side in ((i, 6 + i, 6 + j), (i, 6 + j, j))]
)
_SHADES = np.concatenate([np.ones(4), np.repeat(0.72 + 0.12 * np.cos(_CORNERS - 1), 2)])
_LEAST_SPAN = 4
_HEIGHT_A_DOCUMENT = 0.5
_TALLEST, _LABEL_SIZE = 0.2, 0.038  # times the span
_EMPTY_FADING = 0.45
_LATIN_WIDTH = 0.55  # of a letter, beside a kanji's
_FONT_PIXELS = 64


def span(view: View) -> float:
    return float(max(view.grid.rows, view.grid.cols, _LEAST_SPAN))


def tops(view: View) -> Floats:
    """(x, y, z) of each cell's top; y is up, and grows with the number of documents."""
    counts = np.bincount(view.document_cell, minlength=view.grid.size)
    x, z = (view.grid.positions - view.grid.positions.mean(axis=0)).T
    return np.column_stack(
        [x, _FLOOR + counts * min(_HEIGHT_A_DOCUMENT, _TALLEST * span(view) / counts.max()), z]
    )


def cell_of_face(face: int) -> int:
    return face // len(_TRIANGLES)


def cells_geometry(view: View) -> three.BufferGeometry:
    ring = _RADIUS * np.column_stack([np.cos(_CORNERS), np.zeros(6), np.sin(_CORNERS)])
    top = tops(view)[:, None] + ring
    corners = np.concatenate([top * [1, 0, 1], top], axis=1)
    written = (shown_colour(region.colour, mixed=region.mixed) for region in view.regions)
    palette = np.array([list(bytes.fromhex(colour[1:])) for colour in written]) / 255
    empty = np.bincount(view.document_cell, minlength=view.grid.size) == 0
    colours = palette[view.cell_region]
    colours[empty] += _EMPTY_FADING * (1 - colours[empty])
    shaded = colours[:, None] * np.repeat(_SHADES, 3)[:, None]
    return three.BufferGeometry(
        attributes={"position": _attribute(corners[:, _TRIANGLES]), "color": _attribute(shaded)}
    )


def labels(view: View) -> list[three.Sprite]:
    points = tops(view)
    return [
        _label(view.label(region), points[view.cell_region == number], _LABEL_SIZE * span(view))
        for number, region in enumerate(view.regions)
    ]


def _label(keyword: str, points: Floats, size: float) -> three.Sprite:
    # A square texture keeps the text's proportions whatever the font; its side is the text's width.
    width = max(sum(_LATIN_WIDTH if letter.isascii() else 1 for letter in keyword), 1)
    texture = three.TextTexture(keyword, color="#111111", size=_FONT_PIXELS, fontFace="sans-serif")
    material = three.SpriteMaterial(map=texture, transparent=True, depthTest=False, depthWrite=False)
    x, _, z = points.mean(axis=0).tolist()
    return three.Sprite(material, position=(x, size, z), scale=(size * width, size * width, 1))


def _attribute(values: Floats) -> three.BufferAttribute:
    return three.BufferAttribute(values.reshape(-1, 3).astype(np.float32), normalized=False)
