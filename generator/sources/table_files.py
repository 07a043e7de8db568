"""Lists the files of a table source: one file, those in a folder, or those that match a pattern."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from generator import limits
from generator.sources.formats.decoding import UnreadableError, decode_plain, file_bytes, kind_of
from generator.sources.formats.tables.reading import TABLE_KINDS
from generator.sources.gitignore import GitIgnore
from generator.sources.literature.exports import FORMATS_BY_KIND, format_of
from generator.sources.patterns import Patterns
from generator.sources.site_generators import Generators
from generator.sources.unpublished import EXCLUDED
from generator.sources.walking import File, walk

_SNIFFED_BYTES = 8000
_HIDDEN = re.compile(r"(?:^|/)(?:\.(?!\./)|~\$)")  # This matches hidden files and folders, and Excel's locks.
_SITE_FILES = ("spec.schema.json",)


def fixed_part(path: Path) -> Path:
    """Returns the folder in which a pattern starts. A name that exists is no pattern, whatever it holds."""
    patterned = [one for one in (path, *path.parents) if set(one.name) & set("*?[") and not one.exists()]
    return patterned[-1].parent if patterned else path


def table_files(path: Path, site: Path, *, gitignore: bool = True) -> Iterator[File]:
    if (top := fixed_part(path)) != path:
        yield from _matching(str(path.relative_to(top)), top.resolve(), site, gitignore)
    elif path.is_dir():
        files = _walk(path.resolve(), Patterns(_SITE_FILES), site, gitignore)
        yield from (file for file in files if is_table(file.path))
    else:
        yield File(path)


def _walk(
    top: Path, exclude: Patterns, site: Path, gitignore: bool, only: Collection[Path] = ()
) -> Iterator[File]:
    """A table is no page, so it is left out only if a site's settings name it, and it never stops a build."""
    generators = Generators(top)
    for file in walk(top, exclude, site.resolve(), GitIgnore(top) if gitignore else None, only):
        yield File(file.path, EXCLUDED) if not file.reason and generators.excludes(file.path) else file


def _matching(pattern: str, top: Path, site: Path, gitignore: bool) -> list[File]:
    """What a folder would withhold, a pattern withholds too."""
    files = (one for one in sorted(top.glob(pattern)) if one.is_file())
    found = [one for one in files if not _HIDDEN.search(one.relative_to(top).as_posix())]
    asked = {place for one in found for place in (one, *one.parents)}
    judged = {file.path: file for file in _walk(top, Patterns([]), site, gitignore, asked)} if found else {}
    return [judged.get(one, File(one)) for one in found]


def is_table(path: Path) -> bool:
    return kind_of(path) in TABLE_KINDS or is_export(path)


def is_export(path: Path) -> bool:
    """Returns whether the file is an export of references. Web of Science and PubMed save theirs as .txt."""
    if kind_of(path) != ".txt":
        return kind_of(path) in FORMATS_BY_KIND
    with suppress(UnreadableError):
        start = file_bytes(path, limits.TABLE_BYTES)[:_SNIFFED_BYTES]
        is_utf16 = start.startswith((b"\xff\xfe", b"\xfe\xff"))
        return bool(format_of(decode_plain(start, "utf-16" if is_utf16 else "utf-8")))
    return False
