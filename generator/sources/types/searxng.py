"""`searxng`: a web search through a SearXNG instance."""

from functools import partial

from generator.documents import Collection, Credit
from generator.sources.job import Job
from generator.sources.search_hits import LAST_PAGE, hit, search_web
from generator.sources.searching import Results, Service
from generator.sources.web_links import web_link
from generator.spec.sources import SearxngSource

# The instance is often private, so the credit names the project.
_CREDIT = Credit("SearXNG", "https://docs.searxng.org/")
_HINTS = {403: "the instance must list `json` under `search.formats` in its settings.yml"}


def read(source: SearxngSource, job: Job) -> Collection:
    url = web_link(source.url).rstrip("/").removesuffix("/search") + "/search"
    service = Service("SearXNG", (url, job.search_language), partial(_page, job, url))
    return search_web(service, job, snippets=source.snippets)


def _page(job: Job, url: str, query: str, cursor: int | None) -> Results:
    from generator.sources.net.client import RequestOptions
    from generator.sources.net.json_api import call

    number = cursor or 1
    language = {"language": job.search_language} if job.search_language else {}
    answer = call(
        job, url, {"q": query, "format": "json", "pageno": number, **language}, RequestOptions(), _HINTS
    )
    hits = [
        document
        for result in answer["results"]
        for document in hit(*map(result.get, ("url", "title", "content", "publishedDate")))
    ]
    more = answer["results"] and number < LAST_PAGE
    return Results(hits, number + 1 if more else None, bool(answer.get("unresponsive_engines")), _CREDIT)
