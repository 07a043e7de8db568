"""Finds the site generators that build a source's files, and asks them what is published, and where.

Each generator with rules has one module here, and a test compares those rules with its real builds.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from generator.errors import SomsiteError
from generator.sources.site_generators import hugo, jekyll, mkdocs, others
from generator.sources.site_generators.base import FrontMatter, Generator, Page, written_front_matter

_FINDERS = {"generated": others.find, "MkDocs": mkdocs.find, "Hugo": hugo.find, "Jekyll": jekyll.find}
# These are raised by settings that cannot be read, or whose shape is not the one that is expected.
_FAULTS = (
    AttributeError,
    LookupError,
    OSError,
    RecursionError,
    SomsiteError,
    TypeError,
    ValueError,
    re.error,
)
_ZOLA_KEYS = {"sort_by", "paginate_by", "template", "page_template", "extra"}  # of a section


class Generators:
    """The generators whose settings lie in the source's folder, under it or above it.

    Settings above never withhold the folder itself: the spec names it, so it is then read as plain files.
    """

    def __init__(self, folder: Path, *, plain: bool = False) -> None:
        self._top, self._plain = folder.resolve(), plain
        self._found_in, self._implied_in = cache(_generator_in), cache(_generator_implied)
        self._around, self._sections = cache(self._find_around), cache(hugo.sections_in)
        nearest = None if plain else self._first_in(self._top, *self._top.parents)
        # This is the generator whose built site the folder is, if it is one.
        self.builder = nearest if nearest and nearest.has_built(self._top) else None
        self._linked = [] if plain else self._behind_link(Path(os.path.normpath(folder.absolute())))

    def _first_in(self, *folders: Path) -> Generator | None:
        return next(filter(None, map(self._found_in, folders)), None)

    def _behind_link(self, named: Path) -> list[Generator]:
        """A site's content may be a link to a folder elsewhere, which has no settings above it."""
        folders = (folder.resolve() for folder in named.parents)
        generator = self._first_in(*(folder for folder in folders if not self._top.is_relative_to(folder)))
        if generator and generator.governs(self._top):
            return [generator]
        if generator and generator.governs(named.parent.resolve() / named.name):
            return [
                others.Unknown(generator.root, generator.name, generator.doubt or "its content is a link")
            ]
        return []

    def _find_around(self, folder: Path) -> list[Generator]:
        """Returns the generators that may build the folder's files, the nearest first."""
        if self._plain or self.builder:
            return []
        for find in (self._found_in, self._implied_in):
            found = list(self._linked)
            for generator in filter(None, map(find, reversed((folder, *folder.parents)))):
                # The sample site of a theme is no site of its own.
                is_sample = any(generator.root.is_relative_to(outer.root / "themes") for outer in found)
                is_inside = generator.root.is_relative_to(self._top)
                if not is_sample and (is_inside or generator.governs(self._top)):
                    found.insert(0, generator)
            if found:
                return found
        return []

    def _nearest(self, path: Path) -> Generator | None:
        return next(iter(self._around(path.parent)), None)

    def is_source(self, path: Path) -> bool:
        """Returns whether some generator builds a site from this file's folder."""
        return self._nearest(path) is not None

    def has_rules_for(self, path: Path) -> bool:
        return not isinstance(self._nearest(path), others.Unknown | None)

    def excludes(self, path: Path) -> bool:
        """Returns whether the settings of any generator name this file as one to leave out."""
        return any(generator.excludes(path) for generator in self._around(path.parent))

    def leave_out(self, path: Path) -> bool:
        """Returns whether the file is kept off its site. It stops the build where that is not certain."""
        if not (generator := self._nearest(path)) or self.excludes(path):
            return generator is not None
        if generator.doubt:
            raise _stop(generator, generator.doubt)
        with _reading(generator):
            return not generator.builds(path)

    def front_matter(self, path: Path, own: FrontMatter) -> FrontMatter:
        """Among plain files an `_index.md` still counts, though the root of its paths is not known."""
        with _reading(generator := self._nearest(path) or others.Unknown(path.parent, "Hugo")):
            if self.has_rules_for(path):
                return generator.front_matter(path, own)
            endings = ("/".join(path.parts[start:]) for start in range(1, len(path.parts)))
            paths = [f"/{one}" for ending in endings for one in (ending.removesuffix(path.suffix), ending)]
            return hugo.inherited(path, own, self._sections, paths)

    def home(self, path: Path) -> str:
        generator = self.builder or self._nearest(path)
        return generator.home if generator else ""

    def address(self, page: Page) -> str | None:
        """Returns the address from the site's home: empty if it is uncertain, and None without rules."""
        if self.builder and self.builder.output:
            name = page.path.relative_to(self.builder.output).as_posix()
            return re.sub(r"/index\.html$", "/", f"/{name}")
        if not (generator := self._nearest(page.path)) or not self.has_rules_for(page.path):
            return None
        with suppress(*_FAULTS):
            return generator.address(page) if generator.builds(page.path) else ""
        return ""


def _generator_in(folder: Path) -> Generator | None:
    try:
        names = set(os.listdir(folder))  # noqa: PTH208
    except OSError:
        return None
    for name, find in _FINDERS.items():
        try:
            generator = find(folder, names)
        except _FAULTS as fault:
            return others.Unknown(folder, name, _unreadable(fault))
        if generator and (generator.doubt or any(map(Path.is_dir, generator.content))):
            return generator
    return None


def _generator_implied(folder: Path) -> Generator | None:
    """Recognises a generator by its layout alone, for content that was copied without its settings."""
    with suppress(OSError, SomsiteError):
        if (folder / "_posts").is_dir():
            return jekyll.Jekyll(folder, {})
        if (section := folder / "content/_index.md").is_file():
            is_zola = _ZOLA_KEYS & written_front_matter(section).keys()
            return others.Unknown(folder, "Zola") if is_zola else hugo.Hugo(folder, {})
    return None


@contextmanager
def _reading(generator: Generator) -> Iterator[None]:
    try:
        yield
    except _FAULTS as fault:
        raise _stop(generator, _unreadable(fault)) from None


def _unreadable(fault: Exception) -> str:
    return f"its settings cannot be read ({' '.join(str(fault).split())})"


def _stop(generator: Generator, doubt: str) -> SomsiteError:
    return SomsiteError(
        f"{generator.root}: cannot tell which files of this {generator.name} site are published, "
        f"because {doubt}. Map the built site: set `path` to its folder of HTML. "
        "Or say that these are plain files: set `plain = true` under [source], and `exclude` what is private"
    )
