"""`web`: a keyless web search through ddgs."""

import time
from functools import partial

from generator.documents import Collection
from generator.errors import UsageError
from generator.sources.job import Job
from generator.sources.net.fetch_errors import FetchError
from generator.sources.net.pacing import pace_of
from generator.sources.search_hits import LAST_PAGE, hit, search_web
from generator.sources.searching import Results, Service
from generator.spec.sources import WebSource

_COUNTRIES = {"en": "us", "ja": "jp", "ko": "kr", "zh": "cn", "sv": "se", "da": "dk", "cs": "cz", "uk": "ua"}
# Left to choose, ddgs puts encyclopedias first and shuffles the rest.
_ENGINES = "duckduckgo,startpage,yahoo"


def read(source: WebSource, job: Job) -> Collection:
    language = job.search_language or "en"
    region = source.region or f"{_COUNTRIES.get(language, language)}-{language}"
    return search_web(Service("web", (region,), partial(_page, job, region)), job, snippets=source.snippets)


def _page(job: Job, region: str, query: str, cursor: int | None) -> Results:
    try:
        from ddgs import DDGS
        from ddgs.exceptions import DDGSException, TimeoutException
    except ImportError:
        raise UsageError('the `web` source needs an extra: pip install "somsite[web]"') from None

    number, pace = cursor or 1, pace_of("ddgs")
    time.sleep(max(0, pace.seconds_left(job.spec.fetch.delay)))
    try:
        engines = DDGS(timeout=max(1, round(job.spec.fetch.timeout)))
        found = engines.text(query, region=region, max_results=None, page=number, backend=_ENGINES)
    except TimeoutException:
        raise FetchError("the search engines timed out") from None
    except DDGSException:
        found = []  # Blocked, no results and past the last page all look like this.
    finally:
        pace.record(time.monotonic())
    hits = [document for result in found for document in hit(*map(result.get, ("href", "title", "body")))]
    return Results(hits, number + 1 if found and number < LAST_PAGE else None, doubtful=not found)
