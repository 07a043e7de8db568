"""The text and links of a piece of HTML, or of a short text that may hold some."""

import html
import re
from typing import Any

from generator.sources.formats.web.hidden_elements import empty_hidden
from generator.sources.redaction.passwords import secret_cells

_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,30});")
_INLINE = r"i|b|em|strong|span|sub|sup|inf|italic|bold|scp?|small|tt|math|(?:inline-)?formula|tex(?:-math)?"
_PREFIX = r"(?:jats|mml|ns\d):"
_MARKUP = re.compile(rf"</(?:p|div|a|li|h\d|title|sec|{_INLINE}|{_PREFIX}[\w-]+)>|<br ?/?>", re.IGNORECASE)
_TITLE_MARKUP = re.compile(rf"<({_INLINE}|title|{_PREFIX}[\w-]+)\b[^<>]*>.{{1,2000}}?</\1>", re.IGNORECASE)
_ESCAPED_MARKUP = re.compile(rf"&(?:amp;)?lt;/(?:p|title|{_INLINE}|{_PREFIX}[\w-]+)&(?:amp;)?gt;")
_OPENING = re.compile(r"""<(?![/!?])(?:([A-Za-z][\w:.-]*+)((?:[^<>"]|"[^"]*+")*+>)?)?""")
_NEEDS_NO_END = re.compile(r"[bh]r|img|input|wbr|col|p|li|d[dt]|t[rdh]|thead|tbody|option|div|center")
_RAW_TEXT = ("script", "style", "textarea", "title", "iframe")
_ABSTRACT_HEADING = re.compile(r"<(title|h\d)\b[^<>]*>\s*(?:abstract|summary)[.:]?\s*</\1>", re.IGNORECASE)
_MAY_HIDE = re.compile(r"<(?:template|style)|\s(?:hidden|style|class)\b", re.IGNORECASE)
_BLOCKS = (
    *("p", "div", "br", "li", "tr", "td", "th", "dt", "dd", "pre", "blockquote", "section", "figcaption"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "title", "sec", "list-item"),
)
# MathML holds each formula again, in TeX.
UNSHOWN = ("script", "style", "rt", "rp", "annotation", "annotation-xml")

WIKI_SCHEME = "wiki:"  # before the name of a file that may be in any folder

_MENU = re.compile(
    r"(?<![a-z])(?:nav|menu|sidebar|breadcrumb|related|pagina|pager|footer|prev-next)", re.IGNORECASE
)
_LINKS = 1000  # of one document


def unescaped(text: str) -> str:
    """Entities must end in a semicolon, or `?a=1&copy=2` would change. Snippets are often escaped twice."""
    return _ENTITY.sub(lambda match: html.unescape(f"&{match[1]};"), text) if "&" in text else text


def plain(text: str) -> str:
    """Gives the plain text of a string that may or may not be HTML, JATS or MathML."""
    if "&" in text and "<" not in text and _ESCAPED_MARKUP.search(text):
        text = unescaped(text)
    if "<" not in text or not _MARKUP.search(text):
        return unescaped(text)
    markup = _ABSTRACT_HEADING.sub("", re.sub(rf"(</?){_PREFIX}", r"\1", text), count=1)
    return text_of_html(with_false_tags_escaped(markup))


def plain_title(title: str) -> str:
    """A title may well mention a tag, so only tags that enclose something count as markup."""
    title = unescaped(title)
    return plain(title) if "</" in title and _TITLE_MARKUP.search(title) else title


def with_false_tags_escaped(markup: str) -> str:
    """In prose `x<y` is no tag, nor is a `<script>` that is never closed. A parser would drop the rest."""
    last_ends = {end[1].lower(): end.start() for end in re.finditer(r"</([\w:.-]+)", markup)}

    def escaped(opening: re.Match[str]) -> str:
        name, rest = (opening[1] or "").lower(), opening[2] or ""
        is_closed = rest.endswith("/>") or last_ends.get(name, -1) > opening.start()
        is_tag = rest and (
            is_closed
            or _NEEDS_NO_END.fullmatch(name)
            or (re.search("=|hidden", rest) and name not in _RAW_TEXT)
        )
        return opening[0] if is_tag else "&lt;" + opening[0][1:]

    return _OPENING.sub(escaped, markup)


def text_of_html(markup: str) -> str:
    """All the visible text of a fragment, with a line for each block."""
    return text_of_tree(shown_tree(markup))


def shown_tree(markup: str) -> Any:
    from lxml import etree

    root = etree.HTML(
        f"<div>{markup}".encode("utf-8", "replace"), etree.HTMLParser(encoding="utf-8", huge_tree=True)
    )
    if _MAY_HIDE.search(markup):
        empty_hidden(root)
    etree.strip_elements(root, *UNSHOWN, with_tail=False)
    for formula in root.xpath("//tex-math[../math]") if "<tex-math" in markup else ():
        formula.clear(keep_tail=True)
    label_secret_cells(root)
    return root


def label_secret_cells(tree: Any) -> None:
    """Once a table is flattened, masking could no longer tell that a cell stood under "Password"."""
    for table in list(tree.iter("table")):
        rows = [row.xpath("th | td") for row in table.xpath("tr | */tr")]
        texts = [[cell.xpath("string(self::*[not(.//table)])") for cell in row] for row in rows]
        for row, column, labelled in secret_cells(texts):
            rows[row][column].clear()
            rows[row][column].text = re.sub(r"[\x00-\x1f\ufffe\uffff]", "", labelled)


def text_of_tree(root: Any) -> str:
    from lxml import etree

    pieces = []
    for event, element in etree.iterwalk(root, events=("start", "end", "comment", "pi")):
        pieces.append("\n" if element.tag in _BLOCKS else "")
        pieces.append(
            re.sub(
                r"\s+",
                " ",
                (element.text if event == "start" else element is not root and element.tail) or "",
            )
        )
    lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
    return unescaped("\n".join(line for line in lines if line))


def main_part(tree: Any) -> Any:
    return next(iter(tree.xpath("(//main | //*[@role='main'])[1]") or tree.xpath("//body")), tree)


def menus_in(main: Any) -> list[Any]:
    """The parts that are named as menus are. A wrapper such as `has-sidebar` holds the page's heading too."""
    parts = main.xpath(".//*[self::div or self::ul or self::table or self::section][@class or @id or @role]")
    named = (
        part for part in parts if _MENU.search(" ".join(part.get(key, "") for key in ("class", "id", "role")))
    )
    return [menu for menu in named if menu.find(".//h1") is None]


def links_in_tree(tree: Any) -> list[str]:
    """The links that the author wrote, without those of the site's menus."""
    main = main_part(tree)
    in_menus = {anchor for menu in menus_in(main) for anchor in menu.iter("a")}
    # Only a link of the template gets a key of the keyboard.
    anchors = (anchor for anchor in main.iter("a") if not anchor.get("accesskey"))
    written = (one for one in anchors if one not in in_menus and one.get("rel") not in ("next", "prev"))
    links = (anchor.get("href", "").strip().partition("#")[0] for anchor in written)
    return list(dict.fromkeys(filter(None, links)))[:_LINKS]
