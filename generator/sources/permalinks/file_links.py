"""The link of a local file: by the spec's pattern, by its site generator's rules, or by its name."""

import posixpath
import re
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

from generator.sources.formats.values import folded
from generator.sources.permalinks.entries import Entry, slug, undated
from generator.sources.permalinks.site_pages import SitePages
from generator.sources.web_links import web_link
from generator.spec.sources import FilesSource

_CODE_HOST = re.compile(r"/(?:blob|tree|raw|src/branch)/|//raw\.")
_INDEXES = ("index", "_index", "readme")
_IN_A_PATH = "/~!$&'()+,;=@:"


class FileLinks:
    def __init__(self, source: FilesSource, pages: SitePages) -> None:
        self._source, self._pages = source, pages
        self._base = source.base_url.rstrip("/") + "/" if source.base_url else ""
        # A link to the file itself is the same whatever the generator makes of it.
        leads_to_files = self._base.startswith(".") or _CODE_HOST.search(self._base)
        self._is_generated = not leads_to_files if source.link_suffix is None else source.link_suffix != ".md"
        # `base_url` may name the site, or the part of it that the source's folder is.
        part = (pages.address(Entry(PurePosixPath("index.md"))) or "").removesuffix("index.html")
        self._home = self._base.removesuffix(_escaped(part + "/"))

    def link(self, entry: Entry) -> str:
        """The entry's path starts at the source's folder."""
        if self._source.link:
            return _by_pattern(self._source.link, entry, self._base)
        if self._is_generated and (address := self._pages.address(entry)):
            home = self._home or self._pages.home(entry).rstrip("/") + "/"
            if link := web_link(address) or _joined(home, address):
                return link
        own = entry.front.get("permalink") or entry.front.get("url", "")
        return web_link(own.lstrip("/"), self._base) or _joined(self._base, self._by_name(entry))

    def _by_name(self, entry: Entry) -> str:
        path, suffix = entry.path, self._source.link_suffix
        if suffix is None or path.suffix.lower() in (".pdf", ".docx"):
            return path.as_posix()
        if suffix == "/" and path.stem.lower() in _INDEXES:
            return f"{path.parent}/"
        return (
            posixpath.join(path.parent, (suffix != ".md" and entry.front.get("slug")) or path.stem) + suffix
        )


def _escaped(address: str) -> str:
    path = posixpath.normpath("/" + address.lstrip("/")).strip("/")
    return quote(path + "/" * bool(path and address.endswith("/")), safe=_IN_A_PATH)


def _joined(base: str, address: str) -> str:
    return (
        base + _escaped(address)
        if base.startswith(".")
        else web_link(base) and web_link(base + _escaped(address))
    )


def _by_pattern(pattern: str, entry: Entry, base: str) -> str:
    """No link where a value is missing: half an address is a dead one."""
    page = entry.path.parent if entry.path.stem.lower() in _INDEXES else entry.path.with_suffix("")
    values = {
        **entry.front,
        **entry.calendar,
        "path": page.as_posix(),
        "folder": page.parent.as_posix(),
        "name": page.name,
        "slug": entry.front.get("slug") or slug(undated(page.name)),
        "title": slug(entry.title),
    }
    names = re.findall(r"\{(.*?)\}", pattern)
    if any(folded(name) not in values for name in names):
        return ""
    filled = re.sub(r"\{(.*?)\}", lambda name: quote(values[folded(name[1])], safe=_IN_A_PATH), pattern)
    return web_link(re.sub(r"(?<!:)/(?:\.?/)+", "/", filled)) or _joined(base, unquote(filled))
