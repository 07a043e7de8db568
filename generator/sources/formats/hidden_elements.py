"""The elements of an HTML tree that a browser does not show."""

import re
from typing import Any

_UNSEEN = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))", re.IGNORECASE)
_HIDING_CLASSES = {"hidden", "d-none", "is-hidden"}
_AT_SOME_WIDTHS = re.compile(r":|\bd-(?:sm|md|lg|x+l)-")
_AT_RULE = re.compile(r"@[^{};@]*+\{(?:[^{}]*+\{[^{}]*+\})*+[^{}]*+\}")
_SIMPLE_SELECTOR = re.compile(r"\s*\w*([.#][\w-]+)\s*")
_CANDIDATES = "//body//*[@hidden or @style or @class or @id or self::template]"


def empty_hidden(tree: Any) -> None:
    selectors = {f".{name}" for name in _HIDING_CLASSES} | _hiding_selectors(tree)
    for element in tree.xpath(_CANDIDATES):
        if _is_hidden(element, selectors) and not _is_shown_later(element):
            element.clear(keep_tail=True)


def _is_hidden(element: Any, selectors: set[str]) -> bool:
    if element.tag == "template" or element.get("hidden", "until-found") != "until-found":
        return True
    classes = element.get("class", "")
    names = [f"#{element.get('id')}", *(f".{name}" for name in classes.split())]
    by_name = not selectors.isdisjoint(names) and not _AT_SOME_WIDTHS.search(classes)
    return by_name or bool(_UNSEEN.search(element.get("style", "")))


def _is_shown_later(element: Any) -> bool:
    """A tab, a part that React streams, or a whole page that waits for its script."""
    is_part = element.get("role") == "tabpanel" or element.get("id", "").startswith("S:")
    return is_part or element.tag == "main" or element.find(".//main") is not None


def _hiding_selectors(tree: Any) -> set[str]:
    """The classes and ids that the page's own style sheets hide, and that no other rule shows again."""
    sheet = "".join(tree.xpath("//style[not(@media='print' or ancestor::noscript)]/text()"))
    if not _UNSEEN.search(sheet):
        return set()
    rules = [rule.rpartition("{") for rule in sheet.split("}")]
    showing = " ".join(head for head, _, body in rules if "display" in body and not _UNSEEN.search(body))
    plain_rules = (rule.rpartition("{") for rule in _AT_RULE.sub("", sheet).split("}"))
    heads = (part for head, _, body in plain_rules if _UNSEEN.search(body) for part in head.split(","))
    hiding = {simple[1] for head in heads if (simple := _SIMPLE_SELECTOR.fullmatch(head))}
    return hiding - set(re.findall(r"[.#][\w-]+", showing))
