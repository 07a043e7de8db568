"""Documents that say nothing, such as a survey's "n/a" and "No comment"."""

import numpy as np

from generator.arrays import Flags
from generator.text.stream import Stream
from generator.text.tokens import Role

# What is left of the usual ways to decline a question, once stop words are gone.
_DECLINING = frozenset(
    """
    comment comments idea opinion answer response feedback know dont dunno idk sure unsure unknown applicable
    available na nil null nan nope nah okay add think thanks thank moment tbd asdf
    特に とくに なし ナシ 無し 無い 特 不明 無回答 回答 コメント ノーコメント 該当 意見 わかる 分かる 思いつく
    """.split()  # noqa: SIM905
)
_MOST_WORDS = 8


def non_answers(stream: Stream) -> Flags:
    declining = np.array([entry.written.lower() in _DECLINING for entry in stream.entries])
    telling = (stream.form_role >= Role.PLAIN) & ~declining
    told = np.logical_or.reduceat(telling[stream.forms], stream.starts[:-1])
    return np.asarray(~told & (stream.word_counts <= _MOST_WORDS))
