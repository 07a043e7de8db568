"""Markdown and plain text, with any front matter."""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import yaml
from markdown_it import MarkdownIt

from generator.sources.formats.columns import folded
from generator.sources.formats.dates import iso_date
from generator.sources.formats.metadata import is_draft
from generator.sources.formats.rows import cell_text
from generator.sources.formats.snippets import text_of_html

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_KEY_AND_VALUE = re.compile(r"^(\w[\w-]*)[ \t]*[:=：][ \t]*(.*)$", re.MULTILINE)
_FIRST_HEADING = re.compile(r"<h([1-3])>(.*?)</h\1>", re.DOTALL)
_HEADLINE = re.compile(r"(?:[=*#-]{3,}\n)?([^\n]{1,120})(?<![.。])\n(?:[=*#-]{3,})?[ \t]*\n")
_TEMPLATE_TAG = re.compile(r"\{%[^{}\n]*%\}|\{\{[<%][^{}\n]*\}\}")
_renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_HEADING_WITHIN = 5000  # characters
_VALUE_ITEMS, _VALUE_CHARACTERS = 200, 2000


def read_markdown(text: str) -> dict[str, Any]:
    front, body = _split(text)
    markup = _renderer.render(_TEMPLATE_TAG.sub("", body))
    title = ""
    heading = _FIRST_HEADING.search(markup[:_HEADING_WITHIN])
    if heading and not front.get("title") and (heading[1] == "1" or heading.start() == 0):
        title, markup = text_of_html(heading[2]), markup[: heading.start()] + markup[heading.end() :]
    return _described(front, title, text_of_html(markup))


def read_plain(text: str) -> dict[str, Any]:
    """A short first line that stands apart is the title."""
    front, body = _split(text)
    body = body.lstrip()
    if not front.get("title") and (headline := _HEADLINE.match(body)):
        return _described(front, headline[1], body[headline.end() :])
    return _described(front, "", body)


def _described(front: Mapping[str, str], title: str, text: str) -> dict[str, Any]:
    return {
        "title": front.get("title") or title,
        "text": text,
        "date": iso_date(front.get("date", "")),
        "draft": is_draft(front),
        "front": front,
    }


def _split(text: str) -> tuple[dict[str, str], str]:
    text = re.sub(r"\r\n?", "\n", text).replace("\0", "")
    match = _FRONT_MATTER.match(text)
    front = _front_matter(match[1], match[2]) if match else {}
    if not (match and front):
        return {}, text
    return {folded(str(key)): _flat(value) for key, value in front.items()}, text[match.end() :]


def _front_matter(fence: str, block: str) -> Mapping[Any, Any]:
    with suppress(yaml.YAMLError, tomllib.TOMLDecodeError):
        values = tomllib.loads(block) if fence == "+++" else yaml.load(block, yaml.BaseLoader)
        if isinstance(values, dict):
            return values
    # One slip, such as a colon in the title, must not publish a draft.
    return {key: value.strip().strip("\"'") for key, value in _KEY_AND_VALUE.findall(block)}


def _flat(value: Any) -> str:
    """Nested values are dropped: YAML's aliases can make them endless."""
    items = value[:_VALUE_ITEMS] if isinstance(value, list) else [value]
    return cell_text([item for item in items if not isinstance(item, list | dict)])[:_VALUE_CHARACTERS]
