"""Cuts a text into passages, at the paragraph ends where its subject changes most.

Whether a place is cut depends only on the text around it, so an edit moves no cut that is far away.
"""

import re
import zlib
from collections.abc import Iterator
from itertools import pairwise

# Lengths are in bytes of UTF-8, since a Japanese character says about as much as three Latin ones.
_SHORTEST, _LONGEST = 600, 3000
_LONGEST_PARAGRAPH = 2 * _LONGEST
_COMPARED = 900  # on each side of a place

_SENTENCE_END = r"""(?:[.!?…](?=["'”’)\]]?\s)|[。！？।؟])["'”’)\]」』）]?"""
_EMPTY_LINE = re.compile(r"\n[ \t\u3000\f]*\n\s*")
_LINE_AFTER_SENTENCE = re.compile(rf"(?:{_SENTENCE_END}|[」』])\n\s*")
_WITHIN_PARAGRAPHS = tuple(map(re.compile, (rf"{_SENTENCE_END}\s*", r"\n\s*", r"(?s).{100}\S{0,100}\s*")))
# Long words are seldom function words, and their first letters stand in for a stem.
_TERM = re.compile(r"(?=([ァ-ヿ一-鿿]{2}))|\b([^\W\d_ぁ-鿿]{5})")


def passage_starts(text: str) -> list[int]:
    """The position at which each passage starts, the first being 0."""
    starts = [0]
    patterns = [*[_EMPTY_LINE] * bool(_EMPTY_LINE.search(text)), _LINE_AFTER_SENTENCE, *_WITHIN_PARAGRAPHS]
    for pattern in patterns:
        longest = _LONGEST if pattern is patterns[0] else _LONGEST_PARAGRAPH
        starts = [
            start + cut
            for start, end in pairwise([*starts, len(text)])
            for cut in (0, *_cuts(text[start:end], pattern, longest))
        ]
    return starts


def _cuts(text: str, pattern: re.Pattern[str], longest: int) -> list[int]:
    data = _encoded(text)
    if len(data) <= longest:
        return []
    places = dict(_places(text, pattern))
    is_cut = bytearray(len(data) + 1)
    is_cut[0] = is_cut[-1] = True
    for place in sorted(places, key=lambda place: _cohesion(data, place)):
        before, after = (
            is_cut.rfind(1, max(place - _LONGEST, 0), place),
            is_cut.find(1, place, place + _LONGEST),
        )
        sides = _LONGEST if before < 0 else place - before, _LONGEST if after < 0 else after - place
        is_cut[place] |= min(sides) >= _SHORTEST and sum(sides) > _LONGEST
    return [position for place, position in places.items() if is_cut[place] and place < len(data)]


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _places(text: str, pattern: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    """The end of each match, in bytes and in characters."""
    place = 0
    for start, end in pairwise([0, *(match.end() for match in pattern.finditer(text))]):
        yield (place := place + len(_encoded(text[start:end]))), end


def _cohesion(data: bytes, place: int) -> tuple[float, int]:
    """The cosine of the terms on either side, as in TextTiling (Hearst 1997). A checksum breaks ties."""
    sides = data[max(place - _COMPARED, 0) : place], data[place : place + _COMPARED]
    before, after = (set(_TERM.findall(side.decode(errors="ignore").lower())) for side in sides)
    return len(before & after) / (len(before) * len(after) + 1) ** 0.5, zlib.crc32(sides[1])
