"""What front matter, table columns and blog exports say about a document."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from generator.sources.formats.rows import cell_text

_UNPUBLISHED = {"draft", "auto-draft", "private", "pending", "future", "trash", "hidden", "下書き", "非公開"}


def is_true(value: Any) -> bool:
    return cell_text(value).strip().casefold() in ("true", "yes", "1")


def is_unpublished(status: Any) -> bool:
    return cell_text(status).strip().casefold() in _UNPUBLISHED


def facet_values(cells: Mapping[str, Any]) -> dict[str, tuple[str, ...]]:
    """A list, or a text with semicolons, gives several values. Commas do not: names hold them."""
    facets = {}
    for name, cell in cells.items():
        parts = re.split(r"[;；]", unicodedata.normalize("NFC", cell_text(cell)))
        if values := tuple(dict.fromkeys(" ".join(part.split()) for part in parts if part.strip())):
            facets[name] = values
    return facets
