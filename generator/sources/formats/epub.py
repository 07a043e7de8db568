"""EPUB books, of version 2 or 3. EbookLib, the usual library, is under the AGPL."""

import io
import posixpath
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from lxml import etree

from generator import limits
from generator.sources.formats.dates import iso_date
from generator.sources.formats.decoding import UnreadableError, decode, too_large, zipped_file
from generator.sources.formats.outlines import Row, headings_in_tree, text_from
from generator.sources.formats.web.fragments import shown_tree, text_of_tree

Entry = tuple[str, int, str]  # of the table of contents: its label, depth and anchor

# An HTML parser would take XHTML's <title/> or <script/> to enclose the rest of the chapter.
_SELF_CLOSED = re.compile(r"<(?!(?:br|hr|img|meta|link)\b)([\w:]++)([^<>]*+)(?<=/)>")
_PAGE_NUMBER = "//*[@role='doc-pagebreak' or @*[name()='epub:type']='pagebreak']"


def read_epub(data: bytes) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _Book(archive).read()
    except (zipfile.BadZipFile, zlib.error, LookupError, RuntimeError, etree.XMLSyntaxError):
        raise UnreadableError("an EPUB that is damaged") from None


def _resolved(origin: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(origin), unquote(link.partition("#")[0])))


class _Book:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._bytes = archive, 0

    def read(self) -> dict[str, Any]:
        name = self._xml("META-INF/container.xml").xpath("//*[local-name()='rootfile']/@full-path")[0]
        package = self._xml(name)
        items = {item.get("id"): item for item in package.iter("{*}item")}
        paths = {key: _resolved(name, item.get("href", "")) for key, item in items.items()}
        menus = [paths[key] for key, item in items.items() if "nav" in item.get("properties", "").split()]
        menus += [paths[key] for key, item in items.items() if "dtbncx" in item.get("media-type", "")]
        listed = (one for one in package.iter("{*}reference") if one.get("type") == "toc")
        unread = {
            *menus,
            *(_resolved(name, one.get("href", "")) for one in listed if "#" not in one.get("href", "")),
        }
        spine = dict.fromkeys(paths[one.get("idref")] for one in package.iter("{*}itemref"))
        if not self._encrypted().isdisjoint(spine):
            raise UnreadableError("an EPUB that is locked by DRM")
        contents, texts, outline = self._contents(menus), [], list[Row]()
        for path in (path for path in spine if path not in unread):
            tree = self._html(path)
            outline += headings_in_tree(tree) or _listed_headings(tree, contents[path])
            texts.append(text_of_tree(tree))
        if not any(texts):
            raise UnreadableError("an EPUB without text, perhaps of pictures")

        def field(key: str) -> str:
            return "; ".join(
                filter(None, (one.text for one in package.iterfind(f"{{*}}metadata//{{*}}{key}")))
            )

        return {
            "title": package.findtext(".//{*}title", ""),
            "text": "\n".join(filter(None, texts)),
            "date": iso_date(package.findtext(".//{*}date", "")),
            "front": {
                "author": field("creator"),
                "subject": field("subject"),
                "publisher": field("publisher"),
            },
            # No address leads into an EPUB, so its anchors are of no use.
            "outline": [(title, level, "", following) for title, level, _, following in outline],
        }

    def _member(self, name: str) -> bytes:
        self._bytes += self._archive.getinfo(name).file_size
        if self._bytes > limits.FILE_BYTES:
            raise UnreadableError(f"{too_large(limits.FILE_BYTES)} once unpacked")
        if (data := zipped_file(self._archive, name)).count(b"<") > limits.HTML_TAGS:
            raise UnreadableError(f"more than {limits.HTML_TAGS:,} HTML tags")
        return data

    def _xml(self, name: str) -> Any:
        root = etree.fromstring(self._member(name), etree.XMLParser(resolve_entities=False, recover=True))
        if root is None:
            raise KeyError(name)
        return root

    def _html(self, name: str) -> Any:
        tree = shown_tree(_SELF_CLOSED.sub(r"<\1\2 ></\1>", decode(self._member(name))))
        for unshown in [*tree.iter("title"), *tree.xpath(_PAGE_NUMBER)]:
            unshown.text = None
        return tree

    def _encrypted(self) -> set[str]:
        if "META-INF/encryption.xml" not in self._archive.namelist():
            return set()
        references = self._xml("META-INF/encryption.xml").iter("{*}CipherReference")
        return {_resolved("", one.get("URI", "")) for one in references}

    def _contents(self, menus: list[str]) -> dict[str, list[Entry]]:
        """The entries of the table of contents, by the file that each leads to."""
        entries = defaultdict(list)
        for menu in [menu for menu in menus if menu in self._archive.namelist()][:1]:
            for label, depth, link in _menu_entries(self._xml(menu)):
                entries[_resolved(menu, link)].append(
                    (" ".join(label.split()), depth, link.partition("#")[2])
                )
        return entries


def _menu_entries(menu: Any) -> Iterator[Entry]:
    for point in menu.iter("{*}navPoint"):
        depth = 1 + len(list(point.iterancestors("{*}navPoint")))
        yield point.findtext("{*}navLabel/{*}text", ""), depth, point.xpath("string(*/@src)")
    for link in menu.xpath("(//*[local-name()='nav'])[1]//*[@href]"):
        yield "".join(link.itertext()), len(list(link.iterancestors("{*}li"))), link.get("href")


def _listed_headings(tree: Any, entries: list[Entry]) -> list[Row]:
    """Many books only style their headings, so that the table of contents alone tells where they are."""
    targets = {element.get("id"): element for element in tree.xpath("//*[@id]")}
    return [
        (label, depth, "", text_from(targets.get(anchor, tree), inside=True))
        for label, depth, anchor in entries
    ]
