"""What searches of the whole web share."""

from dataclasses import replace

from generator.documents import Collection, Document
from generator.sources.crawling import fetch_pages
from generator.sources.formats.dates import iso_date
from generator.sources.formats.web.fragments import plain, unescaped
from generator.sources.job import Job
from generator.sources.searching import Service, search
from generator.sources.web_links import web_link

LAST_PAGE = 50


def hit(
    address: str | None, title: str | None, snippet: str | None, date: str | None = None
) -> list[Document]:
    """One document, or none if its address is not on the web."""
    url = web_link(address or "")
    return [
        Document(url, unescaped(title or ""), plain(snippet or ""), url, date=iso_date(date or ""))
    ] * bool(url)


def search_web(service: Service, job: Job, *, snippets: bool) -> Collection:
    found = search(service, job)
    return found if snippets else replace(fetch_pages(job, found.documents), credits=found.credits)
