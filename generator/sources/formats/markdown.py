"""Markdown, reStructuredText and plain text, with any front matter."""

import re
from collections.abc import Mapping
from typing import Any

from markdown_it import MarkdownIt

from generator.sources.formats.comments import without_comments
from generator.sources.formats.dates import iso_date
from generator.sources.formats.front_matter import flattened, split_front_matter
from generator.sources.formats.restructured import robots_of, shown_text
from generator.sources.formats.snippets import text_of_html

_FIRST_HEADING = re.compile(r"<h([1-3])>(.*?)</h\1>", re.DOTALL)
_HEADLINE = re.compile(r"(?:[=*#-]{3,}\n)?([^\n]{1,120})(?<![.。])\n(?:[=*#-]{3,})?[ \t]*\n")
_TEMPLATE_TAG = re.compile(r"\{%[^{}\n]*%\}|\{\{[<%][^{}\n]*\}\}")
_renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_HEADING_WITHIN = 5000  # characters


def read_markdown(text: str) -> dict[str, Any]:
    values, body = split_front_matter(text)
    front = flattened(values)
    markup = _renderer.render(_TEMPLATE_TAG.sub("", without_comments(body)))
    title = ""
    heading = _FIRST_HEADING.search(markup[:_HEADING_WITHIN])
    if heading and not front.get("title") and (heading[1] == "1" or heading.start() == 0):
        title, markup = text_of_html(heading[2]), markup[: heading.start()] + markup[heading.end() :]
    return _described(front, title, text_of_html(markup))


def read_plain(text: str) -> dict[str, Any]:
    values, body = split_front_matter(text, is_markup=False)
    return _headlined(flattened(values), body)


def read_rst(text: str) -> dict[str, Any]:
    values, body = split_front_matter(text)
    return _headlined(flattened({"robots": robots_of(body), **values}), shown_text(body))


def _headlined(front: Mapping[str, str], body: str) -> dict[str, Any]:
    """A short first line that stands apart is the title."""
    body = body.lstrip()
    if not front.get("title") and (headline := _HEADLINE.match(body)):
        return _described(front, headline[1], body[headline.end() :])
    return _described(front, "", body)


def _described(front: Mapping[str, str], title: str, text: str) -> dict[str, Any]:
    date = iso_date(front.get("date", ""))
    return {"title": front.get("title") or title, "text": text, "date": date, "front": front}
