"""`feed`: the entries of a feed, or of a blog's export."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from generator import limits
from generator.documents import Collection, Credit, Document
from generator.sources.crawling import crawl, is_emptied, read_listing
from generator.sources.formats.outlines import outline_of
from generator.sources.formats.web.feeds import read_feed
from generator.sources.job import Job
from generator.sources.net.retrieval import Kind
from generator.sources.unpublished import DRAFT, reason_in
from generator.sources.web_links import web_link
from generator.spec.sources import FeedSource

_FEEDS = Kind("feeds", read_feed, limits.LISTING_BYTES, is_emptied)


def read(source: FeedSource, job: Job) -> Collection:
    feed = read_listing(source, _FEEDS, job)
    if feed.get("malformed"):
        job.say("The feed is not well-formed XML, and was read as far as that allows")
    entries = _published(feed["entries"], source, job)
    credits = (Credit(feed["title"], feed["home"]),) if feed["title"] else ()
    seeds = [entry for entry in entries[: job.stop_at] if entry.url and source.pages]
    pages, withdrawn = crawl(job, seeds, [seed.url for seed in seeds] if source.path else ())
    fetched: dict[str, Any] = {
        page.id: {"text": page.text, "links": page.links, "outline": page.outline} for page in pages.documents
    }
    filled = (replace(one, **fetched.get(one.id, {})) for one in entries if one.id not in withdrawn)
    return Collection(tuple(filled), tuple(one for one in pages.skipped if one.id in withdrawn), credits)


def _published(entries: Sequence[dict[str, Any]], source: FeedSource, job: Job) -> list[Document]:
    """A WordPress export also holds what its plugins store, such as the messages of a contact form."""
    wanted = {"", *map(str.lower, source.post_types)}
    others = Counter(kind for entry in entries if (kind := entry.get("post_type", "")).lower() not in wanted)
    if others:
        counts = ", ".join(f"{kind} ({count:,})" for kind, count in others.most_common())
        job.say(f"Types that `post_types` does not name, not read: {counts}")
    posts = (entry for entry in entries if entry.get("post_type") not in others)
    published = [post for post in posts if not job.withholds(_reason(post.get("front", {})))]
    return [_document(number, post) for number, post in enumerate(published, 1)]


def _reason(front: dict[str, str]) -> str:
    """Plugins add statuses of their own, and WordPress shows none of them."""
    return reason_in(front) or ("" if front.get("status", "") in ("", "publish", "inherit") else DRAFT)


def _document(number: int, entry: dict[str, Any]) -> Document:
    url, guid = entry["url"], "" if entry["id"].startswith(("file:", "/")) else entry["id"]
    links = tuple(web_link(link, url) for link in entry["links"])
    return Document(
        url or guid or str(number),
        entry["title"],
        entry["text"],
        url,
        date=entry["date"],
        links=links,
        outline=outline_of(entry),
    )
