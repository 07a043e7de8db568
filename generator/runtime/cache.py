"""Derived data in `.somsite/`, keyed by content. A cache that fails is only an empty one."""

import hashlib
import sqlite3
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

from generator import limits
from generator.runtime.atomic import keep_out_of_git

_KEYS_PER_QUERY = 500
# Entries carry checksums, so a torn write costs only a recomputation. Uses have a table of their own, so
# that noting one does not rewrite its value.
_SETUP = """
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, checksum INT, value BLOB);
    CREATE TABLE IF NOT EXISTS uses (key TEXT PRIMARY KEY, time REAL, size INT) WITHOUT ROWID;
"""
_STALE = """
    SELECT key FROM (SELECT key, sum(size) OVER (ORDER BY time DESC, key) AS total FROM uses WHERE time < ?)
    WHERE total > ?
"""
_UNAVAILABLE = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
}
_LOCK_SECONDS = 30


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
        self.keeps = bool(folder)

    def read(self, keys: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        if self._path:
            with _tolerating_damage(self._path), _transaction(self._path) as database:
                for start in range(0, len(keys), _KEYS_PER_QUERY):
                    some = keys[start : start + _KEYS_PER_QUERY]
                    select = (
                        f"SELECT key, checksum, value FROM entries WHERE key IN ({','.join('?' * len(some))})"
                    )
                    found |= {
                        key: value
                        for key, checksum, value in database.execute(select, some)
                        if isinstance(value, bytes) and checksum == _checksum(key, value)
                    }
                _note_use(database, found)
        return found

    def write(self, entries: Mapping[str, bytes]) -> None:
        if self._path:
            rows = ((key, _checksum(key, value), value) for key, value in entries.items())
            with _tolerating_damage(self._path), _transaction(self._path) as database:
                database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
                _note_use(database, entries)

    def trim(self, since: float, spare: int | None = None) -> None:
        """Keeps what was used after the time `since`, and the most recent of the rest up to `spare` bytes."""
        spare = limits.CACHE_SPARE_BYTES if spare is None else spare
        if self._path:
            with _tolerating_damage(self._path), _transaction(self._path) as database:
                if self._path.stat().st_size > spare:
                    stale = database.execute(_STALE, (since, spare)).fetchall()
                    database.executemany("DELETE FROM entries WHERE key = ?", stale)
                    database.executemany("DELETE FROM uses WHERE key = ?", stale)


def _note_use(database: sqlite3.Connection, entries: Mapping[str, bytes]) -> None:
    now = time.time()
    rows = ((key, now, len(key) + len(value)) for key, value in entries.items())
    database.executemany("INSERT OR REPLACE INTO uses VALUES (?, ?, ?)", rows)


@contextmanager
def _transaction(path: Path) -> Iterator[sqlite3.Connection]:
    if not path.exists():
        keep_out_of_git(path.parent)
    with closing(sqlite3.connect(path, timeout=_LOCK_SECONDS)) as database, database:
        database.executescript(_SETUP)
        yield database


@contextmanager
def _tolerating_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError:
        pass
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        # Locked, read-only or full: the build goes on without the cache. Damaged: it starts afresh.
        if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _UNAVAILABLE:
            with suppress(OSError):
                path.unlink()
