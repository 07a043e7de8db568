"""Addresses to what they hold: from snapshots where they will do, and else from the network."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from generator.sources.blobs import Reader
from generator.sources.job import Job
from generator.sources.net.contents import Contents, Result, is_good
from generator.sources.net.fetch_errors import FetchError, GoneError, PrivateError, RefusedError
from generator.sources.net.forbidden import forbidden_by_owner
from generator.sources.net.snapshots import Snapshot, Snapshots, age_of
from generator.sources.redaction.credentials import without_credentials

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
        self._named_hosts = job.hosts_named_with(named)
        self._settings = repr((fetch.timeout, fetch.retries, sorted(fetch.hosts)))

    def get_essential(self, url: str) -> Result:
        """Without it there is no map, so an earlier failure is no reason not to ask."""
        known = self._contents.read({url: self._snapshots.load(url)})[url]
        return self.get([url], insist="failure" in known and not self._job.runtime.offline)[url]

    def get(self, urls: Iterable[str], *, insist: bool = False) -> dict[str, Result]:
        earlier = {url: self._load(url) for url in urls}
        self._has_good |= any(map(is_good, earlier.values()))
        to_fetch = {
            url: snapshot
            for url, snapshot in earlier.items()
            if insist or self._needs_fetching(url, snapshot)
        }
        self._report_reuse(
            [snapshot for url, snapshot in earlier.items() if snapshot and url not in to_fetch]
        )
        fresh, errors = self._download(to_fetch) if to_fetch else ({}, {})
        for url in self._withdrawn(
            errors, [url for url in earlier if is_good(fresh.get(url) or earlier[url])]
        ):
            fresh[url] = self._withdraw(url, str(errors.pop(url)), earlier[url])
        outages = {url: str(error) for url, error in errors.items()}
        results = self._contents.read({url: fresh.get(url) or snapshot for url, snapshot in earlier.items()})
        changed = {url: to_fetch[url] for url in fresh if _is_change(to_fetch[url], fresh[url])}
        for url, before in self._contents.read(changed).items():
            if results[url].get("withdrawn") and "failure" not in before:
                withdrawn = self._withdraw(url, results[url]["failure"], earlier[url])
                results |= self._contents.read({url: withdrawn})
            elif suspicion := self._suspicion(results[url], before):
                outages[url], results[url] = suspicion, before
            else:
                self._snapshots.save(url, fresh[url])
        self._report_outages(
            {url: (reason, old) for url, reason in outages.items() if (old := to_fetch[url])}
        )
        return results

    def _load(self, url: str) -> Snapshot | None:
        """Specs share their snapshots, and one may name a private host that another does not."""
        snapshot = self._snapshots.load(url)
        if not (snapshot and snapshot.about.get("private")):
            return snapshot
        if self._is_named(url):
            return snapshot if is_good(snapshot) else None
        return Snapshot({"failure": PrivateError.REASON}, snapshot.packed) if is_good(snapshot) else snapshot

    def _is_named(self, url: str) -> bool:
        return urlsplit(url).hostname in self._named_hosts

    def _needs_fetching(self, url: str, snapshot: Snapshot | None) -> bool:
        if self._job.runtime.offline:
            return False
        return (
            snapshot is None
            or self._snapshots.is_stale(snapshot)
            or (_may_pass(snapshot) and snapshot.seconds_old > _RETRY_FAILURES_AFTER_SECONDS)
            # Other settings, such as a longer time-out or a newly named host, may mend a failure.
            or snapshot.about.get("settings", self._settings) != self._settings
            # A host that is no longer named must now prove to be public.
            or (snapshot.about.get("named", False) and not self._is_named(url))
        )

    @cached_property
    def _downloader(self) -> "Downloader":
        from generator.sources.net.downloads import Downloader

        return Downloader(self._job, self._named, self._kind.limit, obeys_robots=self._kind.is_crawled)

    def _download(
        self, to_fetch: Mapping[str, Snapshot | None]
    ) -> tuple[dict[str, Snapshot], dict[str, FetchError]]:
        """New snapshots, and why others stay as they were. A changed page is saved only once it is read."""
        fresh: dict[str, Snapshot] = {}
        outages: dict[str, FetchError] = {}

        def deliver(url: str, download: Snapshot | FetchError) -> None:
            advance(1)
            if isinstance(download, PrivateError) and not self._is_named(url):
                fresh[url] = self._mark_private(url, download)
                return
            if isinstance(download, FetchError):
                if is_good(to_fetch[url]) and not (self._kind.is_crawled and isinstance(download, GoneError)):
                    outages[url] = download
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

    def _withdrawn(self, errors: Mapping[str, FetchError], urls: Iterable[str]) -> list[str]:
        if not (errors and self._kind.is_crawled):
            return []
        return forbidden_by_owner(errors, urls, self._downloader.is_served)

    def _withdraw(self, url: str, reason: str, earlier: Snapshot | None) -> Snapshot:
        self._snapshots.save(url, snapshot := self._failed(GoneError(reason), earlier))
        return snapshot

    def _mark_private(self, url: str, error: PrivateError) -> Snapshot:
        """Any copy stays whole, for a spec that names its host."""
        stored = self._snapshots.load(url)
        failed = self._failed(error, stored)
        kept = stored if stored and is_good(stored) else failed
        self._snapshots.save(url, replace(kept, about={**kept.about, "private": True}))
        return failed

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
            self._job.say(f"{without_credentials(url)}: {reason}; using its snapshot, {age_of([snapshot])}")
        if len(kept) > _OUTAGES_LISTED:
            self._job.say(f"The same for {len(kept) - _OUTAGES_LISTED:,} more {self._kind.name}")


def _may_pass(snapshot: Snapshot) -> bool:
    return bool(snapshot.about.get("may_pass"))


def _is_change(earlier: Snapshot | None, new: Snapshot) -> bool:
    return bool(
        earlier and is_good(earlier) and is_good(new) and earlier.about["digest"] != new.about["digest"]
    )
