"""Reads the front matter of a text file, in the dialect of each site generator and note tool."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from generator.sources.formats.dates import iso_date
from generator.sources.formats.values import cell_text, folded

Values = Mapping[str, Any]

_FENCED = re.compile(
    r"\s*+(?:-{3,}[a-z]*|\+{3,}|;;;)[ \t]*\n(.*?)\n(?:-{3,}|\+{3,}|;;;|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL
)
_EMPTY = re.compile(r"\s*+(?:---|\+\+\+)[ \t]*\n\s*+(?:---|\+\+\+)[ \t]*(?:\n|$)")  # as Jekyll needs
# A linter's directive or a licence may stand before the front matter, whose `draft` is still meant.
_COMMENTS_BEFORE_FENCE = re.compile(r"(?:\s*+<!--(?!\s*\.\. )(?>.*?-->))++\s*+(?=---|\+\+\+)", re.DOTALL)
_ENTRY_START = re.compile(r"\n(?=[^\s#-])")
_NESTING_ENTRY = re.compile(r"\w[\w-]*:[ \t]*[\n\[{|>]")
_KEY_AND_VALUE = re.compile(
    r"""^[ \t{]*(?:- |\.\. |:)?["']?(\w[\w-]*)["']?[ \t]*(?:::|[:=：])[ \t]*(.*)$""", re.MULTILINE
)
_LINES = r"(?:{key}.*(?:\n|$)(?:[ \t]+\S.*(?:\n|$))*+)++"
# Pelican's and MkDocs's `Key: value`; also YAML that lacks one of its fences, as Hexo allows.
_HEADER = re.compile(r"\s*+(?:---\n|\+\+\+\n)?(" + _LINES.format(key=r"\w[\w-]* ?[:=]") + r")(?:---\n)?")
_LOGSEQ = re.compile(r"\s*+((?:(?:- )?[ \t]*\w[\w-]*::(?: .*)?(?:\n|$))++)")
_NIKOLA = re.compile(r"\s*+(?:<!--\s*)?((?:\.\. \w+:(?!:).*\n)++)(?:\s*-->)?")
# reST's fields stand first, or under the title and subtitle.
_RST_FIELDS = re.compile(
    r"(?:\s*+(?:\.\. .*\n|(?:[^\w\s]{3,}\n)?.+\n[^\w\s]{3,}[ \t]*\n)){0,4}?\s*+("
    + _LINES.format(key=r":\w[\w -]*:(?!\S)")
    + ")"
)
# Note tools export a page's properties as `Key: value` lines under its heading.
_UNDER_HEADING = re.compile(r"(\s*+# .*\n\s*+)((?:\w[\w ()/-]{0,39}[:：](?: .*)?(?:\n|$)){1,100}+)(?=\n|$)")
_PROPERTY_KEYS = {"status", "tags", "category", "visibility", "draft", "private", "タグ", "ステータス"}
_PROPERTY_CHARACTERS, _PHRASE_BYTES = 120, 30
SHOWN = "shown:"  # It stands before the key of such a property, which no site generator obeys.
_HEADER_KEYS = {"title", "status", "draft", "published", "private"}
_KEYS, _VALUE_ITEMS, _VALUE_CHARACTERS = 500, 200, 2000
# Hugo, Zola and Eleventy keep a site's own keys in these.
_OWN_KEYS = ("params", "extra", "eleventycomputed")


def split_front_matter(text: str, *, is_markup: bool = True) -> tuple[Values, str]:
    """Returns the values and the body. In plain text, `Key: value` lines also stay in the body."""
    text = re.sub(r"\r\n?", "\n", text).replace("\0", "").lstrip("\ufeff")
    if is_markup and (comments := _COMMENTS_BEFORE_FENCE.match(text)):
        text = text[comments.end() :]
    if empty := _EMPTY.match(text):
        return {}, text[empty.end() :]
    if (fenced := _FENCED.match(text)) and (values := parsed(fenced[1])):
        return values, text[fenced.end() :]
    values, rest = _json_object(text) or _unfenced(text) or ({}, text)
    return values, rest if is_markup else text


def split_properties(text: str) -> tuple[dict[str, str], str]:
    """Returns the properties under the heading, and the text without them. Links and sentences stay in it.

    One of them must be a date or have a usual name, and none may recur, since a dialogue looks much the same.
    A note that has nothing else keeps them as its text.
    """
    if not (match := _UNDER_HEADING.match(text)):
        return {}, text
    lines = match[2].strip().split("\n")
    pairs = (re.split("[:：]", line, maxsplit=1) for line in lines)
    values = {folded(key): value.strip()[:_VALUE_CHARACTERS] for key, value in pairs}
    is_dated = any(len(iso_date(value)) == len("YYYY-MM-DD") for value in values.values())
    if len(values) < len(lines) or not (is_dated or _PROPERTY_KEYS & values.keys()):
        return {}, text
    kept = (line for line, value in zip(lines, values.values(), strict=True) if _is_content(value))
    shown = {SHOWN + key: value for key, value in values.items()}
    body = text[match.end() :]
    return shown, match[1] + "\n".join(kept) + "\n" + body if body.strip() else text


def _is_content(value: str) -> bool:
    """Names, tags and dates are short. A decision or a summary is a longer phrase."""
    longest = max(len(phrase.encode("utf-8", "replace")) for phrase in re.split("[,、]", value))
    is_phrase = longest > _PHRASE_BYTES and len(iso_date(value)) <= len("YYYY")
    return is_phrase or len(value) > _PROPERTY_CHARACTERS or "](" in value or "[[" in value


def shown_properties(front: Mapping[str, str]) -> dict[str, str]:
    return {key.removeprefix(SHOWN): value for key, value in front.items() if key.startswith(SHOWN)}


def _json_object(text: str) -> tuple[Values, str] | None:
    if re.match(r'\s*\{\s*"', text):
        with suppress(ValueError, RecursionError):
            values, end = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))
            return values, text[end:]
        block, _, rest = text.partition("\n}")
        return _by_lines(block), rest or text
    return None


def _unfenced(text: str) -> tuple[Values, str] | None:
    for dialect in (_LOGSEQ, _NIKOLA, _HEADER):
        if match := dialect.match(text):
            values = _by_lines(match[1])
            if dialect is _LOGSEQ or _HEADER_KEYS & set(map(folded, values)) or "-\n" in match[0]:
                return values, text[match.end() :]
    if match := _RST_FIELDS.match(text):
        return _by_lines(match[1]), text[: match.start(1)] + text[match.end() :]
    return None


def parsed(block: str) -> Values:
    """Parses TOML, YAML or JSON leniently, so that a slip such as a stray colon publishes no draft."""
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(block)
    return _yaml(block) or _by_entries(block)


def _yaml(block: str) -> Values:
    import yaml

    with suppress(yaml.YAMLError, RecursionError):
        if isinstance(values := yaml.load(block, yaml.BaseLoader), dict):
            return values
    return {}


def _by_entries(block: str) -> Values:
    """Parses each entry by itself, so that a mistake in one does not spoil the others."""
    values: dict[str, Any] = {}
    for entry in _ENTRY_START.split(block):
        values |= (_yaml(entry) if _NESTING_ENTRY.match(entry) else {}) or _by_lines(entry)
    return values


def _by_lines(block: str) -> Values:
    return {key: value.strip().rstrip(",").strip("\"'") for key, value in _KEY_AND_VALUE.findall(block)}


def flattened(values: Values) -> dict[str, str]:
    """Gives each value as text, under a key such as `build.render`.

    Only two levels are read, because YAML's aliases can nest without end.
    """
    return dict(islice(_nested(values), _KEYS)) | {folded(str(key)): _flat(values[key]) for key in values}


def _nested(values: Values) -> Iterator[tuple[str, str]]:
    for key, inner in values.items():
        for name, value in inner.items() if isinstance(inner, dict) else ():
            is_own = folded(str(key)) in _OWN_KEYS
            yield folded(str(name) if is_own else f"{key}.{name}"), _flat(value)


def _flat(value: Any) -> str:
    items = value[:_VALUE_ITEMS] if isinstance(value, list) else [value]
    return cell_text([item for item in items if not isinstance(item, list | dict)])[:_VALUE_CHARACTERS]
