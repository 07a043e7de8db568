"""Reads a Jupyter notebook's prose and then its code, but never its outputs or its hidden cells."""

import json
import re
from collections.abc import Mapping
from typing import Any

from generator.sources.formats.decoding import UnreadableError
from generator.sources.formats.markup.front_matter import flattened, split_front_matter
from generator.sources.formats.markup.markdown import hides_code, read_body
from generator.sources.formats.values import folded

# Jupyter Book, nbconvert, nbdev and Colab hide a cell by these tags and options.
_HIDING_TAG = re.compile(r"(?:remove|hide)(?:cell|input|code)?|hidden|private|skip")
_HIDING_OPTION = re.compile(
    r"^#\|? ?(?:(?:hide(?:_input)?|hidden) *$|(?:echo|include): *false"
    r"|@hidden_cell|@title.*display-mode: *.form)",
    re.IGNORECASE | re.MULTILINE,
)
# These are the switches of Jupyter's extensions, Kaggle and Deepnote, in a cell's or the notebook's metadata.
_HIDING_KEYS = ("hide_input", "hideCode", "_kg_hide-input", "is_code_hidden")
_OPTION_OR_MAGIC = re.compile(r"^(?:#\||%%?\w).*\n?", re.MULTILINE)


def read_notebook(text: str) -> dict[str, Any]:
    try:
        notebook = json.loads(text)
        about, cells = notebook.get("metadata", {}), notebook["cells"]
    except (ValueError, LookupError, AttributeError):
        raise UnreadableError("not a notebook of format 4") from None
    values, opening = (
        split_front_matter(_source(cells[0])) if cells and _is_prose(cells[0], "raw") else ({}, "")
    )
    own = {key: about[key] for key in ("title", "date", "draft") if key in about}
    front = flattened({**own, **about.get("nikola", {}), **values})
    sources = [opening if values and cell is cells[0] else _source(cell) for cell in cells]
    shown = [(cell, source) for cell, source in zip(cells, sources, strict=True) if not _is_hidden(cell)]
    settings = "\n".join([*map(_source, cells[:1]), *(one for one in sources if "opts_chunk" in one)])
    shows_code = not (hides_code(front, settings) or any(map(about.get, _HIDING_KEYS)))
    prose = "\n\n".join(source for cell, source in shown if _is_prose(cell))
    found = read_body(front, prose, shows_code=shows_code)
    code = [_OPTION_OR_MAGIC.sub("", source) for cell, source in shown if cell["cell_type"] == "code"]
    return {**found, "text": "\n".join([found["text"], *(code if shows_code else [])])}


def _source(cell: Mapping[str, Any]) -> str:
    return "".join(cell.get("source", "")).replace("\0", "").encode("utf-8", "replace").decode()


def _is_prose(cell: Mapping[str, Any], *or_kinds: str) -> bool:
    return cell["cell_type"] in ("markdown", *or_kinds)


def _is_hidden(cell: Mapping[str, Any]) -> bool:
    about = cell.get("metadata", {})
    return bool(
        any(_HIDING_TAG.fullmatch(folded(tag)) for tag in about.get("tags", ()))
        or about.get("jupyter", {}).get("source_hidden")
        or any(map(about.get, _HIDING_KEYS))
        or about.get("cellView") == "form"
        or about.get("nbsphinx") == "hidden"
        or about.get("slideshow", {}).get("slide_type") in ("skip", "notes")
        or _HIDING_OPTION.search(_source(cell))
    )
