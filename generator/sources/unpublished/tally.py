"""Counts what a source leaves out. Names are never kept, since a name can give a draft away."""

from collections import Counter

from generator.sources.job import Job


class Tally:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._counts: Counter[str] = Counter()

    def withholds(self, reason: str) -> bool:
        """Whether a document with this reason, if any, is left out. If so, it is counted."""
        if not reason or self._job.maps_unpublished:
            return False
        self._counts[reason] += 1
        return True

    def report(self) -> None:
        if self._counts:
            counts = ", ".join(f"{reason} ({count:,})" for reason, count in self._counts.most_common())
            self._job.say(f"Left out as unpublished: {counts}. `unpublished = true` under [source] maps them")
