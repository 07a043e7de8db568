"""Where a built site is published, and which of its files each link leads to, as its own pages show."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from generator import limits
from generator.sources.file_links import file_key
from generator.sources.formats.decoding import UnreadableError, file_bytes
from generator.sources.formats.web.sitemaps import read_sitemap
from generator.sources.web_links import web_link

SITEMAP = "sitemap.xml"

_SCHEME = re.compile(r"[a-z][a-z\d+.-]*:|//", re.IGNORECASE)
_SOURCE_FILE = re.compile(r"\.(?:mdx?|markdown|[qr]md|ipynb|rst)$", re.IGNORECASE)  # as in "Edit this page"
_ENOUGH = 1 / 3  # of the pages. Pagination and print copies are seldom linked or listed.
_DEEPEST_HOME = 10  # folders
_ORIGIN_PARTS = 3  # of "https://host", between its slashes


class Addresses:
    """`pages` holds what `read_blocks` gave for each page, by its name in the folder."""

    def __init__(self, pages: Mapping[str, Mapping[str, Any]], folder: Path) -> None:
        self._by_key = {file_key(name): name for name in pages}
        self._led_to = cache(self._follow)
        sitemap = _sitemap_links(folder / SITEMAP)
        links = {link for page in pages.values() for link in (*page["addresses"], *page["links"])}
        self.home = self._commonest_start(filter(web_link, links.union(sitemap)), _ORIGIN_PARTS)
        rooted = (link for link in links if link.startswith("/") and not _SCHEME.match(link))
        self._root = self._commonest_start(rooted, 1) or urlsplit(self.home).path or "/"
        self._listed = {self.target("", link) for link in sitemap}

    def target(self, name: str, link: str) -> str | None:
        """The page that a link leads to. It is empty for one that was not read, and None outside the site."""
        if not (path := _path(link)):
            return name or None
        return self._led_to(path if path.startswith("/") or _SCHEME.match(path) else f"./{name}/../{path}")

    def sitemap_omits(self, name: str) -> bool:
        return len(self._listed) > _ENOUGH * len(self._by_key) and name not in self._listed

    def _follow(self, path: str) -> str | None:
        start = self.home if _SCHEME.match(path) else self._root if path.startswith("/") else "./"
        if not (start and f"{path}/".startswith(start)):
            return "" if start == self._root else None
        return self._by_key.get(file_key(posixpath.normpath(unquote(path[len(start) :]))), "")

    def _commonest_start(self, links: Iterable[str], fewest_parts: int) -> str:
        """The start after which most links go on with the name of a page, if enough of them do."""
        found = set()
        for parts in (path.split("/") for path in map(_path, links) if not _SOURCE_FILE.search(path)):
            for depth in range(fewest_parts, min(len(parts), fewest_parts + _DEEPEST_HOME)):
                if name := self._by_key.get(file_key(unquote("/".join(parts[depth:])))):
                    found.add(("/".join(parts[:depth]) + "/", name))
        starts = Counter(sorted(start for start, _ in found)).most_common(1)
        return next((start for start, count in starts if count > max(_ENOUGH * len(self._by_key), 1)), "")


def _path(link: str) -> str:
    return link.strip().partition("#")[0].partition("?")[0]


def _sitemap_links(path: Path) -> list[str]:
    with suppress(UnreadableError):
        if not path.is_symlink():
            return [
                link for link, _ in read_sitemap(file_bytes(path, limits.LISTING_BYTES), "", "")["entries"]
            ]
    return []
