"""Changes to `output/`. Each is atomic, and none touches a file that somsite did not write."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from generator.errors import SomsiteError
from generator.publish.stamp import Stamp, read_stamp
from generator.runtime.atomic import TEMPORARY_SUFFIX, write_atomically
from generator.spec.names import readable


class ForeignFileError(SomsiteError):
    """The name is taken by a file of the user's."""


@contextmanager
def _changing(file_name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = error.strerror or error
        raise SomsiteError(
            f"cannot write output/{readable(file_name)}: {reason}; it is left as it was"
        ) from None


@dataclass(frozen=True)
class Output:
    folder: Path

    def write(self, file_name: str, content: str | bytes, stamp: Stamp) -> int:
        """Returns the file's size. An unchanged file keeps its time, so that uploads skip it."""
        path = self.folder / file_name
        body = content if isinstance(content, bytes) else content.rstrip().encode("utf-8", "replace")
        data = body + b"\n" + stamp.to_bytes()
        with _changing(file_name):
            if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
                return len(data)
            if path.exists() and not read_stamp(path):
                raise ForeignFileError(
                    f"output/{stamp.file_name} was not written by somsite and is left alone; "
                    "move it away to have it built"
                )
            write_atomically(path, data)
        return len(data)

    def holds(self, file_name: str) -> bool:
        """Whether there is such a file, and somsite wrote it."""
        return read_stamp(self.folder / file_name) is not None

    def remove(self, file_name: str) -> bool:
        """Returns whether there was a file of somsite's to remove."""
        if is_there := self.holds(file_name):
            with _changing(file_name):
                (self.folder / file_name).unlink()
        return is_there

    def keep_only(self, file_names: Collection[str]) -> list[str]:
        """Removes somsite's other files, and what a killed build left. Returns the names of the former."""
        wanted = set(map(readable, file_names))
        removed = []
        for path in sorted(self.folder.glob("*")):
            stamp = read_stamp(path) if path.suffix in (".html", ".xml", ".png") else None
            stale = stamp is not None and stamp.file_name not in wanted
            if stale or path.name.endswith(TEMPORARY_SUFFIX):
                with _changing(path.name):
                    path.unlink(missing_ok=True)
            if stale:
                removed.append(readable(path.name))
        return removed
