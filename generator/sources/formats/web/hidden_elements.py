"""Empties the elements of an HTML tree that a browser does not show."""

import operator
import re
import sys
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

_MAY_HIDE = re.compile(r"display|visibility", re.IGNORECASE)
_HIDING_VALUES = {"display": ("none",), "visibility": ("hidden", "collapse")}
# A brace or a semicolon counts for nothing in a comment, a string, an address or an escape.
_OPAQUE = re.compile(
    r"""/\*.*?(?:\*/|\Z) | "(?:[^"\\\n]++|\\.)*+"? | '(?:[^'\\\n]++|\\.)*+'?
      | \\(?P<code>[0-9a-f]{1,6})\s? | \\. | \((?<=url\() \s*+ (?!["']) (?:[^)\\]++|\\.)*+ \)?""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_UP_TO_A_BRACE = re.compile(r"([^{}]*+)([{}]?)")
_AT_RULE = re.compile(r"@([\w-]+) ?(.*)")
# Browsers ignore a declaration with any other ending, such as the hacks for Internet Explorer.
_DECLARATION = re.compile(r";\s*+(display|visibility)\s*+:\s*+([^;!?]++)(!\s*+important\s*+)?(?![^;])")
_NEGATION = re.compile(r"(?<=:not)\([^()]*+\)")
_HIDING_CLASSES = (".hidden", ".d-none", ".is-hidden")
_AT_SOME_WIDTHS = re.compile(r":|\bd-(?:sm|md|lg|x+l)-")  # Tailwind's and Bootstrap's classes
_SIMPLE_SELECTOR = re.compile(r"\w*([.#][\w-]+)")
_SELECTOR_CHARACTERS = 200  # of a parent, so that nesting cannot multiply them
_SCREEN_PIXELS, _PIXELS_AN_EM = 1280, 16
_WIDTH_TEST = re.compile(r"\((min-|max-|)(?:device-)?width ?(:|[<>]=?) ?(\d+(?:\.\d+)?)(px|r?em|)\)")
_COMPARISONS = {
    **dict.fromkeys(("min-:", ">="), operator.ge),
    **dict.fromkeys(("max-:", "<="), operator.le),
    ">": operator.gt,
    "<": operator.lt,
}


class _Rule(NamedTuple):
    """One `display` or `visibility` declaration, with its selector or list of selectors."""

    selector: str
    name: str
    hides: bool
    applies: bool  # on a desktop's screen
    priority: tuple[bool, bool]  # whether it is important, and whether it stands outside every layer


class _Block(NamedTuple):
    selectors: str = ""
    applies: bool = True
    layered: bool = False


def empty_hidden(tree: Any) -> None:
    hides = cache(partial(_hides, {*_HIDING_CLASSES, *_hiding_selectors(tree)}))
    elements = (element for body in tree.getroottree().iter("body") for element in body.iterdescendants("*"))
    for element in [one for one in elements if one.tag == "template" or any(map(hides, one.items()))]:
        if not _is_shown_later(element):
            element.clear(keep_tail=True)


def _hides(selectors: set[str], attribute: tuple[str, str]) -> bool:
    match attribute:
        case "hidden", value:
            return value != "until-found"
        case "id", value:
            return f"#{value}" in selectors
        case "class", value if not _AT_SOME_WIDTHS.search(value):
            return any(f".{name}" in selectors for name in value.split())
        case "style", value if _MAY_HIDE.search(value):
            return any(rule.hides for rule in _rules(value, _Block()))
    return False


def _is_shown_later(element: Any) -> bool:
    """True for a tab, a part that React streams, and a whole page that waits for its script."""
    is_part = element.get("role") == "tabpanel" or element.get("id", "").startswith("S:")
    return is_part or element.tag == "main" or element.find(".//main") is not None


def _hiding_selectors(tree: Any) -> set[str]:
    """The classes and ids that the page's own style sheets hide, and that no other rule can show again."""
    winners: dict[tuple[str, str], _Rule] = {}
    shown_again = set()
    for style in tree.xpath("//style[not(ancestor::noscript)]"):
        for rule in _sheet_rules(style.text or "", style.get("media", "")):
            if rule.applies and (simple := _SIMPLE_SELECTOR.fullmatch(rule.selector)):
                key = (simple[1], rule.name)
                winners[key] = max(rule, winners.get(key, rule), key=lambda one: one.priority)
            elif not rule.hides:  # as `.tab.active` does, or a rule for phones
                subject = re.split(r"[\s>+~]", rule.selector)[-1]
                shown_again |= {(name, rule.name) for name in re.findall(r"[.#][\w-]+", subject)}
    return {key[0] for key, rule in winners.items() if rule.hides and key not in shown_again}


@lru_cache(maxsize=16)  # The pages of a site share their sheets.
def _sheet_rules(sheet: str, media: str) -> list[_Rule]:
    if not _MAY_HIDE.search(sheet):
        return []
    rules = list(_rules(re.sub("<!--|-->", "", sheet), _Block(applies=_fits_the_screen(media))))
    last_of_each = reversed(dict.fromkeys(reversed(rules)))  # Nested blocks may repeat a long list.
    return [rule._replace(selector=one) for rule in last_of_each for one in _selectors(rule.selector)]


def _selectors(listed: str) -> Iterator[str]:
    """One inside parentheses, as in `:is(.a, .b, .c) p`, is marked as no simple one."""
    depth = 0
    for piece in _NEGATION.sub("", listed).split(","):
        yield "* " * (depth > 0) + piece.strip()
        depth += piece.count("(") - piece.count(")")


def _rules(css: str, outermost: _Block) -> Iterator[_Rule]:
    """Only braces and semicolons are followed. A full parser takes longer than extracting the text."""
    blocks = [outermost]
    for text, brace in _UP_TO_A_BRACE.findall(_OPAQUE.sub(_stand_in, css)):
        text, _, prelude = text.rpartition(";") if brace == "{" else (text, "", "")
        block, found = blocks[-1], _DECLARATION.findall(f";{text}".lower())
        for (name, important), value in {(name, bool(mark)): value for name, value, mark in found}.items():
            hides = value.strip() in _HIDING_VALUES[name]
            yield _Rule(block.selectors, name, hides, block.applies, (important, not block.layered))
        if brace == "{":
            blocks.append(_inside(block, " ".join(prelude.split())))
        elif len(blocks) > 1:
            blocks.pop()


def _stand_in(opaque: re.Match[str]) -> str:
    """Minifiers write the letters of other scripts as escapes, so those are read."""
    letter = chr(min(int(opaque["code"] or "0", 16), sys.maxunicode))
    return letter if letter.isalnum() else "" if opaque[0][0] == "/" else "?"


def _inside(parent: _Block, prelude: str) -> _Block:
    if at_rule := _AT_RULE.match(prelude):
        kind, condition = at_rule[1].lower(), at_rule[2].lower()
        is_supported = kind == "supports" and not condition.startswith("not")
        holds = kind == "layer" or is_supported or (kind == "media" and _fits_the_screen(condition))
        return _Block(parent.selectors, parent.applies and holds, parent.layered or kind == "layer")
    if parent.selectors:  # A nested rule depends on its parent, so it is marked as no simple one.
        first = parent.selectors[:_SELECTOR_CHARACTERS].partition(",")[0]
        prelude = "* " + prelude.replace("&", first).replace(",", ",* ")
    return _Block(prelude, parent.applies, parent.layered)


def _fits_the_screen(queries: str) -> bool:
    """Whether a list of media queries holds on a desktop. One about anything but the width does not."""

    def holds(test: str) -> bool:
        if not (width := _WIDTH_TEST.fullmatch(test.replace("( ", "(").replace(" )", ")"))):
            return test in ("", "all", "screen")
        pixels = float(width[3]) * (_PIXELS_AN_EM if "em" in width[4] else 1)
        return bool(_COMPARISONS.get(width[1] + width[2], operator.eq)(_SCREEN_PIXELS, pixels))

    return any(
        query.startswith("not ") != all(map(holds, re.sub("^(?:not|only) ", "", query).split(" and ")))
        for query in map(str.strip, queries.lower().split(","))
    )
