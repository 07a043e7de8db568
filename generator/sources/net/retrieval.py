"""Addresses to what they hold: from snapshots where they will do, and else from the network."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from generator.sources.blobs import Reader
from generator.sources.job import Job
from generator.sources.net.contents import Contents, Result, is_good
from generator.sources.net.copies import Copies, may_pass
from generator.sources.net.fetch_errors import FetchError, GoneError, PrivateError
from generator.sources.net.forbidden import forbidden_by_owner
from generator.sources.net.snapshots import Snapshot, age_of
from generator.sources.redaction.credentials import without_credentials

if TYPE_CHECKING:
    from generator.sources.net.downloads import Downloader

_ROUND = 80
_WORTH_READING_AHEAD_SECONDS = 2  # of fetching that are left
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
        self._copies = Copies(job, kind.name, named)
        self._contents = Contents(job, kind.name, kind.reader)
        self._has_good = False

    def get_essential(self, url: str) -> Result:
        """Without it there is no map, so an earlier failure is no reason not to ask."""
        known = self._contents.read({url: self._copies.load(url)})[url]
        return self.get([url], insist="failure" in known and not self._job.runtime.offline)[url]

    def get(self, urls: Iterable[str], *, insist: bool = False) -> dict[str, Result]:
        earlier = {url: self._copies.usable(url) for url in urls}
        self._has_good |= any(map(is_good, earlier.values()))
        wanted = {url: old for url, old in earlier.items() if insist or self._copies.needs_fetching(url, old)}
        self._report_reuse([old for url, old in earlier.items() if old and url not in wanted])
        fresh, errors = self._download(wanted) if wanted else ({}, {})
        if errors and self._kind.is_crawled:
            good = [url for url in earlier if is_good(fresh.get(url) or earlier[url])]
            for url in forbidden_by_owner(errors, good, self._downloader.is_served):
                fresh[url] = self._copies.withdraw(url, str(errors.pop(url)), earlier[url])
        results = self._contents.read({url: fresh.get(url) or old for url, old in earlier.items()})
        outages = {url: str(error) for url, error in errors.items()}
        outages |= self._settle_changes(earlier, fresh, results)
        self._report_outages({url: (reason, old) for url, reason in outages.items() if (old := earlier[url])})
        return results

    def _settle_changes(
        self,
        earlier: Mapping[str, Snapshot | None],
        fresh: Mapping[str, Snapshot],
        results: dict[str, Result],
    ) -> dict[str, str]:
        """Stores the changes that are believed and mends `results` for the rest. Gives the outages."""
        outages = {}
        changed = {url: earlier[url] for url in fresh if _is_change(earlier[url], fresh[url])}
        for url, before in self._contents.read(changed).items():
            now = results[url]
            if _is_withdrawn(now, before):
                results |= self._contents.read(
                    {url: self._copies.withdraw(url, now["failure"], earlier[url])}
                )
            elif suspicion := self._suspicion(now, before):
                outages[url], results[url] = suspicion, before
            else:
                self._copies.save(url, fresh[url])
        return outages

    @cached_property
    def _downloader(self) -> "Downloader":
        from generator.sources.net.downloads import Downloader

        return Downloader(self._job, self._named, self._kind.limit, obeys_robots=self._kind.is_crawled)

    def _download(
        self, wanted: Mapping[str, Snapshot | None]
    ) -> tuple[dict[str, Snapshot], dict[str, FetchError]]:
        """New snapshots, and why others stay as they were. A changed page is saved only once it is read."""
        fresh: dict[str, Snapshot] = {}
        outages: dict[str, FetchError] = {}

        def deliver(url: str, download: Snapshot | FetchError) -> None:
            advance(1)
            if isinstance(download, PrivateError) and not self._copies.is_named(url):
                fresh[url] = self._copies.mark_private(url, download)
                return
            if isinstance(download, FetchError):
                if is_good(wanted[url]) and not (self._kind.is_crawled and isinstance(download, GoneError)):
                    outages[url] = download
                    return
                download = self._copies.failed(download, wanted[url])
            fresh[url] = download
            if not (_is_change(wanted[url], download) or may_pass(download)):
                self._copies.save(url, download)

        with (
            self._job.runtime.reporter.task(f"Fetching {self._kind.name}", len(wanted)) as advance,
            closing(self._downloader.run(wanted, deliver)) as arrivals,
        ):
            self._read_ahead(arrivals, fresh, len(wanted))
        # Where no page has ever come, the network may be down: the next build tries again at once.
        if self._has_good or any(map(is_good, fresh.values())):
            for url, snapshot in fresh.items():
                if may_pass(snapshot):
                    self._copies.save(url, snapshot)
        return fresh, outages

    def _read_ahead(self, arrivals: Iterable[list[str]], fresh: Mapping[str, Snapshot], left: int) -> None:
        """Reads pages while the rest are on their way, if that leaves time for workers to start."""
        waiting: list[str] = []
        began, total = time.monotonic(), left
        for urls in arrivals:
            waiting, left = waiting + urls, left - len(urls)
            is_slow = (time.monotonic() - began) * left > _WORTH_READING_AHEAD_SECONDS * (total - left)
            if is_slow and min(len(waiting), left) >= _ROUND:
                self._contents.read({url: fresh.get(url) for url in waiting}, while_fetching=True)
                waiting = []

    def _suspicion(self, now: Result, before: Result) -> str:
        """Why a changed page may be an outage, if it may."""
        if "failure" in before:
            return ""
        return now.get("failure") or ("almost empty now" if self._kind.is_hollow(now, before) else "")

    def _report_reuse(self, used: Sequence[Snapshot]) -> None:
        if used:
            self._job.say(f"From snapshots ({age_of(used)}), {self._kind.name}: {len(used):,}")
        if failed := sum(map(may_pass, used)):
            self._job.say(f"Failed last time, and tried again after an hour or with --refresh: {failed:,}")

    def _report_outages(self, kept: Mapping[str, tuple[str, Snapshot]]) -> None:
        for url, (reason, snapshot) in sorted(kept.items())[:_OUTAGES_LISTED]:
            self._job.say(f"{without_credentials(url)}: {reason}; using its snapshot, {age_of([snapshot])}")
        if len(kept) > _OUTAGES_LISTED:
            self._job.say(f"The same for {len(kept) - _OUTAGES_LISTED:,} more {self._kind.name}")


def _is_withdrawn(now: Result, before: Result) -> bool:
    """By a notice in its place; or it was already, and has not come back."""
    return bool(before.get("had_copy") and "failure" in now if "failure" in before else now.get("withdrawn"))


def _is_change(earlier: Snapshot | None, new: Snapshot) -> bool:
    """Whether saving would replace a stored copy by another."""
    return bool(
        earlier and earlier.packed and is_good(new) and earlier.about.get("digest") != new.about["digest"]
    )
