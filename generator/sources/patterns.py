"""Matches paths against patterns, by gitignore's rules and in any letter case."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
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
        """Takes patterns as people write them in a spec, where they may have `./` or backslashes."""
        lines = {pattern: _as_line(pattern) for pattern in patterns}
        made = cls(lines.values())
        made._unmatched = lines
        return made

    @property
    def unmatched(self) -> list[str]:
        """These are the typed patterns that have matched no path so far."""
        return list(self._unmatched)

    def verdict(self, path: str) -> bool | None:
        """Returns True if the path is matched, False if a `!` takes it back, and None if nothing matches."""
        if not self._each:
            return None
        path = _comparable(path)
        for typed, line in list(self._unmatched.items()):
            if line in self._each and self._each[line].check_file(path).include is not None:
                del self._unmatched[typed]
        return self._all.check_file(path).include

    def own_verdict(self, path: str) -> bool | None:
        """Is like `verdict`, but a pattern that matches only a folder above the path does not count.

        Git judges each folder and file in this way, so `!*/` takes back a folder and not the files in it.
        """
        path = _comparable(path)
        return next((verdict for regex, verdict in self._own_regexes if regex.search(path)), None)

    @cached_property
    def _own_regexes(self) -> list[tuple[re.Pattern[str], bool | None]]:
        """Pathspec ends a regex at the slash after a folder, so that it matches all that lies under it."""
        last_first = [(one.regex.pattern, one.include) for one in reversed(self._all.patterns) if one.regex]
        return [
            (re.compile(re.sub("/$", "/.", regex).replace("(?P<ps_d>/)", "/$")), verdict)
            for regex, verdict in last_first
        ]
