"""RSS, Atom, JSON Feed and WordPress exports."""

import io
import json
import re
from collections.abc import Mapping
from typing import Any

from generator import limits
from generator.sources.formats.dates import iso_date
from generator.sources.formats.decoding import UnreadableError, decode, unpacked
from generator.sources.formats.metadata import is_draft
from generator.sources.formats.rows import cell_text
from generator.sources.formats.snippets import plain, text_of_html, unescaped
from generator.sources.web_links import web_link

_NOT_POSTS = re.compile(r"attachment|nav_menu_item|revision|custom_css|customize_|wp_|acf-|feedback|oembed")
_SHORTCODE = re.compile(r"\[/?(?:caption|gallery|embed|audio|video|playlist|vc_\w+|et_pb_\w+)\b[^\[\]]*\]")
_NOT_A_FEED = "not an RSS, Atom or JSON feed"


def read_feed(data: bytes, content_type: str, url: str) -> dict[str, Any]:
    text = decode(unpacked(data, limits.FILE_BYTES), content_type, url or None).lstrip()
    return _json_feed(text, url) if text.startswith("{") else _xml_feed(text, url)


def _xml_feed(text: str, url: str) -> dict[str, Any]:
    import feedparser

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
    posts = [entry for entry in parsed.entries if not _NOT_POSTS.match(entry.get("wp_post_type", ""))]
    return {
        "title": _detail(parsed.feed.get("title_detail")),
        "home": home,
        "malformed": bool(parsed.bozo),
        "drafts": sum(map(_is_unpublished, posts)),
        "entries": [_xml_entry(entry, url or home) for entry in posts if not _is_unpublished(entry)],
    }


def _is_unpublished(entry: Mapping[str, Any]) -> bool:
    fields = {"status": "wp_status", "password": "wp_post_password", "draft": "app_draft"}
    return is_draft({name: cell_text(entry.get(key)) for name, key in fields.items()})


def _detail(detail: Mapping[str, str] | None) -> str:
    if not detail:
        return ""
    return text_of_html(detail["value"]) if "html" in detail["type"] else unescaped(detail["value"])


def _xml_entry(entry: Any, base: str) -> dict[str, str]:
    texts = map(_detail, [*entry.get("content", ()), entry.get("summary_detail")])
    fields = dict(entry)  # Its own `get` warns as it swaps one date for the other.
    return {
        "id": entry.get("id", ""),
        "title": _detail(entry.get("title_detail")),
        "text": _SHORTCODE.sub("", max(texts, key=len) or plain(entry.get("summary", ""))),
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


def _json_entry(item: Mapping[str, str], base: str) -> dict[str, str]:
    return {
        "id": item.get("id", ""),
        "title": item.get("title", ""),
        "text": item.get("content_text")
        or text_of_html(item.get("content_html", ""))
        or item.get("summary", ""),
        "url": web_link(item.get("url", ""), base),
        "date": iso_date(item.get("date_published", "")),
    }
