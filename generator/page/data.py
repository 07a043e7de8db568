"""What a page is rendered from. It imports no array library, so that a cached map builds quickly."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from typing import Any, Self

from generator.documents import Credit

# A cell of the small picture, in units that give every corner whole coordinates.
CELL_WIDTH, ROW_HEIGHT, CELL_TIP = 14, 12, 4
CELL_CORNERS = ((0, 0), (7, -4), (14, 0), (14, 8), (7, 12), (0, 8))

Point = Sequence[int]


def _dump(value: Any) -> bytes:
    return json.dumps(asdict(value), separators=(",", ":")).encode()


@dataclass(frozen=True)
class Patch:
    """A region in a map's small picture."""

    keyword: str  # as it is shown, so "Mixed" for a region that no name fits
    colour: str
    full: list[Point]  # where its cells with documents start
    empty: list[Point]
    mixed: bool = False

    @property
    def cells(self) -> str:
        return _svg_path([*self.full, *self.empty])

    @property
    def occupied(self) -> str:
        return _svg_path(self.full)


def _svg_path(starts: list[Point]) -> str:
    edges = " ".join(f"{x2 - x1},{y2 - y1}" for (x1, y1), (x2, y2) in pairwise(CELL_CORNERS))
    return "".join(f"M{x} {y}l{edges}z" for x, y in starts)


@dataclass(frozen=True)
class Card:
    """What the gallery shows of a map."""

    language: str  # of the interface
    pages: int  # the number of documents; stamps in `output/` and sites' templates use this name
    width: int
    height: int
    patches: tuple[Patch, ...]  # largest first
    new: int = 0  # documents that the latest edition brought
    noun: Sequence[str] = ("pages",)  # what the documents are called, as `Language.calling` takes it

    @property
    def regions(self) -> int:
        return sum(bool(patch.full) for patch in self.patches)

    def to_bytes(self) -> bytes:
        return _dump(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls.from_fields(json.loads(data))

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        fields["patches"] = tuple(Patch(**patch) for patch in fields["patches"])
        fields["noun"] = tuple(fields.get("noun", cls.noun))
        return cls(**fields)


@dataclass(frozen=True)
class Section:
    """A region in the outline for readers without JavaScript."""

    name: str
    pages: int
    links: list[list[str]]  # title and address


@dataclass(frozen=True)
class PageData:
    card: Card
    variants: int
    notices: tuple[str, ...]  # for the author: what was masked, and what was left out to save room
    outline: tuple[Section, ...]
    credits: tuple[Credit, ...]
    blocks: dict[str, str]  # packets by name, which the viewer unpacks when it needs them
    related: list[dict[str, Any]] = field(default_factory=list)  # for the pages of the author's site

    @property
    def pages(self) -> int:
        return self.card.pages

    @property
    def regions(self) -> int:
        return self.card.regions

    def to_bytes(self) -> bytes:
        return _dump(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        fields = json.loads(data)
        return cls(
            Card.from_fields(fields["card"]),
            fields["variants"],
            tuple(fields["notices"]),
            tuple(Section(**section) for section in fields["outline"]),
            tuple(Credit(**credit) for credit in fields["credits"]),
            fields["blocks"],
            fields["related"],
        )
