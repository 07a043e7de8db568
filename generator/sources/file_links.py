"""The address of each local file on the web, and the file that a link in another one leads to."""

import posixpath
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote

from generator.sources.formats.values import folded
from generator.sources.formats.web.fragments import WIKI_SCHEME
from generator.sources.site_generators import Generators
from generator.sources.site_generators.base import Page, slug
from generator.sources.web_links import web_link
from generator.spec.sources import FilesSource

_CODE_HOST = re.compile(r"/(?:blob|tree|raw|src/branch)/|//raw\.")
_INDEXES = ("index", "_index", "readme")
_IN_A_PATH = "/~!$&'()+,;=@:"
_DATE_PREFIX = re.compile(r"^\d{4}-\d\d?-\d\d?(?:T[\d:+Z-]+)?[-_ ]+(?=.)")
_PAGE_ENDING = re.compile(r"\.(?:x?html?|mdx?|markdown|[qr]md|ipynb|rst)$")


class FileLinks:
    """Gives a file its address by the spec's pattern, by its site generator's rules, or by its name."""

    def __init__(self, source: FilesSource, folder: Path, generators: Generators, found: str = "") -> None:
        """`found` is the address of a built folder, for when neither the spec nor the generator has one."""
        self._source, self._generators, self._found = source, generators, found
        self._base = source.base_url.rstrip("/") + "/" if source.base_url else ""
        # A link to the file itself is the same whatever the generator makes of it.
        leads_to_files = self._base.startswith(".") or _CODE_HOST.search(self._base)
        self._is_generated = not leads_to_files if source.link_suffix is None else source.link_suffix != ".md"
        # `base_url` may name the site, or the part of it that the source's folder is.
        part = re.sub(r"index\.\w+$", "", generators.address(Page(folder / "index.md")) or "")
        self._home = self._base.removesuffix(_escaped(part + "/"))

    def link(self, name: PurePosixPath, page: Page) -> str:
        """`name` is the file's path within the source's folder."""
        return self._stated(name, page) or _joined(self._found, served_as(name.as_posix()))

    def _stated(self, name: PurePosixPath, page: Page) -> str:
        if self._source.link:
            return _by_pattern(self._source.link, name, page, self._base)
        if self._is_generated and (address := self._generators.address(page)) is not None:
            home = self._home or self._generators.home(page.path).rstrip("/") + "/"
            return address and (web_link(address) or _joined(home, address))
        own = page.front.get("permalink") or page.front.get("url", "")
        if re.search(r"/:\w|\{[{%]", f"/{own}"):
            return ""  # Only the site's generator could fill in this pattern.
        return web_link(own.lstrip("/"), self._base) or _joined(self._base, self._by_name(name, page))

    def _by_name(self, path: PurePosixPath, page: Page) -> str:
        suffix = self._source.link_suffix
        if suffix is None or path.suffix.lower() in (".pdf", ".docx"):
            return path.as_posix()
        if suffix == "/" and path.stem.lower() in _INDEXES:
            return f"{path.parent}/"
        return posixpath.join(path.parent, (suffix != ".md" and page.front.get("slug")) or path.stem) + suffix


def served_as(name: str) -> str:
    """A web server gives out a folder's `index.html` under the folder's own address."""
    return re.sub(r"(^|/)index\.html?$", r"\1", name)


def _escaped(address: str) -> str:
    path = posixpath.normpath("/" + address.lstrip("/")).strip("/")
    return quote(path + "/" * bool(path and address.endswith("/")), safe=_IN_A_PATH)


def _joined(base: str, address: str) -> str:
    return (
        base + _escaped(address)
        if base.startswith(".")
        else web_link(base) and web_link(base + _escaped(address))
    )


def _by_pattern(pattern: str, file: PurePosixPath, page: Page, base: str) -> str:
    """A file that lacks one of the values gets no link, since half an address is a dead one."""
    path = file.parent if file.stem.lower() in _INDEXES else file.with_suffix("")
    values = {
        **page.front,
        **dict(zip(("year", "month", "day"), filter(None, page.date.split("-")), strict=False)),
        "path": path.as_posix(),
        "folder": path.parent.as_posix(),
        "name": path.name,
        "slug": page.front.get("slug") or slug(_DATE_PREFIX.sub("", path.name)),
        "title": slug(page.title),
    }
    names = re.findall(r"\{(.*?)\}", pattern)
    if any(folded(name) not in values for name in names):
        return ""
    filled = re.sub(r"\{(.*?)\}", lambda name: quote(values[folded(name[1])], safe=_IN_A_PATH), pattern)
    return web_link(re.sub(r"(?<!:)/(?:\.?/)+", "/", filled)) or _joined(base, unquote(filled))


def file_key(name: str) -> str:
    """Returns a name that is the same for a file and for the page that is built from it."""
    page = _PAGE_ENDING.sub(
        "", posixpath.normpath("/" + unicodedata.normalize("NFC", name).lower().lstrip("/"))
    )
    return re.sub(r"/(?:_?index|readme)$", "", page).strip("/")


class FileNames:
    """Finds a file by its path, by the end of its path, or by an alias in its front matter."""

    def __init__(self, fronts: Mapping[str, Mapping[str, str]]) -> None:
        self._by_path = {file_key(name): name for name in fronts}
        self._by_ending: dict[str, str] = {}
        for name in sorted(fronts, key=lambda name: name.count("/")):
            parts, front = file_key(name).split("/"), fronts[name]
            aliases = f"{front.get('aliases', '')};{front.get('alias', '')}".split(";")
            for ending in (
                *("/".join(parts[start:]) for start in range(len(parts))),
                *map(str.strip, aliases),
            ):
                self._by_ending.setdefault(file_key(ending), name)
        self._by_ending.pop("", None)

    def resolved(self, link: str, origin: str, origin_url: str) -> str:
        """Returns the file's name, or else a web address that may be some document's, or else nothing."""
        if address := web_link(link):
            return address
        target = unquote(link.removeprefix(WIKI_SCHEME).removeprefix("@").partition("?")[0])
        beside = self._by_path.get(file_key(posixpath.join(posixpath.dirname(origin), target)))
        if link.startswith(WIKI_SCHEME):
            return (beside or self._by_ending.get(file_key(target), "")) if target else ""
        aliased = self._by_ending.get(file_key(target)) if link.startswith("/") else None
        return beside or aliased or web_link(link, origin_url)
