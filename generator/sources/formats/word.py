"""Word documents, as they read with every change accepted."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.exceptions import OpcError
from docx.oxml.ns import nsmap, qn
from lxml import etree

from generator import limits
from generator.sources.formats.decoding import UnreadableError, too_large

_ON = "[not(@w:val='0' or @w:val='false' or @w:val='off')]"
_HIDING = f"w:rPr/*[self::w:vanish or self::w:webHidden]{_ON}"
# A text box is written twice, the second time as a fallback.
_UNSHOWN = (
    f".//w:del | .//w:moveFrom | .//w:tr[w:trPr/w:del or w:trPr/w:hidden{_ON}] | .//w:r[{_HIDING}] | .//w:rt"
    " | .//w:sdt[w:sdtPr/w:showingPlcHdr] | .//*[local-name()='Fallback']"
)
_CHARACTERS = {qn("w:p"): "\n", qn("w:br"): "\n", qn("w:tab"): " ", qn("w:noBreakHyphen"): "-"}
_NOTES = ("footnote", "endnote")


def read_word(data: bytes) -> dict[str, Any]:
    document = _opened(data)
    # Where a file has no properties, python-docx makes some up.
    is_described = any(
        one.reltype.endswith("/core-properties") for one in document.part.package.rels.values()
    )
    styles, about = document.styles.element, document.core_properties
    hiding = _hiding_styles(styles)
    body = _shown(document.element.body, hiding)
    title, heading = (_first_in_style(body, styles, name) for name in ("title", "heading 1"))
    notes = [_text(_shown(note, hiding)) for note in _notes(document, body)]
    text = "\n".join([_text(body), *notes])
    named = title or (heading if text.startswith(heading) else "")
    targets = {key: one.target_ref for key, one in document.part.rels.items() if one.is_external}
    return {
        "title": named or (about.title if is_described else ""),
        "is_headline": not title,
        "text": text.removeprefix(named).strip(),
        "date": about.created.date().isoformat() if about.created else "",
        "front": {"status": about.content_status},
        "links": [targets[key] for key in _find(body, ".//w:hyperlink/@r:id") if key in targets],
    }


def _opened(data: bytes) -> Any:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.FILE_BYTES:
                raise UnreadableError(f"{too_large(limits.FILE_BYTES)} once unpacked")
        return docx.Document(io.BytesIO(data))
    except (zipfile.BadZipFile, zlib.error, OpcError, KeyError, RuntimeError):
        raise UnreadableError("a Word document that is damaged or needs a password") from None


def _find(element: Any, path: str, **values: str) -> Any:
    return etree.XPath(path, namespaces=nsmap)(element, **values)


def _hiding_styles(styles: Any) -> set[str]:
    hiding, found = set(), set(_find(styles, f"w:style[{_HIDING}]/@w:styleId"))
    while found:
        hiding |= found
        heirs = (one for one in _find(styles, "w:style/w:basedOn") if one.get(qn("w:val")) in found)
        found = {one.getparent().get(qn("w:styleId")) for one in heirs} - hiding
    return hiding


def _shown(root: Any, hiding: set[str]) -> Any:
    styled = (one for one in root.iter(qn("w:rStyle"), qn("w:pStyle")) if one.get(qn("w:val")) in hiding)
    for element in [*(one.getparent().getparent() for one in styled), *_find(root, _UNSHOWN)]:
        element.clear()
    return root


def _text(root: Any) -> str:
    parts = root.iter(qn("w:t"), *_CHARACTERS)
    lines = "".join(_CHARACTERS.get(part.tag) or part.text or "" for part in parts).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def _first_in_style(body: Any, styles: Any, name: str) -> str:
    """A style's id is translated, and its name is not."""
    keys = _find(styles, "w:style[translate(w:name/@w:val, 'TH', 'th')=$name]/@w:styleId", name=name)
    paragraphs = (one for key in keys for one in _find(body, ".//w:p[w:pPr/w:pStyle/@w:val=$key]", key=key))
    return next(filter(None, map(_text, paragraphs)), "")


def _notes(document: Any, body: Any) -> Iterator[Any]:
    """Those that the shown text refers to."""
    for kind in _NOTES:
        cited = set(_find(body, f".//w:{kind}Reference/@w:id"))
        for relation in document.part.rels.values():
            if cited and relation.reltype.endswith(f"/{kind}s"):
                notes = etree.fromstring(relation.target_part.blob, etree.XMLParser(resolve_entities=False))
                yield from (note for note in notes if note.get(qn("w:id")) in cited)
