"""The base of every table in a spec, and the value types they share."""

import inspect
import os
import re
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints, ValidationInfo, model_validator


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True)


class Source(Section):
    """The keys of one type of source. A subclass narrows `type` to its own name, and adds its other keys."""

    type: str
    is_search: ClassVar[bool] = (
        False  # A search needs a query, and can be run again without deleted keywords.
    )
    split: Literal["sections", "passages"] | None = None
    """Map the parts of each document: the sections under its headings, or passages of a few paragraphs."""
    group: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] | None = None
    """Map as one the documents that share a `site`, a `folder`, or the value of a column or key."""

    def unit(self, key: Literal["split", "group"]) -> str:
        """The value of `split` or `group`, unless a package's source declares that key for its own use."""
        declaring = next(kind for kind in type(self).__mro__ if key in inspect.get_annotations(kind))
        return (getattr(self, key) or "") if declaring is Source else ""

    @model_validator(mode="after")
    def _has_one_unit(self) -> Self:
        if self.unit("split") and self.unit("group"):
            raise ValueError("takes either `split` or `group`, and not both")
        return self


def _file_name(text: str) -> str:
    """A name that the locale cannot spell is UTF-8 on disk."""
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        return os.fsdecode(text.encode())
    return text


def beside_spec(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    if re.search(r"[\x00-\x1f]", str(path)):
        raise ValueError("holds a control character, such as \\n or \\t; write a path with /")
    try:
        return folder / Path(_file_name(str(path).replace("\\", "/"))).expanduser()
    except RuntimeError:
        raise ValueError("starts with ~, but names no user's home") from None


def listed(value: Any) -> Any:
    """Lets one value stand for a list of one."""
    return [value] if isinstance(value, str | dict) else value


SpecPath = Annotated[Path, AfterValidator(beside_spec)]
"""A path that is written relative to the spec, and resolved when the spec is loaded."""
