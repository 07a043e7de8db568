"""Turns bytes into plain values in the workers, and remembers the result by content."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from generator.runtime.cache import digest
from generator.runtime.workers import Kind
from generator.sources.formats.decoding import UnreadableError
from generator.sources.job import Job

# A reader takes bytes, their content type and their address. It gives JSON, or raises UnreadableError.
Reader = Callable[[bytes, str, str], dict[str, Any]]

_SECONDS_A_BYTE = 6e-8
_PACKING = 4
_SECONDS_A_BLOB = 0.001


@dataclass(frozen=True)
class Blob:
    data: bytes
    digest: str  # It is the digest of the unpacked data.
    content_type: str = ""
    url: str = ""
    packed: bool = False


def read_blobs(job: Job, label: str, reader: Reader, blobs: Sequence[Blob]) -> list[dict[str, Any]]:
    """Gives the result of `reader` for each blob, or else {"failure": reason}."""
    keys = [digest(reader.__name__, blob.digest, blob.content_type, blob.url) for blob in blobs]

    def seconds(i: int) -> float:
        return _SECONDS_A_BLOB + len(blobs[i].data) * _SECONDS_A_BYTE * (_PACKING if blobs[i].packed else 1)

    may_crash = any("pdf" in blob.content_type for blob in blobs)
    kind: Kind = "processes" if may_crash else "forks"
    return job.runtime.derive(label, _read, keys, lambda i: (reader, blobs[i]), seconds, kind)


def _read(reader: Reader, blob: Blob) -> dict[str, Any]:
    data = zlib.decompress(blob.data, wbits=31) if blob.packed else blob.data
    try:
        return reader(data, blob.content_type, blob.url)
    except UnreadableError as error:
        return {"failure": str(error)}
    except (MemoryError, ImportError):
        raise  # These say nothing of the file, and a failure would be cached.
    except Exception as error:
        # A parser that trips over one odd file must not stop the build, and each has errors of its own.
        return {"failure": f"too malformed to read ({type(error).__name__})"}
