"""Takes the prose from a docstring, without its parameter lists, examples, formulas and markup."""

import inspect
import re

from docstring_parser import ParseError, parse

_PROSE_SECTIONS = ("notes", "note", "warnings")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")
_POINTER = re.compile(r":ref:|:doc:|<https?://|^See (\[|glossary)|^(?:[a-z]|.*:math:).*:math:")
_INLINE = [
    (re.compile(r"\s*:math:`[^`]*`|\s*\[[\w-]+\]_"), ""),
    (re.compile(r"(?::[\w:]+:)?`([^`<]+?)\s*<[^`>]*>`_{0,2}"), r"\1"),
    (re.compile(r":[\w:]+:`~(?:\w+\.)*([^`]*)`"), r"\1"),
    (re.compile(r"(?::[\w:]+:)?`+([^`]*)`+_{0,2}"), r"\1"),
    (re.compile(r"(?<![\w*])\*{1,2}(\w[^*]*)\*{1,2}(?![\w*])"), r"\1"),
    (re.compile(r"\s*::$"), "."),
]


def prose(docstring: str) -> str:
    try:
        parsed = parse(docstring)
    except ParseError:
        return _without_markup(inspect.cleandoc(docstring))
    notes = [section.description or "" for section in parsed.meta if section.args[0] in _PROSE_SECTIONS]
    return _without_markup("\n\n".join([parsed.description or "", *notes]))


def _without_markup(text: str) -> str:
    paragraphs = (_paragraph(block) for block in re.split(r"\n\s*\n", text) if _is_prose(block))
    return "\n".join(filter(None, paragraphs))


def _is_prose(block: str) -> bool:
    """Indented blocks are code, formulas or the bodies of directives; ruled ones are tables or headings."""
    is_list = re.match(r"\s*([-*]|\d\.) ", block)
    return not re.search(r"^\s*(>>>|\.\. |[=+-]{4})", block, re.MULTILINE) and bool(
        is_list or block[:1] != " "
    )


def _paragraph(block: str) -> str:
    text = " ".join(re.sub(r"^\s*[-*] ", "", block, flags=re.MULTILINE).split())
    # "Read more in the User Guide" says nothing about its entry, and a sentence of formulas nothing in words.
    text = " ".join(sentence for sentence in _SENTENCE_END.split(text) if not _POINTER.search(sentence))
    for pattern, replacement in _INLINE:
        text = pattern.sub(replacement, text)
    # What is left of "Where::" says nothing without its formula.
    return text if " " in text else ""
