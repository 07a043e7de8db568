"""A file as its site generator sees it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Protocol

DATED_NAME = re.compile(r"(\d{4}-\d\d?-\d\d?)(?:T[\d:+Z-]+)?[-_ ]+(?=.)")


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath  # from the folder that holds the generator's settings
    front: Mapping[str, str] = field(default_factory=dict)
    title: str = ""
    date: str = ""
    root: Path = Path()  # that folder

    @property
    def calendar(self) -> dict[str, str]:
        return dict(zip(("year", "month", "day"), self.date.split("-"), strict=False)) if self.date else {}

    def has_above(self, name: str, levels_up: int = 0) -> bool:
        """Whether its folder, or one so many levels up, holds such a file."""
        return (self.root / self.path.parents[levels_up] / name).is_file()

    def under(self, folder: str) -> PurePosixPath | None:
        return self.path.relative_to(folder) if self.path.is_relative_to(folder) else None


class Generator(Protocol):
    @property
    def home(self) -> str:
        """The site's address, as its settings give it."""

    def address(self, entry: Entry) -> str | None:
        """From the site's home, not yet escaped. Empty if unknown; None for a file that makes no page."""


def undated(name: str) -> str:
    return name[dated.end() :] if (dated := DATED_NAME.match(name)) else name


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")


def expanded(pattern: str, values: Mapping[str, str]) -> str:
    """Of a pattern such as `/:year/:slug/`."""
    names = "|".join(sorted(values, key=len, reverse=True))
    return re.sub(rf":({names})", lambda name: values[name[1]], pattern)
