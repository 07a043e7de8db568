"""What was fetched, kept in `snapshots/`. It is the user's data, so nothing here discards it.

Each snapshot is one file, written whole or not at all: a line with the format and a checksum,
a line of JSON about the content, and the content, gzipped.
"""

import json
import re
import time
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import deflate

from generator.errors import SomsiteError
from generator.runtime.atomic import keep_out_of_git, write_atomically
from generator.runtime.cache import digest
from generator.sources.job import Job

FORMAT = 1
_FIRST_LINE = re.compile(rb"somsite-snapshot (\d{1,9})\b(?: ([0-9a-f]{8})\n)?")
_AGES = (("day", 86_400), ("hour", 3600), ("minute", 60))
_COMPRESSION_LEVEL = 1


@dataclass(frozen=True)
class Snapshot:
    about: Mapping[str, Any]
    packed: bytes = b""
    fetched: float = field(default_factory=time.time)

    @classmethod
    def of(cls, content: bytes, **about: Any) -> Self:
        return cls(about, bytes(deflate.gzip_compress(content, _COMPRESSION_LEVEL)))

    @property
    def content(self) -> bytes:
        return zlib.decompress(self.packed, wbits=31)

    @property
    def seconds_old(self) -> float:
        return time.time() - self.fetched


def age_of(snapshots: Iterable[Snapshot]) -> str:
    """Gives the age of the oldest snapshot in words."""
    seconds = max(snapshot.seconds_old for snapshot in snapshots)
    for unit, length in _AGES:
        if (count := int(seconds // length)) >= 1:
            return f"{count} {unit}{'s' * (count > 1)} old"
    return "under a minute old"


class Snapshots:
    """Stores the snapshots of one kind by key."""

    def __init__(self, job: Job, kind: str) -> None:
        self._job = job
        self._folder = job.runtime.root / "snapshots" / kind

    def is_stale(self, snapshot: Snapshot) -> bool:
        """True if the user wants it fetched again."""
        runtime, max_age = self._job.runtime, self._job.spec.fetch.max_age
        too_old = max_age is not None and snapshot.seconds_old > max_age.total_seconds()
        return not runtime.offline and (runtime.refresh or too_old)

    def load(self, key: str) -> Snapshot | None:
        path = self._path(key)
        try:
            data = path.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise SomsiteError(f"cannot read the snapshot {path}: {error.strerror}") from None
        first = _FIRST_LINE.match(data)
        if first and int(first[1]) > FORMAT:
            raise SomsiteError(
                f"{path} is in a newer snapshot format, {int(first[1])}; upgrade somsite to read it"
            )
        if not (first and first[2] and int(first[2], 16) == zlib.crc32(memoryview(data)[first.end() :])):
            self._set_aside(path, data)
            return None
        end = data.index(b"\n", first.end())
        header = json.loads(data[first.end() : end])
        return Snapshot(header["about"], data[end + 1 :], header["fetched"])

    def save(self, key: str, snapshot: Snapshot) -> None:
        header = json.dumps({"key": key, "fetched": snapshot.fetched, "about": snapshot.about})
        rest = header.encode() + b"\n" + snapshot.packed
        path = self._path(key)
        try:
            if not self._folder.parent.exists():
                keep_out_of_git(self._folder.parent)
            # Waiting for the disk matters only where a power cut could cost an earlier snapshot.
            data = b"somsite-snapshot %d %08x\n%b" % (FORMAT, zlib.crc32(rest), rest)
            write_atomically(path, data, durable=path.exists())
        except OSError as error:
            raise SomsiteError(
                f"cannot write to {self._folder}: {error.strerror}; the snapshots already there are whole"
            ) from None

    def remove(self, key: str) -> None:
        with suppress(OSError):
            self._path(key).unlink()

    def _path(self, key: str) -> Path:
        return self._folder / f"{digest(key)}.snapshot"

    def _set_aside(self, path: Path, data: bytes) -> None:
        aside = path.with_suffix(f".{digest(data)[:8]}.damaged")
        with suppress(OSError):
            path.replace(aside)
        self._job.say(f"A damaged snapshot counts as missing; it is kept as {aside}")
