"""What the settings in a folder say of the files under it: git's, and those of the site generators."""

import ast
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from generator.sources.formats.decoding import UnreadableError, decode_plain, read_bytes
from generator.sources.formats.front_matter import flattened, parsed, split_front_matter
from generator.sources.patterns import Patterns
from generator.sources.permalinks import generators
from generator.sources.unpublished.marks import DRAFT, reason_in

GIT_IGNORED, EXCLUDED = "ignored by .gitignore", "excluded by its site's settings"
_ELEVENTY = (".eleventy.js", "eleventy.config.js", "eleventy.config.mjs", "eleventy.config.cjs")
_HUGO_DEFAULTS = [f"{generators.HUGO_DEFAULTS}/{name}" for name in generators.HUGO_SETTINGS]
_SECTION = re.compile(r"_index(\.[\w-]+)?\.(?:md|markdown|html)")
_EVERYTHING = Patterns(["*"])


@dataclass(frozen=True)
class Rule:
    """Withholds the paths that it matches, or gives them front matter that their own may override."""

    patterns: Patterns
    reason: str = ""
    fields: Mapping[str, str] = field(default_factory=dict)
    under: str = ""  # the subfolder that the patterns start from
    language: str = ""  # such as ".ja", if it holds only for the files whose stem ends so


def rules_in(folder: Path, names: Collection[str]) -> Iterator[Rule]:
    """`names` are those of the folder's files."""
    has_defaults = (folder / generators.HUGO_DEFAULTS).is_dir()
    for name in sorted([*names, *(_HUGO_DEFAULTS if has_defaults else ())]):
        section = _SECTION.fullmatch(name)
        reader = (
            _section
            if section
            else _directory_data
            if _is_eleventy_data(name, folder)
            else _READERS.get(name)
        )
        if reader and (folder / name).is_file():
            text, language = _settings_text(folder / name), (section and section[1]) or ""
            # A file of that name may belong to some other tool, and have another shape.
            with suppress(AttributeError, TypeError, ValueError, SyntaxError):
                yield from (replace(rule, language=language) for rule in reader(text))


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


def _gitignore(text: str) -> Iterator[Rule]:
    yield Rule(Patterns(text.splitlines()), GIT_IGNORED)


def _eleventyignore(text: str) -> Iterator[Rule]:
    yield Rule(Patterns.typed(line for line in text.splitlines() if not line.startswith("#")), EXCLUDED)


def _directory_data(text: str) -> Iterator[Rule]:
    yield Rule(_EVERYTHING, fields=flattened(parsed(text)))


def _section(text: str) -> Iterator[Rule]:
    """Hugo's and Zola's `_index.md`. A draft section takes its pages with it."""
    values = split_front_matter(text)[0]
    if reason_in({"draft": flattened(values).get("draft", "")}):
        yield Rule(_EVERYTHING, DRAFT)
    yield from _cascade(values)


def _cascade(values: Mapping[str, Any]) -> Iterator[Rule]:
    cascade = values.get("cascade") or []
    for fields in map(flattened, cascade if isinstance(cascade, list) else [cascade]):
        if "page" in fields.get("target.kind", "page"):
            yield Rule(_target(fields.get("target.path", "**")), fields=fields)


def _target(glob: str) -> Patterns:
    """It starts at the content's root, which may be this folder, one above it or one below it."""
    globs = [each.strip("/").split("/") for each in glob.strip("{}").split(",")]
    ends = ["/".join(parts[start:]) for parts in globs for start in range(len(parts))]
    return Patterns(
        f"**/{end}{suffix}" for end in ends if end != "**" or glob == "**" for suffix in ("", ".*")
    )


def _hugo(text: str) -> Iterator[Rule]:
    values = parsed(text)
    yield Rule(_EVERYTHING, fields={"buildfuture": flattened(values).get("buildfuture", "")})
    yield from _cascade(values)


def _jekyll(text: str) -> Iterator[Rule]:
    values = parsed(text)
    yield Rule(_EVERYTHING, fields={"buildfuture": str(values.get("future"))})
    yield Rule(Patterns(["_*.*", *(f"/{path}" for path in values.get("exclude") or ())]), EXCLUDED)
    for default in values.get("defaults") or ():
        scope = default.get("scope") or {}
        kind, path = scope.get("type"), scope.get("path") or "*"
        folders = [f"_{kind}" if path == "*" else path] if kind not in (None, "pages") else [path]
        collections = ["!**/_*/**"] if kind == "pages" else []
        yield Rule(Patterns(folders + collections), fields=flattened(default.get("values") or {}))


def _mkdocs(text: str) -> Iterator[Rule]:
    values = parsed(text)
    for key, reason in (("draft_docs", DRAFT), ("exclude_docs", EXCLUDED)):
        lines = (line.partition(" #")[0].strip() for line in values.get(key, "").splitlines())
        yield Rule(Patterns(lines), reason, under=values.get("docs_dir", "docs"))


def _underscored(_text: str) -> Iterator[Rule]:
    yield Rule(Patterns(["_*"]), EXCLUDED)


def _quarto(text: str) -> Iterator[Rule]:
    yield from _underscored(text)
    values = parsed(text)
    unrendered = (path[1:] for path in values.get("project", {}).get("render", ()) if path[:1] == "!")
    yield Rule(Patterns.typed(unrendered), EXCLUDED)
    yield Rule(Patterns.typed(f"/{path}" for path in values.get("website", {}).get("drafts", ())), DRAFT)


def _sphinx(text: str) -> Iterator[Rule]:
    """Read, and never run."""
    for node in ast.walk(ast.parse(text)):
        is_setting = isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr)
        if is_setting and ast.unparse(node).startswith("exclude_patterns"):
            paths = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
            yield Rule(Patterns(f"/{path!s}" for path in paths), EXCLUDED)


_READERS: dict[str, Callable[[str], Iterator[Rule]]] = {
    ".gitignore": _gitignore,
    ".eleventyignore": _eleventyignore,
    "conf.py": _sphinx,
    **dict.fromkeys(("_quarto.yml", "_quarto.yaml"), _quarto),
    **dict.fromkeys(("_metadata.yml", "_metadata.yaml", ".meta.yml"), _directory_data),
    **dict.fromkeys((*generators.HUGO_SETTINGS, *_HUGO_DEFAULTS), _hugo),
    **dict.fromkeys(generators.JEKYLL_SETTINGS, _jekyll),
    **dict.fromkeys(generators.MKDOCS_SETTINGS, _mkdocs),
    **dict.fromkeys(generators.DOCUSAURUS_SETTINGS, _underscored),
}
