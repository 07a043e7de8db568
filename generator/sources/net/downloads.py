"""Downloads many addresses at once. Hosts are asked side by side, and each host's addresses in turn."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from multiprocessing.pool import ThreadPool
from queue import SimpleQueue
from typing import Any

from generator.runtime.cache import digest
from generator.sources.formats.web.error_pages import LOGIN, is_login_redirect
from generator.sources.job import Job
from generator.sources.net.client import Client, RequestOptions, check_status
from generator.sources.net.fetch_errors import FetchError, GoneError, RefusedError
from generator.sources.net.robots import Robots
from generator.sources.net.snapshots import Snapshot
from generator.sources.net.transport import Reply
from generator.sources.web_links import host_of

Download = Snapshot | FetchError

_THREADS = 64
_FAILURES_IN_A_ROW = 12
_CONDITIONS = {"If-None-Match": "etag", "If-Modified-Since": "modified"}
_QUEUES_A_HOST = 2


class Downloader:
    def __init__(self, job: Job, named: Iterable[str], limit: int, obeys_robots: bool) -> None:
        self._client = Client(job, named)
        self._limit = limit
        self._permit = Robots(self._client).permit if obeys_robots else RequestOptions().permit
        self._failures: Counter[str] = Counter()

    def run(
        self, earlier: Mapping[str, Snapshot | None], deliver: Callable[[str, Download], None]
    ) -> Generator[list[str], None, None]:
        """Calls `deliver` from other threads as each address is done, and yields those done meanwhile."""
        done: SimpleQueue[str | BaseException] = SimpleQueue()

        def run_queue(urls: list[str]) -> None:
            for url in urls:
                deliver(url, self._download(url, earlier[url]))
                done.put(url)

        queues, left = _queues(earlier), len(earlier)
        # This pool's threads are daemons, so Ctrl-C does not wait for a slow server.
        with closing(self._client), ThreadPool(min(_THREADS, len(queues))) as pool:
            try:
                for queue in queues:
                    pool.apply_async(run_queue, (queue,), error_callback=done.put)
                while left:
                    urls = [_unless_failure(done.get()) for _ in range(max(1, done.qsize()))]
                    left -= len(urls)
                    yield urls
            except BaseException:
                self._client.interrupt()
                raise

    def is_served(self, url: str) -> bool:
        """True if the host gives this crawler a plain answer, even if only that the page is gone."""
        with closing(self._client):
            return isinstance(self._download(url, None), Snapshot | GoneError)

    def _download(self, url: str, earlier: Snapshot | None) -> Download:
        host = host_of(url)
        if self._failures[host] >= _FAILURES_IN_A_ROW:
            return FetchError("not asked for, since its host kept failing")
        try:
            snapshot = self._snapshot(url, earlier)
        except FetchError as error:
            # A failed robots.txt costs no further requests, and says more than "kept failing" would.
            self._failures[host] += not isinstance(error, RefusedError) and "robots.txt" not in str(error)
            return error.with_traceback(None)
        self._failures[host] = 0
        return snapshot

    def _snapshot(self, url: str, earlier: Snapshot | None) -> Snapshot:
        about = earlier.about if earlier and "failure" not in earlier.about else {}
        conditions = {header: about[key] for header, key in _CONDITIONS.items() if about.get(key)}
        reply = self._client.get(url, RequestOptions(self._limit, conditions, self._permit, _stop_at_login))
        if reply.status == 304 and earlier and conditions:
            return Snapshot({**about, **_permissions(reply, self._client.is_named(url))}, earlier.packed)
        check_status(reply)
        return Snapshot.of(
            reply.body,
            digest=digest(reply.body),
            url=reply.url,
            type=reply.headers.get("Content-Type", ""),
            etag=reply.headers.get("ETag", ""),
            modified=reply.headers.get("Last-Modified", ""),
            **_permissions(reply, self._client.is_named(url)),
        )


def _permissions(reply: Reply, is_named: bool) -> dict[str, Any]:
    """Gives what decides whether a snapshot may be mapped: its robots header, and if its host is named."""
    return {"named": is_named} | ({"robots": robots} if (robots := reply.headers.get("X-Robots-Tag")) else {})


def _stop_at_login(reply: Reply) -> None:
    if is_login_redirect(reply.headers.get("Location", "")):
        raise GoneError(LOGIN)


def _unless_failure(outcome: str | BaseException) -> str:
    if isinstance(outcome, BaseException):
        raise outcome
    return outcome


def _queues(urls: Iterable[str]) -> list[list[str]]:
    """Splits the addresses into one queue for each thread, the longest first.

    With threads to spare a host gets two queues, so that one thread stores while the other asks.
    """
    by_host: dict[str, list[str]] = {}
    for url in urls:
        by_host.setdefault(host_of(url), []).append(url)
    split = _QUEUES_A_HOST if _QUEUES_A_HOST * len(by_host) <= _THREADS else 1
    queues = [same[start::split] for same in by_host.values() for start in range(min(split, len(same)))]
    return sorted(queues, key=len, reverse=True)
