"""Removes from reStructuredText what Sphinx and docutils do not show."""

import re
from collections.abc import Iterator

from generator.sources.formats.web.fragments import text_of_html

_COMMENT = re.compile(r"\.\.(?:$|\s+(?![\[|_]|[\w.:+-]+ ?::(?:\s|$)))")
_UNSHOWN = re.compile(
    r"\.\.\s+(?:(?:todo|meta|ifconfig|testsetup|testcleanup)::|only::(?!.*\b(?:html|not)\b))"
)
_LITERAL = re.compile(r"\.\.\s+(?:code|code-block|sourcecode|parsed-literal)::|(?!\.\.\s).*::$")
_ROBOTS = re.compile(r"^\.\.\s+meta::\n(?:[ \t]+.*\n)*?[ \t]+:robots:(.*)", re.MULTILINE)
_DIRECTIVE = re.compile(
    r"^[ \t]*\.\. (?:[_|].*|([\w:-]+)::(.*))\n(?:[ \t]+:[\w -]+:(?: .*)?\n)*+", re.MULTILINE
)
_OPENS_WITH_PROSE = re.compile(
    r"note|tip|hint|warning|caution|danger|important|attention|admonition|seealso|topic"
)
_CONTENTS = re.compile(r"^\.\. toctree::.*\n(?:[ \t].*\n|\n)*+", re.MULTILINE)
_RAW = re.compile(r"^([ \t]*)\.\. raw::(.*)\n(?:[ \t]+:\w+:.*\n)*+((?:\1[ \t].*\n|\n)*+)", re.MULTILINE)
_INTERPRETED = re.compile(r"(?::[\w:+-]{1,40}:)?``?[~!]?([^`<]{1,300}?)\s*(?:<[^`<>]*>)?``?_{0,2}")
_EMPHASIS = re.compile(r"(?<![\w*])(\*\*?)(?=\w)([^*\n]+)(?<=\S)\1(?!\w)")
_ADORNMENT = re.compile(r"^[ \t]*([^\w\s])\1{2,}[ \t]*$\n?|(?<=\S:):$", re.MULTILINE)


def robots_of(text: str) -> str:
    return found[1] if (found := _ROBOTS.search(text)) else ""


def shown_text(text: str) -> str:
    return "\n".join(_shown_lines(text.split("\n")))


def without_directives(text: str) -> str:
    """Removes each directive's opening and options, and keeps its content."""

    def prose(directive: re.Match[str]) -> str:
        return f"{directive[2].strip()}\n" if _OPENS_WITH_PROSE.fullmatch(directive[1] or "") else ""

    def rendered(raw: re.Match[str]) -> str:
        return f"{text_of_html(raw[3])}\n\n" if "html" in raw[2] else ""

    return _DIRECTIVE.sub(prose, _RAW.sub(rendered, _CONTENTS.sub("", text + "\n")))


def without_marks(text: str) -> str:
    return _EMPHASIS.sub(r"\2", _INTERPRETED.sub(r"\1", _ADORNMENT.sub("", text)))


def documents_named(text: str) -> list[str]:
    return re.findall(r":doc:`(?:[^`<]*<)?([^`<>]+)>?`", text)


def _shown_lines(lines: list[str]) -> Iterator[str]:
    """A comment or a literal block holds all that is indented under its first line."""
    depth, is_hidden = None, False
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        content, indent = line.strip(), len(line) - len(line.lstrip())
        if content and (depth is None or indent <= depth):
            is_hidden = bool(_COMMENT.match(content) or _UNSHOWN.match(content))
            is_empty_comment = content == ".." and not following.strip()
            depth = indent if (is_hidden or _LITERAL.match(content)) and not is_empty_comment else None
        if not (is_hidden and content):
            yield line
