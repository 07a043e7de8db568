"""How much each word behaves like a noun, which its neighbours show without a tagger."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from generator.arrays import Flags, Floats, Ints, tally
from generator.text.stop_words import ENGLISH_DETERMINERS
from generator.text.stream import Stream
from generator.text.tokens import Role

Share = Callable[[Flags, float], Floats]

_NO_NOUN = 0.2  # the likeness of a word that fails a test outright
_PRIOR_USES = 3
# Shares of an English word's uses: the usual one, and the one that is enough for a noun.
_USUALLY_OPENS, _OPENS = 0.35, 0.3
_USUALLY_CLOSES, _CLOSES, _PROPER_CLOSES = 0.5, 0.4, 0.35
_USUALLY_TAKES_OBJECT = 0.03
_OBJECT_SLACK, _OBJECT_COST = 1.2, 4
_MODIFIER, _PROPER_MODIFIER, _GERUND, _PROPER = 0.4, 0.5, 0.4, 0.9
_USUALLY_BEFORE_SURU, _VERBAL_NOUN = 0.05, 0.5


def noun_likeness(stream: Stream, words: list[str]) -> Iterator[Floats]:
    """For each language that has a test, from 0 to 1 for each form."""
    for language, test in _TESTS.items():
        if language in stream.languages:
            written_in = stream.written_in(language)
            uses = tally(stream.forms[written_in], len(words))
            yield np.where(uses > 0, test(stream, words, partial(_share, stream, written_in, uses)), 1)


def _share(stream: Stream, among: Flags, uses: Ints, where: Flags, usual: float) -> Floats:
    """Of each form's uses, the share at these tokens; drawn toward the usual one where uses are few."""
    there = tally(stream.forms[among & where], len(uses))
    share: Floats = (there + _PRIOR_USES * usual) / (uses + _PRIOR_USES)
    return share


def _english(stream: Stream, words: list[str], share: Share) -> Floats:
    """A noun tends to follow a determiner and to end its phrase."""
    determiner = np.array([word.lower() in ENGLISH_DETERMINERS for word in words])[stream.forms]
    article = np.array([word in ("the", "a", "an") for word in words])[stream.forms]
    is_word = stream.roles == Role.WORD
    opens = share(np.roll(determiner, 1) | (np.roll(is_word, 1) & np.roll(determiner, 2)), _USUALLY_OPENS)
    closes = share(~np.roll(is_word, -1), _USUALLY_CLOSES)
    takes_object = share(np.roll(article, -1), _USUALLY_TAKES_OBJECT)
    proper = np.array([not word.islower() for word in words])
    by_ending = np.array([_GERUND if word.endswith("ing") else 1 for word in words])
    common = np.clip(opens / _OPENS, _NO_NOUN, 1) * np.clip(closes / _CLOSES, _MODIFIER, 1) * by_ending
    common *= np.clip(_OBJECT_SLACK - _OBJECT_COST * takes_object, _NO_NOUN, 1)
    likeness: Floats = np.where(
        proper, _PROPER * np.clip(closes / _PROPER_CLOSES, _PROPER_MODIFIER, 1), common
    )
    return likeness


def _japanese(stream: Stream, words: list[str], share: Share) -> Floats:
    """A noun that する often follows is really a verb: 発売, 表示."""
    verb_next = np.roll(np.array([word in ("する", "できる") for word in words])[stream.forms], -1)
    return np.interp(
        share(verb_next, _USUALLY_BEFORE_SURU), [_USUALLY_BEFORE_SURU, _VERBAL_NOUN], [1, _NO_NOUN]
    )


def _german(_stream: Stream, words: list[str], _share: Share) -> Floats:
    return np.array([_NO_NOUN if word.islower() else 1 for word in words])


_TESTS = {"en": _english, "ja": _japanese, "de": _german}
