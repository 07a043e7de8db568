"""Finds the types of source, which somsite and other packages register as entry points.

An entry point names a function `read(source, job)`. The class in the annotation of `source` declares the
keys of that type's `[source]` table. Only the types that a spec uses are imported.
"""

import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, reduce
from importlib.metadata import distribution, entry_points
from operator import or_
from typing import Annotated, Any, get_args, get_type_hints

from pydantic import (
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    SerializeAsAny,
    TypeAdapter,
    ValidationInfo,
)
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import core_schema

from generator.spec.section import Source

_GROUP = "somsite.sources"


@dataclass(frozen=True)
class SourceType:
    keys: type[Source]
    read: Callable[..., Any]
    package: str


@cache
def source_type(name: str) -> SourceType:
    """Raises KeyError if no package has this type, and ValueError if it cannot be used.

    somsite's own entry points are looked at first, so a usual build does not search the other packages.
    """
    if own := distribution("somsite").entry_points.select(group=_GROUP, name=name):
        packages = {"somsite": own[name]}
    else:
        others = entry_points(group=_GROUP, name=name)
        packages = {entry.dist.name if entry.dist else entry.module: entry for entry in others}
    if not packages:
        raise KeyError(name)
    if len(packages) > 1:
        raise ValueError(
            f"the packages {' and '.join(sorted(packages))} both have the type {name!r}; remove one"
        )
    [(package, entry)] = packages.items()
    try:
        read = entry.load()
        return SourceType(_keys_of(read, name), read, package)
    except Exception as error:  # Importing another package can raise anything.
        cause = f"{type(error).__name__}: {error}"
        raise ValueError(f"the type {name!r} of the package {package} cannot be loaded: {cause}") from error


def _keys_of(read: Callable[..., Any], name: str) -> type[Source]:
    keys = get_type_hints(read).get(next(iter(inspect.signature(read).parameters), ""))
    if not (isinstance(keys, type) and issubclass(keys, Source)):
        raise TypeError(
            "its function's first parameter must be annotated with a subclass of generator.Source"
        )
    if get_args(keys.model_fields["type"].annotation) != (name,):
        raise TypeError(f'{keys.__name__} must declare `type: Literal["{name}"]`')
    return keys


def all_source_keys() -> dict[str, type[Source]]:
    """Gives the keys of each usable type. A broken package is reported only to a spec that uses it."""
    found = {}
    for name in sorted(entry_points(group=_GROUP).names):
        with suppress(ValueError):
            found[name] = source_type(name).keys
    return found


@cache
def _one_of(*classes: type[Source]) -> TypeAdapter[Source]:
    union: Any = reduce(or_, classes)
    return TypeAdapter(Annotated[union, Field(discriminator="type")])


def _validated(table: Any, info: ValidationInfo) -> Source:
    try:
        classes = [source_type(str(table["type"])).keys]
    except (KeyError, TypeError):
        classes = list(all_source_keys().values())  # The error then lists the types to choose from.
    return _one_of(*classes).validate_python(table, context=info.context)


class _ByType:
    """Tells pydantic to validate a `[source]` table by its type, and to put every type in the JSON Schema."""

    def __get_pydantic_core_schema__(self, _: Any, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        return core_schema.with_info_plain_validator_function(_validated)

    def __get_pydantic_json_schema__(self, _: Any, handler: GetJsonSchemaHandler) -> JsonSchemaValue:
        return handler(_one_of(*all_source_keys().values()).core_schema)


AnySource = Annotated[Source, _ByType(), SerializeAsAny()]
