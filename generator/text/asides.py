"""Tokens that stand apart from a map's running text: code, lists, credits and other languages."""

import re

import numpy as np

from generator.arrays import Flags, Ints, count_in_runs
from generator.text.stop_words import AFTER_LATIN
from generator.text.stream import Stream
from generator.text.tokens import Role

_REACH = 14  # tokens
_MORE_MARKS = 3  # than small words, within reach; prose has far fewer
_OTHER_SCRIPT = 2  # tokens; with fewer within reach, a Latin word stands in a passage of another language
_NEARLY_ALL = 0.9
_CREDIT = re.compile(r"thank(?:s|ed)?|kudos|grateful|courtesy|contributors|acknowledge?ments", re.IGNORECASE)


def asides(stream: Stream) -> Flags:
    """A document with next to nothing else, such as a list of tags, has none."""
    apart = (_in_code_or_list(stream) | _credited(stream)) & ~stream.in_title
    shares = count_in_runs(apart, stream.starts) / np.diff(stream.starts)
    return apart & stream.by_token(shares < _NEARLY_ALL)


def _in_code_or_list(stream: Stream) -> Flags:
    """Both have many marks and line ends, and few small words. A short document has too little to tell."""
    marks = (stream.roles <= Role.PAUSE).astype(np.int8) - (stream.roles == Role.STOP)
    is_long = np.diff(stream.starts) > 3 * _REACH
    return (_densest_side(stream, marks) >= _MORE_MARKS) & stream.by_token(is_long)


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


def _densest_side(stream: Stream, values: Flags | Ints) -> Ints:
    """The greater sum: over the tokens within reach before each one in its document, or those after it."""
    gaps_and_documents = np.full(2 * len(stream.starts) - 1, _REACH + 1)
    gaps_and_documents[1::2] = np.diff(stream.starts)
    is_token = np.repeat(np.arange(len(gaps_and_documents)) % 2 > 0, gaps_and_documents)
    totals = np.zeros(len(is_token), np.int8)
    totals[is_token] = values
    np.cumsum(totals, out=totals, dtype=np.int8)  # They overflow, but their differences are right.
    sums = totals[_REACH:] - totals[:-_REACH]
    greater: Ints = np.maximum(sums[: -_REACH - 1], sums[_REACH + 1 :])
    return greater[is_token[_REACH + 1 : -_REACH]]
