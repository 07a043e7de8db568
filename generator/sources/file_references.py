"""Which file of a folder a link in another one means."""

import posixpath
import re
import unicodedata
from collections.abc import Mapping
from urllib.parse import unquote

from generator.sources.formats.web.fragments import WIKI_SCHEME
from generator.sources.web_links import web_link

_PAGE_ENDING = re.compile(r"\.(?:x?html?|mdx?|markdown|[qr]md|ipynb|rst)$")


def _key(name: str) -> str:
    """The same for a file and for the page that is made of it."""
    page = _PAGE_ENDING.sub(
        "", posixpath.normpath("/" + unicodedata.normalize("NFC", name).lower().lstrip("/"))
    )
    return re.sub(r"/(?:_?index|readme)$", "", page).strip("/")


class FileNames:
    def __init__(self, fronts: Mapping[str, Mapping[str, str]]) -> None:
        self._by_path = {_key(name): name for name in fronts}
        self._by_ending: dict[str, str] = {}
        for name in sorted(fronts, key=lambda name: name.count("/")):
            parts, front = _key(name).split("/"), fronts[name]
            aliases = f"{front.get('aliases', '')};{front.get('alias', '')}".split(";")
            for ending in (
                *("/".join(parts[start:]) for start in range(len(parts))),
                *map(str.strip, aliases),
            ):
                self._by_ending.setdefault(_key(ending), name)
        self._by_ending.pop("", None)

    def resolved(self, link: str, origin: str, origin_url: str) -> str:
        """The file's name; else a web address, which may be some document's; else nothing."""
        if address := web_link(link):
            return address
        target = unquote(link.removeprefix(WIKI_SCHEME).removeprefix("@").partition("?")[0])
        beside = self._by_path.get(_key(posixpath.join(posixpath.dirname(origin), target)))
        if link.startswith(WIKI_SCHEME):
            return (beside or self._by_ending.get(_key(target), "")) if target else ""
        aliased = self._by_ending.get(_key(target)) if link.startswith("/") else None
        return beside or aliased or web_link(link, origin_url)
