"""The form of all data in a page. The viewer's `data/packet.ts` reads it.

A packet is base64 of a zlib stream: a four-byte length, that much JSON, and then arrays of unsigned
integers. An array is stored as all its lowest bytes, then all the next, which compresses far better.
"""

import base64
import json
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from generator.arrays import Ints

_LEVEL, _LARGE_LEVEL = 6, 5  # each level gains a little, and costs a large map much time
_LARGE_BYTES = 1_000_000


def _planes(array: Ints) -> tuple[int, bytes]:
    width = (int(array.max(initial=0)).bit_length() + 7) // 8
    return width, array.astype("<u4").reshape(-1, 1).view(np.uint8)[:, :width].T.tobytes()


def pack(head: Any, arrays: Sequence[Ints] = ()) -> str:
    planes = [_planes(array) for array in arrays]
    shapes = [(array.size, width) for array, (width, _) in zip(arrays, planes, strict=True)]
    text = json.dumps([head, shapes], ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace")
    is_large = len(text) + sum(len(data) for _, data in planes) > _LARGE_BYTES
    compressor = zlib.compressobj(_LARGE_LEVEL if is_large else _LEVEL)
    stream = [compressor.compress(len(text).to_bytes(4, "little") + text)]
    for _, data in planes:
        # Each array has its own statistics, so it starts a block with its own codes.
        stream += [compressor.flush(zlib.Z_BLOCK), compressor.compress(data)]
    return base64.b64encode(b"".join([*stream, compressor.flush()])).decode("ascii")
