"""How a term is written, and how good a name it makes."""

import re
from collections.abc import Sequence

import numpy as np

from generator.arrays import Floats, Ints
from generator.text.phrases import best_of_each
from generator.text.stop_words import ENGLISH_DETERMINERS, NEVER_NAMES, poor_names
from generator.text.stream import Stream
from generator.text.tokens import Role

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
    lower = np.array([entry.written.islower() for entry in stream.entries])
    return best_of_each(stream.form_stem, uses * (stream.form_role >= Role.PLAIN) * (2 + lower))


def form_quality(stream: Stream) -> Floats:
    """From 0 to 1 for each form: nouns and proper names are good names; verbs, dates and codes are not."""
    by_spelling = np.array([_spelling_quality(entry.written) for entry in stream.entries])
    by_role = np.where(stream.form_role == Role.PLAIN, 0.1, 1.0)
    return by_spelling * by_role * _noun_likeness(stream)


def _spelling_quality(written: str) -> float:
    lower = written.lower()
    if lower in NEVER_NAMES:
        return 0.0
    if lower in poor_names() and not (written.isupper() and len(written) <= 3):
        return 0.15
    if _CODE_LIKE.search(written):
        return 0.3
    return 0.5 if len(written) == 1 else 1.0


def _noun_likeness(stream: Stream) -> Floats:
    """An English noun tends to follow a determiner and to end its phrase, which needs no tagger to see."""
    english = (np.array(stream.languages) == "en")[stream.owners]
    words = [entry.written for entry in stream.entries]
    determiner = np.array([word.lower() in ENGLISH_DETERMINERS for word in words])[stream.forms]
    is_word = stream.roles == Role.WORD
    after_determiner = np.roll(determiner, 1) | (np.roll(is_word, 1) & np.roll(determiner, 2))
    uses = np.bincount(stream.forms[english], minlength=len(words))

    def share(where: np.ndarray, usual: float) -> Floats:
        return (np.bincount(stream.forms[english & where], minlength=len(words)) + 3 * usual) / (uses + 3)

    opens, closes = share(after_determiner, 0.35), share(~np.roll(is_word, -1), 0.5)
    proper = np.array([not word.islower() for word in words])
    verbal = np.array([word.endswith(("ed", "ly")) and not word.endswith(("eed", "ily")) for word in words])
    likeness = np.clip(opens / 0.3, 0.2, 1) * np.clip(closes / 0.4, 0.4, 1) * np.where(verbal, 0.3, 1)
    return np.where(uses == 0, 1, np.where(proper, 0.9 * np.clip(closes / 0.35, 0.5, 1), likeness))
