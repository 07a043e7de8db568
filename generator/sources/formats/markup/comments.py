"""Removes the comments of Markdown's dialects and of template languages, which no reader sees."""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

Spans = list[tuple[int, int]]

_END = r"|\Z"
# Each opening, and what closes it. Without `_END`, an opening that is never closed is only text.
# `inner` opens a block that has a closing of its own, and a `branch` closes only the outermost.
_OF_TEMPLATES = {
    r"\{%-?\s*comment\b": r"\{%-?\s*(?:(?P<inner>comment\b)|endcomment\s*-?%\})" + _END,  # Liquid
    r"\{%-?\s*if false\s*-?%\}": r"\{%-?\s*(?:(?P<inner>if\b)|(?:endif|(?P<branch>else))\s*-?%\})",
    r"\{%-?\s*#": r"%\}",
    r"\{\{-?\s*/\*": r"\*/\s*-?\}\}",  # Hugo
    r"\{\{[<%]\s*(?:comment|hidden|hide)\s*[>%]\}\}": r"\{\{[<%]\s*/(?:comment|hidden|hide)\s*[>%]\}\}",
    r"\{#(?![\w:.-]+(?: [^{}#\n]*+)?\})": r"#\}",  # Nunjucks, Tera and Jinja; but {#this} is a heading's id
    r"\{\{!--": r"--\}\}",  # Handlebars
}
_OF_MARKDOWN = {
    **_OF_TEMPLATES,
    r"<!--": r"-->",
    r"(?<![^\n])%%": r"%%" + _END,  # Obsidian
    r"(?<![\d%])%%": r"%%",
    r"(?<=\d)%%(?=[^\W\d][^%\n]*+%%|[^%\n]++(?<!\d)%%)": r"%%",  # but "5%% or 7%%" are figures
    r"\{\s*/\*": r"\*/\s*\}",  # MDX
    r"(?<![^\n])import (?:\{[^{}]{0,999}\})?[^\n]{0,200}?['\"](?=;?\n)": r"\n\s*\n" + _END,  # and its script
    r"(?<![^\n])export (?:const|default|function) ": r"\n\s*\n" + _END,
    r"<%#": r"%>",  # EJS
    r"\{::comment\}": r"\{:/(?:comment)?\}" + _END,  # kramdown
    r"#\+(?:BEGIN_COMMENT|begin_comment)": r"#\+(?i:end_comment)" + _END,  # Logseq
    r"(?<![^\n])(?:% |\[(?://|comment)\]: (?:#|<>))": r"\n" + _END,  # MyST; a link that nothing uses
    # Quarto's hidden blocks, and a speaker's notes
    r"(?<![^\n]):::+ *(?:\{[^{}\n]*\.)?(?:(?:content-)?hidden|notes)(?![\w.-])": (
        r"\n *:::++ *+(?:(?P<inner>[^\n])|(?=\n|\Z))" + _END
    ),
}
_HINT = re.compile(r"%[% #]|<!--|\{[%#:{]|/\*|#\+|\]: [#<]|:::|``` ?\{|port ")
_TEMPLATE_HINT = re.compile(r"\{[%#{]")
_HTML_CODE = re.compile(r"<(pre|code|style|script)\b(?:[^<]++|<(?!/\1))*+", re.IGNORECASE)
_INLINE_CODE = re.compile(r"(?<![`\\])(`++)(?:[^`\n]++|\n(?!\s*\n)|(?!\1(?!`))`++){1,200}?\1(?!`)")
# Quarto, knitr and MyST run such a cell, and show at most what it prints.
_UNSHOWN_CELL = re.compile(
    r"^[ \t>]*+```++ ?\{\w[^`]{0,500}?"
    r"(?:\b(?:echo|include) *[:=] *(?i:false|f)\b|\b(?:remove|hide)[-_](?:cell|input)\b)"
    r".*?(?:^[ \t>]*+```+|\Z)",
    re.MULTILINE | re.DOTALL,
)


def without_comments(markdown: str) -> str:
    """Code that shows a comment's syntax stays as it is."""
    if not _HINT.search(markdown):
        return markdown
    markdown = _UNSHOWN_CELL.sub("", markdown) if "```" in markdown else markdown
    return _without(_OF_MARKDOWN, markdown, code_spans)


def without_template_comments(html: str) -> str:
    if not _TEMPLATE_HINT.search(html):
        return html
    return _without(_OF_TEMPLATES, html, lambda html: [code.span() for code in _HTML_CODE.finditer(html)])


def _without(comments: Mapping[str, str], text: str, find_code: Callable[[str], Spans]) -> str:
    # With each group at its end, the search can skip to the first character that the openings share.
    openings = re.compile("|".join(f"{opening}()" for opening in comments))
    if not openings.search(text):
        return text
    closings = dict(enumerate(map(re.compile, comments.values()), 1))
    code, kept, start, position = find_code(text), [], 0, 0
    while opening := openings.search(text, position):
        kind, position = opening.lastindex or 0, opening.end()
        if kind not in closings or _is_code(opening.start(), code):
            continue
        if closing := _closing(closings[kind], text, position):
            kept.append(text[start : opening.start()])
            start = position = closing.end()
        else:
            del closings[kind]  # No later one is closed either.
    return "".join([*kept, text[start:]])


def _closing(marks: re.Pattern[str], text: str, start: int) -> re.Match[str] | None:
    depth, mark = 0, None
    for mark in marks.finditer(text, start):
        if mark.lastgroup == "inner":
            depth += 1
        elif not depth:
            break
        elif mark.lastgroup != "branch":
            depth -= 1
    return mark


def has_components(text: str) -> bool:
    """MDX indents what stands inside its tags, and has no indented code."""
    return bool(re.search(r"\{/\*|^</[A-Z][a-z]", text, re.MULTILINE))


def code_spans(text: str) -> Spans:
    if not re.search(r"`|~~~| {4}|\t", text):
        return []
    lines = [0, *(end.end() for end in re.finditer("\n", text)), len(text)]
    spans, is_mdx = [], has_components(text)
    for token in _block_parser().parse(text):
        start, end = (lines[line] for line in token.map or (0, 0))
        if token.type == "fence" or (token.type == "code_block" and not is_mdx):
            spans.append((start, end))
        elif token.type in ("inline", "code_block"):
            spans += [code.span() for code in _INLINE_CODE.finditer(text, start, end)]
    return spans


@cache
def _block_parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["inline", "html_block"])


def _is_code(position: int, spans: Spans) -> bool:
    before = bisect_right(spans, position, key=lambda span: span[0])
    return before > 0 and position < spans[before - 1][1]
