"""What the settings in a folder say of the files under it: git's, and those of the site generators."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from generator.sources.formats.markup.front_matter import flattened, parsed, split_front_matter
from generator.sources.patterns import Patterns
from generator.sources.unpublished.marks import DRAFT, reason_in

GIT_IGNORED, EXCLUDED = "ignored by .gitignore", "excluded by its site's settings"
_EVERYTHING = Patterns(["*"])


@dataclass(frozen=True)
class Rule:
    """Withholds the paths that it matches, or gives them front matter that their own may override."""

    patterns: Patterns
    reason: str = ""
    fields: Mapping[str, str] = field(default_factory=dict)
    under: str = ""  # the subfolder that the patterns start from
    language: str = ""  # such as ".ja", if it holds only for the files whose stem ends so


def gitignore_rules(text: str) -> Iterator[Rule]:
    yield Rule(Patterns(text.splitlines()), GIT_IGNORED)


def eleventyignore_rules(text: str) -> Iterator[Rule]:
    yield Rule(Patterns.typed(line for line in text.splitlines() if not line.startswith("#")), EXCLUDED)


def directory_data_rules(text: str) -> Iterator[Rule]:
    yield Rule(_EVERYTHING, fields=flattened(parsed(text)))


def section_rules(text: str) -> Iterator[Rule]:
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


def hugo_rules(text: str) -> Iterator[Rule]:
    """Many tools have a `config.json`, so it is parsed only if it may say something."""
    values = parsed(text) if "cascade" in text or "buildfuture" in text.lower() else {}
    if builds_future := flattened(values).get("buildfuture"):
        yield Rule(_EVERYTHING, fields={"buildfuture": builds_future})
    yield from _cascade(values)


def jekyll_rules(text: str) -> Iterator[Rule]:
    values = parsed(text)
    yield Rule(_EVERYTHING, fields={"buildfuture": str(values.get("future"))})
    yield Rule(Patterns(["_*.*", *(f"/{path}" for path in values.get("exclude") or ())]), EXCLUDED)
    for default in values.get("defaults") or ():
        scope = default.get("scope") or {}
        kind, path = scope.get("type"), scope.get("path") or "*"
        folders = [f"_{kind}" if path == "*" else path] if kind not in (None, "pages") else [path]
        collections = ["!**/_*/**"] if kind == "pages" else []
        yield Rule(Patterns(folders + collections), fields=flattened(default.get("values") or {}))


def mkdocs_rules(text: str) -> Iterator[Rule]:
    values = parsed(text)
    for key, reason in (("draft_docs", DRAFT), ("exclude_docs", EXCLUDED)):
        lines = (line.partition(" #")[0].strip() for line in values.get(key, "").splitlines())
        yield Rule(Patterns(lines), reason, under=values.get("docs_dir", "docs"))


def underscored_rules(_text: str) -> Iterator[Rule]:
    yield Rule(Patterns(["_*"]), EXCLUDED)


def quarto_rules(text: str) -> Iterator[Rule]:
    yield from underscored_rules(text)
    values = parsed(text)
    unrendered = (path[1:] for path in values.get("project", {}).get("render", ()) if path[:1] == "!")
    yield Rule(Patterns.typed(unrendered), EXCLUDED)
    yield Rule(Patterns.typed(f"/{path}" for path in values.get("website", {}).get("drafts", ())), DRAFT)


def sphinx_rules(text: str) -> Iterator[Rule]:
    """Read, and never run."""
    for node in ast.walk(ast.parse(text)):
        is_setting = isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr)
        if is_setting and ast.unparse(node).startswith("exclude_patterns"):
            paths = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
            yield Rule(Patterns(f"/{path!s}" for path in paths), EXCLUDED)
