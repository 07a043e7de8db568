"""The links that an author wrote, as against those of a site's menus."""

import re
from typing import Any

WIKI_SCHEME = "wiki:"  # before the name of a file that may be in any folder

_MENU = re.compile(
    r"(?<![a-z])(?:nav|menu|sidebar|breadcrumb|related|pagina|pager|footer|prev-next)", re.IGNORECASE
)
_LINKS = 1000  # of one document


def links_in_tree(tree: Any) -> list[str]:
    main = next(iter(tree.xpath("(//main | //*[@role='main'])[1]") or tree.xpath("//body")), tree)
    parts = main.xpath(".//*[self::div or self::ul or self::table or self::section][@class or @id or @role]")
    anchors = list(main.iter("a"))
    menus = [
        part for part in parts if _MENU.search(" ".join(part.get(key, "") for key in ("class", "id", "role")))
    ]
    # A wrapper such as `has-sidebar` holds the whole page.
    in_menus = {anchor for menu in menus if menu.find(".//h1") is None for anchor in menu.iter("a")}
    written = (one for one in anchors if one not in in_menus and one.get("rel") not in ("next", "prev"))
    links = (anchor.get("href", "").strip().partition("#")[0] for anchor in written)
    return list(dict.fromkeys(filter(None, links)))[:_LINKS]
