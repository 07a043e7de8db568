"""Work on large shared data, in forks of this process, to which nothing has to be sent.

A fork only ever saves time. Whatever it does not deliver, this process works out itself, and so also meets
any error. docs/architecture.md says why joblib does not do this job.
"""

import io
import mmap
import os
import pickle
import signal
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any, Generic, NoReturn, TypeVar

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
        """Yields a function that waits for the result. A later fork may call that too."""
        if self._processes(seconds) < 2:
            yield function
            return
        with closing(_Fork(lambda: [function()], ())) as copy:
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
                stack.enter_context(closing(_Fork(lambda: list(own_share()), shared)))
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


class _Fork(Generic[R]):
    def __init__(self, work: Callable[[], list[R]], shared: Sequence[object]) -> None:
        self._shared, self._process = {id(each): each for each in shared}, -1  # ids are the same in a copy
        self._file: IO[bytes] = io.BytesIO()
        self._done: IO[bytes] = io.BytesIO()  # A later fork cannot wait for this process, but for a pipe.
        with suppress(OSError), warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            reading, writing = os.pipe()
            self._done = os.fdopen(reading, "rb", 0)
            with os.fdopen(writing, "wb", 0) as done:
                self._process = os.fork()
                if not self._process:
                    self._deliver(work, done)

    def results(self) -> list[R]:
        """Waits for them. There are none if the copy has failed, or if they have been taken."""
        if not self._done.read(1):
            return []
        self._file.seek(0)
        results: list[R] = _Unpickler(self._file, self._shared).load()
        return results

    def close(self) -> None:
        # A program may ignore the ends of its children, which then leave nothing to wait for.
        with suppress(ProcessLookupError, ChildProcessError):
            if self._process > 0 and os.waitpid(self._process, os.WNOHANG) == (0, 0):
                os.kill(self._process, signal.SIGKILL)
                os.waitpid(self._process, 0)
        self._file.close()
        self._done.close()

    def _deliver(self, work: Callable[[], list[R]], done: IO[bytes]) -> NoReturn:
        try:
            _Pickler(self._file, self._shared).dump(work())
            self._file.flush()
            done.write(b"1")
        finally:
            os._exit(0)


class _Pickler(pickle.Pickler):
    """`persistent_id` would also be asked of every string, which takes several times as long."""

    def __init__(self, file: IO[bytes], shared: dict[int, object]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._shared = shared

    def reducer_override(self, value: object) -> Any:
        return (_original, (id(value),)) if id(value) in self._shared else NotImplemented


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: IO[bytes], shared: dict[int, object]) -> None:
        super().__init__(file)
        self._shared = shared

    def find_class(self, module: str, name: str) -> Any:
        is_original = (module, name) == (__name__, _original.__name__)
        return self._shared.__getitem__ if is_original else super().find_class(module, name)


def _original(_id: int) -> NoReturn:
    """Only its name is used: it stands for a look-up among the shared objects."""
    raise NotImplementedError
