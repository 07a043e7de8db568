"""Reads RSS, Atom, JSON Feed and WordPress exports."""

import io
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from generator import limits
from generator.sources.formats.dates import iso_date
from generator.sources.formats.decoding import UnreadableError, decode, unpacked
from generator.sources.formats.outlines import headings_in_html
from generator.sources.formats.values import cell_text
from generator.sources.formats.web.fragments import links_in_tree, plain, shown_tree, text_of_html, unescaped
from generator.sources.web_links import web_link

# feedparser keeps only a post's last custom field, so those of Yoast and Rank Math become an element.
_NOINDEX_FIELD = re.compile(
    r"<wp:meta_key>(?:<!\[CDATA\[)?(?:_yoast_wpseo_meta-robots-noindex|rank_math_robots)(?:\]\]>)?</wp:meta_key>"
    r"\s*<wp:meta_value>(?:<!\[CDATA\[)?(?:1|[^<>]*noindex[^<>]*?)(?:\]\]>)?</wp:meta_value>"
)
_MARKS = {
    "status": "wp_status",
    "password": "wp_post_password",
    "draft": "app_draft",
    "noindex": "wp_noindex",
}
_SHORTCODE = re.compile(r"\[/?(?:caption|gallery|embed|audio|video|playlist|vc_\w+|et_pb_\w+)\b[^\[\]]*\]")
_NOT_A_FEED = "not an RSS, Atom or JSON feed"


def read_feed(data: bytes, content_type: str, url: str) -> dict[str, Any]:
    text = decode(unpacked(data, limits.FILE_BYTES), content_type, url or None).lstrip()
    return _json_feed(text, url) if text.startswith("{") else _xml_feed(text, url)


def _xml_feed(text: str, url: str) -> dict[str, Any]:
    import feedparser

    text = _NOINDEX_FIELD.sub("<wp:noindex>1</wp:noindex>", text)
    # Given bytes and no stream, feedparser would open them as a file name.
    headers = {"content-type": "application/xml; charset=utf-8"}
    parsed = feedparser.parse(
        io.BytesIO(text.encode()), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
    )
    if not parsed.entries and (parsed.bozo or not parsed.get("version")):
        raise UnreadableError(_NOT_A_FEED)
    # A saved feed has no address of its own, but often names one.
    own = [link.get("href", "") for link in parsed.feed.get("links", ()) if link.get("rel") == "self"]
    url = url or next(filter(None, map(web_link, [*own, parsed.feed.get("id", "")])), "")
    home = web_link(parsed.feed.get("link", ""), url)
    return {
        "title": _detail(parsed.feed.get("title_detail")),
        "home": home,
        "malformed": bool(parsed.bozo),
        "entries": [_xml_entry(entry, url or home) for entry in parsed.entries],
    }


def _detail(detail: Mapping[str, str] | None) -> str:
    if not detail:
        return ""
    return text_of_html(detail["value"]) if "html" in detail["type"] else unescaped(detail["value"])


def _links(fragments: Iterable[str]) -> list[str]:
    return [link for markup in fragments if "href" in markup for link in links_in_tree(shown_tree(markup))]


def _xml_entry(entry: Any, base: str) -> dict[str, Any]:
    details = [*entry.get("content", ()), entry.get("summary_detail")]
    texts = map(_detail, details)
    fields = dict(entry)  # Its own `get` warns as it swaps one date for the other.
    return {
        "id": entry.get("id", ""),
        "post_type": entry.get("wp_post_type", ""),
        "front": {name: cell_text(entry[key]) for name, key in _MARKS.items() if key in entry},
        "title": _detail(entry.get("title_detail")),
        "text": _SHORTCODE.sub("", max(texts, key=len) or plain(entry.get("summary", ""))),
        "links": _links(detail["value"] for detail in details if detail and "html" in detail["type"]),
        "outline": max((headings_in_html(one["value"]) for one in details if one), key=len, default=[]),
        "url": web_link(entry.get("feedburner_origlink") or entry.get("link", ""), base),
        "date": iso_date(
            fields.get("published") or fields.get("wp_post_date") or fields.get("updated") or ""
        ),
    }


def _json_feed(text: str, url: str) -> dict[str, Any]:
    try:
        feed = json.loads(text)
        entries = [
            _json_entry({key: cell_text(value) for key, value in item.items()}, url) for item in feed["items"]
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UnreadableError(_NOT_A_FEED) from None
    home = web_link(cell_text(feed.get("home_page_url")))
    return {"title": cell_text(feed.get("title")), "home": home, "entries": entries}


def _json_entry(item: Mapping[str, str], base: str) -> dict[str, Any]:
    return {
        "id": item.get("id", ""),
        "title": item.get("title", ""),
        "text": item.get("content_text")
        or text_of_html(item.get("content_html", ""))
        or item.get("summary", ""),
        "links": _links([item.get("content_html", "")]),
        "outline": headings_in_html(item.get("content_html", "")),
        "url": web_link(item.get("url", ""), base),
        "date": iso_date(item.get("date_published", "")),
    }
