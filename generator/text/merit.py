"""Merit: from 0 to 1, how good a name a term makes. Nouns are good; verbs and codes are not."""

import re

import numpy as np

from generator.arrays import Floats, Ints
from generator.text.nouns import noun_likeness
from generator.text.phrases import Phrases
from generator.text.stop_words import calendar_words, poor_names
from generator.text.stream import Stream
from generator.text.tokens import Role

_NO_NOUN = re.compile(r"[A-Za-z][a-z]{2,}[^e]ed|[a-z]{2,}[^bip]ly|multi|anti|non|pre|semi|sub")
_CODE_LIKE = re.compile(r"\d.*[a-z].*\d|_|^\d+[a-z]{1,3}$|^[a-z]{1,2}$|^[ぁ-ゖー]{1,3}$")
_VERB, _POOR, _CODE, _LETTER = 0.1, 0.15, 0.3, 0.5
_LONGEST_ACRONYM = 3  # in capitals, such a word is no common one
_NUMBERED_HEAD = 0.8  # of a phrase that ends in a number or a suffix
_WORST_WORD_EXPONENT = 0.2
# Each pair is a share of a term's uses, and the merit that it leaves.
_BY_JOINING = ((0.7, 0.9), (1, 0.2))
_BY_OPENING = ((0.55, 0.8), (1, 0.15))
_PRIOR_USES = 3
_FRAGMENT_SHARE, _FRAGMENT_RAMP, _FRAGMENT = 0.8, 0.3, 0.02


def form_merit(stream: Stream) -> Floats:
    dates = frozenset().union(*map(calendar_words, set(stream.languages)))
    words = [entry.written for entry in stream.entries]
    merit = np.array([0 if word.lower() in dates else _spelling_merit(word) for word in words], float)
    merit[stream.form_role == Role.PLAIN] *= _VERB
    for likeness in noun_likeness(stream, words):
        merit *= likeness
    return merit


def _spelling_merit(written: str) -> float:
    is_acronym = written.isupper() and len(written) <= _LONGEST_ACRONYM
    if (written.lower() in poor_names() and not is_acronym) or _NO_NOUN.fullmatch(written):
        return _POOR
    if _CODE_LIKE.search(written):
        return _CODE
    return _LETTER if len(written) == 1 else 1.0


def phrase_merit(stream: Stream, phrases: Phrases, by_form: Floats) -> Floats:
    is_word = stream.form_role[phrases.forms] == Role.WORD
    parts = np.where(is_word, by_form[phrases.forms], np.nan)
    capitalised = np.array([entry.written[:1].isupper() for entry in stream.entries])[phrases.forms]
    proper = (capitalised | ~is_word).all(axis=1)
    head = np.where(is_word[:, -1], parts[:, -1], _NUMBERED_HEAD)
    best, worst = np.nanmax(parts, axis=1, initial=0), np.nanmin(parts, axis=1, initial=1)
    stems = np.sort(stream.form_stem[phrases.forms], axis=1)
    stutters = (stems[:, 1:] == stems[:, :-1]).any(axis=1)
    merit: Floats = np.where(proper, best, head * np.sqrt(best) * worst**_WORST_WORD_EXPONENT)
    return np.where((worst > 0) & ~stutters, merit, 0)


def standing_alone(stream: Stream) -> Floats:
    """For each stem; low for one that Japanese nearly always joins to other nouns, as it does デジ."""
    joins = np.isin(stream.roles, (Role.PREFIX, Role.SUFFIX, Role.WORD))
    japanese = stream.written_in("ja")
    joined = japanese & (np.roll(joins, 1) | np.roll(joins, -1))
    uses, joinings = (
        np.bincount(stream.stems[at], minlength=len(stream.stem_index)) for at in (japanese, joined)
    )
    return np.interp(joinings / (uses + 1), *_BY_JOINING)


def not_imperative(stream: Stream, places: Ints, terms: Ints, size: int) -> Floats:
    """Low for an English term that nearly always opens a sentence, as "Choose Format" does."""
    prose = (stream.written_in("en") & ~stream.in_title)[places]
    opens = np.roll(stream.roles, 1)[places] == Role.END
    uses, openings = (np.bincount(terms[where], minlength=size) for where in (prose, prose & opens))
    return np.interp(openings / (uses + _PRIOR_USES), *_BY_OPENING)


def independence(
    places: list[Ints], terms: list[Ints], found: list[Phrases], size: int, tokens: int
) -> Floats:
    """Near 0 for a fragment: a term that mostly stands inside one longer phrase, as "Giuseppe" does."""
    lengths = [1, *(phrases.length for phrases in found)]
    uses = np.bincount(np.concatenate(terms), minlength=size)
    inside = np.zeros(size, np.int64)
    for short, length in enumerate(lengths[:-1]):
        term_at = np.full(tokens, -1, np.int32)
        term_at[places[short]] = terms[short]
        for long in range(short + 1, len(lengths)):
            for offset in range(lengths[long] - length + 1):
                part = term_at[places[long] + offset]
                np.maximum.at(inside, part[part >= 0], uses[terms[long][part >= 0]])
    return np.clip((_FRAGMENT_SHARE - inside / np.maximum(uses, 1)) / _FRAGMENT_RAMP, _FRAGMENT, 1)
