"""Puts pydantic's findings in the words of someone who writes TOML."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import reduce
from operator import getitem
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from generator.spec.names import suggestion
from generator.spec.schema import json_schema
from generator.spec.section import Section
from generator.steps import fold

_MOST = 50
_EXPECTED = {
    "tuple_type": "should be a list",
    "dict_type": "should be a table",
    "model_type": "should be a table",
    "model_attributes_type": "should be a table",
    "string_type": "should be text in quotes",
    "path_type": "should be a path in quotes",
    "int_type": "should be a whole number",
    "int_parsing": "should be a whole number",
    "int_from_float": "should be a whole number",
    "string_too_short": "should hold some text",
}


def mistakes(model: type[Section], table: dict[str, Any], error: ValidationError) -> list[str]:
    schema = json_schema(model)
    details = error.errors()
    # A list whose only item is wrong is also reported as too short.
    details = [one for one in details if not (one["type"] == "too_short" and one["input"])]
    found: dict[str, str] = {}
    for detail in [*details[:_MOST], *_across_keys(model, table)]:
        for key, problem in _explained(detail, table, schema):
            found.setdefault(key, problem)
    lines = [f"{key}: {problem}" if key else problem for key, problem in found.items()]
    return lines + [f"and {len(details) - _MOST} more"] * (len(details) > _MOST)


def respelt(table: dict[str, Any], error: ValidationError) -> dict[str, Any] | None:
    """Puts the table's refused choices, such as "Sano", in lower case. Gives None if that changes nothing."""
    mended, changed = deepcopy(table), False
    for detail in error.errors():
        location, value = detail["loc"], detail["input"]
        if detail["type"] == "union_tag_invalid":
            location, value = (*location, "type"), value["type"]
        elif detail["type"] != "literal_error":
            continue
        if isinstance(value, str) and fold(value) != value:
            *tables, key = _written(location, table)
            reduce(getitem, tables, mended)[key], changed = fold(value), True
    return mended if changed else None


def _across_keys(model: type[Section], table: dict[str, Any]) -> list[ErrorDetails]:
    """Pydantic checks that a search has a query only once all else is right, so ask it apart."""
    try:
        model.model_validate({key: table[key] for key in ("source", "query") if key in table})
    except ValidationError as error:
        return [detail for detail in error.errors() if not detail["loc"]]
    return []


def _explained(detail: ErrorDetails, table: Any, schema: dict[str, Any]) -> Iterator[tuple[str, str]]:
    kind, location, value = detail["type"], detail["loc"], detail["input"]
    key = _key(location, table)
    if kind == "missing":
        yield ".".join(filter(None, (_key(location[:-1], table), str(location[-1])))), "is required"
    elif kind == "extra_forbidden":
        yield key, _unknown(str(location[-1]), _keys_at(location[:-1], schema), schema)
    elif kind in ("union_tag_invalid", "union_tag_not_found") and isinstance(value, dict):
        names = [name for node in _nodes_at(location, schema) for name in _tags(node)]
        yield f"{key}.type", _choice(value.get("type"), list(dict.fromkeys(names)))
        known = _keys_at(location, schema)
        yield from ((f"{key}.{name}", _unknown(name, known, schema)) for name in value if name not in known)
    elif kind == "literal_error":
        yield key, _choice(value, re.findall(r"'([^']*)'", detail["ctx"]["expected"]))
    elif kind == "value_error":
        yield key, str(detail["ctx"]["error"])
    elif kind == "string_pattern_mismatch" and key == "language":
        yield key, f"should be 'auto' or a code such as 'en' or 'ja', not {value!r:.60}"
    else:
        expected = _EXPECTED.get(kind) or re.sub(r"^\w+ (?=should)| after validation.*", "", detail["msg"])
        yield key, f"{expected}, not {value!r:.60}"


def _written(location: tuple[int | str, ...], value: Any) -> Iterator[Any]:
    """Yields the parts of a location that were written. The others name a union's members."""
    for part in location:
        is_item = isinstance(value, list | tuple) and isinstance(part, int)
        if is_item or (isinstance(value, dict) and part in value):
            yield part
            value = value[part]


def _key(location: tuple[int | str, ...], table: Any) -> str:
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in _written(location, table))
    return "".join(parts).removeprefix(".")


def _choice(value: object, choices: list[str]) -> str:
    options = f"one of {', '.join(choices)}"
    if value is None:
        return f"is required: {options}"
    return f"should be {options}, not {value!r:.60}{suggestion(str(value), choices)}"


def _unknown(key: str, known: list[str], schema: dict[str, Any]) -> str:
    homes = [f"under [{table}]" for table in schema["properties"] if key in _keys_at((table,), schema)]
    if key in schema["properties"]:
        homes.insert(0, "at the top, above the first [table]")
    near = suggestion(key, known)
    if homes:
        return f"unknown key here; it belongs {' or '.join(homes)}{near}"
    return f"unknown key{near or '; the keys here are ' + ', '.join(known)}"


def _keys_at(location: tuple[int | str, ...], schema: dict[str, Any]) -> list[str]:
    nodes = _nodes_at(location, schema)
    return list(dict.fromkeys(key for node in nodes for key in node.get("properties", ())))


def _nodes_at(location: tuple[int | str, ...], schema: dict[str, Any]) -> list[Mapping[str, Any]]:
    nodes: list[Mapping[str, Any]] = [schema]
    for part in location:
        tagged = [node for node in nodes if part in _tags(node)]
        inner = [node["properties"][part] for node in nodes if part in node.get("properties", ())]
        nodes = tagged or [leaf for node in inner for leaf in _alternatives(node, schema)] or nodes
    return nodes


def _tags(node: Mapping[str, Any]) -> list[str]:
    with suppress(KeyError):
        tag = node["properties"]["type"]
        return list(tag.get("enum") or [tag["const"]])
    return []


def _alternatives(node: Mapping[str, Any], schema: dict[str, Any]) -> Iterator[Mapping[str, Any]]:
    if "$ref" in node:
        node = schema["$defs"][node["$ref"].rpartition("/")[2]]
    inner = node.get("anyOf") or node.get("oneOf") or ([node["items"]] if "items" in node else [])
    if not inner:
        yield node
    for one in inner:
        yield from _alternatives(one, schema)
