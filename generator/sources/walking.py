"""Lists the files under a source's folder, and says which of them git ignores or a folder of drafts holds."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from generator.errors import SomsiteError
from generator.sources.gitignore import GitIgnore
from generator.sources.patterns import Patterns
from generator.sources.unpublished import DRAFT, GIT_IGNORED
from generator.spec.names import RECORDS

_NOT_DOCUMENTS = ("node_modules", "__pycache__", "__macosx", "404.html")
_DRAFT_FOLDER = re.compile(r"_?drafts?|下書き", re.IGNORECASE)
_LOGSEQ_BACKUPS = ("bak", "version-files")
# Sphinx writes these beside its pages: a second copy of each, and lists of all their words.
_SPHINX_EXTRAS = re.compile(r"_(sources|static|modules)|(genindex(-.+)?|\w+-modindex|search)(\.html)?")


@dataclass(frozen=True, slots=True)
class File:
    path: Path
    reason: str = ""  # why it is unpublished, if it is


def walk(
    top: Path, exclude: Patterns, site: Path, git: GitIgnore | None = None, only: Collection[Path] = ()
) -> Iterator[File]:
    """Links to folders are not followed, since they lead out or to files that are read anyway.

    If `only` is given, it holds the files that are asked about, and the folders above them.
    """
    if not top.is_dir():
        yield File(top)
        return
    own = {site / "output", site / "snapshots", site / RECORDS, site / "site_templates", top / "output"}
    start = len(top.as_posix().rstrip("/")) + 1
    reasons = {top: ""}

    def is_wanted(path: Path, slash: str = "") -> bool:
        is_excluded = exclude.verdict(path.as_posix()[start:] + slash) or (only and path not in only)
        return not (is_excluded or path in own or _is_no_document(path))

    def reason_for(path: Path, slash: str = "") -> str:
        if inherited := reasons[path.parent]:
            return inherited
        if slash and _DRAFT_FOLDER.fullmatch(path.name):
            return DRAFT
        return GIT_IGNORED if git and git.ignores(path, slash) else ""

    def fail(error: OSError) -> None:
        if not reasons[Path(error.filename)]:
            raise SomsiteError(f"{error.filename}: cannot be read ({error.strerror}); mend or `exclude` it")

    for name, subfolders, names in os.walk(top, onerror=fail):
        folder = Path(name)
        extras = set(
            filter(_SPHINX_EXTRAS.fullmatch, subfolders + names) if "searchindex.js" in names else ()
        )
        subfolders[:] = sorted(name for name in set(subfolders) - extras if is_wanted(folder / name, "/"))
        reasons.update({folder / name: reason_for(folder / name, "/") for name in subfolders})
        for path in filter(is_wanted, (folder / name for name in sorted(set(names) - extras))):
            yield File(path, reason_for(path))


def _is_no_document(path: Path) -> bool:
    is_backup = path.name in _LOGSEQ_BACKUPS and path.parent.name == "logseq"
    return path.name.startswith((".", "~$")) or path.name.lower() in _NOT_DOCUMENTS or is_backup
