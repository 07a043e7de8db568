"""A map's picture for link previews, which take neither SVG nor `data:` addresses."""

import io
import re

from PIL import Image, ImageColor, ImageDraw

from generator.page.data import Card

_WIDTH, _HEIGHT, _MARGIN = 1200, 630, 30
_OVERSAMPLING = 2
_GROUND = "#f7f6f2"
_EMPTY_ALPHA = 90
_CORNERS = ((0, 0), (7, -4), (14, 0), (14, 8), (7, 12), (0, 8))  # from where a cell's path starts


def preview_png(card: Card) -> bytes:
    image = Image.new("RGB", (_WIDTH * _OVERSAMPLING, _HEIGHT * _OVERSAMPLING), _GROUND)
    pen = ImageDraw.Draw(image, "RGBA")
    scale = _OVERSAMPLING * min((_WIDTH - 2 * _MARGIN) / card.width, (_HEIGHT - 2 * _MARGIN) / card.height)
    left, top = (image.width - scale * card.width) / 2, (image.height - scale * card.height) / 2
    for patch in card.patches:
        for path, alpha in ((patch.cells, _EMPTY_ALPHA), (patch.occupied, 255)):
            for x, y in re.findall(r"M(\d+) (\d+)", path):
                corners = [(left + scale * (int(x) + dx), top + scale * (int(y) + dy)) for dx, dy in _CORNERS]
                pen.polygon(corners, (*ImageColor.getrgb(patch.colour), alpha), _GROUND, _OVERSAMPLING)
    file = io.BytesIO()
    image.reduce(_OVERSAMPLING).save(file, "PNG")
    return file.getvalue()
