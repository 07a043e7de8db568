"""What the sources deliver."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

# The reasons for skipping a document that the page tells apart.
BLANK, NO_WORDS, REPEATED = "no title and no text", "no words", "a repeat of an earlier one"
MEMBER_BREAK = "\n\f\n"  # It stands between the members' texts in that of a group.
_SPACE_ALLOWANCE = 4  # times an excerpt's length is read, since runs of spaces shrink


@dataclass(frozen=True, slots=True)
class Heading:
    """Where a section starts. Without a title, it is only a place that a link can lead to, such as a page."""

    title: str
    level: int = 1
    anchor: str = ""
    following: str = ""  # the first words under it, which tell it from other lines that read the same


@dataclass(frozen=True, slots=True)
class Document:
    """Everything here but `text` may be published, so none of it holds a path of this computer."""

    id: str
    title: str
    text: str
    url: str = ""
    queries: tuple[str, ...] = ()
    date: str = ""  # YYYY, YYYY-MM or YYYY-MM-DD
    facets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # those the spec names, and a paper's
    links: tuple[
        str, ...
    ] = ()  # the ids of the documents that it links to or cites; until pooled, addresses too
    topic: str = ""  # the name of a topic that it is an example of
    row: int = field(default=-1, compare=False, repr=False)  # its place among a table's rows, from 0
    is_numbered: bool = field(default=False, compare=False, repr=False)  # Its id changes when rows move.
    vector: bytes = field(default=b"", repr=False)  # the user's own embedding, as 32-bit floats
    outline: tuple[Heading, ...] = field(default=(), repr=False)  # `split` reads it; it is never published.
    members: tuple["Document", ...] = field(default=(), repr=False)  # of a group
    heading: str | None = field(default=None, repr=False)  # of a part or a group, whose title is made up

    @property
    def own_title(self) -> str:
        """The words of the title that count for the map. The name of a part's parent does not."""
        return self.title if self.heading is None else self.heading


@dataclass(frozen=True, slots=True)
class Skipped:
    id: str
    reason: str
    withheld: bool = False  # Its author does not publish it, as opposed to a failure to read it.
    # What was read of it, if it is known not to be withheld. The page counts these by their facets.
    document: Document | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Credit:
    name: str
    url: str = ""
    licence: str = ""
    licence_url: str = ""


@dataclass(frozen=True, slots=True)
class Collection:
    """Document ids are unique."""

    documents: tuple[Document, ...]
    skipped: tuple[Skipped, ...] = ()
    credits: tuple[Credit, ...] = ()

    @property
    def withheld(self) -> int:
        return sum(one.withheld for one in self.skipped)


def excerpt(text: str, length: int) -> str:
    """The opening, cut between words where the script has spaces."""
    opening = " ".join(text.lstrip()[: _SPACE_ALLOWANCE * length].split())
    if len(opening) <= length:
        return opening
    return re.sub(r" \S{0,20}$", "", opening[:length]).rstrip(" ,;:.、。") + "…"


def safe_link(url: str) -> str:
    """The address if a page may link to it: if it is on the web, or relative. Otherwise it is empty."""
    url = url.strip()
    try:
        scheme = urlsplit(url).scheme
    except ValueError:
        return ""
    return url if scheme in ("http", "https", "") else ""
