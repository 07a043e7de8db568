"""Which site generator's settings a folder holds."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from generator.errors import SomsiteError
from generator.sources.formats.decoding import decode_plain, read_bytes
from generator.sources.formats.markup.front_matter import parsed, split_front_matter
from generator.sources.permalinks.entries import Generator
from generator.sources.permalinks.hugo import Hugo
from generator.sources.permalinks.jekyll import Hexo, Jekyll
from generator.sources.permalinks.manuals import Docusaurus, Mkdocs
from generator.sources.permalinks.zola import Zola

_HUGO_NAMES, _DATA_KINDS = ("hugo", "config"), (".toml", ".yaml", ".yml", ".json")
HUGO_SETTINGS = tuple(name + kind for name in _HUGO_NAMES for kind in _DATA_KINDS)
HUGO_DEFAULTS = "config/_default"  # a folder that may hold them too
DOCUSAURUS_SETTINGS = tuple(f"docusaurus.config.{kind}" for kind in ("js", "ts", "mjs", "cjs", "mts"))
MKDOCS_SETTINGS = ("mkdocs.yml", "mkdocs.yaml")
JEKYLL_SETTINGS = ("_config.yml", "_config.yaml")
_HUGO_PARTS = ("permalinks", "languages")  # that may have a file of their own
_ZOLA_KEYS = {"sort_by", "paginate_by", "template", "page_template", "extra"}  # of a section
_LOWERED_DEPTH = 3


def generator_in(folder: Path) -> Generator | None:
    if script := _text(folder, *DOCUSAURUS_SETTINGS):
        return Docusaurus(script)
    if text := _text(folder, *MKDOCS_SETTINGS):
        return Mkdocs(parsed(text))
    if "base_url" in (zola := parsed(_text(folder, "zola.toml", "config.toml"))):
        return Zola(zola)
    if hugo := hugo_in(folder):
        return hugo
    # Jupyter Book has a _config.yml too.
    if (text := _text(folder, *JEKYLL_SETTINGS)) and not (folder / "_toc.yml").exists():
        return (Hexo if (folder / "source/_posts").is_dir() else Jekyll)(parsed(text))
    return None


def generator_implied(folder: Path) -> Generator | None:
    """By its layout alone, where the settings were not copied with it."""
    if (folder / "_posts").is_dir():
        return Jekyll({})
    if section := _text(folder, "content/_index.md"):
        return Zola({}) if _ZOLA_KEYS & split_front_matter(section)[0].keys() else Hugo({})
    return None


def hugo_in(folder: Path) -> Hugo | None:
    defaults = folder / HUGO_DEFAULTS
    parts = {name: part for name in _HUGO_PARTS if (part := _data(defaults, name))}
    settings = _data(folder, *_HUGO_NAMES) | _data(defaults, *_HUGO_NAMES) | parts
    is_named = any((folder / f"hugo{kind}").is_file() for kind in _DATA_KINDS)
    return Hugo(settings) if is_named or "baseurl" in settings else None


def _data(folder: Path, *names: str) -> dict[str, Any]:
    text = _text(folder, *(name + kind for name in names for kind in _DATA_KINDS))
    return _lowered(parsed(text), _LOWERED_DEPTH) if text else {}


def _lowered(values: Mapping[str, Any], depth: int) -> dict[str, Any]:
    return {
        key.lower(): _lowered(value, depth - 1) if depth and isinstance(value, dict) else value
        for key, value in values.items()
    }


def _text(folder: Path, *names: str) -> str:
    try:
        found = next((folder / name for name in names if (folder / name).is_file()), None)
        return decode_plain(read_bytes(found), "utf-8") if found else ""
    except (OSError, SomsiteError):
        return ""
