"""The elements of an HTML tree that a browser does not show."""

import re
from functools import cache, partial
from typing import Any

_UNSEEN = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))", re.IGNORECASE)
_HIDING_CLASSES = {"hidden", "d-none", "is-hidden"}
_AT_SOME_WIDTHS = re.compile(r":|\bd-(?:sm|md|lg|x+l)-")
_AT_RULE = re.compile(r"@[^{};@]*+\{(?:[^{}]*+\{[^{}]*+\})*+[^{}]*+\}")
_NO_RULE = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_SIMPLE_SELECTOR = re.compile(r"\s*\w*([.#][\w-]+)\s*")


def empty_hidden(tree: Any) -> None:
    selectors = {f".{name}" for name in _HIDING_CLASSES} | _hiding_selectors(tree)
    hides = cache(partial(_hides, selectors))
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
        case "class", value:
            return any(f".{name}" in selectors for name in value.split()) and not _AT_SOME_WIDTHS.search(
                value
            )
        case "style", value:
            return bool(_UNSEEN.search(value))
    return False


def _is_shown_later(element: Any) -> bool:
    """A tab, a part that React streams, or a whole page that waits for its script."""
    is_part = element.get("role") == "tabpanel" or element.get("id", "").startswith("S:")
    return is_part or element.tag == "main" or element.find(".//main") is not None


def _hiding_selectors(tree: Any) -> set[str]:
    """The classes and ids that the page's own style sheets hide, and that no other rule shows again."""
    sheet = "".join(tree.xpath("//style[not(@media='print' or ancestor::noscript)]/text()"))
    sheet = _NO_RULE.sub("", sheet)
    if not (rules := _display_rules(sheet)):
        return set()
    showing = " ".join(head for head, body in rules if "display" in body and not _UNSEEN.search(body))
    plain_rules = _display_rules(_AT_RULE.sub("", sheet))
    heads = (part for head, body in plain_rules if _UNSEEN.search(body) for part in head.split(","))
    hiding = {simple[1] for head in heads if (simple := _SIMPLE_SELECTOR.fullmatch(head))}
    return hiding - set(re.findall(r"[.#][\w-]+", showing))


def _display_rules(sheet: str) -> list[tuple[str, str]]:
    """The selectors and declarations of the rules that may hide or show."""
    rules = (
        rule for rule in sheet.split("}") if "display" in (lower := rule.lower()) or "visibility" in lower
    )
    parts = (rule.rpartition("{") for rule in rules)
    return [(head.rpartition(";")[2], body) for head, _, body in parts]  # An @import ends in a semicolon.
