"""`split`: makes a document of each section or passage of a long one."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from urllib.parse import quote

from generator.documents import Document, Heading, excerpt
from generator.runtime.cache import digest
from generator.sources.formats.outlines import Place, headings_in_text, letters, located, slug, unnumbered
from generator.sources.redaction import shown_name
from generator.sources.units.passages import passage_starts

VERY_LONG = 30_000  # bytes of UTF-8, or about ten printed pages

_TITLE_CHARACTERS, _OPENING_CHARACTERS, _SLUG_CHARACTERS = 200, 50, 60
_HASHED_LETTERS, _HASH_DIGITS = 40, 6


@dataclass(frozen=True)
class _Section:
    headings: tuple[str, ...]  # its own, after those that it stands under; none before the first heading
    text: str
    anchors: tuple[tuple[int, str], ...]  # each with its position in the text
    above: str = ""  # the headings just before it that have no text of their own


def size_of(document: Document) -> int:
    return len(document.text.encode("utf-8", "replace"))


def headings_of(document: Document) -> Sequence[Heading]:
    return document.outline or [Heading(*row) for row in headings_in_text(document.text)]


def parts_of(document: Document, parent: str, *, into_passages: bool, quotes_text: bool) -> list[Document]:
    """`parent` is what the parts call the document. One that cannot be divided gives no parts."""
    sections = list(_sections(document))
    into_passages |= len(sections) == 1 and size_of(document) >= VERY_LONG
    facets = {**document.facets, "parent document" if "parent" in document.facets else "parent": (parent,)}
    parts: list[Document] = []
    for section, name in zip(sections, _names(sections), strict=True):
        pieces = list(_pieces(section, passage_starts(section.text) if into_passages else [0]))
        for number, (text, anchor) in enumerate(pieces):
            part = replace(document, url=_link(document.url, anchor), facets=facets)
            if section.headings and not number:
                heading, text = section.headings[-1], section.above + text
                part = replace(part, id=f"{part.id}#{name}", title=f"{heading} — {parent}", heading=heading)
            elif not parts and len(pieces) == 1:
                part = replace(part, title=parent, heading=shown_name(document.title))
            else:
                opening = quotes_text and excerpt(text, _OPENING_CHARACTERS)
                title = f"{opening} — {parent}" if opening else f"{parent} ({len(parts) + 1})"
                part = replace(part, id=f"{part.id}#{_hashed(text)}", title=title, heading="")
            parts.append(replace(part, text=text, links=() if parts else part.links))
    return parts if len(parts) > 1 else []


def _pieces(section: _Section, starts: Sequence[int]) -> Iterator[tuple[str, str]]:
    """The text from each start to the next, with the last anchor before it."""
    for start, end in pairwise([*starts, len(section.text)]):
        passed = bisect_right(section.anchors, start, key=lambda anchor: anchor[0])
        yield section.text[start:end].strip(), section.anchors[passed - 1][1] if passed else ""


def _sections(document: Document) -> Iterator[_Section]:
    """Where there are no headings, each page is a section."""
    lines = document.text.split("\n")
    found = _without_title(located(headings_of(document), lines), document.title)
    has_headings = any(heading.title for heading, *_ in found)
    path: list[Heading] = []
    text: list[str] = []
    length, anchors, above = 0, list[tuple[int, str]](), ""
    entries = [(Heading(""), 0, 0), *found, (Heading("end"), len(lines), len(lines))]
    for (heading, _, below), (following, end, _) in pairwise(entries):
        if heading.title:
            title = shown_name(heading.title)
            path = [one for one in path if one.level < heading.level]
            path.append(replace(heading, title=title[:_TITLE_CHARACTERS]))
            heading = (
                heading if title == heading.title else replace(heading, anchor="")
            )  # It spells the secret.
        anchors += [(length, heading.anchor)] * bool(heading.anchor)
        for line in lines[below:end]:
            if text or letters(line):  # This passes over the rule under a heading.
                text.append(line)
                length += len(line) + 1
        if following.title or not has_headings:
            if text:
                yield _Section(tuple(one.title for one in path), "\n".join(text), tuple(anchors), above)
            above = "" if text or not path else f"{above}{path[-1].title}\n"
            text, length, anchors = [], 0, []


def _without_title(found: list[Place], title: str) -> list[Place]:
    """The document's own title heads its opening and no section, unless others of its level follow."""
    first, *others = [heading for heading, *_ in found if heading.title] or [Heading("")]
    if letters(first.title) != letters(title) or any(other.level <= first.level for other in others):
        return found
    return [(Heading("") if heading is first else heading, start, below) for heading, start, below in found]


def _names(sections: Sequence[_Section]) -> list[str]:
    """A section is named by its heading. If that repeats, the one above is added, and then its opening.

    The heading's number is left out, since it changes when a section is inserted.
    """
    paths = [[slug(unnumbered(one))[:_SLUG_CHARACTERS] for one in section.headings] for section in sections]
    own = ["".join(path[-1:]) for path in paths]
    nested = ["/".join(path[-2:]) for path in paths]
    uses, nested_uses = Counter(own), Counter(nested)
    return [
        short if uses[short] == 1 else long if nested_uses[long] == 1 else f"{short}-{_hashed(section.text)}"
        for short, long, section in zip(own, nested, sections, strict=True)
    ]


def _hashed(text: str) -> str:
    return digest(letters(text[: 4 * _HASHED_LETTERS])[:_HASHED_LETTERS])[:_HASH_DIGITS]


def _link(url: str, anchor: str) -> str:
    return f"{url.partition('#')[0]}#{quote(anchor, safe='=/:%')}" if url and anchor else url
