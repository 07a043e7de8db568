"""Which files MkDocs builds, and at which addresses. The blog and meta plugins are those of Material."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

from generator.sources.formats.markup.front_matter import flattened
from generator.sources.patterns import Patterns
from generator.sources.site_generators import base
from generator.sources.site_generators.base import FrontMatter, Generator, Page, Settings
from generator.spec.section import listed

# A plugin can do anything. These are common ones that are followed here, or that withhold nothing.
_HARMLESS_PLUGINS = re.compile(
    r"autorefs|awesome-(nav|pages)|blog|gen-files|git-[\w-]+|glightbox|include-markdown|literate-nav|macros"
    r"|mermaid2|meta|mike|minify|mkdocstrings|offline|optimize|privacy|redirects|rss|search|section-index"
    r"|social|table-reader|tags|typeset"
)
_POST_ADDRESS_OPTIONS = {"post_url_date_format", "post_slugify", "post_slugify_separator"}


def find(folder: Path, names: Collection[str]) -> Generator | None:
    file = base.first_file(folder, (name for name in ("mkdocs.yml", "mkdocs.yaml") if name in names))
    return MkDocs(folder, _with_parents(file)) if file else None


def _with_parents(file: Path) -> Settings:
    settings = base.read_settings(file)
    parent = settings.get("INHERIT")
    return base.merged(_with_parents(file.parent / parent), settings) if parent else settings


def _without_comment(line: str) -> str:
    """MkDocs takes a comment after a pattern for a part of it. What the author meant to hide stays hidden."""
    return line if line.startswith("!") else line.partition(" #")[0].strip()


class MkDocs(Generator):
    name = "MkDocs"

    def __init__(self, root: Path, settings: Settings) -> None:
        super().__init__(root)
        settings = {key: value for key, value in settings.items() if value is not None}
        self._docs: Path = (root / settings.get("docs_dir", "docs")).resolve()
        self.content = [self._docs]
        self.output = (root / settings.get("site_dir", "site")).resolve()
        self.home = base.text_of(settings.get("site_url"))
        self._has_folder_addresses = settings.get("use_directory_urls") is not False
        self._exclusions = [
            Patterns(map(_without_comment, text.splitlines()))
            for text in ("/templates/\n" + settings.get("exclude_docs", ""), settings.get("draft_docs", ""))
        ]
        self._plugins = [
            (name.removeprefix("material/"), options or {})
            for entry in listed(settings.get("plugins", []))
            for name, options in ({entry: {}} if isinstance(entry, str) else entry).items()
        ]
        self._meta_file = dict(self._plugins).get("meta", {}).get("meta_file", ".meta.yml")
        self._meta = cache(self._read_meta)
        doubts = [f"the plugin {name}" for name, _ in self._plugins if not _HARMLESS_PLUGINS.fullmatch(name)]
        doubts += ["`hooks`"] * bool(settings.get("hooks"))
        self.doubt = base.unfollowed(doubts[0]) if doubts else ""

    def excludes(self, path: Path) -> bool:
        if self._docs not in path.parents:
            return False
        name = path.relative_to(self._docs).as_posix() + "/" * path.is_dir()
        is_shadowed = path.name == "README.md" and path.with_name("index.md").is_file()
        return is_shadowed or any(patterns.verdict(name) for patterns in self._exclusions)

    def _read_meta(self, folder: Path) -> FrontMatter:
        file = folder / self._meta_file
        above = self._meta(folder.parent) if self._docs in folder.parents else {}
        return {**above, **flattened(base.read_settings(file) if file.is_file() else {})}

    def front_matter(self, path: Path, own: FrontMatter) -> FrontMatter:
        return {**self._meta(path.parent), **own}

    def address(self, page: Page) -> str:
        path = page.path.relative_to(self._docs)
        if path.suffix.lower() not in (".md", ".markdown"):
            return path.as_posix()
        if path.stem in ("index", "README"):
            return f"{path.parent.as_posix()}/" + "index.html" * (not self._has_folder_addresses)
        name = self._post(page, path) or path.with_suffix("").as_posix()
        return name + ("/" if self._has_folder_addresses else ".html")

    def _post(self, page: Page, path: Path) -> str:
        for options in (options for name, options in self._plugins if name == "blog"):
            folder = options.get("blog_dir", "blog")
            if path.is_relative_to(options.get("post_dir", "{blog}/posts").replace("{blog}", folder)):
                if _POST_ADDRESS_OPTIONS & options.keys():
                    raise LookupError("the blog has its own way of writing dates or slugs")
                slug = page.front.get("slug") or re.sub(r"[^\w -]", "", page.title.lower()).replace(" ", "-")
                values = {"date": page.date.replace("-", "/"), "slug": slug, "file": path.stem}
                pattern = options.get("post_url_format", "{date}/{slug}")
                return f"{folder}/{pattern.format_map({key: one for key, one in values.items() if one})}"
        return ""
