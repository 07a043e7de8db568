"""Which files of a folder hold settings that withhold others."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from generator.sources.formats.decoding import UnreadableError, decode_plain, read_bytes
from generator.sources.permalinks import generators
from generator.sources.unpublished import folder_rules
from generator.sources.unpublished.folder_rules import Rule

Reader = Callable[[str], Iterator[Rule]]

_ELEVENTY = (".eleventy.js", "eleventy.config.js", "eleventy.config.mjs", "eleventy.config.cjs")
_HUGO_DEFAULTS = [f"{generators.HUGO_DEFAULTS}/{name}" for name in generators.HUGO_SETTINGS]
_SECTION = re.compile(r"_index(\.[\w-]+)?\.(?:md|markdown|html)")


def rules_in(folder: Path, names: Collection[str]) -> Iterator[Rule]:
    """`names` are those of the folder's files."""
    has_defaults = any(folder.glob(generators.HUGO_DEFAULTS))  # Unlike is_dir, it bears a closed folder.
    for name in sorted([*names, *(_HUGO_DEFAULTS if has_defaults else ())]):
        if (reader := _reader(name, folder)) and (folder / name).is_file():
            text = _settings_text(folder / name)
            language = Path(Path(name).stem).suffix if _SECTION.fullmatch(name) else ""
            # A file of that name may belong to some other tool, and have another shape.
            with suppress(AttributeError, TypeError, ValueError, SyntaxError):
                yield from (replace(rule, language=language) for rule in reader(text))


def _reader(name: str, folder: Path) -> Reader | None:
    if _SECTION.fullmatch(name):
        return folder_rules.section_rules
    return folder_rules.directory_data_rules if _is_eleventy_data(name, folder) else _READERS.get(name)


def _settings_text(path: Path) -> str:
    """One broken character in a comment must not stop the build, or void the settings."""
    data = read_bytes(path)
    try:
        return decode_plain(data)
    except UnreadableError:
        return decode_plain(data, "utf-8")


def nearest(folder: Path, name: str) -> Path | None:
    """In the folder or above it."""
    return next((above / name for above in (folder, *folder.parents) if (above / name).exists()), None)


def _is_eleventy_data(name: str, folder: Path) -> bool:
    if name == f"{folder.name}.json":
        return any(nearest(folder, settings) for settings in _ELEVENTY)
    return name == f"{folder.name}.11tydata.json"


_READERS: dict[str, Reader] = {
    ".gitignore": folder_rules.gitignore_rules,
    ".eleventyignore": folder_rules.eleventyignore_rules,
    "conf.py": folder_rules.sphinx_rules,
    **dict.fromkeys(("_quarto.yml", "_quarto.yaml"), folder_rules.quarto_rules),
    **dict.fromkeys(("_metadata.yml", "_metadata.yaml", ".meta.yml"), folder_rules.directory_data_rules),
    **dict.fromkeys((*generators.HUGO_SETTINGS, *_HUGO_DEFAULTS), folder_rules.hugo_rules),
    **dict.fromkeys(generators.JEKYLL_SETTINGS, folder_rules.jekyll_rules),
    **dict.fromkeys(generators.MKDOCS_SETTINGS, folder_rules.mkdocs_rules),
    **dict.fromkeys(generators.DOCUSAURUS_SETTINGS, folder_rules.underscored_rules),
}
