"""Markdown, reStructuredText and plain text, with any front matter."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import Any

from markdown_it import MarkdownIt

from generator.sources.formats.dates import iso_date
from generator.sources.formats.markup.comments import has_components, without_comments
from generator.sources.formats.markup.dialects import as_commonmark, with_blocks_opened
from generator.sources.formats.markup.front_matter import flattened, split_front_matter
from generator.sources.formats.markup.rst import (
    documents_named,
    robots_of,
    shown_text,
    without_directives,
    without_marks,
)
from generator.sources.formats.web.fragments import (
    WIKI_SCHEME,
    links_in_tree,
    shown_tree,
    text_of_tree,
    with_strays_escaped,
)

_HEADLINE = re.compile(r"(?:[=*#-]{3,}\n)?([^\n]{1,120})(?<![.。])\n(?:[=*#-]{3,})?[ \t]*\n")
_RUN_CELL = re.compile(r"^(`{3,})\{\w.*\n(?:(?!\1).*\n)*+\1?", re.MULTILINE)
_DATE_KEYS = ("date", "date.created", "publishdate", "pubdate", "published", "created")
_renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_mdx_renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
_HEADING_WITHIN = 5000  # characters


def read_markdown(text: str) -> dict[str, Any]:
    values, body = split_front_matter(text)
    return read_body(flattened(values), body)


def hides_code(front: Mapping[str, str]) -> bool:
    """Quarto then shows only what the cells print."""
    return "false" in (front.get("execute.echo", "").lower(), front.get("execute.include", "").lower())


def read_body(front: Mapping[str, str], body: str) -> dict[str, Any]:
    body = "\n".join(map(str.rstrip, body.split("\n")))
    renderer = _mdx_renderer if has_components(body) else _renderer
    body = _RUN_CELL.sub("", body) if hides_code(front) else body
    markup = with_strays_escaped(renderer.render(as_commonmark(without_comments(with_blocks_opened(body)))))
    tree = shown_tree(markup)
    links, heading = links_in_tree(tree), None if front.get("title") else _heading(tree)
    title = "" if heading is None else text_of_tree(heading)
    if heading is not None:
        heading.clear(keep_tail=True)
    is_headline = heading is not None and heading.tag != "h1"
    return {**_described(front, title, text_of_tree(tree)), "is_headline": is_headline, "links": links}


def _heading(tree: Any) -> Any:
    """The first one, if it is of the top level, or opens the text."""
    for heading in islice(tree.iter("h1", "h2", "h3"), 1):
        before = "".join(heading.xpath("preceding::text()")).strip()
        if not before or (heading.tag == "h1" and len(before) < _HEADING_WITHIN):
            return heading
    return None


def read_plain(text: str) -> dict[str, Any]:
    values, body = split_front_matter(text, is_markup=False)
    return _headlined(flattened(values), body)


def read_rst(text: str) -> dict[str, Any]:
    values, body = split_front_matter(text)
    shown = shown_text(body)
    found = _headlined(flattened({"robots": robots_of(body), **values}), without_directives(shown))
    links = [WIKI_SCHEME + name for name in documents_named(shown)]
    return {
        **found,
        "title": without_marks(found["title"]),
        "text": without_marks(found["text"]),
        "links": links,
    }


def _headlined(front: Mapping[str, str], body: str) -> dict[str, Any]:
    """A short first line that stands apart is the title."""
    body = body.lstrip()
    if not front.get("title") and (headline := _HEADLINE.match(body)):
        return {**_described(front, headline[1], body[headline.end() :]), "is_headline": True}
    return _described(front, "", body)


def _described(front: Mapping[str, str], title: str, text: str) -> dict[str, Any]:
    date = next(filter(None, (iso_date(front.get(key, "")) for key in _DATE_KEYS)), "")
    return {"title": front.get("title") or title, "text": text, "date": date, "front": front}
