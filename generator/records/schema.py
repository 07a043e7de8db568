"""A record as JSON, with a line for each region and each document. docs/rebuilding.md describes it."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from generator import limits
from generator.errors import SomsiteError
from generator.maps.colours import PALETTE
from generator.records.storage import RecordFile
from generator.runtime.cache import digest

FORMAT = 2  # Format 1 is the same without sketches, profiles, suspended steps and undecided documents.
WHOLE = "all"  # the key of the tree of all documents

_PLACE = r"(\d{1,4})(?:\.(\d{1,4}))?"
PLACE = re.compile(_PLACE)
_KEY_DIGITS = 12
_LINE = (
    rf"^[0-9a-f]+ \d{{1,9}}( @\d{{1,5}})?( \w+={_PLACE}\+?)*( \??[a-z]+-[0-9a-f]+)*( ~[A-Za-z0-9+/]{{40}})?$"
)
_PROFILE = r"^\d{1,9} ([A-Za-z0-9+/]{4})*$"
_CONFLICT = re.compile(r"^<{7}.*\n((?s:.*?))(?:^\|{7}(?s:.*?))?^={7}\s*\n((?s:.*?))^>{7}.*\n?", re.MULTILINE)
_PAIR = re.compile(r'^ *"([-\w]+)": "(.*)",?\s*$', re.MULTILINE)
_ADVICE = "it is left as it is. Restore it from version control, or move it away to start afresh"


def document_key(id_: str) -> str:
    return digest(id_)[:_KEY_DIGITS]


@dataclass(frozen=True, slots=True)
class Entry:
    """A document's line."""

    content: str
    edition: int
    cell: int = -1
    # Each is a tree's key and the place in that tree, with a + if the document came after the regions.
    places: tuple[tuple[str, str], ...] = ()
    bindings: tuple[str, ...] = ()  # the steps that act on it
    undecided: tuple[str, ...] = ()  # the steps that have never been taken while it was there
    sketch: str = ""

    @classmethod
    def parse(cls, line: str) -> "Entry":
        content, edition, *marks = line.split()
        sketch = marks.pop()[1:] if marks and marks[-1][0] == "~" else ""
        cell = int(marks.pop(0)[1:]) if marks and marks[0][0] == "@" else -1
        places = tuple((tree, place) for tree, _, place in (mark.partition("=") for mark in marks) if place)
        steps = marks[len(places) :]
        bindings, undecided = (s for s in steps if s[0] != "?"), (s[1:] for s in steps if s[0] == "?")
        return cls(content, int(edition), cell, places, tuple(bindings), tuple(undecided), sketch)

    def __str__(self) -> str:
        marks = [f"@{self.cell}"] * (self.cell >= 0) + [*map("=".join, self.places), *self.bindings]
        marks += [f"?{step}" for step in self.undecided] + [f"~{self.sketch}"] * bool(self.sketch)
        return " ".join([self.content, str(self.edition), *marks])

    def unplaced(self) -> "Entry":
        return replace(self, cell=-1, places=())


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
            if not parsed_place(place, self.regions):
                raise ValueError(f"there is no region {place:.20}")
        return self


class Record(_Table):
    format: int
    edition: int = Field(ge=1)
    settings: str  # a digest of those that decide the regions
    lacked_model: bool = False
    former_names: dict[str, str] = {}  # a digest of a name that is gone: the region's present one, or nothing
    withheld: int = 0  # how many documents the sources left out as unpublished
    suspended: list[str] = []  # the steps that have left `start`, the latest first
    profiles: dict[str, Annotated[str, StringConstraints(pattern=_PROFILE)]] = {}  # of each delete's topic
    layout: LayoutTable | None  # None only after a merge conflict that left neither side whole
    trees: dict[str, TreeTable]
    documents: dict[str, Annotated[str, StringConstraints(pattern=_LINE)]]  # by a digest of the id

    def to_bytes(self) -> bytes:
        return (_written(self.model_dump(exclude_defaults=True), "") + "\n").encode("utf-8", "replace")


def parsed_place(text: str, regions: list[Branch]) -> tuple[int, int] | None:
    match = PLACE.fullmatch(text)
    region, part = (int(match[1]), int(match[2] or -1)) if match else (len(regions), -1)
    exists = region < len(regions) and part in (range(len(regions[region].parts)) or [-1])
    return (region, part) if exists else None


def written_place(region: int, subregion: int) -> str:
    return str(region) if subregion < 0 else f"{region}.{subregion}"


def parse_record(file: RecordFile) -> Record | None:
    if file.content is None:
        return None
    try:
        text = file.content.decode("utf-8-sig")
        formats = [int(number) for number in re.findall(r'"format": ?(\d{1,9})', text)]
        if max(formats, default=FORMAT) > FORMAT:
            raise SomsiteError(
                f"{file.name} is in a newer format, {max(formats)}; upgrade somsite to read it"
            )
        return _both_sides(text) if _CONFLICT.search(text) else Record.model_validate(json.loads(text))
    except (ValueError, RecursionError) as error:
        first = error.errors()[0] if isinstance(error, ValidationError) else None
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']:.60}" if first else error
        raise SomsiteError(f"{file.name} is damaged ({cause}); {_ADVICE}") from None


def _both_sides(text: str) -> Record:
    """Reads a record that holds git's conflict markers.

    What either side hides stays hidden. The two sides may number their regions differently, so a document
    keeps its place only where they agree about its region.
    """
    sides = [_CONFLICT.sub(rf"\{side}", text) for side in (1, 2)]
    record = Record(format=FORMAT, edition=1, settings="", layout=None, trees={}, documents={})
    for side in reversed(sides):
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            record = Record.model_validate(_with_cells_in_regions(json.loads(side)))
    ours, theirs = (
        {key: Entry.parse(line) for key, line in _PAIR.findall(side) if re.match(_LINE, line)}
        for side in sides
    )
    entries = {}
    for key, entry in (theirs | ours).items():
        other = theirs.get(key, entry)
        steps = replace(
            entry,
            bindings=tuple(dict.fromkeys(entry.bindings + other.bindings)),
            undecided=tuple(dict.fromkeys(entry.undecided + other.undecided)),
        )
        places = _agreed_places(entry, other, record)
        agree = key in ours and key in theirs and (places or entry.places == other.places)
        entries[key] = replace(steps, places=places) if agree else steps.unplaced()
        if other.content != entry.content:  # The merged file may have either text.
            entries[other.content] = other.unplaced()
    return record.model_copy(
        update={
            "edition": max((entry.edition for entry in entries.values()), default=record.edition),
            "profiles": {key: line for key, line in _PAIR.findall(text) if re.match(_PROFILE, line)},
            "documents": {key: str(entry) for key, entry in entries.items()},
        }
    )


def _agreed_places(ours: Entry, theirs: Entry, record: Record) -> tuple[tuple[str, str], ...]:
    """If one side has divided a region, its sub-regions count, since git has merged them into the tree."""
    places, others = [], dict(theirs.places)
    for key, mark in ours.places:
        marks = (mark, others.get(key, ""))
        if key in record.trees and len({re.split(r"[.+]", one)[0] for one in marks}) == 1:
            regions = record.trees[key].regions
            places += [(key, one) for one in marks if parsed_place(one.rstrip("+"), regions)][:1]
    return tuple(places)


def _with_cells_in_regions(side: Any) -> Any:
    """Git may have joined one side's cells to the other's sub-regions. Such a cell keeps its region."""
    layout = side["layout"]
    regions = [Branch.model_validate(region) for region in layout["regions"]]

    def fitted(place: re.Match[str]) -> str:
        options = (place[0], place[1], f"{place[1]}.0")
        return next((one for one in options if parsed_place(one, regions)), place[0])

    layout["rows"] = [PLACE.sub(fitted, row) for row in layout["rows"]]
    return side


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
