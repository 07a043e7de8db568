"""Jekyll's and Hexo's addresses."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from generator.sources.permalinks.entries import DATED_NAME, Entry, expanded, slug, undated

_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}


def _dates(entry: Entry) -> dict[str, str]:
    if len(entry.date) < len("YYYY-MM-DD"):
        return {}
    day = date.fromisoformat(entry.date)
    numbers = {"i_month": str(day.month), "i_day": str(day.day), "short_year": f"{day:%y}"}
    return {**entry.calendar, **numbers, "y_day": f"{day:%j}"}


@dataclass(frozen=True)
class Jekyll:
    settings: Mapping[str, Any]

    @property
    def home(self) -> str:
        return f"{self.settings.get('url', '').rstrip('/')}/{self.settings.get('baseurl', '').strip('/')}"

    def address(self, entry: Entry) -> str | None:
        folders, name = entry.path.parent.parts, entry.path.stem
        style = self.settings.get("permalink") or "date"
        posts = _STYLES.get(style, style)
        ending = "/" if posts.endswith("/") else ".html" * posts.endswith(":output_ext")
        collection = next((folder[1:] for folder in folders if folder.startswith("_")), "")
        if collection:
            usual = posts if collection == "posts" else f"/:collection/:path{ending}"
            about = self._collection(collection, name)
            pattern = about.get("permalink", usual) if str(about.get("output")).lower() == "true" else None
        else:
            pattern = "/".join(["", *folders, "" if name == "index" else name + ending])
        if pattern is None or folders[:1] == ("vendor",):
            return None
        return expanded(entry.front.get("permalink") or pattern, self._values(entry, collection))

    def _collection(self, collection: str, name: str) -> Mapping[str, Any]:
        collections = self.settings.get("collections")
        about = (collections.get(collection) if isinstance(collections, dict) else None) or {}
        return {**about, "output": bool(DATED_NAME.match(name))} if collection == "posts" else about

    def _values(self, entry: Entry, collection: str) -> dict[str, str]:
        parts, front = entry.path.with_suffix("").parts, entry.front
        place = parts.index(f"_{collection}") if collection else -1
        listed = front.get("categories", "")
        named = [front.get("category", ""), *listed.split("; " if ";" in listed else None)]
        name = front.get("slug") or undated(parts[-1])
        return {
            **_dates(self._in_its_zone(entry)),
            "categories": "/".join(dict.fromkeys(map(str.lower, [*parts[: max(place, 0)], *named]))),
            "collection": collection,
            "path": "/".join(parts[place + 1 :]),
            "name": slug(parts[-1]),
            "basename": parts[-1],
            "title": re.sub(r"[^\w.~!$&'()+,;=@]+", "-", name).strip("-"),
            "slug": slug(name),
            "output_ext": ".html",
        }

    def _in_its_zone(self, entry: Entry) -> Entry:
        """Without a `timezone`, that of the computer that builds it, which is UTC on most hosts."""
        with suppress(ValueError, LookupError, OSError):
            moment = datetime.fromisoformat(re.sub(r" (?=[+-]\d)", "", entry.front["date"]))
            if moment.tzinfo:
                there = moment.astimezone(ZoneInfo(self.settings.get("timezone") or "UTC"))
                return replace(entry, date=there.date().isoformat())
        return entry


@dataclass(frozen=True)
class Hexo:
    settings: Mapping[str, Any]

    @property
    def home(self) -> str:
        return str(self.settings.get("url", ""))

    def address(self, entry: Entry) -> str | None:
        if own := entry.front.get("permalink"):
            return own
        if post := entry.under("source/_posts"):
            names = {"title": entry.front.get("slug") or post.with_suffix("").as_posix(), "name": post.stem}
            pattern = self.settings.get("permalink") or ":year/:month/:day/:title/"
            return expanded(pattern, {**entry.front, **_dates(entry), **names})
        page = entry.under("source")
        return page.with_suffix(".html").as_posix() if page else None
