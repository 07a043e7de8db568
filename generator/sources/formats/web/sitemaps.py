"""Reads sitemaps and sitemap indexes, written as XML or as lines of text."""

import re
from typing import Any

from generator import limits
from generator.sources.formats.dates import iso_date
from generator.sources.formats.decoding import UnreadableError, decode, unpacked
from generator.sources.web_links import web_link

_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[[^<>]*>)|&(?!#?\w+;)")


def read_sitemap(data: bytes, content_type: str, url: str) -> dict[str, Any]:
    """Each of the `entries` is an address and a date. In an index, the addresses are further sitemaps."""
    from lxml import etree

    text = decode(unpacked(data, limits.LISTING_BYTES), content_type, url or None).lstrip()
    if text.startswith("http"):
        return {"index": False, "entries": [(link, "") for link in map(web_link, text.splitlines()) if link]}
    escaped = _BARE_AMPERSAND.sub(lambda match: match[1] or "&amp;", text)
    # Entities could read files, or swell without end.
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False)
    root = etree.fromstring(escaped.encode() or b"<empty/>", parser)
    kind = "" if root is None else root.tag.rpartition("}")[2]
    if kind not in ("urlset", "sitemapindex"):
        raise UnreadableError("not a sitemap")
    if any("PREMATURE" in error.type_name or "NOT_FINISHED" in error.type_name for error in parser.error_log):
        raise UnreadableError("a sitemap that is cut short")
    entries = [
        (link, iso_date(entry.findtext(".//{*}publication_date") or entry.findtext("{*}lastmod") or ""))
        for entry in root.iterchildren("{*}url", "{*}sitemap")
        if (link := web_link(entry.findtext("{*}loc") or "", url))
    ]
    return {"index": kind == "sitemapindex", "entries": entries}
