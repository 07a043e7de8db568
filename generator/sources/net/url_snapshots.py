"""The snapshots of web addresses: when one may be used, how a failure is stored, and what each holds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from generator.runtime.progress import Reporter
from generator.sources.blobs import Blob, Reader, read_blobs
from generator.sources.job import Job
from generator.sources.net.fetch_errors import FetchError, GoneError, PrivateError, RefusedError
from generator.sources.net.snapshots import Snapshot, Snapshots

# A result holds what the reader gave and the final "url", or else a "failure" with its reason.
Result = dict[str, Any]

_RETRY_FAILURES_AFTER_SECONDS = 3600
_MISSING = Snapshot({"failure": "no snapshot yet, and the build is offline"})


def is_good(snapshot: Snapshot | None) -> bool:
    return snapshot is not None and "failure" not in snapshot.about


def is_transient(snapshot: Snapshot) -> bool:
    return bool(snapshot.about.get("may_pass"))


class UrlSnapshots(Snapshots):
    """Keeps snapshots by address. `named` are addresses that the user gave, whose hosts may be private."""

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
            or (is_transient(snapshot) and snapshot.seconds_old > _RETRY_FAILURES_AFTER_SECONDS)
            # Other settings, such as a longer time-out or a newly named host, may mend a failure.
            or snapshot.about.get("settings", self._settings) != self._settings
            # A host that is no longer named must now prove to be public.
            or (snapshot.about.get("named", False) and not self.is_named(url))
        )

    def failed(self, error: FetchError, earlier: Snapshot | None) -> Snapshot:
        """A withdrawn page leaves the map, but its last content stays in the file."""
        about = {"failure": str(error), "may_pass": not isinstance(error, RefusedError)}
        if not isinstance(error, GoneError):
            about["settings"] = self._settings
        return Snapshot(about, earlier.packed if earlier else b"")

    def withdraw(self, url: str, reason: str, earlier: Snapshot | None) -> Snapshot:
        self.save(url, snapshot := self.failed(GoneError(reason), earlier))
        return snapshot

    def mark_private(self, url: str, error: PrivateError) -> Snapshot:
        """Any stored content stays whole, for the sake of a spec that names its host."""
        stored = self.load(url)
        failed = self.failed(error, stored)
        kept = stored if stored and is_good(stored) else failed
        self.save(url, replace(kept, about={**kept.about, "private": True}))
        return failed


class Contents:
    """Reads each snapshot once, even where there is no cache."""

    def __init__(self, job: Job, name: str, reader: Reader) -> None:
        self._job, self._label, self._reader = job, f"Reading {name}", reader
        self._known: dict[tuple[str, ...], Result] = {}

    def read(
        self, snapshots: Mapping[str, Snapshot | None], *, while_fetching: bool = False
    ) -> dict[str, Result]:
        good = {_key(snapshot): snapshot for snapshot in snapshots.values() if snapshot and is_good(snapshot)}
        blobs = {key: Blob(good[key].packed, *key, packed=True) for key in good if key not in self._known}
        job, runtime = self._job, self._job.runtime
        if while_fetching:
            workers = replace(runtime.workers, other_threads_wait=False)
            job = replace(job, runtime=replace(runtime, reporter=Reporter(), workers=workers))
        self._known.update(
            zip(blobs, read_blobs(job, self._label, self._reader, list(blobs.values())), strict=True)
        )
        return {url: self._result(snapshot or _MISSING) for url, snapshot in snapshots.items()}

    def _result(self, snapshot: Snapshot) -> Result:
        if not is_good(snapshot):
            return {"failure": snapshot.about["failure"], "had_content": bool(snapshot.packed)}
        return {
            "url": snapshot.about["url"],
            "robots": snapshot.about.get("robots", ""),
            **self._known[_key(snapshot)],
        }


def _key(snapshot: Snapshot) -> tuple[str, str, str]:
    return snapshot.about["digest"], snapshot.about["type"], snapshot.about["url"]
