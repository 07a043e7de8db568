"""The facets that front matter, table columns and bookmarks give a document."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from generator.sources.formats.cells import cell_text


def facet_values(cells: Mapping[str, Any]) -> dict[str, tuple[str, ...]]:
    """A list, or a text with semicolons, gives several values. Commas do not: names hold them."""
    facets = {}
    for name, cell in cells.items():
        parts = re.split(r"[;；]", unicodedata.normalize("NFC", cell_text(cell)))
        if values := tuple(dict.fromkeys(" ".join(part.split()) for part in parts if part.strip())):
            facets[name] = values
    return facets
