"""`wikipedia`: a search of any MediaWiki."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urljoin, urlsplit

from generator.documents import Collection, Document, Heading
from generator.runtime.progress import Reporter
from generator.sources.crawling import fetch_pages
from generator.sources.formats.markup.tex import without_formula_code
from generator.sources.formats.outlines import FOLLOWING_CHARACTERS
from generator.sources.job import Job
from generator.sources.net.mediawiki import DELAY_SECONDS, Cursor, Pages, least_delay, query_pages
from generator.sources.searching import Results, Service, search
from generator.sources.web_links import web_link
from generator.spec.sources import WikipediaSource

_BATCH = 20  # One reply may hold this many extracts.
_LIST = 500  # Without extracts, one reply may hold this many hits.
_HEADING = re.compile(r"\n\n\n(\S.{0,200})$", re.MULTILINE)  # An extract has two empty lines before each.
_NEGATED = re.compile(r' -("[^"]*"|\S+)')


def read(source: WikipediaSource, job: Job) -> Collection:
    url = _api_address(source, job)
    found = _found(source, url, job)
    if any(document.text for document in found.documents):
        return replace(found, documents=tuple(map(_cleaned, found.documents)))
    # Only a wiki with the TextExtracts extension gives texts.
    seeds = [replace(document, text=document.title) for document in found.documents]
    return replace(fetch_pages(job, seeds), credits=found.credits)


def _cleaned(article: Document) -> Document:
    text = without_formula_code(article.text)
    outline = (
        Heading(line[1], 2, line[1].replace(" ", "_"), text[line.end() : line.end() + FOLLOWING_CHARACTERS])
        for line in _HEADING.finditer(text)
    )
    return replace(article, text=text, outline=tuple(outline))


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


def _batch(job: Job, source: WikipediaSource, url: str, query: str, cursor: Cursor) -> Results:
    """Gives the next pages in rank order, with their extracts."""
    if (
        cursor is None
        and least_delay(url, job.runtime.site.contact) > DELAY_SECONDS
        and query == job.spec.query[0]
    ):
        job.say(
            "Wikipedia allows 10 requests a minute; 200 if `contact` in site.toml is an e-mail address or URL"
        )
    count = min(_BATCH, job.spec.per_query)
    asked = {**_search(source, query, count), **_extracts(source, count), "prop": "extracts|info"}
    pages, cursor, credit, _ = query_pages(job, url, asked, cursor)
    return Results([_document(page, url) for page in pages], cursor, credit=credit)


def _batch_again(
    job: Job, source: WikipediaSource, url: str, known: Mapping[str, str], query: str, cursor: Cursor
) -> Results:
    """A delete finds mostly the same pages again, so it lists them all and asks only for the new texts."""
    pages, cursor, credit, _ = _listed(job, source, url, query, cursor)
    hits = {page["pageid"]: _document(page, url) for page in pages}
    texts = {number: known[hit.id] for number, hit in hits.items() if hit.id in known}
    new = [str(number) for number in hits if number not in texts]
    for start in range(0, len(new), _BATCH):
        asked = {"pageids": "|".join(new[start : start + _BATCH]), **_extracts(source, _BATCH)}
        texts |= {page["pageid"]: page.get("extract") or "" for page in query_pages(job, url, asked, None)[0]}
    return Results([replace(hit, text=texts.get(n, "")) for n, hit in hits.items()], cursor, credit=credit)


def _listed(job: Job, source: WikipediaSource, url: str, query: str, cursor: Cursor) -> Pages:
    """A wiki on SQLite takes `-word` for `word`, so there the pages that hold it are listed and taken out."""
    count = min(_LIST, job.spec.per_query)
    # The rest of a cursor would tell the wiki not to describe itself again.
    cursor = cursor and {"gsroffset": cursor["gsroffset"]}
    found = query_pages(job, url, _search(source, query, count), cursor)
    if found.database != "sqlite":
        return found
    plain = _NEGATED.sub("", query)
    holders = {
        number for term in _NEGATED.findall(query) for number in _all_ids(job, source, url, f"{plain} {term}")
    }
    found = query_pages(job, url, _search(source, plain, count), cursor)
    return found._replace(pages=[page for page in found.pages if page["pageid"] not in holders])


def _all_ids(job: Job, source: WikipediaSource, url: str, query: str) -> Iterator[int]:
    cursor: Cursor = {}
    while cursor is not None:
        pages, cursor, *_ = query_pages(job, url, _search(source, query, _LIST), cursor)
        yield from (page["pageid"] for page in pages)
        cursor = cursor if pages else None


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


def _document(page: dict[str, Any], url: str) -> Document:
    link = web_link(page.get("fullurl") or f"index.php?curid={page['pageid']}", url)
    return Document(link, page["title"], page.get("extract") or "", link)
