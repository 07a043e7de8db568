"""Finds a document's headings in its markup, and then their lines in its plain text.

Readers drop and rewrite parts of a text, so a heading is known by its words and by those that follow it.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, islice
from typing import Any

from generator.documents import Document, Heading
from generator.sources.formats.web.fragments import UNSHOWN, shown_tree, unescaped

Row = tuple[str, int, str, str]  # the fields of a Heading, as a reader gives them
Place = tuple[Heading, int, int]  # with its first line, and that of the text under it

VERY_LONG = 30_000  # bytes of UTF-8, or about ten printed pages
FOLLOWING_CHARACTERS = 200
_COMPARED_LETTERS = 40
_LONGEST_HEADING = 300  # characters; a longer one is prose in a heading's style
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_UNREAD = (*UNSHOWN, "nav", "aside", "svg", "button", "noscript")
_NO_LETTERS = re.compile(r"[\W_]+")
_FENCED = re.compile(r"(?:^```|(?<![^\n]\n)^~~~(?!~)).*?(?:^(?:```+|~~~)$|\Z)", re.MULTILINE | re.DOTALL)
_MARKED = re.compile(
    r"^(?:(?P<hashes>(?<![^\n]\n)#|#{2,6})[ \t]+(?P<markdown>\S.{0,200})"
    r"|(?P<signs>={2,6})(?P<wiki>[^=\n]{1,200})(?P=signs)"
    r"|(?<![^\n]\n)(?P<over>[=*#~^+-]{3,}\n[ \t]*)?(?P<underlined>\S.{0,200})"
    r"""\n(?P<rule>[=*#~^+"'-])(?P=rule){2,})[ \t]*$""",
    re.MULTILINE,
)
_ORDINAL = r"(?:\d{1,3}|[IVXLC]{1,8}|(?i:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve))\b"
_KANJI_ORDINAL = r"第[\d一二三四五六七八九十百〇]{1,5}"
_NUMBER = (
    rf"(?:(?P<part>(?i:part|book|volume|teil) {_ORDINAL}|{_KANJI_ORDINAL}[部編巻](?!\w))"
    rf"|(?P<chapter>(?i:chapter|kapitel|chapitre|capítulo) {_ORDINAL}|{_KANJI_ORDINAL}[章話回](?![ぁ-ゖ]))"
    rf"|(?P<section>{_KANJI_ORDINAL}節(?!\w)|\d{{1,2}}(?:\.\d{{1,2}})++(?=\.?\s)|\d{{1,3}}(?=\.\s)))[.:：]?"
)
_LEADING_NUMBER = re.compile(_NUMBER)
# It stands after an empty line, and is neither a sentence nor an entry of a table of contents.
_NUMBERED = re.compile(
    rf"(?<![^\n]\n)^(?:[ \t\u3000]*+(?!\d))?(?P<title>{_NUMBER}(?:(?!\.\.|\. \.).){{0,80}}?"
    r"(?<![a-z]{2}[.,;])(?<![。、]))[ \t]*$(?(section)(?=\n\n))",
    re.MULTILINE,
)


def letters(text: str) -> str:
    """What stays of a text whichever way its markup is removed."""
    return _NO_LETTERS.sub("", unicodedata.normalize("NFKC", text).casefold())


def slug(title: str) -> str:
    """The anchor that GitHub, Hugo and Jekyll give a heading."""
    return re.sub(r"[^\w -]", "", title.strip().lower()).replace(" ", "-")


def unnumbered(title: str) -> str:
    number = _LEADING_NUMBER.match(title)
    return title[number.end() :].strip() if number and letters(title[number.end() :]) else title


def outline_of(found: Mapping[str, Any]) -> tuple[Heading, ...]:
    """The headings that a reader has found."""
    return tuple(Heading(*row) for row in found.get("outline", ()))


def headings_in_tree(tree: Any) -> list[Row]:
    rows = []
    for heading in tree.iter(*HEADINGS):
        written = "".join(islice(_texts(heading), _LONGEST_HEADING))
        title = unescaped(" ".join(written.split())).strip("¶#§🔗\u200b ")
        if len(title) <= _LONGEST_HEADING and letters(title):
            rows.append((title, int(heading.tag[1]), _anchor(heading), text_from(heading, inside=False)))
    return rows


def headings_in_html(markup: str) -> list[Row]:
    """The same for a string that may or may not be HTML."""
    return headings_in_tree(shown_tree(markup)) if "</" in markup and re.search("</[hH]\\d", markup) else []


def _texts(root: Any) -> Iterator[str]:
    from lxml import etree

    walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, element in walk:
        if event != "start":
            yield (element is not root and element.tail) or ""
        elif element.tag in _UNREAD:
            walk.skip_subtree()
        else:
            yield " " if element.tag == "br" else element.text or ""


def text_from(element: Any, *, inside: bool) -> str:
    """The opening of the text that starts inside the element, or else after it."""

    def onward(element: Any) -> Iterator[str]:
        yield from _texts(element) if inside else ()
        while element is not None:
            yield element.tail or ""
            for sibling in element.itersiblings():
                yield from _texts(sibling) if isinstance(sibling.tag, str) else ()
                yield sibling.tail or ""
            element = element.getparent()

    text = ""
    for piece in onward(element):
        if len(text := text + piece.strip()) >= FOLLOWING_CHARACTERS:
            break
    return unescaped(text[:FOLLOWING_CHARACTERS])


def _anchor(heading: Any) -> str:
    """It may be on the heading, inside it, just before it, or on the section that it opens."""
    before, parent = heading.getprevious(), heading.getparent()
    holders = list(heading.iter("*"))
    if before is not None and before.tag in ("a", "span") and not before.text:
        holders.append(before)
    if before is None or before in holders:
        holders.insert(1 if parent.tag == "section" else len(holders), parent)
    return next(filter(None, (one.get("id") or (one.tag == "a" and one.get("name")) for one in holders)), "")


def with_slugs(rows: Sequence[Row], anchor_of: Callable[[str], str]) -> list[Row]:
    """Gives anchors to the headings that have none. A repeated one is numbered."""
    uses: Counter[str] = Counter()

    def unique(anchor: str) -> str:
        uses[anchor] += 1
        return anchor if uses[anchor] == 1 or not anchor else f"{anchor}-{uses[anchor] - 1}"

    return [(title, level, anchor or unique(anchor_of(title)), rest) for title, level, anchor, rest in rows]


def headings_in_text(text: str) -> list[Row]:
    """Finds the headings of Markdown, reST or a wiki, or else lines such as "Chapter 2" and "3.1 Scope"."""
    prose = _FENCED.sub(lambda code: " " * len(code[0]), text)
    styles: dict[tuple[bool, str], int] = {}

    def marked(match: re.Match[str]) -> tuple[str, int]:
        if match["rule"]:
            style = bool(match["over"]), match["rule"]
            return match["underlined"], styles.setdefault(style, len(styles) + 1)
        if match["wiki"]:
            return match["wiki"], len(match["signs"])
        return match["markdown"].removesuffix(f" {match['hashes']}"), len(match["hashes"])

    def numbered(match: re.Match[str]) -> tuple[str, int]:
        level = 1 if match["part"] else 2 if match["chapter"] else 3 + match["section"].count(".")
        return match["title"], level

    def rows(pattern: re.Pattern[str], read: Callable[[re.Match[str]], tuple[str, int]]) -> list[Row]:
        found = ((*read(match), match.end()) for match in pattern.finditer(prose))
        return [
            (" ".join(title.split()), level, "", text[end : end + FOLLOWING_CHARACTERS])
            for title, level, end in found
            if letters(title)
        ]

    if len(sure := rows(_MARKED, marked)) > 1:
        return sure
    return likely if len(likely := rows(_NUMBERED, numbered)) > 1 else sure


def size_of(document: Document) -> int:
    return len(document.text.encode("utf-8", "replace"))


def headings_of(document: Document) -> Sequence[Heading]:
    return document.outline or [Heading(*row) for row in headings_in_text(document.text)]


def located(outline: Sequence[Heading], lines: Sequence[str]) -> list[Place]:
    """Gives the place of each heading that is found, in order.

    It works from the end, since a table of contents says the same words earlier.
    """
    keys = list(map(letters, lines))
    whole, starts = "".join(keys), [0, *accumulate(map(len, keys))]
    by_line, by_opening = defaultdict(list), defaultdict(list)
    for line in (line for line, key in enumerate(keys) if key):
        by_line[keys[line]].append(line)
        by_opening[whole[starts[line] : starts[line] + _COMPARED_LETTERS]].append(line)
    found, bound = [], len(lines)
    for heading in (one for one in reversed(outline) if len(one.title) <= _LONGEST_HEADING):
        title, following = letters(heading.title), letters(heading.following)
        together, alone = by_opening[(title + following)[:_COMPARED_LETTERS]], by_line[title]
        # A reader may have dropped the heading itself, or what came after it.
        without_title = by_opening[following[:_COMPARED_LETTERS]]
        is_clear = len(alone) == 1 and alone[0] < bound
        for places in (together, alone if is_clear else [], without_title, alone):
            if (place := bisect_left(places, bound + (places is without_title))) or len(places) == 1:
                line = places[max(place - 1, 0)]
                end = starts[line] + len(title) * whole.startswith(title, starts[line])
                below = bisect_left(starts, end, line)
                found.append((heading, line, below if starts[below] == end else line))
                bound = line if together or without_title or not following else bound
                break
    found.reverse()  # Of two on one line, the earlier must stay first.
    return sorted(found, key=lambda entry: entry[1])
