"""Notices changed files.

Events only wake the watcher. What has changed is found by comparing listings, so a save that comes during
a build, or whose event is lost, still counts.
"""

import os
import re
import threading
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

Listing = frozenset[tuple[str, int, int, int]]

_SCRATCH = re.compile(r"^\.|^#.*#$|^~\$|^4913$|~$|\.(sw[a-p]|swx|tmp|bak|part|crdownload|log)$|___jb_\w+___$")
_SETTINGS = (".gitignore", ".meta.yml")  # hidden, but they say what is published
_WRITES = {"created", "modified", "deleted", "moved", "events_lost"}
_QUIET_SECONDS = 0.08
_LONGEST_BURST_SECONDS = 2.0


def listing(paths: Iterable[Path], ignored: Collection[Path] = ()) -> Listing:
    """Of the files at and under `paths`, but for hidden ones and editors' scratch files."""
    found = set()
    for file in (file for path in paths for file in _files(path.resolve(), ignored)):
        with suppress(OSError):
            status = file.stat()
            found.add((str(file), status.st_size, status.st_mtime_ns, status.st_mode))
    return frozenset(found)


def _files(path: Path, ignored: Collection[Path]) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = [
            name for name in folders if not name.startswith(".") and Path(folder, name) not in ignored
        ]
        yield from (Path(folder, name) for name in names if name in _SETTINGS or not _SCRATCH.search(name))


class Alarm(FileSystemEventHandler):
    """Rings when something is written near the followed paths."""

    def __init__(self, ignored: Collection[Path] = ()) -> None:
        self._ignored = ignored
        self._rung = threading.Event()
        self._observer = Observer()
        self._watches: dict[tuple[Path, bool], ObservedWatch] = {}
        self._folders_changed = False
        self._observer.start()

    def on_any_event(self, event: FileSystemEvent) -> None:
        path = Path(os.fsdecode(event.dest_path or event.src_path))
        if event.event_type in _WRITES and not any(map(path.is_relative_to, self._ignored)):
            self._folders_changed |= event.is_directory and event.event_type != "modified"
            self._rung.set()

    def follow(self, paths: Iterable[Path]) -> None:
        wanted = {place for path in paths for place in _places(path.resolve())}
        # A watch dies with its folder, though another folder may have taken its name since.
        renew, self._folders_changed = self._folders_changed, False
        for place in self._watches.keys() - (() if renew else wanted):
            with suppress(KeyError):  # its folder is gone
                self._observer.unschedule(self._watches.pop(place))
        for place in wanted - self._watches.keys():
            with suppress(OSError):  # The system has no more watches; `wait` times out instead.
                self._watches[place] = self._observer.schedule(self, str(place[0]), recursive=place[1])
                self._rung.set()  # for what was written before the watch began

    def wait(self, timeout: float) -> None:
        """Until a burst of writes, such as one save, is over."""
        self._rung.wait(timeout)
        deadline = time.monotonic() + _LONGEST_BURST_SECONDS
        while self._rung.is_set() and time.monotonic() < deadline:
            self._rung.clear()
            time.sleep(_QUIET_SECONDS)

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()


def _places(path: Path) -> Iterator[tuple[Path, bool]]:
    """Folders to watch, and whether with their subfolders. `path` may be replaced, or not exist yet."""
    with suppress(OSError, StopIteration):
        if path.is_dir():
            yield path, True
        yield next(folder for folder in path.parents if folder.is_dir()), False
