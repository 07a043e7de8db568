"""`feed`: the entries of a feed, or of a blog's export."""

from dataclasses import replace

from generator import limits
from generator.documents import Collection, Credit, Document
from generator.sources.crawling import fetch_pages
from generator.sources.formats.feeds import read_feed
from generator.sources.job import Job
from generator.sources.listings import is_emptied, read_listing
from generator.sources.net.retrieval import Kind
from generator.spec.sources import FeedSource

_FEEDS = Kind("feeds", read_feed, limits.LISTING_BYTES, is_emptied)


def read(source: FeedSource, job: Job) -> Collection:
    feed = read_listing(source, _FEEDS, job)
    if feed.get("malformed"):
        job.say("The feed is not well-formed XML, and was read as far as that allows")
    if feed.get("drafts"):
        job.say(f"Drafts and private posts left out: {feed['drafts']:,}")
    entries = [_document(number, entry) for number, entry in enumerate(feed["entries"], 1)]
    credits = (Credit(feed["title"], feed["home"]),) if feed["title"] else ()
    leads = [entry for entry in entries[: job.stop_at] if entry.url and source.pages]
    pages = fetch_pages(job, leads, [lead.url for lead in leads] if source.path else ())
    fetched = {page.id: page.text for page in pages.documents}
    filled = (replace(entry, text=fetched.get(entry.id, entry.text)) for entry in entries)
    return Collection(tuple(filled), credits=credits)


def _document(number: int, entry: dict[str, str]) -> Document:
    guid = "" if entry["id"].startswith(("file:", "/")) else entry["id"]
    return Document(
        entry["url"] or guid or str(number), entry["title"], entry["text"], entry["url"], date=entry["date"]
    )
