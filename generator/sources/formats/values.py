"""Turns the values of cells, JSON and front matter into text, and makes names comparable."""

import ast
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

_SHOWN_KEYS = (
    *("rendered", "text", "plain_text", "plaintext", "html", "markdown", "value", "$t", "#text", "_"),
    *("name", "display_name", "title", "label", "content", "body", "children", "href", "url", "rich_text"),
)
_NAME_KEYS = ("given", "family")
NO_VALUE = re.compile(r"(?i)n\.?/?a\.?|nan|null|none|unknown|#n/a|不明|なし|[-–—?.]+")
_LISTS = ("tags", "keywords", "タグ", "キーワード")  # Commas always separate these.
# A comma within brackets or a number separates nothing.
_SEPARATOR = re.compile(r"(?:[,，](?!(?<=\d.)\d)|[、|\n])(?![^()（）]{0,200}[)）])")
_PRINTED_LIST = re.compile(r"""\[(?:['"].{0,2000}['"])?\]""", re.DOTALL)
_PLAIN_RUNS = ("", "plain", "text")  # the types of a run without formatting
_FREE_PARTS = 2 / 3  # of those in cells that have several


def folded(name: str) -> str:
    """Makes names equal that differ only in case, width, spaces, underscores or hyphens."""
    return re.sub(r"[\s_\-\ufeff]", "", unicodedata.normalize("NFKC", name).casefold())


def unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)))


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if hasattr(value, "tolist"):  # numpy's arrays and numbers
        value = value.tolist()
    if isinstance(value, list | tuple | set):
        texts = list(filter(None, map(cell_text, value)))
        return "; ".join(sorted(texts) if isinstance(value, set) else texts)
    if isinstance(value, dict):
        return _shown(value, cell_text)
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if value is None or (value == value) is not True:  # NaN, and pandas's missing values
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def prose(value: Any) -> str:
    """The text of a cell that may be in pieces: the runs of a formatted line, or else paragraphs."""
    if isinstance(value, str):
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    if not isinstance(value, list | tuple):
        return _shown(value, prose) if isinstance(value, dict) else cell_text(value)
    texts = list(filter(None, map(prose, value)))
    spaced = sum(one[-1].isspace() or other[0].isspace() for one, other in pairwise(texts))
    # Runs bring their own spaces. In a script without spaces, they show by being of different kinds.
    kinds = {str(piece.get("type")) if isinstance(piece, dict) else "" for piece in value}
    are_flat = all(
        isinstance(piece.get("text") if isinstance(piece, dict) else piece, str) for piece in value
    )
    are_runs = 2 * spaced >= len(texts) - 1 or (
        are_flat and len(kinds) > 1 and not kinds.isdisjoint(_PLAIN_RUNS)
    )
    return ("" if are_runs else "\n").join(texts)


def _shown(nested: dict[str, Any], text_of: Callable[[Any], str]) -> str:
    """Takes only an object's display text. The rest may be an editor's notes or an author's address."""
    texts = (text_of(nested[key]) for key in _SHOWN_KEYS if key in nested)
    return next(filter(None, texts), "") or " ".join(
        cell_text(nested[key]) for key in _NAME_KEYS if key in nested
    )


def facet_values(cells: Mapping[str, Any]) -> dict[str, tuple[str, ...]]:
    """A list, or a text with semicolons, gives several values. So do commas, but only among tags."""
    facets = {}
    for name, cell in cells.items():
        text = unicodedata.normalize("NFC", cell_text(cell))
        has_commas = isinstance(cell, str) and folded(name) in _LISTS and not re.search("[;；]", text)
        parts = _SEPARATOR.split(text) if has_commas else re.split("[;；]", text)
        if values := tuple(dict.fromkeys(" ".join(part.split()) for part in parts if part.strip())):
            facets[name] = values
    return facets


def comma_lists(name: str, cells: Iterable[Any]) -> dict[str, list[str]]:
    """The values in each text of a column, if it lists several answers in a cell without semicolons.

    "Email, Phone" is two answers, since each also stands alone or in another place of a list. "Doe, Jane" and
    "Portland, OR" are one, since their parts keep their places.
    """
    texts = list(dict.fromkeys(cell for cell in cells if isinstance(cell, str) and cell.strip()))
    if printed := {text: items for text in texts if (items := _printed_list(text.strip())) is not None}:
        return printed
    if any(";" in text or "；" in text for text in texts):
        return {}
    lists = {text: [one for part in _SEPARATOR.split(text) if (one := part.strip())] for text in texts}
    if folded(name) in _LISTS:
        return lists
    lists = dict(zip(lists, _with_whole_answers(list(lists.values())), strict=True))
    places = defaultdict(set)
    for parts in lists.values():
        for place, part in enumerate(parts):
            places[part].add((place == 0, place == len(parts) - 1))
    listed = [part for parts in lists.values() if len(parts) > 1 for part in parts]
    return (
        lists if listed and sum(len(places[part]) > 1 for part in listed) >= _FREE_PARTS * len(listed) else {}
    )


def _printed_list(text: str) -> list[str] | None:
    """pandas writes a list into a CSV file as `['a', 'b']`."""
    if _PRINTED_LIST.fullmatch(text):
        with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            return list(map(cell_text, ast.literal_eval(text)))
    return None


def _with_whole_answers(lists: Sequence[list[str]]) -> list[list[str]]:
    """Parts that never appear without each other are one answer, as in "Billing, fees and tax"."""
    uses = Counter(part for parts in lists for part in parts)
    pairs = Counter(pair for parts in lists for pair in pairwise(parts))
    joined = []
    for parts in lists:
        answers = [parts[:1]] if parts else []
        for before, part in pairwise(parts):
            if uses[before] == uses[part] == pairs[before, part]:
                answers[-1].append(part)
            else:
                answers.append([part])
        joined.append(list(map(", ".join, answers)))
    return joined
