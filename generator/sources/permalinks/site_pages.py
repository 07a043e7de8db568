"""Which site generator builds each file of a folder, and at what address."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath

from generator.sources.permalinks.entries import Entry, Generator
from generator.sources.permalinks.generators import generator_implied, generator_in
from generator.sources.walking import SETTINGS_WITHIN

_COPIED = (".pdf", ".docx", ".txt", ".text")


class SitePages:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._generator_in, self._nearest = cache(generator_in), cache(self._find)

    def address(self, entry: Entry) -> str | None:
        """From the site's home. Empty where that is not known, and None for a file that makes no page."""
        if not (found := self._nearest((self._folder / entry.path).parent)):
            return ""
        generator, root = found
        entry = replace(entry, path=PurePosixPath((self._folder / entry.path).relative_to(root)), root=root)
        # Settings of an unforeseen shape must not stop the build.
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            address = (
                _copied(generator, entry)
                if entry.path.suffix.lower() in _COPIED
                else generator.address(entry)
            )
            return str(entry.under("static") or "") or None if address is None else address
        return ""

    def home(self, entry: Entry) -> str:
        with suppress(AttributeError):
            if found := self._nearest((self._folder / entry.path).parent):
                return found[0].home
        return ""

    def unbuilt(self, paths: Iterable[Path]) -> set[Path]:
        """Such as a theme's samples or the built site. None, if the whole folder is no part of the site."""
        addresses = {one: self.address(Entry(PurePosixPath(one.relative_to(self._folder)))) for one in paths}
        return {path for path in addresses if addresses[path] is None} if any(addresses.values()) else set()

    def _find(self, folder: Path) -> tuple[Generator, Path] | None:
        depth = len(folder.relative_to(self._folder).parts) + SETTINGS_WITHIN
        roots = [folder, *folder.parents[:depth]]
        # A theme's sample site is a part of the site that holds it.
        roots = [root for root in roots if "themes" not in root.parts[len(roots[-1].parts) :]]
        for find in (self._generator_in, generator_implied):
            for root in roots:
                if generator := find(root):
                    return generator, root
        return None


def _copied(generator: Generator, entry: Entry) -> str | None:
    beside = generator.address(Entry(entry.path.with_name("index.md"), root=entry.root))
    return beside and beside.removesuffix("index.html").rstrip("/") + "/" + entry.path.name
