"""Addresses to what they hold: from snapshots where they will do, and else from the network."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from generator.sources.blobs import Reader
from generator.sources.job import Job
from generator.sources.net.contents import Contents, Result, is_good
from generator.sources.net.fetch_errors import FetchError, GoneError, RefusedError
from generator.sources.net.snapshots import Snapshot, Snapshots, age_of

if TYPE_CHECKING:
    from generator.sources.net.downloads import Downloader

_RETRY_FAILURES_AFTER_SECONDS = 3600
_ROUND = 80
_OUTAGES_LISTED = 5


@dataclass(frozen=True)
class Kind:
    name: str  # plural; also the snapshots' folder
    reader: Reader
    limit: int
    # Whether a new result is so much less than the earlier one that it may be an outage.
    is_hollow: Callable[[Result, Result], bool]
    # Pages are crawled: robots.txt applies, and their owner may withdraw them. A feed's 404 is an outage.
    is_crawled: bool = False


class Retrieval:
    """`named` are addresses that the user gave, whose hosts may be private."""

    def __init__(self, job: Job, kind: Kind, named: Sequence[str] = ()) -> None:
        self._job, self._kind, self._named = job, kind, named
        self._snapshots = Snapshots(job, kind.name)
        fetch = job.spec.fetch
        self._contents = Contents(job, kind.name, kind.reader)
        self._has_good = False
        self._settings = repr((fetch.timeout, fetch.retries, sorted(fetch.hosts)))

    def get_essential(self, url: str) -> Result:
        """Without it there is no map, so an earlier failure is no reason not to ask."""
        known = self._contents.read({url: self._snapshots.load(url)})[url]
        return self.get([url], insist="failure" in known and not self._job.runtime.offline)[url]

    def get(self, urls: Iterable[str], *, insist: bool = False) -> dict[str, Result]:
        earlier = {url: self._snapshots.load(url) for url in urls}
        self._has_good |= any(map(is_good, earlier.values()))
        to_fetch = {
            url: snapshot for url, snapshot in earlier.items() if insist or self._needs_fetching(snapshot)
        }
        self._report_reuse(
            [snapshot for url, snapshot in earlier.items() if snapshot and url not in to_fetch]
        )
        fresh, outages = self._download(to_fetch) if to_fetch else ({}, {})
        results = self._contents.read({url: fresh.get(url) or snapshot for url, snapshot in earlier.items()})
        changed = {url: to_fetch[url] for url in fresh if _is_change(to_fetch[url], fresh[url])}
        for url, before in self._contents.read(changed).items():
            if suspicion := self._suspicion(results[url], before):
                outages[url], results[url] = suspicion, before
            else:
                self._snapshots.save(url, fresh[url])
        self._report_outages(
            {url: (reason, old) for url, reason in outages.items() if (old := to_fetch[url])}
        )
        return results

    def _needs_fetching(self, snapshot: Snapshot | None) -> bool:
        if self._job.runtime.offline:
            return False
        return (
            snapshot is None
            or self._snapshots.is_stale(snapshot)
            or (_may_pass(snapshot) and snapshot.seconds_old > _RETRY_FAILURES_AFTER_SECONDS)
            # Other settings, such as a longer time-out or a newly named host, may mend a failure.
            or snapshot.about.get("settings", self._settings) != self._settings
        )

    @cached_property
    def _downloader(self) -> "Downloader":
        from generator.sources.net.downloads import Downloader

        return Downloader(self._job, self._named, self._kind.limit, obeys_robots=self._kind.is_crawled)

    def _download(
        self, to_fetch: Mapping[str, Snapshot | None]
    ) -> tuple[dict[str, Snapshot], dict[str, str]]:
        """New snapshots, and why others stay as they were. A changed page is saved only once it is read."""
        fresh: dict[str, Snapshot] = {}
        outages: dict[str, str] = {}

        def deliver(url: str, download: Snapshot | FetchError) -> None:
            advance(1)
            if isinstance(download, FetchError):
                if is_good(to_fetch[url]) and not (self._kind.is_crawled and isinstance(download, GoneError)):
                    outages[url] = str(download)
                    return
                download = self._failed(download, to_fetch[url])
            fresh[url] = download
            if not (_is_change(to_fetch[url], download) or _may_pass(download)):
                self._snapshots.save(url, download)

        with (
            self._job.runtime.reporter.task(f"Fetching {self._kind.name}", len(to_fetch)) as advance,
            closing(self._downloader.run(to_fetch, deliver)) as arrivals,
        ):
            self._read_ahead(arrivals, fresh, len(to_fetch))
        # Where no page has ever come, the network may be down: the next build tries again at once.
        if self._has_good or any(map(is_good, fresh.values())):
            for url, snapshot in fresh.items():
                if _may_pass(snapshot):
                    self._snapshots.save(url, snapshot)
        return fresh, outages

    def _read_ahead(self, arrivals: Iterable[list[str]], fresh: Mapping[str, Snapshot], left: int) -> None:
        """Reads pages while the rest are on their way, in rounds that are worth the workers' while."""
        waiting: list[str] = []
        for urls in arrivals:
            waiting, left = waiting + urls, left - len(urls)
            if min(len(waiting), left) >= _ROUND:
                self._contents.read({url: fresh.get(url) for url in waiting}, quietly=True)
                waiting = []

    def _failed(self, error: FetchError, earlier: Snapshot | None) -> Snapshot:
        """A withdrawn page leaves the map, but its last copy stays in the file."""
        about = {"failure": str(error), "may_pass": not isinstance(error, RefusedError)}
        if not isinstance(error, GoneError):
            about["settings"] = self._settings
        return Snapshot(about, earlier.packed if earlier else b"")

    def _suspicion(self, now: Result, before: Result) -> str:
        """Why a changed page may be an outage, if it may."""
        if "failure" in before:
            return ""
        return now.get("failure") or ("almost empty now" if self._kind.is_hollow(now, before) else "")

    def _report_reuse(self, used: Sequence[Snapshot]) -> None:
        if used:
            self._job.say(f"From snapshots ({age_of(used)}), {self._kind.name}: {len(used):,}")
        if failed := sum(map(_may_pass, used)):
            self._job.say(f"Failed last time, and tried again after an hour or with --refresh: {failed:,}")

    def _report_outages(self, kept: Mapping[str, tuple[str, Snapshot]]) -> None:
        for url, (reason, snapshot) in sorted(kept.items())[:_OUTAGES_LISTED]:
            self._job.say(f"{url}: {reason}; using its snapshot, {age_of([snapshot])}")
        if len(kept) > _OUTAGES_LISTED:
            self._job.say(f"The same for {len(kept) - _OUTAGES_LISTED:,} more {self._kind.name}")


def _may_pass(snapshot: Snapshot) -> bool:
    return bool(snapshot.about.get("may_pass"))


def _is_change(earlier: Snapshot | None, new: Snapshot) -> bool:
    return bool(
        earlier and is_good(earlier) and is_good(new) and earlier.about["digest"] != new.about["digest"]
    )
