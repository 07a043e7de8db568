"""Cuts a text into passages, at the paragraph ends where its subject changes most.

Whether a place is cut depends only on the text around it, so an edit moves no cut that is far away.
"""

import re
import zlib
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from generator.arrays import Ints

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
    """Cuts at the least cohesive places first, wherever the piece is too long and no part gets too short."""
    data = text.encode("utf-8", "replace")
    if len(data) <= longest or not (ends := [match.end() for match in pattern.finditer(text)]):
        return []
    offsets = np.flatnonzero(np.frombuffer(data + b" ", np.uint8) >> 6 != 0b10)  # of each character, in bytes
    places = offsets[ends].tolist()
    is_cut = bytearray(len(data) + 1)
    is_cut[0] = is_cut[-1] = True
    ties = (zlib.crc32(data[place : place + _COMPARED]) for place in places)
    for *_, place in sorted(zip(_cohesions(text, offsets, offsets[ends]), ties, places, strict=True)):
        start = is_cut.rfind(1, max(place - _LONGEST, 0), place)
        end = is_cut.find(1, place, place + _LONGEST)
        sides = _LONGEST if start < 0 else place - start, _LONGEST if end < 0 else end - place
        is_cut[place] |= min(sides) >= _SHORTEST and sum(sides) > _LONGEST
    return [end for place, end in zip(places, ends, strict=True) if is_cut[place] and place < len(data)]


def _cohesions(text: str, offsets: Ints, places: Ints) -> Iterator[float]:
    """The cosine of the terms on either side of each place, as in TextTiling (Hearst 1997)."""
    found = ((term.start(), hash((term[1] or term[2]).lower())) for term in _TERM.finditer(text))
    starts, terms = np.fromiter(found, (np.int64, 2)).T
    windows = offsets[starts].searchsorted(places[:, None] + [-_COMPARED, 0, _COMPARED])
    for first, middle, last in windows.tolist():
        before, after = set(terms[first:middle].tolist()), set(terms[middle:last].tolist())
        yield len(before & after) / (len(before) * len(after) + 1) ** 0.5
