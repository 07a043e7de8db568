"""What front matter, table columns and blog exports say about a document."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from generator.sources.formats.rows import cell_text

_UNPUBLISHED = {"draft", "auto-draft", "private", "pending", "future", "trash", "hidden", "下書き", "非公開"}


def is_draft(fields: Mapping[str, str]) -> bool:
    """By the conventions of Hugo, Jekyll, Obsidian, Pelican and WordPress."""

    def value(key: str) -> str:
        return fields.get(key, "").partition("#")[0].strip().casefold()

    return (
        any(value(key) in ("true", "yes", "on", "1") for key in ("draft", "private", "hidden"))
        or any(value(key) in ("false", "no", "off", "0") for key in ("published", "publish", "public"))
        or any(value(key) in _UNPUBLISHED for key in ("status", "visibility"))
        or bool(fields.get("password"))
    )


def facet_values(cells: Mapping[str, Any]) -> dict[str, tuple[str, ...]]:
    """A list, or a text with semicolons, gives several values. Commas do not: names hold them."""
    facets = {}
    for name, cell in cells.items():
        parts = re.split(r"[;；]", unicodedata.normalize("NFC", cell_text(cell)))
        if values := tuple(dict.fromkeys(" ".join(part.split()) for part in parts if part.strip())):
            facets[name] = values
    return facets
