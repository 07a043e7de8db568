"""The gallery, the sitemap and the pictures for link previews, made from the pages that `output/` holds."""

import io
from collections.abc import Sequence
from contextlib import suppress
from html import escape
from urllib.parse import quote

from generator.page.data import CELL_CORNERS, Card
from generator.page.render import Entry, picture_name, related_names, render_index
from generator.publish.output import ForeignFileError, Output, Stamp, read_stamp
from generator.runtime import Runtime
from generator.spec.names import GALLERY, SpecFile

_SITEMAP = "sitemap.xml"
_WIDTH, _HEIGHT, _MARGIN = 1200, 630, 30
_OVERSAMPLING = 2
_GROUND = "#f7f6f2"
_EMPTY_ALPHA, _OPAQUE = 90, 255


def gallery_entries(output: Output, specs: Sequence[SpecFile]) -> list[Entry]:
    """A map that failed, or was not asked for, is listed as its last good page."""
    entries = []
    for page in dict.fromkeys(spec.page for spec in specs):
        if stamp := read_stamp(output.folder / page):
            with suppress(ValueError, KeyError, TypeError):  # the card of another version of somsite
                entries.append(
                    Entry(stamp.file_name, stamp.title, stamp.description, Card.from_bytes(stamp.card))
                )
    return entries


def publish_gallery(output: Output, specs: Sequence[SpecFile], runtime: Runtime) -> None:
    """Also removes the pages of removed specs, once nothing links to them."""
    files = {}
    if entries := gallery_entries(output, specs):
        files[GALLERY] = render_index(
            entries, site=runtime.site, root=runtime.root, warn=runtime.reporter.say
        )
        if runtime.site.url:
            files[_SITEMAP] = _sitemap(runtime.site.url, entries)
    for file_name, text in files.items():
        try:
            output.write(file_name, text, Stamp(file_name))
        except ForeignFileError as error:
            runtime.reporter.say(f"note: {error}")
    pictures = [_publish_picture(output, entry) for entry in entries if runtime.site.url]
    related = [name for spec in specs if output.holds(spec.page) for name in related_names(spec.page)]
    for file_name in output.keep_only([*files, *pictures, *related, *(spec.page for spec in specs)]):
        runtime.reporter.say(f"removed output/{file_name}")


def _publish_picture(output: Output, entry: Entry) -> str:
    """Returns the picture's file name. If the user has put a picture there, it is kept."""
    stamp = Stamp(picture_name(entry.file_name), card=entry.card.to_bytes())
    if read_stamp(output.folder / stamp.file_name) != stamp:
        with suppress(ForeignFileError):
            output.write(stamp.file_name, _preview_png(entry.card), stamp)
    return stamp.file_name


def _sitemap(url: str, entries: Sequence[Entry]) -> str:
    pages = ["", *(quote(entry.file_name) for entry in entries)]
    base = escape(url.strip().rstrip("/"))
    return "\n".join(
        [
            '<?xml version="1.0" encoding="UTF-8"?>',
            '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">',
            *(f"<url><loc>{base}/{page}</loc></url>" for page in pages),
            "</urlset>",
        ]
    )


def _preview_png(card: Card) -> bytes:
    """Link previews accept neither SVG nor `data:` addresses, so they need a file of their own."""
    from PIL import Image, ImageColor, ImageDraw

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
