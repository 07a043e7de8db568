"""What snapshots hold, once read."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from generator.runtime.progress import Reporter
from generator.sources.blobs import Blob, Reader, read_blobs
from generator.sources.job import Job
from generator.sources.net.snapshots import Snapshot

Result = dict[str, Any]  # what the reader gave, and the final "url"; or {"failure": reason}

_MISSING = Snapshot({"failure": "no snapshot yet, and the build is offline"})


def is_good(snapshot: Snapshot | None) -> bool:
    return snapshot is not None and "failure" not in snapshot.about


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
            return {"failure": snapshot.about["failure"], "had_copy": bool(snapshot.packed)}
        return {
            "url": snapshot.about["url"],
            "robots": snapshot.about.get("robots", ""),
            **self._known[_key(snapshot)],
        }


def _key(snapshot: Snapshot) -> tuple[str, str, str]:
    return snapshot.about["digest"], snapshot.about["type"], snapshot.about["url"]
