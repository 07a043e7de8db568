"""`wikipedia`: a search of any MediaWiki."""

import re
import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin, urlsplit

from generator.documents import Collection, Credit, Document
from generator.runtime.progress import Reporter
from generator.sources.crawling import fetch_pages
from generator.sources.job import Job
from generator.sources.net.fetch_errors import QUOTED_CHARACTERS, BusyError, FetchError
from generator.sources.net.pacing import pace_of
from generator.sources.searching import Results, Service, search
from generator.sources.web_links import host_of, web_link
from generator.spec.sources import WikipediaSource

if TYPE_CHECKING:
    from generator.sources.net.transport import Reply

Cursor = dict[str, Any] | None

_WIKIMEDIA = re.compile(
    r"(^|\.)(wik(ipedia|imedia|tionary|ibooks|inews|iquote|isource|iversity|ivoyage)|mediawiki)\.org$"
)
_LICENCE = ("CC BY-SA 4.0", "https://creativecommons.org/licenses/by-sa/4.0/")
_BUSY = ("maxlag", "ratelimited", "cirrussearch-too-busy-error", "cirrussearch-backend-error")
_BATCH = 20  # the most extracts that one reply may hold
_LIST = 500  # the most hits, without extracts
_COMMON = {"action": "query", "format": "json", "formatversion": 2, "maxlag": 5}
_DEPTH = 10_000
_HINTS = {403: "refused; set `contact` in site.toml", 404: "the source's `url` must be the wiki's api.php"}
_DELAY_SECONDS, _ANONYMOUS_DELAY_SECONDS = 0.3, 6
_SLOW_REPLY_SECONDS, _REST_SECONDS = 1, 5
_REPLIES_A_BATCH = 2 * _BATCH


def read(source: WikipediaSource, job: Job) -> Collection:
    url = _api_address(source, job)
    found = _found(source, url, job)
    if any(document.text for document in found.documents):
        return found
    # Only a wiki with the TextExtracts extension gives texts.
    leads = [replace(document, text=document.title) for document in found.documents]
    return replace(fetch_pages(job, leads), credits=found.credits)


def _found(source: WikipediaSource, url: str, job: Job) -> Collection:
    page = partial(_batch, job, source, url)
    if job.excluded:
        stored = replace(job.runtime, refresh=False, reporter=Reporter())
        first = _found(source, url, Job(job.spec, stored))
        page = partial(_batch_again, job, source, url, {hit.id: hit.text for hit in first.documents})
    return search(Service("Wikipedia", (url, source.articles), page), job)


def _api_address(source: WikipediaSource, job: Job) -> str:
    if source.url:
        url = web_link(source.url)
        return url if urlsplit(url).path.strip("/") else urljoin(url, "/w/api.php")
    return f"https://{job.search_language or 'en'}.wikipedia.org/w/api.php"


def least_delay(url: str, contact: str) -> float:
    """Wikimedia allows 200 requests a minute with a contact, and 10 without."""
    if not _WIKIMEDIA.search(urlsplit(url).hostname or ""):
        return 0
    return _DELAY_SECONDS if contact.strip() else _ANONYMOUS_DELAY_SECONDS


def _batch(job: Job, source: WikipediaSource, url: str, query: str, cursor: Cursor) -> Results:
    """The next pages in rank, with their extracts."""
    if (
        cursor is None
        and least_delay(url, job.runtime.site.contact) > _DELAY_SECONDS
        and query == job.spec.query[0]
    ):
        job.say("Wikipedia allows 10 requests a minute; with `contact` in site.toml it allows 200")
    count = min(_BATCH, job.spec.per_query)
    asked = {**_search(source, query, count), **_extracts(source, count), "prop": "extracts|info"}
    pages, cursor, credit = _pages(job, url, asked, cursor)
    return Results([_document(page, url) for page in pages], cursor, credit=credit)


def _batch_again(
    job: Job, source: WikipediaSource, url: str, known: Mapping[str, str], query: str, cursor: Cursor
) -> Results:
    """A delete finds mostly the same pages again, so it lists them all and asks only for the new texts."""
    pages, cursor, credit = _pages(job, url, _search(source, query, min(_LIST, job.spec.per_query)), cursor)
    hits = {page["pageid"]: _document(page, url) for page in pages}
    texts = {number: known[hit.id] for number, hit in hits.items() if hit.id in known}
    new = [str(number) for number in hits if number not in texts]
    for start in range(0, len(new), _BATCH):
        asked = {"pageids": "|".join(new[start : start + _BATCH]), **_extracts(source, _BATCH)}
        texts |= {page["pageid"]: page.get("extract") or "" for page in _pages(job, url, asked, None)[0]}
    return Results([replace(hit, text=texts.get(n, "")) for n, hit in hits.items()], cursor, credit=credit)


def _pages(
    job: Job, url: str, asked: Mapping[str, Any], cursor: Cursor
) -> tuple[list[dict[str, Any]], Cursor, Credit]:
    """In rank, through as many replies as their extracts take."""
    pages: dict[int, dict[str, Any]] = {}
    credit = None
    for _ in range(_REPLIES_A_BATCH):
        answer = _ask(job, url, {**_COMMON, **asked, **(cursor or {})})
        found, cursor = answer.get("query", {}), answer.get("continue")
        credit = credit or _credit(found, url)
        listed = found.get("pages", ())
        for page in listed.values() if isinstance(listed, dict) else listed:
            pages.setdefault(page["pageid"], {}).update(page)
        if not cursor or "excontinue" not in cursor:
            cursor = cursor if cursor and int(cursor.get("gsroffset", 0)) < _DEPTH else None
            return sorted(pages.values(), key=lambda page: page.get("index", 0)), cursor, credit
    raise FetchError("the wiki never finished sending its extracts")


def _search(source: WikipediaSource, query: str, count: int) -> dict[str, Any]:
    return {
        "generator": "search",
        "gsrsearch": query,
        "gsrwhat": "text",
        "gsrlimit": count,
        "prop": "info",
        "inprop": "url",
        **({"meta": "siteinfo", "siprop": "general|rightsinfo"} if source.url else {}),
    }


def _extracts(source: WikipediaSource, count: int) -> dict[str, Any]:
    return {
        "prop": "extracts",
        "explaintext": 1,
        "exsectionformat": "plain",
        **({"exintro": 1, "exlimit": count} if source.articles == "lead" else {"exlimit": 1}),
    }


def _ask(job: Job, url: str, parameters: dict[str, Any]) -> dict[str, Any]:
    from generator.sources.net.client import RequestOptions
    from generator.sources.net.json_api import call

    delay, pace = least_delay(url, job.runtime.site.contact), pace_of(host_of(url))
    answer = call(job, url, parameters, RequestOptions(permit=lambda _: delay, inspect=_raise_errors), _HINTS)
    if delay and time.monotonic() - pace.arrived > _SLOW_REPLY_SECONDS:
        pace.rest(_REST_SECONDS)  # Wikimedia's robot policy, after a slow reply.
    for warning in answer.get("warnings", {}).values():
        message = str(warning.get("warnings") or warning.get("*"))
        job.say(f"The wiki warns: {message[:QUOTED_CHARACTERS]}")
    return answer


def _raise_errors(reply: "Reply") -> None:
    """They come under status 200."""
    from generator.sources.net.client import retry_after
    from generator.sources.net.json_api import json_of

    if error := json_of(reply).get("error"):
        reason = f"{error.get('code')}: {str(error.get('info'))[:QUOTED_CHARACTERS]}"
        raise BusyError(reason, retry_after(reply)) if error.get("code") in _BUSY else FetchError(reason)


def _credit(found: dict[str, Any], url: str) -> Credit:
    """Wikipedia's, unless the wiki says what it is."""
    if "rightsinfo" not in found:
        return Credit("Wikipedia", urljoin(url, "/"), *_LICENCE)
    site, rights = found.get("general", {}), found["rightsinfo"]
    home = web_link(site.get("base") or "/", url)
    return Credit(
        site.get("sitename") or host_of(url),
        home,
        rights.get("text") or "",
        web_link(rights.get("url") or "", url),
    )


def _document(page: dict[str, Any], url: str) -> Document:
    link = web_link(page.get("fullurl") or f"index.php?curid={page['pageid']}", url)
    return Document(link, page["title"], page.get("extract") or "", link)
