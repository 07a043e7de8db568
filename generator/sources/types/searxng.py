"""`searxng`: a web search through a SearXNG instance."""

from functools import partial
from typing import Any

from generator.documents import Collection, Credit
from generator.sources.job import Job
from generator.sources.net.fetch_errors import QUOTED_CHARACTERS, FetchError
from generator.sources.searching import LAST_PAGE, Results, Service, search_web, web_hit
from generator.sources.web_links import api_endpoint
from generator.spec.sources import SearxngSource

Cursor = list[Any] | int | None  # It holds the next page's number, then the engines that failed on the first.

# The instance is often private, so the credit names the project.
_CREDIT = Credit("SearXNG", "https://docs.searxng.org/")
_HINTS = {403: "the instance must list `json` under `search.formats` in its settings.yml"}


def read(source: SearxngSource, job: Job) -> Collection:
    url = api_endpoint(source.url, "/search")
    service = Service("SearXNG", (url, job.search_language), partial(_page, job, url))
    return search_web(service, job, snippets=source.snippets)


def _page(job: Job, url: str, query: str, cursor: Cursor) -> Results:
    from generator.sources.net.client import RequestOptions
    from generator.sources.net.json_api import call

    number, *down_at_first = cursor if isinstance(cursor, list) else [cursor or 1]
    language = {"language": job.search_language} if job.search_language else {}
    answer = call(
        job, url, {"q": query, "format": "json", "pageno": number, **language}, RequestOptions(), _HINTS
    )
    down = [str(engine[0]) for engine in answer.get("unresponsive_engines") or ()]
    # An engine that failed from the start is no reason to doubt the end of the others' results.
    if number > 1 and not answer["results"] and (failing := sorted(set(down) - set(down_at_first))):
        raise FetchError(
            f"an outage on page {number}: {', '.join(failing)[:QUOTED_CHARACTERS]} did not answer"
        )
    hits = [
        document
        for result in answer["results"]
        for document in web_hit(*map(result.get, ("url", "title", "content", "publishedDate")))
    ]
    following = [number + 1, *(down if number == 1 else down_at_first)]
    return Results(hits, following if answer["results"] and number < LAST_PAGE else None, bool(down), _CREDIT)
