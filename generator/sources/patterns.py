"""Patterns of paths, by gitignore's rules and in any letter case."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import Self

from pathspec import GitIgnoreSpec

_WINDOWS_SLASH = re.compile(r"\\(?![\[\]#! ])")


def _comparable(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()


def _as_line(typed: str) -> str:
    line = re.sub(r"^(\.?/)+", "/", _WINDOWS_SLASH.sub("/", typed.strip()))
    return f"\\{line}" if line.startswith("#") else line


class Patterns:
    """Paths are relative, with `/` between their parts and after a folder."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._each: dict[str, GitIgnoreSpec] = {}
        for line in reversed(list(lines)):
            with suppress(ValueError, re.error):  # As in git, a malformed pattern matches nothing.
                self._each.setdefault(line, GitIgnoreSpec.from_lines([_comparable(line)]))
        self._all = GitIgnoreSpec([one for spec in reversed(self._each.values()) for one in spec.patterns])
        self._unmatched: dict[str, str] = {}

    @classmethod
    def typed(cls, patterns: Iterable[str]) -> Self:
        """As people write them in a spec, with `./` or backslashes too."""
        lines = {pattern: _as_line(pattern) for pattern in patterns}
        made = cls(lines.values())
        made._unmatched = lines
        return made

    @property
    def unmatched(self) -> list[str]:
        """The typed patterns that have matched no path so far."""
        return list(self._unmatched)

    def verdict(self, path: str) -> bool | None:
        """True if the path is matched, False if a `!` takes it back, None if no pattern speaks of it."""
        if not self._each:
            return None
        path = _comparable(path)
        for typed, line in list(self._unmatched.items()):
            if line in self._each and self._each[line].check_file(path).include is not None:
                del self._unmatched[typed]
        return self._all.check_file(path).include
