"""Says which files under a source's folder git ignores. Git itself need not be installed."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from functools import cache
from pathlib import Path, PurePosixPath

from generator.sources.formats.decoding import decode_plain, read_bytes
from generator.sources.patterns import Patterns

Rules = list[tuple[Path, Patterns]]  # each with the folder that its patterns start from, the weakest first

_ANY_NAME = "\x01"  # No pattern names this, so one that matches it matches every name.


class GitIgnore:
    """A pattern that ignores the folder as a whole does not count, because the spec names that folder."""

    def __init__(self, top: Path) -> None:
        self._top, self._rules = top, cache(self._rules_of)
        found = [(base, _lines(file)) for base, file in ignore_files_above(top)]
        rules = [(base, Patterns(lines)) for base, lines in found]
        # `notes/*` means the whole folder too, unless a `!` chooses some of its files.
        everywhere = [*found, (top, _lines(top / ".gitignore"))]
        is_selective = any(
            _takes_back(line, top.relative_to(base)) for base, lines in everywhere for line in lines
        )
        narrow = [
            (
                base,
                Patterns(line for line in lines if not _verdict([(base, Patterns([line]))], top / _ANY_NAME)),
            )
            for base, lines in found
        ]
        self._above = rules if is_selective else narrow
        self.covers_top = any(_verdict(rules, folder, "/") for folder in (top / _ANY_NAME, top, *top.parents))

    def _rules_of(self, folder: Path) -> Rules:
        """A repository inside another one is not subject to the outer one's patterns."""
        if folder == self._top:
            above = self._above
        elif _is_repository(folder):
            above = [(folder, Patterns(_lines(file))) for file in _exclude_files(folder)]
        else:
            above = self._rules(folder.parent)
        own = _lines(folder / ".gitignore")
        return [*above, (folder, Patterns(own))] if own else above

    def ignores(self, path: Path, slash: str = "") -> bool:
        """Judges a file, or with a slash a folder, whose own folder is not ignored."""
        return _verdict(self._rules(path.parent), path, slash)


def ignore_files_above(top: Path) -> Iterator[tuple[Path, Path]]:
    """Yields each file of patterns from outside the folder, after the folder that its patterns start from."""
    folders = (top, *top.parents)
    root = next(filter(_is_repository, folders), None)
    if root:
        yield from ((root, file) for file in _exclude_files(root))
    for folder in reversed(folders[1 : folders.index(root) + 1 if root else None]):
        yield folder, folder / ".gitignore"


def _takes_back(line: str, folder: Path) -> bool:
    """Returns whether the line is a `!` that may apply in the folder, to a file that is not hidden."""
    pattern = PurePosixPath(line[1:].lstrip("/"))
    is_elsewhere = not all(map(fnmatch, folder.parts, pattern.parts[:-1])) and "**" not in pattern.parts
    return line.startswith("!") and not pattern.name.startswith(".") and not is_elsewhere


def _is_repository(folder: Path) -> bool:
    return os.path.lexists(folder / ".git")


def _exclude_files(root: Path) -> list[Path]:
    """Returns the user's file of patterns and the repository's. A worktree shares that of its repository."""
    store = root / ".git"
    for line in _lines(store)[:1]:
        store = root / line.removeprefix("gitdir:").strip()
    for line in _lines(store / "commondir")[:1]:
        store /= line.strip()
    personal = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git/ignore")  # noqa: PTH111
    with suppress(OSError, subprocess.CalledProcessError):
        command = ["git", "config", "--path", "core.excludesFile"]
        setting = subprocess.run(command, cwd=root, capture_output=True, check=True).stdout
        personal = root / os.fsdecode(setting.strip())
    return [personal, store / "info/exclude"]


def _lines(file: Path) -> list[str]:
    return decode_plain(read_bytes(file), "utf-8").splitlines() if os.path.isfile(file) else []  # noqa: PTH113


def _verdict(rules: Rules, path: Path, slash: str = "") -> bool:
    verdicts = (
        patterns.own_verdict(path.relative_to(base).as_posix() + slash)
        for base, patterns in reversed(rules)
        if base in path.parents
    )
    return next((verdict for verdict in verdicts if verdict is not None), False)
