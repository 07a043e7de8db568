"""Changes to `output/`. Each is atomic, and none touches a file that somsite did not write."""

import base64
import json
import mmap
import os
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from generator.errors import SomsiteError
from generator.runtime.atomic import TEMPORARY_SUFFIX, write_atomically
from generator.runtime.progress import Reporter
from generator.spec.names import comparable, readable

_OPEN, _CLOSE = b"<!--somsite ", b"-->\n"
_SUFFIXES = (".html", ".xml", ".png", ".json", ".js")


@dataclass(frozen=True, slots=True)
class Stamp:
    file_name: str
    title: str = ""
    description: str = ""
    card: bytes = b""  # only a map has one

    def to_bytes(self) -> bytes:
        words = json.dumps([self.file_name, self.title, self.description]).encode()
        return _OPEN + base64.b64encode(zlib.compress(words + b"\n" + self.card)) + _CLOSE


def read_stamp(path: Path) -> Stamp | None:
    """None for a file that somsite did not write."""
    if not (path.suffix in _SUFFIXES and path.is_file()):
        return None
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            encoded = data[max(data.rfind(_OPEN), 0) :].removeprefix(_OPEN).partition(b"-->")[0]
        words, _, card = zlib.decompress(base64.b64decode(encoded, validate=True)).partition(b"\n")
        file_name, title, description = json.loads(words)
    except (OSError, ValueError, zlib.error):
        return None
    return (
        Stamp(file_name, title, description, card) if comparable(file_name) == comparable(path.name) else None
    )


class ForeignFileError(SomsiteError):
    """The name is taken by a file of the user's."""


@dataclass(frozen=True)
class Output:
    folder: Path
    name: str = "output"  # in messages

    def write(self, file_name: str, content: str | bytes, stamp: Stamp) -> int:
        """Returns the file's size. An unchanged file keeps its time, so that uploads skip it."""
        path = self.folder / file_name
        body = content if isinstance(content, bytes) else content.rstrip().encode("utf-8", "replace")
        if path.suffix == ".json":  # JSON has no comments, so the stamp is its object's last value.
            return self._put(
                path, b'%s,"stamp":"%s"}\n' % (body.removesuffix(b"}"), stamp.to_bytes().rstrip())
            )
        return self._put(path, body + b"\n" + b"//" * (path.suffix == ".js") + stamp.to_bytes())

    def mirror(self, origin: "Output", say: Callable[[str], None]) -> None:
        """Makes somsite's files here the same as those of `origin`."""
        files = [path for path in sorted(origin.folder.glob("*")) if read_stamp(path)]
        for file_name in self.keep_only([path.name for path in files]):
            say(f"removed {self.name}/{file_name}")
        for path in files:
            try:
                self._put(self.folder / path.name, path.read_bytes())
            except ForeignFileError as error:
                if (stamp := read_stamp(path)) and stamp.card and path.suffix == ".html":
                    raise
                say(f"note: {error}")
        if files:
            say(f"copied {origin.name}/ to {self.name}/")

    def _put(self, path: Path, data: bytes) -> int:
        with self._changing(path.name):
            if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
                return len(data)
            if os.path.lexists(path) and not read_stamp(path):
                raise ForeignFileError(
                    f"{self.name}/{readable(path.name)} was not written by somsite and is left alone; "
                    "move it away to have it built"
                )
            write_atomically(path, data)
        return len(data)

    def holds(self, file_name: str) -> bool:
        """Whether there is such a file, and somsite wrote it."""
        return read_stamp(self.folder / file_name) is not None

    def remove(self, *file_names: str) -> bool:
        """Returns whether there was a file of somsite's to remove."""
        present = list(filter(self.holds, file_names))
        for file_name in present:
            with self._changing(file_name):
                (self.folder / file_name).unlink()
        return bool(present)

    def keep_only(self, file_names: Collection[str]) -> list[str]:
        """Removes somsite's other files, and what a killed build left. Returns the names of the former."""
        wanted = set(map(readable, file_names))
        removed = []
        for path in sorted(self.folder.glob("*")):
            stamp = read_stamp(path)
            stale = stamp is not None and stamp.file_name not in wanted
            if stale or path.name.endswith(TEMPORARY_SUFFIX):
                with self._changing(path.name):
                    path.unlink(missing_ok=True)
            if stale:
                removed.append(readable(path.name))
        return removed

    @contextmanager
    def _changing(self, file_name: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            reason = error.strerror or error
            raise SomsiteError(
                f"cannot write {self.name}/{readable(file_name)}: {reason}; it is left as it was"
            ) from None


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
