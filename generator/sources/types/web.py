"""`web`: a keyless web search through ddgs."""

import time
from functools import partial

from generator.documents import Collection
from generator.errors import UsageError
from generator.sources.job import Job
from generator.sources.net.fetch_errors import FetchError
from generator.sources.net.pacing import pace_of
from generator.sources.searching import LAST_PAGE, Results, Service, search_web, web_hit
from generator.spec.sources import WebSource

_COUNTRIES = {"en": "us", "ja": "jp", "ko": "kr", "zh": "cn", "sv": "se", "da": "dk", "cs": "cz", "uk": "ua"}
_DUCKDUCKGO_REGIONS = {"jp-ja": "jp-jp", "kr-ko": "kr-kr"}
# Left to choose, ddgs puts encyclopedias first and shuffles the rest.
_ENGINES = "duckduckgo,startpage,yahoo"


def read(source: WebSource, job: Job) -> Collection:
    language = job.search_language or "en"
    region = source.region or f"{_COUNTRIES.get(language, language)}-{language}"
    return search_web(Service("web", (region,), partial(_page, job, region)), job, snippets=source.snippets)


def _page(job: Job, region: str, query: str, cursor: int | None) -> Results:
    number, ask = cursor or 1, partial(_ask, job, _DUCKDUCKGO_REGIONS.get(region, region), query)
    found = ask(number)
    # A block looks like the last page, except that it empties the first one too.
    if not found and number > 1 and not ask(1):
        raise FetchError(f"the search engines stopped answering on page {number}")
    hits = [document for result in found for document in web_hit(*map(result.get, ("href", "title", "body")))]
    return Results(hits, number + 1 if found and number < LAST_PAGE else None, doubtful=not found)


def _ask(job: Job, region: str, query: str, number: int) -> list[dict[str, str]]:
    try:
        from ddgs import DDGS
        from ddgs.exceptions import DDGSException, TimeoutException
    except ImportError:
        raise UsageError('the `web` source needs an extra: pip install "somsite[web]"') from None

    pace = pace_of("ddgs")
    time.sleep(max(0, pace.seconds_left(job.spec.fetch.delay)))
    try:
        engines = DDGS(timeout=max(1, round(job.spec.fetch.timeout)))
        return engines.text(query, region=region, max_results=None, page=number, backend=_ENGINES)
    except TimeoutException:
        raise FetchError("the search engines timed out") from None
    except DDGSException as error:
        if "No results" not in str(error):
            raise FetchError("the search engines could not be reached") from None
        return []
    finally:
        pace.record(time.monotonic())
