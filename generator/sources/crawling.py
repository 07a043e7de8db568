"""Fetches web pages for every source that has addresses, and the feeds and sitemaps that list them.

A seed is a document that has an address, and whose text is still to be fetched.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from urllib.parse import urldefrag

from generator import limits
from generator.documents import Collection, Document, Skipped
from generator.errors import SomsiteError
from generator.runtime.cache import digest
from generator.sources.blobs import Blob, read_blobs
from generator.sources.formats.decoding import read_bytes
from generator.sources.formats.extraction import read_page
from generator.sources.formats.outlines import outline_of
from generator.sources.job import Job
from generator.sources.net.retrieval import Kind, Retrieval
from generator.sources.net.url_snapshots import Result
from generator.sources.pooling import joined
from generator.sources.redaction.credentials import without_credentials
from generator.sources.unpublished import NOINDEX, is_noindex
from generator.sources.web_links import page_key, web_link
from generator.spec.sources import FeedSource, SitemapSource

_AT_ONCE = 2_000  # This many pages are held in memory together.
# A page has shrunk if it is below both this length and this share of its earlier length.
_SHRUNK_CHARACTERS = 200
_SHRUNK_SHARE = 0.25


def _has_shrunk(now: Result, before: Result) -> bool:
    """True for a page that has become a short notice, such as "Back soon"."""
    return len(now["text"]) < min(_SHRUNK_CHARACTERS, _SHRUNK_SHARE * len(before["text"]))


_PAGES = Kind("pages", read_page, limits.PAGE_BYTES, _has_shrunk, is_crawled=True)


def fetch_pages(
    job: Job, seeds: Sequence[Document], named: Sequence[str] = (), *, stop_at: int | None = None
) -> Collection:
    """Fills each seed from its page. Where that fails, a seed with a text of its own stays as it is."""
    return crawl(job, seeds, named, stop_at=stop_at)[0]


def crawl(
    job: Job, seeds: Sequence[Document], named: Sequence[str] = (), *, stop_at: int | None = None
) -> tuple[Collection, set[str]]:
    """Works as `fetch_pages` does, and also gives the ids of the pages that are withdrawn or unpublished."""
    pages = _Pages(job)
    waiting = pages.distinct(seeds)
    retrieval = Retrieval(job, _PAGES, named)
    while waiting and (wanted := (stop_at or limits.DOCUMENTS) - len(pages.documents)) > 0:
        count = min(wanted, _AT_ONCE)
        some, waiting = waiting[:count], waiting[count:]
        results = retrieval.get(_address(seed) for seed in some)
        for seed in some:
            pages.add(seed, results[_address(seed)])
    if pages.fallbacks:
        job.say(f"Pages that could not be had, and are mapped by their snippet: {pages.fallbacks:,}")
    return Collection(tuple(pages.documents), tuple(pages.skipped)), pages.withdrawn


def _address(seed: Document) -> str:
    return urldefrag(seed.url).url


def _why_unpublished(page: Result) -> str:
    robots = (page.get("robots", ""), page.get("front", {}).get("robots", ""))
    return NOINDEX if "failure" not in page and any(map(is_noindex, robots)) else ""


class _Pages:
    """Keeps each page once, under the first address that led to it."""

    def __init__(self, job: Job) -> None:
        self.documents: list[Document] = []
        self.skipped: list[Skipped] = []
        self.withdrawn: set[str] = set()
        self.fallbacks = 0
        self._job = job
        self._places: dict[str, int] = {}

    def distinct(self, seeds: Iterable[Document]) -> list[Document]:
        first: dict[str, Document] = {}
        for seed in seeds:
            key = page_key(_address(seed))
            first[key] = self._joined(first[key], seed) if key in first else seed
        return list(first.values())

    def add(self, seed: Document, page: Result) -> None:
        if self._job.withholds(_why_unpublished(page)):
            self.withdrawn.add(seed.id)
        elif page.get("had_content"):
            self.withdrawn.add(seed.id)
            self.skipped.append(Skipped(seed.id, page["failure"]))
        elif "failure" in page and seed.text:
            self.fallbacks += 1
            self.documents.append(seed)
        elif "failure" in page:
            self.skipped.append(Skipped(seed.id, page["failure"]))
        else:
            self._add_fetched(seed, page)

    def _add_fetched(self, seed: Document, page: Result) -> None:
        keys = list(_identities(page))
        place = next((self._places[key] for key in keys if key in self._places), len(self.documents))
        self._places.update(dict.fromkeys(keys, place))
        if place < len(self.documents):
            self.documents[place] = self._joined(self.documents[place], seed)
        else:
            title, date = page["title"] or seed.title, page.get("date") or seed.date
            links = tuple(web_link(link, page["url"]) for link in page.get("links", ()))
            filled = replace(seed, title=title, text=page["text"], date=date, links=links)
            self.documents.append(replace(filled, outline=outline_of(page)))

    def _joined(self, first: Document, second: Document) -> Document:
        if first.id != second.id:
            self.skipped.append(Skipped(second.id, "the same page as an earlier address"))
        return joined(first, second)


def _identities(page: Result) -> Iterator[str]:
    yield page_key(page["url"])
    # With the text, since some sites give every page the same canonical link.
    yield digest(page_key(web_link(page.get("canonical", ""), page["url"]) or page["url"]), page["text"])


def is_emptied(now: Result, before: Result) -> bool:
    """True if a feed or sitemap has lost all its entries, or has lost some because it is cut off."""
    lost = len(now["entries"]) < len(before["entries"])
    return lost and (not now["entries"] or now.get("malformed", False))


def read_listing(source: FeedSource | SitemapSource, kind: Kind, job: Job) -> Result:
    """Reads the feed or sitemap that a source names, by its address or as a file."""
    if source.path:
        data = read_bytes(source.path)
        [listing] = read_blobs(job, f"Reading {kind.name}", kind.reader, [Blob(data, digest(data))])
    else:
        listing = Retrieval(job, kind).get_essential(web_link(source.url or ""))
    if "failure" in listing:
        raise SomsiteError(
            f"{source.path or without_credentials(web_link(source.url or ''))}: {listing['failure']}"
        )
    return listing
