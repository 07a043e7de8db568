"""What a cell of references cites."""

import re
from typing import Any

from generator.sources.formats.cells import cell_text
from generator.sources.web_links import typed_link

_DOI = re.compile(r"\b10\.\d{4,9}/[^\s,;\]]+")


def cited_in(cell: Any) -> list[str]:
    """The DOIs in it, as addresses, and whatever may be an id or an address."""
    text = cell_text(cell)
    parts = (part.strip() for part in re.split(r"[;|\n]" if re.search(r"[;|\n]", text) else ",", text))
    dois = [typed_link(doi.rstrip(".")) for doi in _DOI.findall(text)]
    return [*dois, *(part for part in parts if part and " " not in part)]
