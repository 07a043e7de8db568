"""Makes polite requests: each is checked by the guard, paced, retried and followed through redirects."""

import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from urllib.parse import quote, urldefrag, urlsplit

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from generator import limits
from generator.sources.formats.web.error_pages import BOT_CHECK
from generator.sources.job import Job
from generator.sources.net.fetch_errors import (
    BusyError,
    FetchError,
    ForbiddenError,
    GoneError,
    PrivateError,
    RefusedError,
    StatusError,
    UnknownHostError,
)
from generator.sources.net.guard import looks_private, public_addresses
from generator.sources.net.pacing import pace_of
from generator.sources.net.transport import Exchange, Reply, Transport, proxies_for
from generator.sources.web_links import host_of, web_link

PRODUCT = "somsite"
_REDIRECTS = (301, 302, 303, 307, 308)
_BUSY = (408, 429, 500, 502, 503, 504)
_GONE = (401, 404, 410, 451)
_BOT_CHECK_HEADERS = (
    "cf-mitigated",
    "x-datadome",
    "x-amzn-waf-action",
    "x-vercel-mitigated",
    "x-sucuri-block",
)
_PRINTABLE = "".join(map(chr, range(33, 127)))
_FIRST_RETRY_SECONDS = 0.5  # It doubles at each further try.


@dataclass(frozen=True)
class RequestOptions:
    limit: int = limits.LISTING_BYTES
    headers: Mapping[str, str] = field(default_factory=dict)  # They are sent to the first server only.
    # This is called with each address. It raises to forbid the request, or gives the host's least delay.
    permit: Callable[[str], float] = lambda _url: 0
    # This is called with each reply. It raises BusyError where a service says so under status 200.
    inspect: Callable[[Reply], None] = lambda _reply: None
    # This gives what a busy server says of the cause.
    explain: Callable[[Reply], str] = lambda _reply: ""
    # This gives the seconds to wait where a busy server sends no Retry-After.
    wait: Callable[[Reply], float] = lambda _reply: 0
    body: Mapping[str, object] | None = None  # It is posted as JSON, and never to where a redirect points.


class Client:
    """A client is safe to share between threads."""

    def __init__(self, job: Job, named: Iterable[str] = ()) -> None:
        self._fetch = job.spec.fetch
        self._named = job.hosts_named_with(named)
        contact = quote(job.runtime.site.contact.strip(), safe="@:/ +?=&#~%;,")
        self._agent = (
            f"{PRODUCT}/{version(PRODUCT)} {f'({contact}) ' * bool(contact)}requests/{requests.__version__}"
        )
        self._transport = Transport()
        self._interrupted = threading.Event()

    def close(self) -> None:
        """Hangs up idle connections; the client can still be used."""
        self._transport.close()

    def interrupt(self) -> None:
        """After this, no thread sends another request."""
        self._interrupted.set()

    def is_named(self, url: str) -> bool:
        return urlsplit(url).hostname in self._named

    def get(self, url: str, options: RequestOptions) -> Reply:
        """Gives the reply at the end of any redirects, whatever its status, unless the server stays busy."""
        origin, trusted = urlsplit(url)[:2], True
        for _ in range(limits.REDIRECTS + 1):
            # Once a stranger has a say in where this leads, even the user's own hosts must be public.
            trusted = trusted and self.is_named(url)
            headers = options.headers if urlsplit(url)[:2] == origin else {}
            reply = self._persistently(url, {"User-Agent": self._agent, **headers}, options, trusted)
            if reply.status not in _REDIRECTS or options.body:
                return reply
            location = quote(reply.headers.get("Location", ""), safe=_PRINTABLE, encoding="latin-1")
            url = urldefrag(web_link(location, url)).url
            if not url:
                raise RefusedError("redirects to something that is not an http(s) address")
        raise RefusedError("too many redirects")

    def _persistently(
        self, url: str, headers: Mapping[str, str], options: RequestOptions, trusted: bool
    ) -> Reply:
        # The library that will connect also parses the address, so the name that is checked is the one used.
        addresses = () if trusted and _hostname(url) in self._named else _vetted(url)
        delay = max(self._fetch.delay, options.permit(url))
        pace, tries = pace_of(host_of(url)), 0
        while True:
            with pace.turn:
                if self._interrupted.wait(max(0, pace.seconds_left(delay))):
                    raise FetchError("interrupted")
                exchange = Exchange(self._fetch.timeout, addresses)
                try:
                    return _unless_busy(
                        self._transport.get(url, headers, options.limit, exchange, options.body), options
                    )
                except BusyError as busy:
                    if busy.wait > limits.RETRY_AFTER_SECONDS:
                        raise BusyError(f"{busy}, and asked to wait {busy.wait:,.0f} s") from None
                    if tries == self._fetch.retries:
                        pace.rest(busy.wait)
                        raise
                    pace.rest(
                        max(busy.wait, min(_FIRST_RETRY_SECONDS * 2**tries, limits.RETRY_AFTER_SECONDS))
                    )
                    tries += 1
                finally:
                    pace.record(exchange.sent)


def _hostname(url: str) -> str:
    try:
        return urlsplit(requests.Request("GET", url).prepare().url or "").hostname or ""
    except ValueError:
        raise RefusedError("not a valid address") from None


def _vetted(url: str) -> tuple[str, ...]:
    """Behind a proxy this computer may know no names. Then only a host's spelling can be judged."""
    try:
        return public_addresses(_hostname(url))
    except UnknownHostError:
        if not requests.utils.select_proxy(url, proxies_for(url)):
            raise
    if looks_private(_hostname(url)):
        raise PrivateError(PrivateError.REASON)
    return ()


def _unless_busy(reply: Reply, options: RequestOptions) -> Reply:
    if reply.status in _BUSY:
        raise BusyError(
            str(StatusError(reply.status, options.explain(reply))), retry_after(reply) or options.wait(reply)
        )
    options.inspect(reply)
    return reply


def retry_after(reply: Reply) -> float:
    with suppress(InvalidHeader, ValueError, OverflowError):
        return Retry(retry_after_max=10**9).parse_retry_after(reply.headers.get("Retry-After", "0"))
    return 0


def _is_bot_check(reply: Reply) -> bool:
    has_header = any(name in reply.headers for name in _BOT_CHECK_HEADERS)
    return has_header or bool(BOT_CHECK.search(reply.body.decode("utf-8", "replace")))


def check_status(reply: Reply) -> None:
    if reply.status in (401, 403) and _is_bot_check(reply):
        raise RefusedError(f"HTTP {reply.status}, from a check for bots")
    if reply.status in _GONE:
        raise GoneError(f"HTTP {reply.status}")
    if reply.status == 403:
        raise ForbiddenError(f"HTTP {reply.status}")
    if not 200 <= reply.status < 300:
        raise (RefusedError if reply.status < 500 else FetchError)(f"HTTP {reply.status}")
