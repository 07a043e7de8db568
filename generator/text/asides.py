"""Tokens that stand apart from a map's running text: code, lists, credits and other languages."""

import re

import numpy as np

from generator.arrays import Flags, Floats, Ints
from generator.text.stop_words import AFTER_LATIN
from generator.text.stream import Stream
from generator.text.tokens import Role

_REACH = 14  # tokens
_MORE_MARKS = 0.2  # than small words, as a share of the tokens around; prose has far fewer
_OTHER_SCRIPT = 0.1  # with less of it around, a Latin word stands in a passage of another language
_NEARLY_ALL = 0.9
_CREDIT = re.compile(r"thank(?:s|ed)?|kudos|grateful|courtesy|contributors|acknowledge?ments", re.IGNORECASE)


def asides(stream: Stream) -> Flags:
    """A document with next to nothing else, such as a list of tags, has none."""
    apart = (_in_code_or_list(stream) | _credited(stream)) & ~stream.in_title
    shares = np.add.reduceat(apart, stream.starts[:-1], dtype=np.int32) / np.diff(stream.starts)
    return apart & (shares < _NEARLY_ALL)[stream.owners]


def _in_code_or_list(stream: Stream) -> Flags:
    """Both have many marks and line ends, and few small words. A short document has too little to tell."""
    marks = (stream.roles <= Role.PAUSE).astype(np.int8) - (stream.roles == Role.STOP)
    return (_densest_side(stream, marks) >= _MORE_MARKS) & (np.diff(stream.starts) > 3 * _REACH)[
        stream.owners
    ]


def _credited(stream: Stream) -> Flags:
    """The capitalised words of a sentence that gives thanks."""
    cues = stream.tokens_where(_CREDIT.fullmatch)
    return stream.sentences_with(cues) & stream.tokens_where(str.istitle)


def foreign_tokens(stream: Stream) -> Flags:
    """Those of documents in another language than most, and the English in Japanese or Russian ones."""
    foreign = ~stream.written_in(stream.ranked_languages[0])
    other_script = stream.tokens_where(lambda word: word >= AFTER_LATIN)
    if np.sum(other_script & ~foreign) > np.sum(~other_script & ~foreign & (stream.roles == Role.WORD)):
        # Among such words "iPhone" is a name, and "category" is English.
        is_english = stream.tokens_where(str.islower) | (_densest_side(stream, other_script) < _OTHER_SCRIPT)
        foreign |= ~other_script & is_english
    return foreign


def _densest_side(stream: Stream, values: Flags | Ints) -> Floats:
    """The greater mean: over the tokens before each one in its document, or over those after it."""
    spaced = np.arange(len(values), dtype=np.int32) + (stream.owners + 1) * (_REACH + 1)
    totals = np.zeros(spaced[-1] + _REACH + 1, np.int32)
    totals[spaced] = values
    np.cumsum(totals, out=totals)
    sums = totals[_REACH:] - totals[:-_REACH]
    means: Floats = np.maximum(sums[: -_REACH - 1], sums[_REACH + 1 :])[spaced - _REACH - 1] / _REACH
    return means
