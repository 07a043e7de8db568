"""Merit says, from 0 to 1, how good a name a term makes. Nouns are good, unlike verbs and fragments."""

import re
from collections.abc import Sequence

import numpy as np

from generator.arrays import Flags, Floats, tally
from generator.text.terms.phrases import Phrases, is_terse
from generator.text.tokens import Role, for_each_form
from generator.text.tokens.stop_words import (
    AFTER_LATIN,
    ENGLISH_DETERMINERS,
    calendar_words,
    poor_names,
    stop_words,
)
from generator.text.tokens.stream import Stream

_POOR, _COMPLAINT = 0.15, 0.6
_NO_NOUN = re.compile(r"[A-Za-z][a-z]{2,}[^e]ed|[a-z]{2,}[^bip]ly")
_CODE_LIKE = re.compile(r"\d.*[a-z].*\d|_|[a-z]\.[a-z]|^\d+[a-z]{1,3}$|^[a-z]{1,2}$|^[ぁ-ゖー]{1,3}$")
_LONGEST_ACRONYM = 3  # In capitals, so short a word is not the common word that it resembles.
_ENOUGH_USES = 0.3  # the share of a word's uses that must be as a noun, and in the map's language
_FRAGMENT_SHARES, _FRAGMENT_MERITS = (0.5, 0.8), (1, 0.02)


def form_merit(stream: Stream) -> Floats:
    dates = frozenset().union(*map(calendar_words, set(stream.languages)))
    merit = np.array(
        [0 if word.lower() in dates else spelling_merit(word) for word in stream.spellings], float
    )
    merit[stream.form_role == Role.PLAIN] *= _POOR
    uses = tally(stream.forms, len(merit))
    for tokens in (_unlike_nouns(stream), _foreign(stream)):
        share = tally(stream.forms[tokens], len(merit)) / (uses + 1)
        merit *= np.clip((1 - share) / _ENOUGH_USES, _POOR, 1)
    return merit


@for_each_form
def spelling_merit(written: str) -> float:
    is_acronym = written.isupper() and len(written) <= _LONGEST_ACRONYM
    # A stop word that counts at all was found to be a name, as Go is.
    is_name = is_acronym or (written[:1].isupper() and written.lower() in stop_words("en"))
    is_common = written.lower() in poor_names() and not is_name
    return _POOR if is_common or _NO_NOUN.fullmatch(written) or _CODE_LIKE.search(written) else 1.0


def _unlike_nouns(stream: Stream) -> Flags:
    """The tokens that do not stand as nouns do, which their neighbours show without a tagger."""
    lower, unlike = stream.tokens_where(str.islower), np.zeros(len(stream.forms), bool)
    if "en" in stream.languages:  # A noun follows a determiner, perhaps with one word between.
        determiner = stream.tokens_where(lambda word: word.lower() in ENGLISH_DETERMINERS)
        follows = np.roll(determiner, 1) | (np.roll(stream.roles == Role.WORD, 1) & np.roll(determiner, 2))
        unlike |= stream.written_in("en") & lower & ~follows
    if "de" in stream.languages:
        unlike |= stream.written_in("de") & lower
    if "ja" in stream.languages:  # Before する, a noun such as 発売 is really a verb.
        unlike |= np.roll(stream.tokens_where(lambda word: word in ("する", "できる")), -1)
    return unlike


def _foreign(stream: Stream) -> Flags:
    """The tokens of documents in another language than most, and the English in Japanese or Russian ones."""
    foreign = ~stream.written_in(stream.ranked_languages[0])
    is_latin = stream.tokens_where(lambda word: word < AFTER_LATIN)
    if is_latin[~foreign & (stream.roles == Role.WORD)].sum() < (~is_latin & ~foreign).sum():
        # Among such words "iPhone" is a name, and "category" is English.
        foreign |= is_latin & stream.tokens_where(str.islower)
    return foreign


def phrase_merit(stream: Stream, phrases: Phrases, by_stem: Floats) -> Floats:
    """A phrase is as good as its best word, unless it holds a date or repeats a word."""
    stems = stream.form_stem[phrases.forms]
    parts = np.where(stream.form_role[phrases.forms] == Role.WORD, by_stem[stems], np.nan)
    ordered = np.sort(stems, axis=1)
    is_bad = (ordered[:, 1:] == ordered[:, :-1]).any(axis=1) | (parts == 0).any(axis=1)
    return np.where(is_bad, 0, np.nanmax(parts, axis=1, initial=0))


def negation_merit(stream: Stream, phrases: Phrases, by_stem: Floats) -> Floats:
    """In short texts, what fails is the subject. There "not working" is a fair name, though no noun."""
    parts = by_stem[stream.form_stem[phrases.forms]]
    merit = phrase_merit(stream, phrases, by_stem) if phrases.length > 1 else parts[:, 0]
    return np.where(merit > 0, np.maximum(merit, _COMPLAINT * is_terse(stream)), 0)


def independence(stream: Stream, by_length: Sequence[Phrases]) -> Floats:
    """Near 0 for a fragment: a term that mostly stands inside one longer phrase, as "Giuseppe" does."""
    uses = [tally(phrases.phrase, len(phrases.forms)) for phrases in by_length]
    inside = [np.zeros_like(each) for each in uses]
    for n, short in enumerate(by_length[:-1]):
        term_at = np.full(len(stream.forms), -1, np.int32)
        term_at[short.places] = short.phrase
        for long, long_uses in zip(by_length[n + 1 :], uses[n + 1 :], strict=True):
            for offset in range(long.length - short.length + 1):
                part = term_at[long.places + offset]
                np.maximum.at(inside[n], part[part >= 0], long_uses[long.phrase[part >= 0]])
    shares = np.concatenate(inside) / np.maximum(np.concatenate(uses), 1)
    return np.asarray(np.interp(shares, _FRAGMENT_SHARES, _FRAGMENT_MERITS))
