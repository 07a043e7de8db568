"""Web pages, for every source that has addresses."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from urllib.parse import urldefrag

from generator import limits
from generator.documents import Collection, Document, Skipped
from generator.runtime.cache import digest
from generator.sources.formats.extraction import read_page
from generator.sources.job import Job
from generator.sources.net.contents import Result
from generator.sources.net.retrieval import Kind, Retrieval
from generator.sources.pooling import joined
from generator.sources.unpublished.marks import NOINDEX, is_noindex
from generator.sources.web_links import page_key, web_link

_AT_ONCE = 2_000  # pages held in memory together
# A page is hollow below both this length and this share of its earlier length.
_HOLLOW_CHARACTERS = 200
_HOLLOW_SHARE = 0.25


def _is_hollow(now: Result, before: Result) -> bool:
    """As "Back soon" would be."""
    return len(now["text"]) < min(_HOLLOW_CHARACTERS, _HOLLOW_SHARE * len(before["text"]))


_PAGES = Kind("pages", read_page, limits.PAGE_BYTES, _is_hollow, is_crawled=True)


def fetch_pages(
    job: Job, leads: Sequence[Document], named: Sequence[str] = (), *, stop_at: int | None = None
) -> Collection:
    """Each lead, filled from its page. Where that fails, a lead with a text of its own stays as it is."""
    return crawl(job, leads, named, stop_at=stop_at)[0]


def crawl(
    job: Job, leads: Sequence[Document], named: Sequence[str] = (), *, stop_at: int | None = None
) -> tuple[Collection, set[str]]:
    """As `fetch_pages`, with the ids of the leads whose pages are withdrawn or unpublished."""
    pages = _Pages(job)
    waiting = pages.distinct(leads)
    retrieval = Retrieval(job, _PAGES, named)
    while waiting and (wanted := (stop_at or limits.DOCUMENTS) - len(pages.documents)) > 0:
        count = min(wanted, _AT_ONCE)
        some, waiting = waiting[:count], waiting[count:]
        results = retrieval.get(_address(lead) for lead in some)
        for lead in some:
            pages.add(lead, results[_address(lead)])
    if pages.fallbacks:
        job.say(f"Pages that could not be had, and are mapped by their snippet: {pages.fallbacks:,}")
    return Collection(tuple(pages.documents), tuple(pages.skipped)), pages.withdrawn


def _address(lead: Document) -> str:
    return urldefrag(lead.url).url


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

    def distinct(self, leads: Iterable[Document]) -> list[Document]:
        first: dict[str, Document] = {}
        for lead in leads:
            key = page_key(_address(lead))
            first[key] = self._joined(first[key], lead) if key in first else lead
        return list(first.values())

    def add(self, lead: Document, page: Result) -> None:
        if self._job.withholds(_why_unpublished(page)):
            self.withdrawn.add(lead.id)
        elif page.get("had_copy"):
            self.withdrawn.add(lead.id)
            self.skipped.append(Skipped(lead.id, page["failure"]))
        elif "failure" in page and lead.text:
            self.fallbacks += 1
            self.documents.append(lead)
        elif "failure" in page:
            self.skipped.append(Skipped(lead.id, page["failure"]))
        else:
            self._add_fetched(lead, page)

    def _add_fetched(self, lead: Document, page: Result) -> None:
        keys = list(_identities(page))
        place = next((self._places[key] for key in keys if key in self._places), len(self.documents))
        self._places.update(dict.fromkeys(keys, place))
        if place < len(self.documents):
            self.documents[place] = self._joined(self.documents[place], lead)
        else:
            title, date = page["title"] or lead.title, page.get("date") or lead.date
            links = tuple(web_link(link, page["url"]) for link in page.get("links", ()))
            self.documents.append(replace(lead, title=title, text=page["text"], date=date, links=links))

    def _joined(self, first: Document, second: Document) -> Document:
        if first.id != second.id:
            self.skipped.append(Skipped(second.id, "the same page as an earlier address"))
        return joined(first, second)


def _identities(page: Result) -> Iterator[str]:
    yield page_key(page["url"])
    # With the text, since some sites give every page the same canonical link.
    yield digest(page_key(web_link(page.get("canonical", ""), page["url"]) or page["url"]), page["text"])
