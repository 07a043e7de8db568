"""Which stored copy of an address may be used, and what is stored when there is none to use."""

from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from generator.sources.job import Job
from generator.sources.net.contents import is_good
from generator.sources.net.fetch_errors import FetchError, GoneError, PrivateError, RefusedError
from generator.sources.net.snapshots import Snapshot, Snapshots

_RETRY_FAILURES_AFTER_SECONDS = 3600


def may_pass(snapshot: Snapshot) -> bool:
    return bool(snapshot.about.get("may_pass"))


class Copies(Snapshots):
    """Snapshots by address. `named` are addresses that the user gave, whose hosts may be private."""

    def __init__(self, job: Job, kind: str, named: Sequence[str]) -> None:
        super().__init__(job, kind)
        fetch = job.spec.fetch
        self._named_hosts = job.hosts_named_with(named)
        self._settings = repr((fetch.timeout, fetch.retries, sorted(fetch.hosts)))

    def is_named(self, url: str) -> bool:
        return urlsplit(url).hostname in self._named_hosts

    def usable(self, url: str) -> Snapshot | None:
        """Specs share their snapshots, and one may name a private host that another does not."""
        snapshot = self.load(url)
        if not (snapshot and snapshot.about.get("private")):
            return snapshot
        if self.is_named(url):
            return snapshot if is_good(snapshot) else None
        return replace(snapshot, about={"failure": PrivateError.REASON})

    def needs_fetching(self, url: str, snapshot: Snapshot | None) -> bool:
        if self._job.runtime.offline:
            return False
        return (
            snapshot is None
            or self.is_stale(snapshot)
            or (may_pass(snapshot) and snapshot.seconds_old > _RETRY_FAILURES_AFTER_SECONDS)
            # Other settings, such as a longer time-out or a newly named host, may mend a failure.
            or snapshot.about.get("settings", self._settings) != self._settings
            # A host that is no longer named must now prove to be public.
            or (snapshot.about.get("named", False) and not self.is_named(url))
        )

    def failed(self, error: FetchError, earlier: Snapshot | None) -> Snapshot:
        """A withdrawn page leaves the map, but its last copy stays in the file."""
        about = {"failure": str(error), "may_pass": not isinstance(error, RefusedError)}
        if not isinstance(error, GoneError):
            about["settings"] = self._settings
        return Snapshot(about, earlier.packed if earlier else b"")

    def withdraw(self, url: str, reason: str, earlier: Snapshot | None) -> Snapshot:
        self.save(url, snapshot := self.failed(GoneError(reason), earlier))
        return snapshot

    def mark_private(self, url: str, error: PrivateError) -> Snapshot:
        """Any copy stays whole, for a spec that names its host."""
        stored = self.load(url)
        failed = self.failed(error, stored)
        kept = stored if stored and is_good(stored) else failed
        self.save(url, replace(kept, about={**kept.about, "private": True}))
        return failed
