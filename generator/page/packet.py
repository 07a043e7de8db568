"""The form of all data in a page. The viewer's `data/packet.ts` reads it.

A packet is base64 of a zlib stream: a four-byte length, that much JSON, and then arrays of unsigned
integers. An array is stored as all its lowest bytes, then all the next, which compresses far better.
"""

import base64
import json
from collections.abc import Sequence
from typing import Any

import deflate
import numpy as np

from generator.arrays import Ints

_LEVEL = 7  # libdeflate's; 9 takes over twice as long, and saves 1%


def _planes(array: Ints) -> tuple[int, bytes]:
    width = (int(array.max(initial=0)).bit_length() + 7) // 8
    return width, array.astype("<u4").reshape(-1, 1).view(np.uint8)[:, :width].T.tobytes()


def pack(head: Any, arrays: Sequence[Ints] = ()) -> str:
    planes = [_planes(array) for array in arrays]
    shapes = [(array.size, width) for array, (width, _) in zip(arrays, planes, strict=True)]
    text = json.dumps([head, shapes], ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace")
    whole = b"".join([len(text).to_bytes(4, "little"), text, *(data for _, data in planes)])
    return base64.b64encode(deflate.zlib_compress(whole, _LEVEL)).decode("ascii")
