"""Feedback steps and their text form, such as `merge:hosts=france,korea`."""

import re
import unicodedata
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote

from generator.errors import UsageError

Kind = Literal["enlarge", "delete", "focus", "merge", "map"]
KINDS: tuple[Kind, ...] = ("enlarge", "delete", "focus", "merge")  # those that act on keywords
_QUOTED = re.compile("[\"'“”‘’「」][^“”「」]+[\"'“”‘’「」]")


def fold(keyword: str) -> str:
    """The form in which keywords are compared: any letter case, any character width."""
    if keyword.isascii() and keyword.isalnum():  # Most are, and the rest is slow.
        return keyword.lower()
    return " ".join(unicodedata.normalize("NFKC", keyword).casefold().split())


def is_quoted(keyword: str, names: Container[str] = ()) -> bool:
    """In quotes a keyword is a plain term, unless a place has that very name, quotes and all.

    `names` are the folded names of a view's places.
    """
    return bool(_QUOTED.fullmatch(keyword)) and fold(keyword) not in names


def quoted(term: str, names: Container[str] = ()) -> str:
    """The term in the first kind of quotes in which it is not also a name."""
    spellings = [opening + term + closing for opening, closing in ('""', "''", "“”", "‘’", "「」")]
    return next((each for each in spellings if fold(each) not in names), spellings[0])


def unquoted(keyword: str, names: Container[str] = ()) -> str:
    return keyword[1:-1] if is_quoted(keyword, names) else keyword


def _escape(keyword: str) -> str:
    return re.sub(r"[%,=/]", lambda match: f"%{ord(match[0]):02X}", keyword)


@dataclass(frozen=True, slots=True)
class Step:
    kind: Kind
    keywords: tuple[str, ...]  # A merge has several, and a map has a search and then keys and values.
    name: str = ""  # of a merge's result

    @property
    def keyword(self) -> str:
        return self.keywords[0]

    @property
    def filters(self) -> list[tuple[str, str]]:
        """Of a map: each is a facet's key and a value."""
        return list(zip(self.keywords[1::2], self.keywords[2::2], strict=False))

    def __str__(self) -> str:
        name = f"{_escape(self.name)}=" if self.name else ""
        return f"{self.kind}:{name}{','.join(map(_escape, self.keywords))}"


def overlap(before: Sequence[Step], after: Sequence[Step]) -> int:
    """How many of the steps that `after` begins with `before` ends with."""
    return max(n for n in range(len(after) + 1) if not n or tuple(before[-n:]) == tuple(after[:n]))


def parse_step(text: str) -> Step:
    head, colon, rest = text.partition(":")
    kind = head.strip().lower()
    if colon and kind == "map":
        return _parse_map(text, rest)
    if not colon or kind not in KINDS:
        raise UsageError(f"step {text!r} must start with enlarge:, delete:, focus:, merge: or map:")
    name, equals, listed = rest.rpartition("=")
    keywords = tuple(unquote(part).strip() for part in listed.split(","))
    step = Step(kind, keywords, unquote(name).strip())
    if not all(keywords) or (equals and not step.name):
        raise UsageError(f"step {text!r} has an empty keyword or name")
    if kind != "merge" and (equals or len(keywords) > 1):
        raise UsageError(f"step {text!r} takes one keyword; inside it, write , as %2C and = as %3D")
    if kind == "merge" and not equals and len(set(map(fold, keywords))) < 2:
        raise UsageError(f"step {text!r} needs two keywords, or a new name as in merge:NAME={listed}")
    return step


def _parse_map(text: str, listed: str) -> Step:
    search, *filters = (unquote(part).strip() for part in listed.split(","))
    if search or not filters or len(filters) % 2 or not all(filters):
        raise UsageError(
            f"step {text!r} must be map:,KEY,VALUE, as in map:,.rating,1; only the page can map a search"
        )
    return Step("map", ("", *filters))
