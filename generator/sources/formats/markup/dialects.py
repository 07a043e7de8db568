"""Rewrites the syntax of Obsidian, MDX, MkDocs, MyST, Quarto and the template languages as CommonMark."""

import re
from collections.abc import Callable
from urllib.parse import quote

from generator.sources.formats.markup.comments import code_spans
from generator.sources.formats.markup.tex import text_of_tex
from generator.sources.formats.web.fragments import WIKI_SCHEME

_HELD = re.compile("\0(\\d+)\0")
_INDENTED_BLOCK = re.compile(
    r"""^(?:(?:!!!|\?\?\?\+?) ?[\w -]+|===[!+]* )(?:"(.*)")?\n++((?:(?: {4}|\t).*\n*+)++)""", re.M
)
_PROSE_FENCE = re.compile(
    r"^(`{3,})(?:\{(?:note|tip|hint|warning|caution|danger|important|attention|admonition|seealso|dropdown)\}|ad-\w+)"
    r"(.*)\n(?::[\w-]+:.*\n)*+((?:(?!\1|`{3,}\{).*\n)*+)\1",
    re.MULTILINE,
)
_DRAWN_FENCE = re.compile(r"(?:```|~~~) *\{?(?:dataview|mermaid|query|tasks|toctree|tableofcontents|=html)")
_MARKS_IN_CODE = re.compile(r"^[ \t]*(?:#|//)\| ?[\w.-]+:.*\n|\{%-? *(?:end)?raw *-?%\}", re.MULTILINE)
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_COMPONENT = re.compile(
    rf"""</?([A-Z][a-z][\w.]*+)((?:\s++[\w-]++(?:=(?:"[^"]*+"|'[^']*+'|{_BRACES}))?)*+)\s*(/?)>"""
)
_NESTING = 4  # of admonitions


def _wiki_link(link: re.Match[str]) -> str:
    target, _, alias = link[2].replace("\\|", "|").partition("|")
    page, _, heading = target.partition("#")
    shown = "" if link[1] else alias or page.rpartition("/")[2] or heading
    return f"[{shown}]({WIKI_SCHEME}{quote(page.strip())})"


def _reference(tag: re.Match[str]) -> str:
    return WIKI_SCHEME + quote(tag[1])


def _formula(math: re.Match[str]) -> str:
    return re.sub(r"[\\*_<\[`]", r"\\\g<0>", text_of_tex(math[0]))


# Each pattern, after a text without which it cannot match, and what takes its place.
_RULES: list[tuple[str, str, str | Callable[[re.Match[str]], str]]] = [
    ("[[", r"(!?)\[\[(?!\s|\w+\]\]\()([^\[\]\n]{1,300})\]\]", _wiki_link),
    ("{", r"""\{\{[<%] *(?:rel)?ref +(?:path=)?"?([^"{}]+?)"? *[>%]\}\}""", _reference),
    (
        "{%",
        r"\{%-? *(?:post_url|link) +(\S+) *-?%\}",
        _reference,
    ),
    ("{{", r"""\{\{ *["']([^"'{}]*)["'] *\| *(?:relative_url|absolute_url|prepend[^{}]*) *\}\}""", r"\1"),
    ("{", r"\{\{[<%](?:[^{}]|\{[^{}]*+\}){0,2000}?[>%]\}\}|\{%[^{}]{0,2000}?%\}|\{\{[^{}]{1,2000}\}\}", ""),
    ("[!", r"(?m)^([> ]*> *)\[![\w-]+(?:\|[^\]\n]*)?\][+-]?", r"\1"),  # Obsidian's and GitHub's callouts
    (":::", r"(?m)^[ \t]*:{3,} *(?:\{[^{}\n]*\}|[\w-]*)(?:\[(.*)\])?(?:\{[^{}\n]*\})?(.*)", r"\n\1\2\n"),
    ("{", r"\{(?::| ?[#.][^\W\d]| ?(?:width|height|target|fig-\w+)=)[^{}\n]{0,300}\}", ""),  # attributes
    ("}", r"\{[a-z][\w:-]*\}(?=[\0`])", ""),  # MyST's roles
    (")=", r"(?m)^\([\w:.-]+\)=$", ""),
    ("[^", r"\[\^[\w-]+\]:?", ""),  # footnotes
    ("^", r"(?m)(?:^| )\^[A-Za-z\d-]+$", ""),  # Obsidian's ids of blocks
    ("==", r"(?<![=\w])==(?=[^\s=])([^=\n]+)(?<=\S)==(?!=)|(?<=[^\0-~])==([^=\n]+)==", r"\1\2"),
    ("::", r"(?m)^[ \t]*(?:id|collapsed|heading|logseq\.[\w-]+):: .*\n?", ""),
    ("", r"(?m)^(?:\[TOC\]|-*8<-+ .*)$", ""),
    (
        "$",
        r"\$\$[^$\0]{1,2000}\$\$|(?<![\w$])\$(?=\S)[^$\n\0]{0,200}?\\[a-zA-Z][^$\n\0]{0,200}(?<=\S)\$",
        _formula,
    ),
]


def with_blocks_opened(markdown: str) -> str:
    """Unwraps the admonitions of MkDocs and MyST. They look like code, so their comments would be kept."""

    def dedented(block: re.Match[str]) -> str:
        return f"{block[1] or ''}\n\n" + re.sub(r"(?m)^(?: {4}|\t)", "", block[2]) + "\n"

    for _ in range(_NESTING):
        markdown, blocks = _INDENTED_BLOCK.subn(dedented, markdown)
        markdown, fences = _PROSE_FENCE.subn(r"\2\n\n\3", markdown)
        if not blocks + fences:
            break
    return markdown


def as_commonmark(markdown: str) -> str:
    """Code stays as it is: while the rules run, each piece is replaced by its number between two NULs."""
    if not _may_be_a_dialect(markdown):
        return markdown
    spans = code_spans(markdown)
    held: list[str] = []
    prose = [markdown[: spans[0][0]] if spans else markdown]
    for (start, end), (following, _) in zip(spans, [*spans[1:], (len(markdown), 0)], strict=False):
        code = markdown[start:end].rstrip("\n")
        prose += [f"\0{len(held)}\0", markdown[start + len(code) : following]]
        held.append("" if _DRAWN_FENCE.search(code.partition("\n")[0]) else _MARKS_IN_CODE.sub("", code))
    text = _without_components("".join(prose))
    for sign, pattern, replacement in _RULES:
        text = re.sub(pattern, replacement, text) if sign in text else text
    return _HELD.sub(lambda number: held[int(number[1])], text)


def _may_be_a_dialect(markdown: str) -> bool:
    """Finding the code costs half as much as rendering, and most texts need none of this."""
    has_marks = any(sign in markdown and re.search(pattern, markdown) for sign, pattern, _ in _RULES)
    has_cells = _DRAWN_FENCE.search(markdown) or _MARKS_IN_CODE.search(markdown)
    return bool(has_marks or has_cells or re.search(r"</[A-Z]|/>", markdown))


def _without_components(text: str) -> str:
    """Drops MDX's tags, but not `Option<Box>`. A tag that hides its content is left for the HTML reader."""
    closed = set(re.findall(r"</([A-Z][\w.]*)>", text))
    hiding = {tag[1] for tag in _COMPONENT.finditer(text) if re.search(r"\shidden\b|display:", tag[2])}

    def dropped(tag: re.Match[str]) -> str:
        return "" if (tag[1] in closed or tag[3]) and tag[1] not in hiding else tag[0]

    return _COMPONENT.sub(dropped, text)
