"""MediaWiki's action API: its pace, its errors, and the pages of a query."""

import re
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urljoin, urlsplit

from generator.documents import Credit
from generator.sources.job import Job
from generator.sources.net.fetch_errors import QUOTED_CHARACTERS, BusyError, FetchError
from generator.sources.net.pacing import pace_of
from generator.sources.web_links import host_of, web_link

if TYPE_CHECKING:
    from generator.sources.net.transport import Reply

Cursor = dict[str, Any] | None

_WIKIMEDIA = re.compile(
    r"(^|\.)(wik(ipedia|imedia|tionary|ibooks|inews|iquote|isource|iversity|ivoyage)|mediawiki)\.org$"
)
_LICENCE = ("CC BY-SA 4.0", "https://creativecommons.org/licenses/by-sa/4.0/")
_CONTACT = re.compile(r"[^\s@]@[\w-]+\.\w|https?://[\w-]+\.\w")  # A mere name counts as none.
_BUSY = ("maxlag", "ratelimited", "cirrussearch-too-busy-error", "cirrussearch-backend-error")
_COMMON = {"action": "query", "format": "json", "formatversion": 2, "maxlag": 5}
_DEPTH = 10_000
_HINTS = {403: "refused; set `contact` in site.toml", 404: "the source's `url` must be the wiki's api.php"}
DELAY_SECONDS, _ANONYMOUS_DELAY_SECONDS = 0.3, 6
_SLOW_REPLY_SECONDS, _REST_SECONDS = 1, 5
_REPLIES_A_BATCH = 40


class Pages(NamedTuple):
    pages: list[dict[str, Any]]
    cursor: Cursor
    credit: Credit
    database: str  # It names the kind of database, if the wiki was asked about itself.


def least_delay(url: str, contact: str) -> float:
    """Wikimedia allows 200 requests a minute with a contact, and 10 without."""
    if not _WIKIMEDIA.search(urlsplit(url).hostname or ""):
        return 0
    return DELAY_SECONDS if _CONTACT.search(contact) else _ANONYMOUS_DELAY_SECONDS


def query_pages(job: Job, url: str, asked: Mapping[str, Any], cursor: Cursor) -> Pages:
    """Gives one batch of pages in rank order. Their extracts may take several replies."""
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
            ranked = sorted(pages.values(), key=lambda page: page.get("index", 0))
            return Pages(ranked, cursor, credit, found.get("general", {}).get("dbtype", ""))
    raise FetchError("the wiki never finished sending its extracts")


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
    """MediaWiki sends its errors under status 200."""
    from generator.sources.net.client import retry_after
    from generator.sources.net.json_api import json_of

    if error := json_of(reply).get("error"):
        reason = f"{error.get('code')}: {str(error.get('info'))[:QUOTED_CHARACTERS]}"
        raise BusyError(reason, retry_after(reply)) if error.get("code") in _BUSY else FetchError(reason)


def _credit(found: dict[str, Any], url: str) -> Credit:
    """Credits Wikipedia, unless the wiki says what it is."""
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
