"""Turns the values of cells, JSON and front matter into text, and makes names comparable."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

_SHOWN_KEYS = (
    *("rendered", "text", "plain_text", "plaintext", "html", "markdown", "value", "$t", "#text", "_"),
    *("name", "display_name", "title", "label", "content", "body", "children", "href", "url"),
)
_NAME_KEYS = ("given", "family")


def folded(name: str) -> str:
    """Makes names equal that differ only in case, width, spaces, underscores or hyphens."""
    return re.sub(r"[\s_\-\ufeff]", "", unicodedata.normalize("NFKC", name).casefold())


def unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)))


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "; ".join(filter(None, map(cell_text, value)))
    if isinstance(value, dict):
        return _shown(value)
    if value is None or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _shown(nested: dict[str, Any]) -> str:
    """Takes only an object's display text. The rest may be an editor's notes or an author's address."""
    texts = (cell_text(nested[key]) for key in _SHOWN_KEYS if key in nested)
    return next(filter(None, texts), "") or " ".join(
        cell_text(nested[key]) for key in _NAME_KEYS if key in nested
    )


def facet_values(cells: Mapping[str, Any]) -> dict[str, tuple[str, ...]]:
    """A list, or a text with semicolons, gives several values. Commas do not, because names contain them."""
    facets = {}
    for name, cell in cells.items():
        parts = re.split(r"[;；]", unicodedata.normalize("NFC", cell_text(cell)))
        if values := tuple(dict.fromkeys(" ".join(part.split()) for part in parts if part.strip())):
            facets[name] = values
    return facets
