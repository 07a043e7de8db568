"""Reads a web page's blocks of text with their links, and what its metadata says.

That is much cheaper than finding its main text, and enough to tell a site's documents from its other pages.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from generator.sources.formats.dates import iso_date
from generator.sources.formats.decoding import decode
from generator.sources.formats.markup.comments import without_template_comments
from generator.sources.formats.outlines import HEADINGS
from generator.sources.formats.values import cell_text
from generator.sources.formats.web.fragments import UNSHOWN, main_part, menus_in

OWN_PAGE = "a page that somsite made"

_MAYBE_MENUS = ".//aside | .//form | .//*[@role='complementary']"  # unless they hold most of the prose
_UNREAD = (*UNSHOWN, "head", "svg", "noscript", "button", "select")
_ARTICLE = re.compile(r"article|posting", re.IGNORECASE)
_PUBLISHED = re.compile(r"publi|pubdate", re.IGNORECASE)
_MODIFIED = re.compile(r"updated|modified|lastmod", re.IGNORECASE)
_TITLE_CHARACTERS = 1000
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_DATE_CHARACTERS = 32  # of a block that is only a date, as in "Wednesday, 25 September 2024"
# The names of meta tags and the keys of JSON-LD that give each value, the surest first.
_METADATA = {
    "tags": ("article:tag", "keywords"),
    "categories": ("article:section", "articlesection"),
    "authors": ("author",),
}
# A link to the list of one tag, or to its part of a list of all tags, names a tag of the page.
_TERM_LINKS = {
    name: re.compile(rf"(?:^|/){folder}(?:/(?!index\.)|\.html#|/index\.html#)[^?]")
    for name, folder in (("tags", "tags?"), ("categories", "categor(?:y|ies)"))
}


class Block(NamedTuple):
    """A paragraph, a heading or the like."""

    text: str
    links: list[list[str]]  # the address of each link, and its text within this block
    is_heading: bool
    date: str  # that the markup gives, as in `<time datetime="…">`
    day: str = ""  # that the block says, if it says nothing else. It then has no text.


def read_blocks(data: bytes, content_type: str, url: str) -> dict[str, Any]:
    from generator.sources.formats.web.pages import meta_fields, parsed, title_of

    tree = parsed(without_template_comments(decode(data, content_type, url or None)))
    if tree is None:
        return {"failure": "no title and no text"}
    main, stated = main_part(tree), _stated(tree)
    if "somsite" in stated.get("generator", ()):  # A minifier may have taken its stamp.
        return {"failure": OWN_PAGE}
    refresh = next(iter(stated.get("refresh", ())), "")
    return {
        "title": title_of(tree),
        "full_title": " ".join(
            tree.xpath("string((//title[not(ancestor::svg)])[1])")[:_TITLE_CHARACTERS].split()
        ),
        "front": meta_fields(tree),
        "redirects": "url" in refresh.lower() or "/" in refresh,
        "is_article": any(map(_ARTICLE.search, [*stated.get("og:type", ()), *stated.get("@type", ())]))
        or not stated.keys().isdisjoint(("article:published_time", "date")),
        "addresses": [*map(str, tree.xpath("//link[@rel='canonical']/@href")), *stated.get("og:url", ())],
        "links": sorted({link.partition("#")[0] for link in tree.xpath("//a/@href")}),
        "styles": [
            link.rpartition("/")[2] for link in tree.xpath("//link[contains(@rel, 'stylesheet')]/@href")
        ],
        "metadata": {name: [_values(key, stated) for key in keys] for name, keys in _METADATA.items()},
        "term_links": {name: _links_like(address, main) for name, address in _TERM_LINKS.items()},
        "has_form": main.find(".//input") is not None,
        "blocks": list(_blocks(main)),
        "scraps": _scraps(tree),
    }


def _stated(tree: Any) -> dict[str, list[str]]:
    """The values of the page's meta tags and JSON-LD, by their names in lower case."""
    pairs = [
        (
            next(filter(None, map(tag.get, ("property", "name", "itemprop", "http-equiv"))), ""),
            tag.get("content"),
        )
        for tag in tree.xpath("//meta[@content]")
    ]
    for script in tree.xpath("//script[@type='application/ld+json']/text()"):
        with suppress(ValueError, RecursionError, AttributeError, TypeError):
            whole = json.loads(script, strict=False)
            for item in whole if isinstance(whole, list) else whole.get("@graph", [whole]):
                pairs += [(key, cell_text(value)) for key, value in item.items()]
    stated: dict[str, list[str]] = {}
    for name, value in pairs:
        if value.strip():
            stated.setdefault(name.lower(), []).append(value.strip())
    return stated


def _values(key: str, stated: dict[str, list[str]]) -> list[str]:
    parts = re.split("[;,、]" if key == "keywords" else ";", ";".join(stated.get(key, ())))
    return list(filter(None, map(str.strip, parts)))


def _links_like(address: re.Pattern[str], main: Any) -> list[list[str]]:
    anchors = (
        one for one in main.xpath(".//a[@href][not(ancestor::aside)]") if address.search(one.get("href"))
    )
    return [[one.get("href"), " ".join(one.text_content().split()).lstrip("# ")] for one in anchors]


def _blocks(main: Any) -> Iterator[Block]:
    """Leaves out the text of menus, but not their dates: many themes put a post's date in one."""
    from lxml import etree

    from generator.sources.formats.web.pages import BLOCKS

    etree.strip_elements(main, *_UNREAD, etree.Comment, etree.PI, with_tail=False)
    prose = _prose_length(main)
    menus = {
        menu for menu in (*main.xpath(_MAYBE_MENUS), *menus_in(main)) if 2 * _prose_length(menu) <= prose
    }
    menus.update(main.iter("nav", "footer"))
    pieces: list[str] = []
    links: dict[Any, str] = {}
    anchor, menu, date = None, None, ""
    for event, element in etree.iterwalk(main, events=("start", "end")):
        if element.tag in BLOCKS or element is main:
            text = " ".join("".join(pieces).split()).strip("¶#§ ")
            is_heading = event == "end" and element.tag in HEADINGS
            if not is_heading and len(text) < _DATE_CHARACTERS and _DAY.fullmatch(day := iso_date(text)):
                yield Block("", [], is_heading, date, day)
            elif text or links or date:
                written = [[one.get("href"), " ".join(words.split())] for one, words in links.items()]
                yield Block(text, written, is_heading, date)
            pieces, links, date = [], {}, ""
        if event == "start":
            menu = element if menu is None and element in menus else menu
            anchor = element if element.tag == "a" and element.get("href") else anchor
            date = date or _date_of(element)
            piece = " " if element.tag == "br" else element.text or ""
        else:
            menu, anchor = (None if one is element else one for one in (menu, anchor))
            piece = element.tail or ""
        if menu is None:
            pieces.append(piece)
            if anchor is not None:
                links[anchor] = links.get(anchor, "") + piece


def _scraps(tree: Any) -> list[str]:
    """What may be a line of the main text without being a block: a menu's entry, or a line up to a `<br>`."""
    holders = {one.getparent() for one in tree.iter("br")}
    texts = [link.text_content() for link in tree.iter("a")]
    texts += [text for one in holders for text in one.xpath("text()")]
    return sorted({" ".join(text.split()) for text in texts} - {""})


def _prose_length(element: Any) -> int:
    return sum(len(text.strip()) for text in element.xpath(".//text()[not(ancestor::a or ancestor::nav)]"))


def _date_of(element: Any) -> str:
    """Reads `<time>`, and the microformats that mark a date as that of publication."""
    marks = f"{element.get('class', '')} {element.get('itemprop', '')}"
    if _PUBLISHED.search(marks) or (element.tag == "time" and not _MODIFIED.search(marks)):
        values = (*map(element.get, ("datetime", "content", "title")), element.tag == "time" and element.text)
        return next((date for value in values if value and len(date := iso_date(value)) > len("YYYY")), "")
    return ""
