"""Zola's addresses. It lays out its content as Hugo does."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from generator.sources.formats.values import unaccented
from generator.sources.permalinks.entries import Entry, slug, undated
from generator.sources.permalinks.hugo import SECTION, page_parts


@dataclass(frozen=True)
class Zola:
    settings: Mapping[str, Any]

    @property
    def home(self) -> str:
        return str(self.settings.get("base_url", ""))

    def address(self, entry: Entry) -> str | None:
        if not (path := entry.under("content")):
            return None
        if own := entry.front.get("path"):
            return f"{own}/"
        folders, name, language = page_parts(path, self.settings.get("languages", {}))
        language = "" if language == self.settings.get("default_language", "en") else language
        return "/".join([language, *folders, "" if name == SECTION else self._slug(entry, name), ""])

    def _slug(self, entry: Entry, name: str) -> str:
        options = self.settings.get("slugify", {})
        name = entry.front.get("slug") or (name if options.get("paths_keep_dates") else undated(name))
        return slug(unaccented(name)) if options.get("paths", "on") == "on" else name
