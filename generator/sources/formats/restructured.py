"""What Sphinx and docutils do not show of reStructuredText."""

import re
from collections.abc import Iterator

_COMMENT = re.compile(r"\.\.(?:$|\s+(?![\[|_]|[\w.:+-]+ ?::(?:\s|$)))")
_UNSHOWN = re.compile(
    r"\.\.\s+(?:(?:todo|meta|ifconfig|testsetup|testcleanup)::|only::(?!.*\b(?:html|not)\b))"
)
_LITERAL = re.compile(r"\.\.\s+(?:code|code-block|sourcecode|parsed-literal)::|(?!\.\.\s).*::$")
_ROBOTS = re.compile(r"^\.\.\s+meta::\n(?:[ \t]+.*\n)*?[ \t]+:robots:(.*)", re.MULTILINE)


def robots_of(text: str) -> str:
    return found[1] if (found := _ROBOTS.search(text)) else ""


def shown_text(text: str) -> str:
    return "\n".join(_shown_lines(text.split("\n")))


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
