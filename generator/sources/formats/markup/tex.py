"""Turns the TeX in titles, abstracts and a wiki's extracts into plain text."""

import logging
import re
import unicodedata
from functools import cache
from typing import Any

# By Pandoc's rule, so that "$5 and $6" are prices.
_MATH = r"\$\$[^$]{1,2000}\$\$|\$(?=\S)[^$]{1,500}(?<=[^\s\\])\$(?:(?!\d)|(?<=times\$))"
_STYLES = r"emph|text(?:it|bf|tt|sc|rm|su[bp]\w*)|math(?:cal|bb|bf|rm|it|sf|frak)|cite[pt]?|frac|sqrt"
_TEX = re.compile(
    rf"\\(?:{_STYLES}) ?\{{|\{{\\(?:it|bf|em|rm|sc) "
    r"""|(?<=[A-Za-z{])\\["'`^~](?:\{?[aeiouyncAEIOU]\}|[aeiou][a-z])"""
    r"|(?<![\w$])\$(?=\S)[^$\n]{0,200}?\\[a-zA-Z][a-z][^$\n]{0,200}(?<=\S)\$(?!\w)"
)
# These are TeX in a paper, but may be code anywhere else.
_LIKELY_TEX = re.compile(rf"""{_MATH}|[_^]\{{|\\[%&(]|\\["'`^~]\{{?[A-Za-z]|(?<!\S)\{{[A-Z][\w-]*\}}""")
_ABOUT_TEX = re.compile(r"\\(?:documentclass|usepackage|newcommand)\b")
# What TeX would take for a comment, a formula, a column or a space, though abstracts mean it as it stands.
_LITERAL = re.compile(rf"(\\.|{_MATH})|[%$&#]|(?<![\w.}}])~", re.DOTALL)
_LINK_TARGET = re.compile(r"\\href *\{[^{}]*\}")
_ESCAPED_SIGN = re.compile(r"\\([%&#_])")
_MATH_LETTERS = re.compile("[\U0001d400-\U0001d7ffℂℊ-ℓℕℙ-ℝℤℬ-ℳ]")
_PARAGRAPH_END = re.compile(r"(\n[ \t\r]*\n)")
_LONGEST_ABSTRACT, _PARSED_CHARACTERS = 4000, 100_000

logging.getLogger("pylatexenc").addHandler(logging.NullHandler())

_STYLE = r"\{\\(?:display|text|script(?:script)?)style\b"
_INDENTED_LINES = re.compile(r"(?:\n(?:[ \t]{2}.*|(?=\n[ \t]{2})))++\n?")
_BRACE = re.compile(r"\\.|[{}]")
_SHORT_FORMULA = 60  # characters of TeX. A longer one is no part of a sentence.


def without_tex(text: str, *, is_scholarly: bool) -> str:
    """Converts a text that may or may not be TeX. Outside a paper, it takes clearer signs."""
    if "\\" not in text and not (is_scholarly and ("$" in text or "{" in text)):
        return text
    if is_scholarly:
        return text_of_tex(text) if _TEX.search(text) or _LIKELY_TEX.search(text) else text
    if not _TEX.search(text) or _ABOUT_TEX.search(text):
        return text
    # One formula in a long text does not make TeX of its code and its dashes.
    parts = _PARAGRAPH_END.split(text) if len(text) > _LONGEST_ABSTRACT else [text]
    return "".join(text_of_tex(part) if _TEX.search(part) else part for part in parts)


def text_of_tex(tex: str) -> str:
    simple = _ESCAPED_SIGN.sub(r"\1", tex).replace("{", "").replace("}", "")
    if not re.search(r"[\\$~]|--|``|''", simple) or len(tex) > _PARSED_CHARACTERS:
        return simple
    escaped = _LITERAL.sub(lambda sign: sign[1] or f"\\{sign[0]}".replace("~", "textasciitilde{}"), tex)
    try:
        text = _converter().latex_to_text(_LINK_TARGET.sub("", escaped))
    except (LookupError, AttributeError, TypeError, ValueError, RecursionError):  # a command cut short
        text = re.sub(r"\\[a-zA-Z]*|[${}]", "", tex)
    letters = _MATH_LETTERS.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)
    return re.sub(r"[ \xa0]+", " ", letters).strip()


def _fraction(node: Any, l2tobj: Any) -> str:
    """Replaces pylatexenc's own rule, which prints its format string when the parts are missing."""
    return "/".join(l2tobj.nodelist_to_text([part]) for part in node.nodeargd.argnlist)


@cache
def _converter() -> Any:
    from pylatexenc import latex2text

    context = latex2text.get_default_latex_context_db()
    silent = ("cite", "citep", "citet", "ref", "eqref", "footnote", "includegraphics")
    macros = [
        *(latex2text.MacroTextSpec(name, discard=True) for name in silent),
        *(latex2text.MacroTextSpec(name, discard=False) for name in ("url", "texttt", "mbox", "textsf")),
        *(latex2text.MacroTextSpec(name, name) for name in ("TeX", "LaTeX", "log", "ln", "max", "min")),
        latex2text.MacroTextSpec("frac", _fraction),
        latex2text.MacroTextSpec("textasciitilde", "~"),
    ]
    context.add_context_category("abstracts", macros=macros, prepend=True)
    return latex2text.LatexNodes2Text(context)


def without_formula_code(extract: str) -> str:
    """A wiki's plain extract holds each formula twice: as MathML, with a symbol on each line, and as TeX."""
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
