"""A map's picture for link previews, which take neither SVG nor `data:` addresses."""

import io

from PIL import Image, ImageColor, ImageDraw

from generator.page.data import CELL_CORNERS, Card

_WIDTH, _HEIGHT, _MARGIN = 1200, 630, 30
_OVERSAMPLING = 2
_GROUND = "#f7f6f2"
_EMPTY_ALPHA, _OPAQUE = 90, 255


def preview_png(card: Card) -> bytes:
    image = Image.new("RGB", (_WIDTH * _OVERSAMPLING, _HEIGHT * _OVERSAMPLING), _GROUND)
    pen = ImageDraw.Draw(image, "RGBA")
    scale = _OVERSAMPLING * min((_WIDTH - 2 * _MARGIN) / card.width, (_HEIGHT - 2 * _MARGIN) / card.height)
    left, top = (image.width - scale * card.width) / 2, (image.height - scale * card.height) / 2
    for patch in card.patches:
        for starts, alpha in ((patch.empty, _EMPTY_ALPHA), (patch.full, _OPAQUE)):
            for x, y in starts:
                corners = [(left + scale * (x + dx), top + scale * (y + dy)) for dx, dy in CELL_CORNERS]
                pen.polygon(corners, (*ImageColor.getrgb(patch.colour), alpha), _GROUND, _OVERSAMPLING)
    file = io.BytesIO()
    image.reduce(_OVERSAMPLING).save(file, "PNG")
    return file.getvalue()
