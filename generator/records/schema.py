"""A record as JSON, with a line for each region and each document. docs/rebuilding.md describes it."""

import json
import re
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from generator import limits
from generator.errors import SomsiteError
from generator.maps.colours import PALETTE
from generator.records.record_file import RecordFile

FORMAT = 1
WHOLE = "all"  # the key of the tree of all documents

_PLACE = r"(\d{1,4})(?:\.(\d{1,4}))?"
PLACE = re.compile(_PLACE)
# A document's content, edition and cell, its place in each tree, and the steps that are bound to it.
_LINE = rf"^[0-9a-f]+ \d{{1,9}}( @\d{{1,5}})?( \w+={_PLACE}\+?)*( [a-z]+-[0-9a-f]+)*$"
_ADVICE = "it is left as it is. Restore it from version control, or move it away to start afresh"


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class Branch(_Table):
    name: str
    companion: str = ""
    colour: int = Field(0, ge=0, lt=len(PALETTE))
    parts: list[str] = []


class TreeTable(_Table):
    founded_with: int = Field(ge=1)
    strays: int = Field(-1, ge=-1)
    regions: list[Branch] = Field(min_length=1)


class LayoutTable(_Table):
    steps: str  # a digest of the steps and pins that led to it
    training: str  # and of the settings that ask for another layout
    regions: list[Branch] = Field(min_length=1)
    rows: list[str] = Field(min_length=1, max_length=limits.GRID_SIDE)  # each cell's place

    @model_validator(mode="after")
    def _is_a_grid_of_its_regions(self) -> Self:
        rows = [row.split() for row in self.rows]
        if len({len(row) for row in rows}) > 1 or not rows[0]:
            raise ValueError("its rows differ in length")
        for place in {place for row in rows for place in row}:
            parsed_place(place, self.regions)
        return self


class Record(_Table):
    format: int
    edition: int = Field(ge=1)
    settings: str  # a digest of those that decide the regions
    lacked_model: bool = False
    former_names: dict[str, str] = {}  # a digest of a name that is gone: the region's present one, or nothing
    layout: LayoutTable
    trees: dict[str, TreeTable]
    documents: dict[str, Annotated[str, StringConstraints(pattern=_LINE)]]  # by a digest of the id

    def to_bytes(self) -> bytes:
        return (_written(self.model_dump(exclude_defaults=True), "") + "\n").encode("utf-8", "replace")


def parsed_place(text: str, regions: list[Branch]) -> tuple[int, int]:
    match = PLACE.fullmatch(text)
    region, part = (int(match[1]), int(match[2] or -1)) if match else (len(regions), -1)
    if region >= len(regions) or part not in (range(len(regions[region].parts)) or [-1]):
        raise ValueError(f"there is no region {text:.20}")
    return region, part


def written_place(region: int, subregion: int) -> str:
    return str(region) if subregion < 0 else f"{region}.{subregion}"


def damaged(file: RecordFile, cause: object) -> SomsiteError:
    return SomsiteError(f"{file.name} is damaged ({cause}); {_ADVICE}")


def parse_record(file: RecordFile) -> Record | None:
    if file.content is None:
        return None
    try:
        table = json.loads(file.content)
        if isinstance(table, dict) and isinstance(table.get("format"), int) and table["format"] > FORMAT:
            raise SomsiteError(
                f"{file.name} is in a newer format, {table['format']}; upgrade somsite to read it"
            )
        return Record.model_validate(table)
    except (ValueError, RecursionError) as error:
        first = error.errors()[0] if isinstance(error, ValidationError) else None
        raise damaged(
            file, f"{'.'.join(map(str, first['loc']))}: {first['msg']:.60}" if first else error
        ) from None


def _written(value: Any, indent: str) -> str:
    """Only what holds further tables or many items is broken into lines."""
    inner = indent + " "
    if isinstance(value, dict) and "name" not in value:
        items, brackets = [f"{json.dumps(key)}: {_written(item, inner)}" for key, item in value.items()], "{}"
    elif isinstance(value, list):
        items, brackets = [_written(item, inner) for item in value], "[]"
    else:
        return json.dumps(value, ensure_ascii=False)
    return f"{brackets[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{brackets[1]}"
