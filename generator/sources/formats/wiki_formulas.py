"""Formulas in a wiki's plain extracts, which hold each twice: a MathML symbol a line, and then its TeX."""

import re

from generator.sources.formats.tex import text_of_tex

_STYLE = r"\{\\(?:display|text|script(?:script)?)style\b"
_INDENTED_LINES = re.compile(r"(?:\n(?:[ \t]{2}.*|(?=\n[ \t]{2})))++\n?")
_BRACE = re.compile(r"\\.|[{}]")
_SHORT_FORMULA = 60  # characters of TeX. A longer one is no part of a sentence.


def without_formula_code(extract: str) -> str:
    if not re.search(_STYLE, extract):
        return extract
    text, parts, position = _INDENTED_LINES.sub(_only_tex, extract), [], 0
    for opening in re.finditer(_STYLE, text):
        if opening.start() >= position:
            end = _closing(text, opening.end())
            tex = text[opening.end() : end].strip()
            parts += [
                text[position : opening.start()],
                text_of_tex(f"${tex}$") if len(tex) <= _SHORT_FORMULA else "",
            ]
            position = end + 1
    return re.sub(" {2,}", " ", "".join([*parts, text[position:]]))


def _only_tex(lines: re.Match[str]) -> str:
    formulas = re.findall(rf"{_STYLE}.*", lines[0])
    return f" {' '.join(formulas)} " if formulas else lines[0]


def _closing(text: str, start: int) -> int:
    """The place of the brace that closes the formula, or else of the line's end."""
    depth, end = 1, text.find("\n", start) % (len(text) + 1)
    for brace in _BRACE.finditer(text, start, end):
        if not (depth := depth + {"{": 1, "}": -1}.get(brace[0], 0)):
            return brace.start()
    return end
