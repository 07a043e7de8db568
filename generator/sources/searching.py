"""What all searches share: paging, snapshots, and pooling the results of several queries."""

import json
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from generator.documents import Collection, Credit, Document
from generator.errors import SomsiteError
from generator.sources.crawling import fetch_pages
from generator.sources.formats.dates import iso_date
from generator.sources.formats.web.fragments import plain, unescaped
from generator.sources.job import Job
from generator.sources.net.fetch_errors import FetchError
from generator.sources.net.snapshots import Snapshot, Snapshots, age_of
from generator.sources.pooling import joined
from generator.sources.web_links import page_key, web_link

LAST_PAGE = 50  # No search of the whole web goes deeper.
_RESUME_WITHIN_SECONDS = 86_400
_IDLE_PAGES = 3  # A search has ended after this many pages in a row with nothing new.
_OUTAGE_SHARE = 0.5  # A doubtful search is not believed below this share of its earlier results.
_STORED_FIELDS = ("id", "title", "text", "url", "queries", "date", "facets", "links")


@dataclass(frozen=True)
class Results:
    """One page of a search, or all of them."""

    hits: list[Document] = field(default_factory=list)
    cursor: Any = None  # This is JSON that asks for the next page, or None at the end.
    doubtful: bool = False  # It is true where an outage would look the same.
    credit: Credit | None = None

    def to_snapshot(self) -> Snapshot:
        hits = [{key: getattr(hit, key) for key in _STORED_FIELDS} for hit in self.hits]
        return Snapshot.of(json.dumps(asdict(self) | {"hits": hits}).encode())

    @classmethod
    def from_snapshot(cls, snapshot: Snapshot) -> Self:
        kept = json.loads(snapshot.content)
        hits = list(map(_stored_hit, kept["hits"]))
        return cls(hits, kept["cursor"], kept["doubtful"], kept["credit"] and Credit(**kept["credit"]))


def _stored_hit(hit: dict[str, Any]) -> Document:
    facets = {name: tuple(values) for name, values in hit.get("facets", {}).items()}
    return Document(
        hit["id"], hit["title"], hit["text"], hit["url"], (), hit["date"], facets, tuple(hit.get("links", ()))
    )


@dataclass(frozen=True)
class Service:
    name: str
    settings: tuple[str, ...]  # These are all that the results depend on, beside the query.
    page: Callable[[str, Any], Results]  # It takes a query and a cursor, which is None at first.
    negation: str = "-"


def search(service: Service, job: Job) -> Collection:
    """Runs each query. A page that several queries found counts once, and names them all."""
    searcher = _Searcher(service, job)
    documents: dict[str, Document] = {}
    credits: dict[Credit | None, None] = {}
    for query in dict.fromkeys(job.spec.query):
        results = searcher.results(
            " ".join([query, *(_negated(term, service) for term in job.excluded)]).strip()
        )
        for hit in results.hits[: job.spec.per_query]:
            key, found = _identity(hit), replace(hit, queries=(query,))
            documents[key] = joined(documents[key], found) if key in documents else found
        credits[results.credit] = None
    if searcher.reused and not job.excluded:
        job.say(
            f"From snapshots ({age_of(searcher.reused)}), {service.name} searches: {len(searcher.reused):,}"
        )
    return Collection(tuple(documents.values()), credits=tuple(filter(None, credits)))


def _identity(hit: Document) -> str:
    return page_key(hit.url) if hit.url else hit.id


def _negated(term: str, service: Service) -> str:
    """The term comes from the pages, so nothing in it may act as an operator."""
    words = re.sub(r"""["\\!:<>()*?~|,]""", " ", term).split()
    phrase = " ".join(words)
    is_word = phrase.isalnum() and phrase not in ("AND", "OR", "NOT")
    return service.negation + (phrase if is_word else f'"{phrase}"') if words else ""


class _Searcher:
    def __init__(self, service: Service, job: Job) -> None:
        self.reused: list[Snapshot] = []
        self._service, self._job, self._limit = service, job, job.spec.per_query
        self._finished, self._unfinished = Snapshots(job, "searches"), Snapshots(job, "unfinished")

    def results(self, query: str) -> Results:
        key = json.dumps([self._service.name, *self._service.settings, query])
        snapshot = self._finished.load(key)
        earlier = Results.from_snapshot(snapshot) if snapshot else Results()
        suffices = earlier.cursor is None or len(earlier.hits) >= self._limit or self._job.runtime.offline
        if snapshot and suffices and not self._finished.is_stale(snapshot):
            self.reused.append(snapshot)
            results = earlier
        else:
            results = self._searched(query, key, snapshot, earlier)
        if len(results.hits) < self._limit and not self._job.excluded:
            fewer = f"only {len(results.hits):,} results, fewer than the limit of {self._limit:,}"
            self._say(query, fewer if results.hits else "no results")
        return results

    def _searched(self, query: str, key: str, snapshot: Snapshot | None, earlier: Results) -> Results:
        pages: list[str] = []
        results, trouble = self._paged(query, key, pages)
        if not trouble:
            for page in pages:
                self._unfinished.remove(page)
            trouble = self._suspicion(results, earlier)
        if not trouble:
            self._finished.save(key, results.to_snapshot())
        elif snapshot and len(earlier.hits) >= len(results.hits):
            self._say(query, f"{trouble}; using its snapshot, {age_of([snapshot])}")
            return earlier
        elif results.hits or (results.doubtful and len(self._job.spec.query) > 1):
            self._say(query, f"{trouble}; using what came so far, and the next build goes on from there")
        else:
            raise SomsiteError(f'{self._service.name} search for "{query}": {trouble}')
        return results

    def _suspicion(self, now: Results, earlier: Results) -> str:
        if not now.hits and (earlier.hits or now.doubtful):
            return "no results, which may be an outage"
        if now.doubtful and len(now.hits) < _OUTAGE_SHARE * min(len(earlier.hits), self._limit):
            return "far fewer results than before, which may be an outage"
        return ""

    def _paged(self, query: str, key: str, pages: list[str]) -> tuple[Results, str]:
        """Gives the results and what stopped them short. Adds the keys of their pages to `pages`."""
        hits: dict[str, Document] = {}
        page, credit, idle, doubtful, trouble = Results(), None, 0, False, ""
        with self._job.runtime.reporter.task(
            f'Searching {self._service.name} for "{query}"', self._limit
        ) as advance:
            while not pages or (page.cursor is not None and len(hits) < self._limit):
                pages.append(json.dumps([key, self._limit, page.cursor]))
                try:
                    page = self._page(query, page.cursor, pages[-1])
                except FetchError as error:
                    trouble = str(error)
                    break
                new = {_identity(hit): hit for hit in page.hits if _identity(hit) not in hits}
                hits.update(new)
                advance(len(new))
                credit, doubtful, idle = (
                    credit or page.credit,
                    doubtful or page.doubtful,
                    0 if new else idle + 1,
                )
                page = replace(page, cursor=None) if idle == _IDLE_PAGES else page
        return Results(list(hits.values()), page.cursor, doubtful, credit), trouble

    def _page(self, query: str, cursor: Any, key: str) -> Results:
        """Each page is stored until the whole search is, so that an interrupted search can resume."""
        kept, offline = self._unfinished.load(key), self._job.runtime.offline
        if (
            kept
            and not self._unfinished.is_stale(kept)
            and (offline or kept.seconds_old < _RESUME_WITHIN_SECONDS)
        ):
            return Results.from_snapshot(kept)
        if offline:
            raise FetchError("no snapshot yet, and the build is offline")
        try:
            page = self._service.page(query, cursor)
        except (LookupError, TypeError, AttributeError):
            raise FetchError("a reply that is not in the service's usual form") from None
        self._unfinished.save(key, page.to_snapshot())
        return page

    def _say(self, query: str, message: str) -> None:
        self._job.say(f'{self._service.name}, "{query}": {message}')


def web_hit(
    address: str | None, title: str | None, snippet: str | None, date: str | None = None
) -> list[Document]:
    """Gives one document, or none if its address is not on the web."""
    url = web_link(address or "")
    return [
        Document(url, unescaped(title or ""), plain(snippet or ""), url, date=iso_date(date or ""))
    ] * bool(url)


def search_web(service: Service, job: Job, *, snippets: bool) -> Collection:
    """Searches the whole web, and fetches each result's page unless its snippet is enough."""
    found = search(service, job)
    return found if snippets else replace(fetch_pages(job, found.documents), credits=found.credits)
