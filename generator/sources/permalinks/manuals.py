"""The addresses of MkDocs and Docusaurus."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from generator.sources.permalinks.entries import Entry

_NUMBER_PREFIX = re.compile(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
_BLOG_DATE = re.compile(r"(.*?)(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?(.*)")


@dataclass(frozen=True)
class Mkdocs:
    settings: Mapping[str, Any]

    @property
    def home(self) -> str:
        return str(self.settings.get("site_url", ""))

    def address(self, entry: Entry) -> str | None:
        if not (path := entry.under(self.settings.get("docs_dir", "docs"))):
            return None
        if path.parts[0] == "templates" or (path.stem == "README" and entry.has_above("index.md")):
            return None
        if path.suffix.lower() not in (".md", ".markdown", ".ipynb"):
            return path.as_posix()  # copied as it is
        as_folder = str(self.settings.get("use_directory_urls")).lower() != "false"
        page = self._post(entry, path) or path.with_suffix("").as_posix()
        if path.stem in ("index", "README"):
            return f"{path.parent}/" + "index.html" * (not as_folder)
        return page + ("/" if as_folder else ".html")

    def _post(self, entry: Entry, path: PurePosixPath) -> str:
        """Of the blog plugin of Material for MkDocs."""
        plugins = self.settings.get("plugins") or ()
        listed = (
            [plugins]
            if isinstance(plugins, dict)
            else [{one: {}} if isinstance(one, str) else one for one in plugins]
        )
        slug = entry.front.get("slug") or re.sub(r"[^\w -]", "", entry.title.lower()).replace(" ", "-")
        values = defaultdict(str, date=entry.date.replace("-", "/"), slug=slug, file=path.stem)
        for options in (plugin["blog"] or {} for plugin in listed if "blog" in plugin):
            folder = options.get("blog_dir", "blog")
            if path.is_relative_to(options.get("post_dir", "{blog}/posts").replace("{blog}", folder)):
                return f"{folder}/{options.get('post_url_format', '{date}/{slug}').format_map(values)}"
        return ""


@dataclass(frozen=True)
class Docusaurus:
    script: str  # its settings, which are read and never run

    @property
    def home(self) -> str:
        return self._setting("url", "").rstrip("/") + self._setting("baseUrl", "/")

    def address(self, entry: Entry) -> str | None:
        if path := entry.under("docs"):
            address = f"{self._route('docs')}/{_document(path, entry.front)}"
        elif path := entry.under("blog"):
            address = f"{self._route('blog')}/{entry.front.get('slug') or _post(path)}"
        elif path := entry.under("src/pages"):
            address = entry.front.get("slug") or _without_index(path)
        else:  # Further plugins may publish it.
            return None if entry.under("build") or len(entry.path.parts) == 1 else ""
        slash = re.search(r"\btrailingSlash:\s*(true|false)", self.script)
        return "/" + (address.rstrip("/") + "/" * (slash[1] == "true") if slash else address)

    def _setting(self, name: str, default: str, within: str = "") -> str:
        found = re.search(rf"""{within}\b{name}["']?\s*[:=]\s*["'`]([^"'`]*)""", self.script)
        return found[1] if found else default

    def _route(self, plugin: str) -> str:
        return self._setting("routeBasePath", plugin, rf"\b{plugin}:\s*\{{(?:[^{{}}]|\{{[^{{}}]*\}})*?")


def _document(path: PurePosixPath, front: Mapping[str, str]) -> str:
    numbered = path.with_suffix("").parts
    is_kept = front.get("parsenumberprefixes", "").lower() == "false"
    *folders, name = numbered if is_kept else (_NUMBER_PREFIX.sub("", part) for part in numbered)
    is_index = path.stem.lower() in ("index", "readme", path.parent.name.lower())
    return posixpath.join(*folders, front.get("slug") or ("" if is_index else front.get("id") or name))


def _post(path: PurePosixPath) -> str:
    name = _without_index(path)
    dated = _BLOG_DATE.fullmatch(name)
    return f"{dated[2]}/{dated[3]}/{dated[4]}/{dated[1]}{dated[5]}" if dated else name


def _without_index(path: PurePosixPath) -> str:
    return (path.parent if path.stem == "index" else path.with_suffix("")).as_posix()
