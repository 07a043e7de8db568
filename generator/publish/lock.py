"""One build of a site at a time. The system frees the lock when its process dies."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from generator.runtime.progress import Reporter


@contextmanager
def site_lock(root: Path, reporter: Reporter) -> Iterator[None]:
    with ExitStack() as held:
        # Where .somsite/ cannot hold a lock the build goes on: each write is atomic by itself.
        with suppress(OSError):
            lock = FileLock(root / ".somsite" / "build.lock")
            try:
                held.enter_context(lock.acquire(blocking=False))
            except Timeout:
                reporter.say("waiting for another build of this site to finish")
                held.enter_context(lock.acquire())
        yield
