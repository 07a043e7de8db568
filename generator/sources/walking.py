"""The files under a folder, and what the folders above each one say of it."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from generator.errors import SomsiteError
from generator.sources.patterns import Patterns
from generator.sources.unpublished.folder_rules import GIT_IGNORED, Rule
from generator.sources.unpublished.marks import DRAFT
from generator.sources.unpublished.settings_files import rules_in
from generator.spec.names import RECORDS

Rules = tuple[tuple[str, Rule], ...]  # each with the folder that its patterns start from; the nearest last

_NOT_DOCUMENTS = ("node_modules", "__pycache__", "__macosx", "404.html")
_DRAFT_FOLDER = re.compile(r"_?drafts?|下書き", re.IGNORECASE)
_LOGSEQ_COPIES = ("bak", "version-files")
# Sphinx writes these beside its pages: a second copy of each, and lists of all their words.
_SPHINX_EXTRAS = re.compile(r"_(sources|static|modules)|(genindex(-.+)?|\w+-modindex|search)(\.html)?")
SETTINGS_WITHIN = 4  # folders above the source's own


@dataclass(frozen=True, slots=True)
class File:
    path: Path
    reason: str = ""  # why it is unpublished, if it is
    inherited: Mapping[str, str] = field(default_factory=dict)  # front matter


def walk(top: Path, exclude: Patterns, site: Path, only: Collection[Path] = ()) -> Iterator[File]:
    """Links to folders are not followed: they lead out, or to files that are read anyway.

    `only` holds the files that are asked about, and the folders above them.
    """
    if not top.is_dir():
        yield File(top)
        return
    own = {site / "output", site / "snapshots", site / RECORDS, site / "site_templates", top / "output"}
    start = len(top.as_posix().rstrip("/")) + 1
    waiting = {top: ("", _rules_above(top))}

    def is_wanted(path: Path, slash: str = "") -> bool:
        is_excluded = exclude.verdict(path.as_posix()[start:] + slash) or (only and path not in only)
        return not (is_excluded or path in own or _is_no_document(path))

    def fail(error: OSError) -> None:
        if not waiting[Path(error.filename)][0]:
            raise SomsiteError(f"{error.filename}: cannot be read ({error.strerror}); mend or `exclude` it")

    for name, subfolders, names in os.walk(top, onerror=fail):
        folder = Path(name)
        reason, rules = waiting.pop(folder)
        rules += _rules_of(folder, names)
        extras = set(
            filter(_SPHINX_EXTRAS.fullmatch, subfolders + names) if "searchindex.js" in names else ()
        )
        subfolders[:] = sorted(name for name in set(subfolders) - extras if is_wanted(folder / name, "/"))
        for path in (folder / name for name in subfolders):
            by_name = DRAFT if _DRAFT_FOLDER.fullmatch(path.name) else ""
            waiting[path] = (reason or by_name or _judged(path, rules, "/").reason, rules)
        for path in filter(is_wanted, (folder / name for name in sorted(set(names) - extras))):
            yield File(path, reason) if reason else _judged(path, rules)


def _is_no_document(path: Path) -> bool:
    is_copy = path.name in _LOGSEQ_COPIES and path.parent.name == "logseq"
    return path.name.startswith((".", "~$")) or path.name.lower() in _NOT_DOCUMENTS or is_copy


def _rules_of(folder: Path, names: Collection[str]) -> Rules:
    return tuple(
        ((folder / rule.under).as_posix().rstrip("/") + "/", rule) for rule in rules_in(folder, names)
    )


def _rules_above(top: Path) -> Rules:
    """A site's settings often lie above its content. They do not withhold the folder that the spec names."""
    rules: Rules = ()
    for folder in reversed(top.parents[:SETTINGS_WITHIN]):
        with suppress(OSError, SomsiteError):
            rules += _rules_of(folder, [path.name for path in folder.iterdir()])
    return tuple(
        one for one in rules if one[1].reason != GIT_IGNORED and not _judged(top, (one,), "/").reason
    )


def _judged(path: Path, rules: Rules, slash: str = "") -> File:
    verdicts: dict[str, bool] = {}
    inherited: dict[str, str] = {}
    whole = path.as_posix() + slash
    for base, rule in rules:
        applies = whole.startswith(base) and (not rule.language or path.stem.endswith(rule.language))
        verdict = rule.patterns.verdict(whole[len(base) :]) if applies else None
        if verdict is not None:
            verdicts[rule.reason] = verdict
            inherited.update(rule.fields if verdict else {})
    return File(path, next((reason for reason, holds in verdicts.items() if reason and holds), ""), inherited)
