"""Work on large shared data, in copies of this process, to which nothing has to be sent.

A copy only ever saves time: whatever it does not deliver, this process works out itself, and so also meets
any error.
"""

import mmap
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import TypeVar

from generator.runtime.process_copy import ProcessCopy

T = TypeVar("T")
R = TypeVar("R")

_SECONDS_A_PROCESS = 0.05  # of work, for one to be worth having
_RUNS = 64


@dataclass(frozen=True)
class Forks:
    """`seconds` is the rough cost of some work, which decides whether copies are worth making."""

    most: int = 1  # processes, with this one
    other_threads_wait: bool = False

    @property
    def count(self) -> int:
        """Windows cannot fork, macOS's libraries crash after it, and another thread's locks stay shut."""
        is_safe = sys.platform == "linux" and (self.other_threads_wait or threading.active_count() == 1)
        return self.most if is_safe else 1

    @contextmanager
    def ahead(self, function: Callable[[], R], seconds: float) -> Iterator[Callable[[], R]]:
        """Yields a function that gives the result, which is worked out meanwhile."""
        if self._processes(seconds) < 2:
            yield function
            return
        with closing(ProcessCopy(lambda: [function()], ())) as copy:
            yield lambda: (copy.results() or [function()])[0]

    def map(
        self, function: Callable[[T], R], items: Sequence[T], seconds: float, shared: Sequence[object] = ()
    ) -> Iterator[tuple[T, R]]:
        """In any order. Each process takes the next free item, so the dearest should come first.

        Where a result holds one of the `shared` objects, it holds that very one.
        """
        left = set(range(len(items)))
        with mmap.mmap(-1, len(items) + 1) as taken, ExitStack() as stack:

            def own_share() -> Iterator[tuple[int, R]]:
                # Without a lock two may take the same item, which does no harm.
                while (i := taken.find(b"\0", 0)) < len(items):
                    taken[i] = 1
                    yield i, function(items[i])

            copies = [
                stack.enter_context(closing(ProcessCopy(lambda: list(own_share()), shared)))
                for _ in range(min(self._processes(seconds), len(items)) - 1)
            ]
            for share in (own_share, *(copy.results for copy in copies)):
                for i, result in share():
                    if i in left:
                        left.remove(i)
                        yield items[i], result
        yield from ((items[i], function(items[i])) for i in sorted(left))

    def each(self, function: Callable[[T], R], items: Sequence[T], seconds: float) -> list[R]:
        """In order, for many small items."""
        size = len(items) // _RUNS + 1
        starts = range(0, len(items), size)
        runs = dict(self.map(lambda at: list(map(function, items[at : at + size])), starts, seconds))
        return [result for start in starts for result in runs[start]]

    def _processes(self, seconds: float) -> int:
        return min(self.count, int(seconds / _SECONDS_A_PROCESS))


NO_FORKS = Forks()
