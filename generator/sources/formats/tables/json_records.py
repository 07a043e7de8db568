"""Reads JSON and JSON Lines as a header and rows."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from generator import limits
from generator.sources.formats.decoding import UnreadableError
from generator.sources.formats.tables import Score, Table

# Half a surrogate pair, which nothing later could encode. What is matched before it is kept.
_LONE_SURROGATE = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)


def read_records(text: str, score: Score) -> list[dict[str, Any]]:
    if "\\ud" in text or "\\uD" in text:
        text = _LONE_SURROGATE.sub(lambda escape: escape[1] or "?", text)
    values = list(islice(_json_values(text), limits.DOCUMENTS + 1))
    if len(values) == 1:
        values = _unwrapped(values[0], score)
    if len(values) > limits.DOCUMENTS:
        raise UnreadableError(f"holds more than {limits.DOCUMENTS:,} documents, the limit for one map")
    for number, value in enumerate(values, 1):
        if not isinstance(value, dict):
            raise UnreadableError(f'record {number} is not an object such as {{"title": …, "text": …}}')
    return values


def aligned(records: Sequence[Mapping[str, Any]], named: Sequence[str]) -> Table:
    keys = list(dict.fromkeys(key for record in records for key in record))
    if len(keys) > limits.COLUMNS:
        raise UnreadableError(f"more than {limits.COLUMNS:,} different keys, the limit")
    inner = inner_columns(keys, lambda key: [record.get(key) for record in records], named)
    rows = ([*map(one.get, keys), *cells] for one, *cells in zip(records, *inner.values(), strict=True))
    return Table([*keys, *inner] if records else ["text"], rows)


def inner_columns(
    header: Sequence[str], cells_of: Callable[[str], Sequence[Any]], named: Sequence[str]
) -> dict[str, list[Any]]:
    """The columns whose names lead into objects, as `content.raw` does."""
    paths = {name: name.split(".") for name in named if name not in header and name.split(".")[0] in header}
    columns = {name: [_inside(cell, keys) for cell in cells_of(key)] for name, (key, *keys) in paths.items()}
    return {
        name: cells
        for name, cells in columns.items()
        if any(len(cell) if isinstance(cell, list) else cell is not None for cell in cells)
    }


def _inside(value: Any, keys: Sequence[str]) -> Any:
    if keys and isinstance(value, list):
        return [inner for item in value if (inner := _inside(item, keys)) is not None]
    if keys and isinstance(value, dict):
        return _inside(value.get(keys[0]), keys[1:])
    return None if keys else value


def _json_values(text: str) -> Iterator[Any]:
    """Yields each of the JSON values that follow one another in the text."""
    decoder = json.JSONDecoder(strict=False)
    position = 0
    while True:
        while position < len(text) and (text[position].isspace() or text[position] == "\ufeff"):
            position += 1
        if position == len(text):
            return
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise UnreadableError(
                f"line {error.lineno}, column {error.colno}: not JSON ({error.msg}); "
                "JSON takes no comments, and no comma before a closing bracket"
            ) from None
        except (RecursionError, ValueError):
            raise UnreadableError("JSON that is nested too deeply, or holds an endless number") from None
        yield value


def _unwrapped(value: Any, score: Score) -> list[Any]:
    """The records of a list, of a data frame or of the longest list in a wrapper such as {"items": [...]}."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if (frame := _data_frame(value, score)) or "text" in value:
        return frame or [value]
    lists = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
    return max(lists, key=len, default=[value])


def _data_frame(value: dict[str, Any], score: Score) -> list[Any]:
    """The records of a frame that pandas wrote by columns, by index or split; otherwise an empty list."""
    match value, list(value.values()):
        case {"columns": list(names), "data": list(rows)}, _ if all(isinstance(row, list) for row in rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
        case _, [dict(), *_] as parts if all(isinstance(part, dict) for part in parts):
            if score(list(parts[0])) > score(list(value)):
                return parts
            if all(part.keys() == parts[0].keys() for part in parts):
                return [{name: column[row] for name, column in value.items()} for row in parts[0]]
        case _, [list(), *_] as parts if score(list(value)) and all(isinstance(part, list) for part in parts):
            if len(set(map(len, parts))) == 1 and not any(isinstance(cell, dict) for cell in parts[0]):
                return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    return []
