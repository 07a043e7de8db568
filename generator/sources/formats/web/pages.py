"""The main text, title and date of a whole web page."""

import re
import warnings
from collections import Counter
from typing import Any

from lxml.etree import strip_elements
from lxml.html import tostring

from generator import limits
from generator.sources.formats.dates import iso_date
from generator.sources.formats.decoding import UnreadableError
from generator.sources.formats.markup.comments import without_template_comments
from generator.sources.formats.markup.front_matter import flattened, split_front_matter
from generator.sources.formats.outlines import HEADINGS, headings_in_tree, letters
from generator.sources.formats.web.fragments import (
    UNSHOWN,
    label_secret_cells,
    links_in_tree,
    text_of_html,
    unescaped,
)
from generator.sources.formats.web.hidden_elements import empty_hidden

# Its downloader, which is not used here, warns of a missing SOCKS library.
with warnings.catch_warnings(action="ignore"):
    import trafilatura
    from trafilatura.utils import load_html

_TITLES = ("//meta[@property='og:title']/@content", "(//title[not(ancestor::svg)])[1]", "(//h1)[1]")
_DATES = (
    "//meta[@property='article:published_time' or @itemprop='datePublished' or @name='date' "
    "or @name='citation_publication_date' or @name='dc.date' or @name='DC.date' or @name='pubdate']/@content"
)
_FRONT_MATTER = re.compile(r'\s*(?:---|\+\+\+|\{\s*")')
_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]{4,40})"')
_SITE_NAME = re.compile(r"(.{4,}\S)(?:\s+[|–—·•»-]\s+|\s*[|｜]\s*)([^|｜]{2,60})")
_TABLE_RULES = re.compile(r"\|(?:-{3}\|)+|(?<!\S)\|(?!\S)")
# trafilatura drops these too, but only after it has copied and searched them several times.
_BOILERPLATE = ("style", "svg", "nav", "footer", "aside", "select", "iframe", "link", "meta", "button")
# trafilatura may find the text in a script of JSON.
_BANNERS_AND_CODE = "/html/body/header[not(.//article or .//main)] | //script[not(contains(@type, 'json'))]"
_ENOUGH_CHARACTERS = 250
_CHAPTER_HEADINGS = (
    "(//body | //body/*)/*[self::h1 or self::h2 or self::h3][following-sibling::*[1][self::p]]"
)
_BOOK_HEADINGS, _BOOK_SHARE = 5, 0.8  # The share is that of the body's text which is the main text.
_HEAD_CHARACTERS = 20_000  # within which a whole page opens its <html>
_TITLE_CHARACTERS = 500

BLOCKS = (
    *("address", "article", "aside", "blockquote", "body", "dd", "details", "div", "dl", "dt", "figcaption"),
    *("figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "head", "header", "hr", "li", "main"),
    *("nav", "ol", "p", "pre", "section", "table", "td", "th", "tr", "ul"),
)
_PROSE_BYTES = 30  # of a div's own text; a byline or a button has less
_MOST_INLINE = 1000  # inline elements in one block


def read_html(markup: str) -> dict[str, Any]:
    values, markup = split_front_matter(markup) if _FRONT_MATTER.match(markup) else ({}, markup)
    front, markup = flattened(values), without_template_comments(markup)
    tree = parsed(markup)
    if tree is None:
        return {"title": "", "text": "", "front": front}
    published = _PUBLISHED.search(markup)
    about = {
        "title": front.get("title") or title_of(tree),
        "date": iso_date(
            next(iter(tree.xpath(_DATES)), published[1] if published else front.get("date", ""))
        ),
        "canonical": tree.xpath("string(//link[@rel='canonical']/@href)").strip(),
        "front": meta_fields(tree) | front,
        "asks_password": bool(tree.xpath("//input[@type='password']")),
    }
    headings = [" ".join(tree.xpath("string((//h1)[last()])").split()).rstrip("¶#")]
    about |= {
        "other_titles": list(filter(None, headings)),
        "links": links_in_tree(_without_boilerplate(tree)),
        "outline": headings_in_tree(tree),
    }
    text = _main_text(_repaired(tree, markup), fast=True)
    text = _whole_book(tree, text) or text
    # The fallbacks double the cost, and seldom gain unless the fast pass found little.
    if len(text) < _ENOUGH_CHARACTERS:
        text = max(text, _main_text(tree, fast=False), key=len)
    if not text:
        tree = _repaired(parsed(markup), markup)
        text = _main_text(tree, fast=False) or _body_text(tree)
    return {**about, "text": text.removeprefix(about["title"] + "\n")}


def parsed(markup: str) -> Any:
    """trafilatura takes whole pages only, so a fragment is made one."""
    if markup.count("<") > limits.HTML_TAGS:
        raise UnreadableError(f"more than {limits.HTML_TAGS:,} HTML tags")
    tree = load_html(markup) if "<html" in markup[:_HEAD_CHARACTERS].lower() else None
    tree = load_html(f"<html><body>{markup}</body></html>") if tree is None else tree
    if tree is not None:
        empty_hidden(tree)
        label_secret_cells(tree)
    return tree


def meta_fields(tree: Any) -> dict[str, str]:
    """The page's robots directives, and the status that Pelican reads."""
    tags = [(meta.get("name", "").strip().lower(), meta.get("content", "")) for meta in tree.iter("meta")]
    return {
        "robots": ",".join(content for name, content in tags if name in ("robots", "somsite")),
        "status": dict(tags).get("status", ""),
    }


def _without_boilerplate(tree: Any) -> Any:
    strip_elements(tree, *_BOILERPLATE, with_tail=False)
    for part in tree.xpath(_BANNERS_AND_CODE):
        part.drop_tree()
    return tree


def _repaired(tree: Any, markup: str) -> Any:
    if markup.count("<") > _MOST_INLINE:
        _flatten_large_blocks(tree)
    _drop_table_of_contents(tree)
    _mark_paragraphs(tree)
    _keep_sentences_whole(tree)
    return tree


def _main_text(tree: Any, *, fast: bool) -> str:
    text = trafilatura.extract(tree, fast=fast, include_comments=False) or ""
    return _TABLE_RULES.sub("", text).replace("¶", "")


def _body_text(tree: Any) -> str:
    return "\n".join(text_of_html(tostring(body, encoding="unicode")) for body in tree.xpath("//body"))


def title_of(tree: Any) -> str:
    """The page's title. The site's name is cut off if the page shows which part that is."""
    titles = (" ".join(tree.xpath(f"string({path})").split()) for path in _TITLES)
    title = unescaped(next(filter(None, titles), ""))[:_TITLE_CHARACTERS]
    site = tree.xpath("string(//meta[@property='og:site_name']/@content)").strip().casefold()
    if parts := _SITE_NAME.fullmatch(title):
        headings = (" ".join(heading.text_content().split()).rstrip("¶#") for heading in tree.iter("h1"))
        if parts[2].casefold() == site or parts[1] in headings:
            return parts[1]
    return title


def _whole_book(tree: Any, text: str) -> str:
    """Where a book fills the body with no element around it, trafilatura drops headings and some prose."""
    headings = {" ".join(heading.text_content().split()) for heading in tree.xpath(_CHAPTER_HEADINGS)}
    if len(headings) < _BOOK_HEADINGS or 2 * len(headings.intersection(text.split("\n"))) >= len(headings):
        return ""
    whole = _body_text(tree)
    return whole if len(text) >= _BOOK_SHARE * len(whole) else ""


def _drop_table_of_contents(tree: Any) -> None:
    """Its entries would open the excerpt. Each stands alone, and leads to a heading whose words it has."""
    entries = tree.xpath("//*[self::li or self::div or self::dt]/*[1][self::a][starts-with(@href, '#')]")
    headings = {letters(one.text_content()) for one in tree.iter(*HEADINGS)} if entries else set()
    for entry in entries:
        is_alone = not (_own_bytes(entry.getparent()) or _holds_blocks(entry))
        if is_alone and letters(entry.text_content()) in headings:
            entry.drop_tree()


def _mark_paragraphs(tree: Any) -> None:
    """trafilatura passes over a `div` or `section` of prose, once it has found enough in other elements.

    One counts as a paragraph where it stands among paragraphs, or where the page writes most prose so.
    """
    divisions = [
        division
        for division in tree.xpath("//*[self::div or self::section][text()[normalize-space()]]")
        if _own_bytes(division) >= _PROSE_BYTES and not _holds_blocks(division)
    ]
    is_usual = sum(map(_own_bytes, divisions)) > sum(map(_own_bytes, tree.iter("p")))
    holds_paragraphs = {one: one.find("p") is not None for one in {each.getparent() for each in divisions}}
    for division in divisions:
        is_in_main = next(division.iterancestors("article", "main"), None) is not None
        if is_usual or is_in_main or holds_paragraphs[division.getparent()]:
            division.tag = "p"


def _keep_sentences_whole(tree: Any) -> None:
    """trafilatura drops whatever is named like a menu or a button, even the word for one in a manual."""
    for paragraph in filter(_own_bytes, tree.iter("p")):
        for span in paragraph.iter("span"):
            span.attrib.pop("class", None)


def _own_bytes(element: Any) -> int:
    return len("".join([element.text or "", *(child.tail or "" for child in element)]).strip().encode())


def _holds_blocks(element: Any) -> bool:
    return next(element.iterdescendants(*BLOCKS), None) is not None


def _flatten_large_blocks(tree: Any) -> None:
    """Turns a block with very many inline elements into text, which takes trafilatura quadratic time."""
    blocks = {tree}
    for element in tree.iter(*BLOCKS):
        while element not in blocks:  # Whatever holds a block counts as one.
            blocks.add(element)
            element = element.getparent()
    owners: dict[Any, Any] = {}
    for element in tree.iter():
        if element not in blocks:
            owners[element] = owners.get(parent := element.getparent(), parent)
    for block, count in Counter(owners.values()).items():
        if count > _MOST_INLINE:
            _flatten(block, blocks)


def _flatten(block: Any, blocks: set[Any]) -> None:
    for unshown in list(block.iter(*UNSHOWN, "noscript", "svg", "select")):
        unshown.clear(keep_tail=True)
    texts, kept = [[block.text or ""]], []
    for child in block:
        if child in blocks:
            kept.append(child)
            texts.append([])
        elif isinstance(child.tag, str):
            texts[-1].append("\n" if child.tag == "br" else "".join(child.itertext()))
        texts[-1].append(child.tail or "")
    block[:] = kept
    block.text = "".join(texts[0])
    for child, tail in zip(kept, texts[1:], strict=True):
        child.tail = "".join(tail)
