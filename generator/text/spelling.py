"""How a term is written, and how good a name it makes."""

import re
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from generator.arrays import Flags, Floats, Ints
from generator.text.phrases import best_of_each
from generator.text.stop_words import ENGLISH_DETERMINERS, calendar_words, poor_names
from generator.text.stream import Stream
from generator.text.tokens import Role

Share = Callable[[Flags, float], Floats]

_NO_NOUN = re.compile(r"[A-Za-z][a-z]{2,}[^e]ed|[a-z]{2,}[^bip]ly|multi|anti|non|pre|semi|sub")
_UNSPACED = re.compile(r"[-\u0e00-\u0eff\u3005-\u9fff]")
_CODE_LIKE = re.compile(r"\d.*[a-z].*\d|_|^\d+[a-z]{1,3}$|^[a-z]{1,2}$|^[ぁ-ゖー]{1,3}$")


def join_words(words: Sequence[str]) -> str:
    text = words[0]
    for word in words[1:]:
        text += word if _UNSPACED.match(text[-1:]) or _UNSPACED.match(word) else f" {word}"
    return text


def commonest_forms(stream: Stream) -> Ints:
    """For each stem, the form to show. Capitals at the start of a sentence or in a title say little."""
    telling = (np.roll(stream.roles, 1) != Role.END) & ~stream.in_title
    size = len(stream.entries)
    uses = np.bincount(stream.forms, minlength=size) + 4 * np.bincount(stream.forms[telling], minlength=size)
    calm = np.array([3 + entry.written.islower() - 2 * entry.written.isupper() for entry in stream.entries])
    return best_of_each(stream.form_stem, uses * (stream.form_role >= Role.PLAIN) * calm)


def form_quality(stream: Stream) -> Floats:
    """From 0 to 1 for each form: nouns and proper names are good names; verbs, dates and codes are not."""
    dates = frozenset().union(*map(calendar_words, set(stream.languages)))
    words = [entry.written for entry in stream.entries]
    quality = np.array([0 if word.lower() in dates else _spelling_quality(word) for word in words], float)
    quality[stream.form_role == Role.PLAIN] *= 0.1
    for language, noun_likeness in _NOUN_TESTS.items():
        if language in stream.languages:
            written_in = stream.written_in(language)
            uses = np.bincount(stream.forms[written_in], minlength=len(words))
            quality *= np.where(
                uses > 0, noun_likeness(stream, words, partial(_share, stream, written_in, uses)), 1
            )
    return quality


def standing_alone(stream: Stream) -> Floats:
    """For each stem; low for one that Japanese nearly always joins to other nouns, as it does デジ."""
    joins = np.isin(stream.roles, (Role.PREFIX, Role.SUFFIX, Role.WORD))
    japanese = stream.written_in("ja")
    joined = japanese & (np.roll(joins, 1) | np.roll(joins, -1))
    uses, joinings = (
        np.bincount(stream.stems[at], minlength=len(stream.stem_index)) for at in (japanese, joined)
    )
    return np.interp(joinings / (uses + 1), [0.7, 0.9], [1, 0.2])


def _share(stream: Stream, among: Flags, uses: Ints, where: Flags, usual: float) -> Floats:
    """Of each form's uses, the share at these tokens; drawn toward the usual one where uses are few."""
    share: Floats = (np.bincount(stream.forms[among & where], minlength=len(uses)) + 3 * usual) / (uses + 3)
    return share


def _spelling_quality(written: str) -> float:
    if written.lower() in poor_names() and not (written.isupper() and len(written) <= 3):
        return 0.15
    if _NO_NOUN.fullmatch(written):
        return 0.15
    if _CODE_LIKE.search(written):
        return 0.3
    return 0.5 if len(written) == 1 else 1.0


def _english_nouns(stream: Stream, words: list[str], share: Share) -> Floats:
    """A noun tends to follow a determiner and to end its phrase, which needs no tagger to see."""
    determiner = np.array([word.lower() in ENGLISH_DETERMINERS for word in words])[stream.forms]
    is_word = stream.roles == Role.WORD
    opens = share(np.roll(determiner, 1) | (np.roll(is_word, 1) & np.roll(determiner, 2)), 0.35)
    closes = share(~np.roll(is_word, -1), 0.5)
    takes_object = share(np.roll(np.array([w in ("the", "a", "an") for w in words])[stream.forms], -1), 0.03)
    proper = np.array([not word.islower() for word in words])
    by_ending = np.array([0.4 if word.endswith("ing") else 1 for word in words])
    common = np.clip(opens / 0.3, 0.2, 1) * np.clip(closes / 0.4, 0.4, 1) * by_ending
    common *= np.clip(1.2 - 4 * takes_object, 0.2, 1)
    likeness: Floats = np.where(proper, 0.9 * np.clip(closes / 0.35, 0.5, 1), common)
    return likeness


def _japanese_nouns(stream: Stream, words: list[str], share: Share) -> Floats:
    """A noun that する often follows is really a verb: 発売, 表示."""
    verb_next = np.roll(np.array([word in ("する", "できる") for word in words])[stream.forms], -1)
    return np.interp(share(verb_next, 0.05), [0.05, 0.5], [1, 0.2])


def _german_nouns(_stream: Stream, words: list[str], _share: Share) -> Floats:
    return np.array([0.2 if word.islower() else 1 for word in words])


_NOUN_TESTS = {"en": _english_nouns, "ja": _japanese_nouns, "de": _german_nouns}
