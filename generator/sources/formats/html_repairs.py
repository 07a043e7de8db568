"""What trafilatura would lose, or be slow over, mended before it sees the tree."""

from collections import Counter
from typing import Any

from generator.sources.formats.snippets import UNSHOWN

_BLOCKS = (
    *("address", "article", "aside", "blockquote", "body", "dd", "details", "div", "dl", "dt", "figcaption"),
    *("figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "head", "header", "hr", "li", "main"),
    *("nav", "ol", "p", "pre", "section", "table", "td", "th", "tr", "ul"),
)
_PROSE_BYTES = 30  # of a div's own text; a byline or a button has less
CROWD = 1000  # inline elements in one block


def mark_paragraphs(tree: Any) -> None:
    """trafilatura passes over a `div` or `section` of prose, once it has found enough in real paragraphs."""
    holds_paragraphs: dict[Any, bool] = {}
    for division in tree.xpath("//*[self::div or self::section][text()[normalize-space()]]"):
        own = "".join([division.text or "", *(child.tail or "" for child in division)])
        if len(own.strip().encode()) >= _PROSE_BYTES and not _holds_blocks(division):
            parent = division.getparent()
            if parent not in holds_paragraphs:
                holds_paragraphs[parent] = parent.find("p") is not None
            if holds_paragraphs[parent] or next(division.iterancestors("article", "main"), None) is not None:
                division.tag = "p"


def _holds_blocks(element: Any) -> bool:
    return next(element.iterdescendants(*_BLOCKS), None) is not None


def flatten_crowds(tree: Any) -> None:
    """Stripping the inline elements of one block takes trafilatura quadratic time."""
    blocks = {tree}
    for element in tree.iter(*_BLOCKS):
        while element not in blocks:  # Whatever holds a block counts as one.
            blocks.add(element)
            element = element.getparent()
    owners: dict[Any, Any] = {}
    for element in tree.iter():
        if element not in blocks:
            owners[element] = owners.get(parent := element.getparent(), parent)
    for block, count in Counter(owners.values()).items():
        if count > CROWD:
            _flatten(block, blocks)


def _flatten(block: Any, blocks: set[Any]) -> None:
    for unshown in list(block.iter(*UNSHOWN, "noscript", "svg", "select")):
        unshown.clear(keep_tail=True)
    texts, kept = [[block.text or ""]], []
    for child in block:
        if child in blocks:
            kept.append(child)
            texts.append([])
        elif isinstance(child.tag, str):
            texts[-1].append("\n" if child.tag == "br" else "".join(child.itertext()))
        texts[-1].append(child.tail or "")
    block[:] = kept
    block.text = "".join(texts[0])
    for child, tail in zip(kept, texts[1:], strict=True):
        child.tail = "".join(tail)
