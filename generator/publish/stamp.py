"""The comment that ends each file somsite writes.

It proves that the file is somsite's, and holds a map's gallery entry, so `output/` needs no record kept
elsewhere. It names its file: a copy under another name is the user's own.
"""

import base64
import json
import mmap
import zlib
from dataclasses import dataclass
from pathlib import Path

from generator.spec.names import comparable

_OPEN, _CLOSE = b"<!--somsite ", b"-->\n"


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
    if not path.is_file():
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
