"""Markdown, reStructuredText and plain text, with any front matter."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import Any

from markdown_it import MarkdownIt

from generator.sources.formats.dates import iso_date
from generator.sources.formats.markup.comments import has_components, without_comments
from generator.sources.formats.markup.dialects import as_commonmark, with_blocks_opened
from generator.sources.formats.markup.front_matter import (
    SHOWN,
    flattened,
    split_front_matter,
    split_properties,
)
from generator.sources.formats.markup.rst import (
    documents_named,
    robots_of,
    shown_text,
    without_directives,
    without_marks,
)
from generator.sources.formats.outlines import headings_in_text, headings_in_tree, letters, slug, with_slugs
from generator.sources.formats.values import unaccented
from generator.sources.formats.web.fragments import (
    WIKI_SCHEME,
    links_in_tree,
    shown_tree,
    text_of_tree,
    with_false_tags_escaped,
)

_HEADLINE = re.compile(r"(?:[=*#-]{3,}\n)?([^\n]{1,120})(?<![.。])\n(?:[=*#-]{3,})?[ \t]*\n")
_RUN_CELL = re.compile(r"^[ \t>]*+(`{3,}+) ?\{\w.*\n(?:(?![ \t>]*+\1).*\n)*+[ \t>]*+\1?", re.MULTILINE)
_INLINE_RUN = re.compile(r"(?<!`)`(?:r|\{\w+\}) [^`\n]+`(?!`)")  # Readers see only its value.
_HIDES_CODE = re.compile(
    r"opts_chunk\$set\([^`]{0,1000}?\b(?:echo|include)\s*=\s*F(?:ALSE)?\b"
    r"|^[ \t]*+(?:echo|include): *(?i:false|no)\b",
    re.MULTILINE,
)
_TAGS = {
    # It opens or ends its line, beside any other tags.
    "private": r"^(?:#\S++ )*?#private(?:/\S*)?(?!\S)|(?<!\S)#private(?:/\S*)?(?:,? #\S++){0,20}$",
    "draft": r"^#draft$",
}
# Beside other tags it may be a subject, as in "#nfl #draft", so these lines are judged with the front matter.
_TAGS_WITH_DRAFT = re.compile(r"^(?=.*[#/]draft\b)#\S++(?: #\S++)*+$", re.MULTILINE)
_DATE_KEYS: tuple[str, ...] = ("date", "date.created", "publishdate", "pubdate", "published", "created")
_DATE_KEYS += tuple(
    SHOWN + key for key in (*_DATE_KEYS, "createdtime", "datecreated", "日付", "作成日", "作成日時")
)
_renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_mdx_renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
_OWN_ANCHOR = re.compile(r"^#{1,6} (.{1,300}?)\{:? ?#([^\s{}]+)[^{}\n]*\}$", re.MULTILINE)
_HEADING_WITHIN = 5000  # characters


def read_markdown(text: str) -> dict[str, Any]:
    values, body = split_front_matter(text)
    properties, body = split_properties(body)
    front = flattened(values) | properties
    return read_body(front, body, shows_code=not hides_code(front, text))


def hides_code(front: Mapping[str, str], source: str) -> bool:
    """Whether Quarto or knitr is told to show only what the cells print, anywhere in the document."""
    is_set = "false" in (front.get("execute.echo", "").lower(), front.get("execute.include", "").lower())
    return is_set or bool(_HIDES_CODE.search(source))


def read_body(front: Mapping[str, str], body: str, *, shows_code: bool) -> dict[str, Any]:
    body = "\n".join(map(str.rstrip, body.split("\n")))
    renderer = _mdx_renderer if has_components(body) else _renderer
    body = _INLINE_RUN.sub("", body) if _RUN_CELL.search(body) else body
    body = body if shows_code else _RUN_CELL.sub("", body)
    markup = with_false_tags_escaped(
        renderer.render(as_commonmark(without_comments(with_blocks_opened(body))))
    )
    tree = shown_tree(markup)
    front = {**front, **_withholding_tags(markup)}
    links, heading = links_in_tree(tree), None if front.get("title") else _heading(tree)
    anchors = {letters(title): anchor for title, anchor in _OWN_ANCHOR.findall(body)}
    outline = with_slugs(headings_in_tree(tree), lambda title: anchors.get(letters(title)) or slug(title))
    title = "" if heading is None else text_of_tree(heading)
    if heading is not None:
        heading.clear(keep_tail=True)
    is_headline = heading is not None and heading.tag != "h1"
    found = _described(front, title, text_of_tree(tree))
    return {**found, "is_headline": is_headline, "links": links, "outline": outline}


def _withholding_tags(markup: str) -> dict[str, str]:
    """Note tools take tags from the text too. Inside a sentence or code, `#private` is only a word."""
    if not re.search("#private|[#/]draft", markup, re.IGNORECASE):
        return {}
    tree = shown_tree(markup.replace("\n", "<br>"))
    for code in list(tree.iter("pre", "code")):
        code.clear(keep_tail=True)
        code.text = "code"
    lines = text_of_tree(tree).lower()
    marks = {tag: "true" for tag, pattern in _TAGS.items() if re.search(pattern, lines, re.MULTILINE)}
    tags = " ".join(_TAGS_WITH_DRAFT.findall(lines))
    return marks or ({":tags": tags} if tags else {})


def _heading(tree: Any) -> Any:
    """The first heading, if it is of the top level or opens the text."""
    for heading in islice(tree.iter("h1", "h2", "h3"), 1):
        before = "".join(heading.xpath("preceding::text()")).strip()
        if not before or (heading.tag == "h1" and len(before) < _HEADING_WITHIN):
            return heading
    return None


def read_plain(text: str) -> dict[str, Any]:
    values, body = split_front_matter(text, is_markup=False)
    return {**_headlined(flattened(values), body), "outline": headings_in_text(body.lstrip())}


def read_rst(text: str) -> dict[str, Any]:
    values, body = split_front_matter(text)
    shown = shown_text(body)
    prose = without_directives(shown)
    found = _headlined(flattened({"robots": robots_of(body), **values}), prose)
    headings = headings_in_text(prose.lstrip())
    outline = [(without_marks(title), level, "", without_marks(rest)) for title, level, _, rest in headings]
    links = [WIKI_SCHEME + name for name in documents_named(shown)]
    return {
        **found,
        "title": without_marks(found["title"]),
        "text": without_marks(found["text"]),
        "links": links,
        "outline": with_slugs(outline, _docutils_anchor),
    }


def _docutils_anchor(title: str) -> str:
    return re.sub(r"^[-\d]+|-+$", "", re.sub(r"[^a-z\d]+", "-", unaccented(title).lower()))


def _headlined(front: Mapping[str, str], body: str) -> dict[str, Any]:
    """A short first line that stands apart is the title."""
    body = body.lstrip()
    if not front.get("title") and (headline := _HEADLINE.match(body)):
        return {**_described(front, headline[1], body[headline.end() :]), "is_headline": True}
    return _described(front, "", body)


def _described(front: Mapping[str, str], title: str, text: str) -> dict[str, Any]:
    date = next(filter(None, (iso_date(front.get(key, "")) for key in _DATE_KEYS)), "")
    return {"title": front.get("title") or title, "text": text, "date": date, "front": front}
