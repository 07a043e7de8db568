"""Derived data in `.somsite/`, keyed by content. A cache that fails is only an empty one."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

_KEYS_PER_QUERY = 500


def digest(*parts: str | bytes) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode("utf-8", "surrogatepass")
        hasher.update(len(data).to_bytes(8, "little"))
        hasher.update(data)
    return hasher.hexdigest()[:32]


@cache
def code_digest() -> str:
    """Of somsite's source and its libraries' versions, so that an upgrade never meets stale results."""
    import click

    package = Path(__file__).parent.parent
    installed = sorted(path.name for path in Path(click.__file__).parent.parent.glob("*.dist-info"))
    return digest(*(path.read_bytes() for path in sorted(package.rglob("*.py"))), *installed)


def _checksum(key: str, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key.encode()))


class Cache:
    """Bytes by key, in one SQLite file. Without a folder it keeps nothing."""

    def __init__(self, folder: Path | None = None) -> None:
        self._path = folder / "cache.sqlite" if folder else None

    def read(self, keys: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        if self._path and self._path.exists():
            with self._tolerating_damage(self._path), closing(self._connect(self._path)) as database:
                for start in range(0, len(keys), _KEYS_PER_QUERY):
                    some = keys[start : start + _KEYS_PER_QUERY]
                    select = f"SELECT * FROM entries WHERE key IN ({','.join('?' * len(some))})"
                    for key, checksum, value in database.execute(select, some):
                        if isinstance(value, bytes) and checksum == _checksum(key, value):
                            found[key] = value
        return found

    def write(self, entries: Mapping[str, bytes]) -> None:
        if self._path:
            rows = ((key, _checksum(key, value), value) for key, value in entries.items())
            with self._tolerating_damage(self._path), closing(self._connect(self._path)) as database, database:
                database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)

    @staticmethod
    def _connect(path: Path) -> sqlite3.Connection:
        path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(path, timeout=30)
        # Entries carry checksums, so a torn write costs only a recomputation.
        database.execute("PRAGMA synchronous = OFF")
        database.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, checksum INT, value BLOB)")
        return database

    @staticmethod
    @contextmanager
    def _tolerating_damage(path: Path) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError):
            pass  # Locked, read-only or full: the build goes on without the cache.
        except (sqlite3.DatabaseError, UnicodeDecodeError):
            with suppress(OSError):
                path.unlink()
