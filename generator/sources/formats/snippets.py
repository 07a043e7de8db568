"""Short texts that may hold HTML."""

import html
import re

from generator.sources.formats.hidden_elements import empty_hidden

_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,30});")
_MARKUP = re.compile(r"</(?:p|div|span|a|b|i|em|strong|li|h\d|sub|sup)>|<br ?/?>", re.IGNORECASE)
_MAY_HIDE = re.compile(r"<(?:template|style)|\s(?:hidden|style|class)\b", re.IGNORECASE)
_BLOCKS = (
    *("p", "div", "br", "li", "tr", "td", "th", "dt", "dd", "pre", "blockquote", "section", "figcaption"),
    *("h1", "h2", "h3", "h4", "h5", "h6"),
)


def unescaped(text: str) -> str:
    """Entities must end in a semicolon, or `?a=1&copy=2` would change. Snippets are often escaped twice."""
    return _ENTITY.sub(lambda match: html.unescape(f"&{match[1]};"), text) if "&" in text else text


def plain(text: str) -> str:
    """For a text that does not say whether it is HTML."""
    return text_of_html(text) if "<" in text and _MARKUP.search(text) else unescaped(text)


def text_of_html(markup: str) -> str:
    """All the text of a fragment, one block a line."""
    from lxml import etree

    root = etree.HTML(f"<div>{markup}".encode("utf-8", "replace"), etree.HTMLParser(encoding="utf-8"))
    if _MAY_HIDE.search(markup):
        empty_hidden(root)
    etree.strip_elements(root, "script", "style", "rt", "rp", with_tail=False)
    pieces = []
    for event, element in etree.iterwalk(root, events=("start", "end", "comment", "pi")):
        pieces.append("\n" if element.tag in _BLOCKS else "")
        pieces.append(re.sub(r"\s+", " ", (element.text if event == "start" else element.tail) or ""))
    lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
    return unescaped("\n".join(line for line in lines if line))
