"""A JSON table, as a header and rows."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from generator import limits
from generator.sources.formats.decoding import UnreadableError

Table = tuple[list[str], Iterable[Sequence[Any]]]


def read_records(text: str, named: Sequence[str]) -> Table:
    values = list(islice(_json_values(text), limits.DOCUMENTS + 1))
    if len(values) == 1:
        values = _unwrapped(values[0])
    if len(values) > limits.DOCUMENTS:
        raise UnreadableError(f"holds more than {limits.DOCUMENTS:,} documents, the limit for one map")
    for number, value in enumerate(values, 1):
        if not isinstance(value, dict):
            raise UnreadableError(f'record {number} is not an object such as {{"title": …, "text": …}}')
    for name in (name for name in named if "." in name):
        for record in values:
            if name not in record and (inner := _inside(record, name.split("."))) not in (None, []):
                record[name] = inner
    return _aligned(values) if values else (["text"], [])


def _inside(value: Any, keys: Sequence[str]) -> Any:
    if keys and isinstance(value, list):
        return [inner for item in value if (inner := _inside(item, keys)) is not None]
    if keys and isinstance(value, dict):
        return _inside(value.get(keys[0]), keys[1:])
    return None if keys else value


def _aligned(records: list[dict[str, Any]]) -> Table:
    header = list(dict.fromkeys(key for record in records for key in record))
    if len(header) > limits.COLUMNS:
        raise UnreadableError(f"more than {limits.COLUMNS:,} different keys, the limit")
    return header, (list(map(record.get, header)) for record in records)


def _json_values(text: str) -> Iterator[Any]:
    """One value, or any number of them in a row."""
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


def _unwrapped(value: Any) -> list[Any]:
    """The records of a list, or of the longest list in a wrapper such as {"items": [...]}."""
    if not isinstance(value, dict) or "text" in value:
        return value if isinstance(value, list) else [value]
    lists = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
    return max(lists, key=len, default=[value])
