"""Allows one request at a time to each host, with a pause between them."""

import threading
import time
from dataclasses import dataclass, field

# A request has reached its server this long after it was sent, or when its reply came, if that is sooner.
_TRANSIT_SECONDS = 0.1


@dataclass
class Pace:
    turn: threading.Lock = field(default_factory=threading.Lock)
    arrived: float = float("-inf")
    resting_until: float = float("-inf")

    def seconds_left(self, delay: float) -> float:
        return max(self.arrived + delay, self.resting_until) - time.monotonic()

    def record(self, sent: float | None) -> None:
        if sent is not None:
            self.arrived = min(time.monotonic(), sent + _TRANSIT_SECONDS)

    def rest(self, seconds: float) -> None:
        self.resting_until = max(self.resting_until, time.monotonic() + seconds)


# These hold for the whole process, since a host does not care which map or source is asking.
_paces: dict[str, Pace] = {}


def pace_of(host: str) -> Pace:
    return _paces.setdefault(host, Pace())
