"""Which files of a folder are unpublished by their front matter, or by that of their neighbours."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from generator.sources.permalinks.generators import HUGO_DEFAULTS, hugo_in
from generator.sources.unpublished.marks import YES, reason_in, word
from generator.sources.unpublished.settings_files import nearest

Fronts = Mapping[Path, Mapping[str, str]]

# Tools that publish only the notes with a key, and what shows that the folder belongs to such a tool.
_OPT_IN = {
    "dgpublish": ".obsidian",
    "publish": ".obsidian",
    "share": ".obsidian/plugins/obsidian-mkdocs-publisher",
    "public": "logseq/config.edn",
}
_TELLING_NOTES = 3  # with `dg-publish`, which no other tool uses, show it too
_ALL_PAGES_PUBLIC = re.compile(rb"^[^;\n]*all-pages-public\?\s+true", re.MULTILINE)
_HUGO_SIGNS = ("config.toml", HUGO_DEFAULTS, "archetypes")  # where its settings do not name it


def file_reasons(fronts: Fronts, folder: Path) -> dict[Path, str]:
    """For each file; empty for a published one."""
    reasons = {path: reason_in({**_posted(path), **front}) for path, front in fronts.items()}
    # In Hugo, the files beside an index.md are parts of that page.
    indexes = (path for path, reason in reasons.items() if reason and path.stem == "index")
    is_hugo = cache(_is_hugo)
    bundles = {path.parent: reasons[path] for path in indexes if any(map(is_hugo, path.parents))}
    reasons = {path: reason or bundles.get(path.parent, "") for path, reason in reasons.items()}
    if marked := {path for key in _OPT_IN for path in _opted_in(key, fronts, folder)}:
        reasons |= {path: reasons[path] or "not marked for publishing" for path in fronts.keys() - marked}
    return reasons


def _is_hugo(folder: Path) -> bool:
    return any((folder / name).exists() for name in _HUGO_SIGNS) or bool(hugo_in(folder))


def _posted(path: Path) -> dict[str, str]:
    """Jekyll dates a post by its name."""
    return {"date": path.name[: len("YYYY-MM-DD")]} if "_posts" in path.parts else {}


def _opted_in(key: str, fronts: Fronts, folder: Path) -> list[Path]:
    marked = [path for path, front in fronts.items() if key in front and word(front[key]) in YES]
    if key == "dgpublish" and len(marked) >= _TELLING_NOTES:
        return marked
    sign = nearest(folder, _OPT_IN[key]) if marked else None
    return marked if sign and not (sign.is_file() and _ALL_PAGES_PUBLIC.search(sign.read_bytes())) else []
