"""Word documents, as they read with every change accepted."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

from lxml import etree

from generator import limits
from generator.sources.formats.dates import iso_date
from generator.sources.formats.decoding import UnreadableError, too_large, zipped_file
from generator.sources.formats.outlines import FOLLOWING_CHARACTERS, Row
from generator.sources.redaction.passwords import secret_cells

_NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "r": "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
}
# Word's "Strict" format has the same elements in namespaces of its own.
_STRICT = {
    "w": "http://purl.oclc.org/ooxml/wordprocessingml/main",
    "r": "http://purl.oclc.org/ooxml/officeDocument/relationships",
}
_W = f"{{{_NAMESPACES['w']}}}"
_ON = "[not(@w:val='0' or @w:val='false' or @w:val='off')]"
_HIDING = f"w:rPr/*[self::w:vanish or self::w:webHidden]{_ON}"
# They are searched for one by one, since libxml2 takes quadratic time to unite long results.
_UNSHOWN = (
    *(".//w:del[*]", ".//w:moveFrom", ".//w:rt", f".//w:r[{_HIDING}]"),
    *(f".//w:tr[w:trPr/w:del or w:trPr/w:hidden{_ON}]", ".//w:sdt[w:sdtPr/w:showingPlcHdr]"),
    ".//*[local-name()='Fallback']",  # A text box is written twice, the second time as a fallback.
)
_CHARACTERS = {f"{_W}p": "\n", f"{_W}br": "\n", f"{_W}tab": " ", f"{_W}noBreakHyphen": "-"}
_FOLLOWING_PARAGRAPHS = 5


def read_word(data: bytes) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _read(_Package(archive))
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, etree.XMLSyntaxError):
        raise UnreadableError("a Word document that is damaged or needs a password") from None


class _Package:
    """The XML parts of a Word file, which name each other in lists of relationships."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        if sum(member.file_size for member in archive.infolist()) > limits.FILE_BYTES:
            raise UnreadableError(f"{too_large(limits.FILE_BYTES)} once unpacked")
        self._archive, self._tags = archive, 0

    def tree(self, part: str) -> Any:
        xml = zipped_file(self._archive, part)
        self._tags += xml.count(b"<")
        if self._tags > limits.WORD_TAGS:
            raise UnreadableError(f"a Word document with more than {limits.WORD_TAGS:,} XML tags")
        for prefix, strict in _STRICT.items():
            xml = xml.replace(strict.encode(), _NAMESPACES[prefix].encode())
        return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))

    def relationships(self, part: str) -> list[Any]:
        listing = posixpath.join(posixpath.dirname(part), "_rels", f"{posixpath.basename(part)}.rels")
        return list(self.tree(listing).iter("{*}Relationship")) if listing in self._archive.namelist() else []

    def related(self, part: str, kind: str) -> str:
        """The name of the part of this kind that `part` refers to, or else an empty one."""
        targets = (
            one.get("Target") for one in self.relationships(part) if one.get("Type", "").endswith(f"/{kind}")
        )
        names = (
            posixpath.normpath(posixpath.join(posixpath.dirname(part), one)).lstrip("/") for one in targets
        )
        return next(names, "")

    def related_tree(self, part: str, kind: str) -> Any:
        return self.tree(name) if (name := self.related(part, kind)) else etree.Element("absent")


def _read(package: _Package) -> dict[str, Any]:
    main = package.related("", "officeDocument")
    styles, about = package.related_tree(main, "styles"), package.related_tree("", "core-properties")
    hiding = _hiding_styles(styles)
    body = _shown(package.tree(main), hiding)
    _label_secret_cells(body)
    title, heading = (_first_in_style(body, styles, name) for name in ("title", "heading 1"))
    notes = [_text(_shown(note, hiding)) for note in _cited_notes(package, main, body)]
    text = "\n".join([_text(body), *notes])
    named = title or (heading if text.startswith(heading) else "")
    external = (one for one in package.relationships(main) if one.get("TargetMode") == "External")
    targets = {one.get("Id"): one.get("Target") for one in external}
    return {
        "title": named or about.findtext("{*}title", ""),
        "is_headline": not title,
        "text": text.removeprefix(named).strip(),
        "date": iso_date(about.findtext("{*}created", "")),
        "front": {"status": about.findtext("{*}contentStatus", "")},
        "links": [targets[key] for key in _find(body, ".//w:hyperlink/@r:id") if key in targets],
        "outline": _outline(body, styles),
    }


def _find(element: Any, path: str, **values: str) -> Any:
    return element.xpath(path, namespaces=_NAMESPACES, smart_strings=False, **values)


def _hiding_styles(styles: Any) -> set[str]:
    hiding, found = set(), set(_find(styles, f"w:style[{_HIDING}]/@w:styleId"))
    while found:
        hiding |= found
        heirs = (one for one in _find(styles, "w:style/w:basedOn") if one.get(f"{_W}val") in found)
        found = {one.getparent().get(f"{_W}styleId") for one in heirs} - hiding
    return hiding


def _shown(root: Any, hiding: set[str]) -> Any:
    styled = (one for one in root.iter(f"{_W}rStyle", f"{_W}pStyle") if one.get(f"{_W}val") in hiding)
    unshown = (element for path in _UNSHOWN for element in _find(root, path))
    for element in [*(one.getparent().getparent() for one in styled), *unshown]:
        element.clear()
    return root


def _label_secret_cells(body: Any) -> None:
    for table in list(body.iter(f"{_W}tbl")):
        rows = [row.findall(f"{_W}tc") for row in table.findall(f"{_W}tr")]
        texts = [["" if cell.find(f"{_W}tbl") is not None else _text(cell) for cell in row] for row in rows]
        for row, column, labelled in secret_cells(texts):
            rows[row][column].clear()
            etree.SubElement(etree.SubElement(rows[row][column], f"{_W}p"), f"{_W}t").text = labelled


def _text(root: Any) -> str:
    parts = root.iter(f"{_W}t", *_CHARACTERS)
    lines = "".join(_CHARACTERS.get(part.tag) or part.text or "" for part in parts).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def _first_in_style(body: Any, styles: Any, name: str) -> str:
    """The style is found by its name, since Word translates its id."""
    keys = _find(styles, "w:style[translate(w:name/@w:val, 'TH', 'th')=$name]/@w:styleId", name=name)
    paragraphs = (one for key in keys for one in _find(body, ".//w:p[w:pPr/w:pStyle/@w:val=$key]", key=key))
    return next(filter(None, map(_text, paragraphs)), "")


def _outline(body: Any, styles: Any) -> list[Row]:
    """A heading is a paragraph that has an outline level, of its own or by its style."""

    def level_of(element: Any) -> int:
        name = re.fullmatch(r"[Hh]eading ([1-9])", _find(element, "string(w:name/@w:val)"))
        own = re.fullmatch("[0-8]", _find(element, "string(w:pPr/w:outlineLvl/@w:val)"))
        return int(name[1]) if name else int(own[0]) + 1 if own else 0

    levels = {style.get(f"{_W}styleId"): level_of(style) for style in styles.iter(f"{_W}style")}
    marks = (one for one in body.iter(f"{_W}pStyle", f"{_W}outlineLvl") if levels.get(one.get(f"{_W}val"), 1))
    rows = []
    for paragraph in dict.fromkeys(mark.getparent().getparent() for mark in marks):
        level = level_of(paragraph) or levels.get(_find(paragraph, "string(w:pPr/w:pStyle/@w:val)"))
        if level and (title := " ".join(_text(paragraph).split())):
            following = "".join(map(_text, islice(paragraph.itersiblings(), _FOLLOWING_PARAGRAPHS)))
            rows.append((title, level, "", following[:FOLLOWING_CHARACTERS]))
    return rows


def _cited_notes(package: _Package, main: str, body: Any) -> Iterator[Any]:
    """The footnotes and endnotes that the shown text refers to."""
    for kind in ("footnote", "endnote"):
        if cited := set(_find(body, f".//w:{kind}Reference/@w:id")):
            yield from (
                note for note in package.related_tree(main, f"{kind}s") if note.get(f"{_W}id") in cited
            )
