"""Gets what web addresses hold, from their snapshots where possible and otherwise from the network."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from generator.sources.blobs import Reader
from generator.sources.job import Job
from generator.sources.net.fetch_errors import FetchError, ForbiddenError, GoneError, PrivateError
from generator.sources.net.snapshots import Snapshot, age_of
from generator.sources.net.url_snapshots import Contents, Result, UrlSnapshots, is_good, is_transient
from generator.sources.redaction.credentials import without_credentials
from generator.sources.web_links import host_of

if TYPE_CHECKING:
    from generator.sources.net.downloads import Downloader

_ROUND = 80
_WORTH_READING_AHEAD_SECONDS = 2  # Reading ahead starts while this much fetching is left.
_OUTAGES_LISTED = 5


@dataclass(frozen=True)
class Kind:
    """A kind of resource, such as pages or feeds, and how it is fetched and read."""

    name: str  # It is a plural, and also names the snapshots' folder.
    reader: Reader
    limit: int
    # This tells whether a new result is so much less than the earlier one that it may be an outage.
    has_shrunk: Callable[[Result, Result], bool]
    # Pages are crawled: robots.txt applies, and their owner may withdraw them. A feed's 404 is an outage.
    is_crawled: bool = False


class Retrieval:
    """`named` are addresses that the user gave, whose hosts may be private."""

    def __init__(self, job: Job, kind: Kind, named: Sequence[str] = ()) -> None:
        self._job, self._kind, self._named = job, kind, named
        self._snapshots = UrlSnapshots(job, kind.name, named)
        self._contents = Contents(job, kind.name, kind.reader)
        self._has_good = False

    def get_essential(self, url: str) -> Result:
        """Gets an address without which there is no map, and so asks again even after an earlier failure."""
        known = self._contents.read({url: self._snapshots.load(url)})[url]
        return self.get([url], insist="failure" in known and not self._job.runtime.offline)[url]

    def get(self, urls: Iterable[str], *, insist: bool = False) -> dict[str, Result]:
        earlier = {url: self._snapshots.usable(url) for url in urls}
        self._has_good |= any(map(is_good, earlier.values()))
        wanted = {
            url: old for url, old in earlier.items() if insist or self._snapshots.needs_fetching(url, old)
        }
        self._report_reuse([old for url, old in earlier.items() if old and url not in wanted])
        fresh, errors = self._download(wanted) if wanted else ({}, {})
        if errors and self._kind.is_crawled:
            good = [url for url in earlier if is_good(fresh.get(url) or earlier[url])]
            for url in _forbidden_by_owner(errors, good, self._downloader.is_served):
                fresh[url] = self._snapshots.withdraw(url, str(errors.pop(url)), earlier[url])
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
                    {url: self._snapshots.withdraw(url, now["failure"], earlier[url])}
                )
            elif suspicion := self._suspicion(now, before):
                outages[url], results[url] = suspicion, before
            else:
                self._snapshots.save(url, fresh[url])
        return outages

    @cached_property
    def _downloader(self) -> "Downloader":
        from generator.sources.net.downloads import Downloader

        return Downloader(self._job, self._named, self._kind.limit, obeys_robots=self._kind.is_crawled)

    def _download(
        self, wanted: Mapping[str, Snapshot | None]
    ) -> tuple[dict[str, Snapshot], dict[str, FetchError]]:
        """Gives the new snapshots, and the errors that left old ones in place.

        A changed page is not saved here, because it must first be read and believed.
        """
        fresh: dict[str, Snapshot] = {}
        outages: dict[str, FetchError] = {}

        def deliver(url: str, download: Snapshot | FetchError) -> None:
            advance(1)
            if isinstance(download, PrivateError) and not self._snapshots.is_named(url):
                fresh[url] = self._snapshots.mark_private(url, download)
                return
            if isinstance(download, FetchError):
                if is_good(wanted[url]) and not (self._kind.is_crawled and isinstance(download, GoneError)):
                    outages[url] = download
                    return
                download = self._snapshots.failed(download, wanted[url])
            fresh[url] = download
            if not (_is_change(wanted[url], download) or is_transient(download)):
                self._snapshots.save(url, download)

        with (
            self._job.runtime.reporter.task(f"Fetching {self._kind.name}", len(wanted)) as advance,
            closing(self._downloader.run(wanted, deliver)) as arrivals,
        ):
            self._read_ahead(arrivals, fresh, len(wanted))
        # Where no page has ever come, the network may be down: the next build tries again at once.
        if self._has_good or any(map(is_good, fresh.values())):
            for url, snapshot in fresh.items():
                if is_transient(snapshot):
                    self._snapshots.save(url, snapshot)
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
        """Says why a changed page may be an outage. The answer is empty if nothing suggests one."""
        if "failure" in before:
            return ""
        return now.get("failure") or ("almost empty now" if self._kind.has_shrunk(now, before) else "")

    def _report_reuse(self, used: Sequence[Snapshot]) -> None:
        if used:
            self._job.say(f"From snapshots ({age_of(used)}), {self._kind.name}: {len(used):,}")
        if failed := sum(map(is_transient, used)):
            self._job.say(f"Failed last time, and tried again after an hour or with --refresh: {failed:,}")

    def _report_outages(self, kept: Mapping[str, tuple[str, Snapshot]]) -> None:
        for url, (reason, snapshot) in sorted(kept.items())[:_OUTAGES_LISTED]:
            self._job.say(f"{without_credentials(url)}: {reason}; using its snapshot, {age_of([snapshot])}")
        if len(kept) > _OUTAGES_LISTED:
            self._job.say(f"The same for {len(kept) - _OUTAGES_LISTED:,} more {self._kind.name}")


def _is_withdrawn(now: Result, before: Result) -> bool:
    """True if a notice now stands in the page's place, or if it was withdrawn before and is not back."""
    return bool(
        before.get("had_content") and "failure" in now if "failure" in before else now.get("withdrawn")
    )


def _is_change(earlier: Snapshot | None, new: Snapshot) -> bool:
    """True if saving would replace the stored content with other content."""
    return bool(
        earlier and earlier.packed and is_good(new) and earlier.about.get("digest") != new.about["digest"]
    )


def _forbidden_by_owner(
    errors: Mapping[str, FetchError], good: Iterable[str], is_served: Callable[[str], bool]
) -> list[str]:
    """Finds the pages that their owner has closed.

    A host that turns crawlers away answers 403 too. So a page counts as closed only if its host, when asked
    afterwards, still serves one of the `good` pages.
    """
    forbidden = defaultdict(list)
    for url, error in errors.items():
        if isinstance(error, ForbiddenError):
            forbidden[host_of(url)].append(url)
    # Where only one page of a host is known, its home page stands in.
    controls = {host: urljoin(urls[0], "/") for host, urls in forbidden.items() if len(urls) == 1}
    controls |= {host: url for url in good if url not in errors and (host := host_of(url)) in forbidden}
    return [url for host, control in controls.items() if is_served(control) for url in forbidden[host]]
