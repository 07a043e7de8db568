"""Hugo's addresses."""

import calendar
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from generator.sources.formats.values import unaccented
from generator.sources.permalinks.entries import Entry, expanded
from generator.sources.unpublished.marks import YES
from generator.spec.section import listed

SECTION, _BUNDLE = "_index", "index"


def _is_on(value: Any) -> bool:
    return str(value).lower() in YES


def _matches(pattern: str, path: str) -> bool:
    """The pattern is Go's. A malformed one matches nothing."""
    try:
        return bool(re.search(pattern.replace(r"\z", r"\Z"), path))
    except re.error:
        return False


def page_parts(path: PurePosixPath, languages: Mapping[str, Any]) -> tuple[list[str], str, str]:
    """The folders, name and language of `a/b.ja.md` or `a/b/index.ja.md`."""
    name, _, language = path.stem.rpartition(".")
    name, language = (name, language.lower()) if language.lower() in languages else (path.stem, "")
    folders = list(path.parent.parts)
    return (folders[:-1], folders[-1], language) if name == _BUNDLE and folders else (folders, name, language)


@dataclass(frozen=True)
class Hugo:
    settings: Mapping[str, Any]  # with its keys in lower case

    @property
    def home(self) -> str:
        return str(self.settings.get("baseurl", ""))

    @property
    def content(self) -> dict[str, str]:
        """Each folder of content, with its language if it has one of its own."""
        languages = self.settings.get("languages", {})
        own = {one["contentdir"]: name for name, one in languages.items() if "contentdir" in one}
        return own | {self.settings.get("contentdir", "content"): ""} | own

    def address(self, entry: Entry) -> str | None:
        for folder, language in self.content.items():
            if (path := entry.under(folder)) and self._is_page(entry, path):
                default = self.settings.get("defaultcontentlanguage", "en").lower()
                folders, name, named = page_parts(path, {default: {}, **self.settings.get("languages", {})})
                language = named or language or default
                is_apart = language != default or _is_on(self.settings.get("defaultcontentlanguageinsubdir"))
                return self._address(entry, folders, name, f"{language}/" * is_apart)
        return None

    def _is_page(self, entry: Entry, path: PurePosixPath) -> bool:
        """The files under a bundle's index.md are only its resources."""
        levels = range(path.name.startswith(f"{_BUNDLE}."), len(path.parts) - 1)
        is_resource = any(
            entry.has_above("index.md", up) and not entry.has_above("_index.md", up) for up in levels
        )
        whole = (entry.root / entry.path).as_posix()
        is_ignored = any(_matches(pattern, whole) for pattern in listed(self.settings.get("ignorefiles", ())))
        return not (is_resource or is_ignored or path.name.startswith("#"))

    def _address(self, entry: Entry, folders: list[str], name: str, prefix: str) -> str:
        if own := entry.front.get("url"):
            own = self._expanded(own, entry, folders, name)
            return prefix * (not own.startswith("/")) + own + "/" * (not PurePosixPath(own).suffix)
        is_list = name in (SECTION, _BUNDLE)
        space = " " if _is_on(self.settings.get("disablepathtolower")) else "-"
        *parts, last = (part.replace(" ", space) for part in (*folders, name))
        last = "" if is_list else entry.front.get("slug") or last
        pattern = self._pattern(folders, "section" if is_list else "page")
        path = self._expanded(pattern, entry, folders, name) if pattern else "/".join([*parts, last])
        path = "/".join(map(self._cleaned, path.strip("/").split("/")))
        if not is_list and _is_on(self.settings.get("uglyurls")):
            return prefix + path.removesuffix(".html") + ".html"
        return prefix + path + "/" * (not (pattern and path.endswith(".html")))

    def _pattern(self, folders: list[str], kind: str) -> str:
        patterns = self.settings.get("permalinks", {})
        by_kind = patterns.get(kind) if isinstance(patterns.get(kind), dict) else {}
        patterns = (patterns if kind == "page" else {}) | by_kind
        pattern = patterns.get(folders[0].lower() if folders else "/", "")
        return pattern if isinstance(pattern, str) else ""

    def _expanded(self, pattern: str, entry: Entry, folders: list[str], name: str) -> str:
        own, title, is_bundle = (
            entry.front.get("slug"),
            entry.title,
            entry.path.name.startswith(f"{_BUNDLE}."),
        )
        # A folder below the top is a section only if it, or one under it, has an _index.md.
        ups = (up for up in range(len(folders)) if entry.has_above("_index.md", up + is_bundle))
        sections = folders[: max(1, len(folders) - next(ups, len(folders)))]
        values = {
            **entry.calendar,
            "monthname": calendar.month_name[int(entry.calendar.get("month", 0))],
            "section": "".join(folders[:1]),
            "sections": "/".join(sections),
            "title": title,
            "slug": own or title,
            **dict.fromkeys(("filename", "contentbasename"), name),
            **dict.fromkeys(("slugorfilename", "slugorcontentbasename"), own or name),
        }
        return expanded(
            pattern, {key: self._cleaned(value.replace("+", "")) for key, value in values.items()}
        )

    def _cleaned(self, part: str) -> str:
        part = unaccented(part) if _is_on(self.settings.get("removepathaccents")) else part
        kept = "".join(c for c in part if c in "./_#+~@- " or unicodedata.category(c)[0] in "LMN")
        kept = re.sub(r"(?<=-) +| +(?=-)", "", kept.strip())
        kept = re.sub(" +", "-", kept)
        return kept if _is_on(self.settings.get("disablepathtolower")) else kept.lower()
