"""What each distinct token means: its role, and the stem it counts as."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

import Stemmer

from generator.text.tokens import (
    OWN_WORDS_END,
    PAUSE,
    SENTENCE_END,
    SEPARATOR,
    TITLE_END,
    Role,
    for_each_form,
)
from generator.text.tokens.negators import is_contracted_not
from generator.text.tokens.stop_words import ENGLISH_PARTICLES, links, stop_words

_LONGEST_WORD = 40
_ENGLISH_STEMMER = Stemmer.Stemmer("en", 0)
_NUMBER = re.compile(r"[\d.,_]+(?:st|nd|rd|th|s|m|bn|k|am|pm)?")
_ELISION = re.compile(r"^(?:qu|[cdjlmnst]|dell|all|nell|un)'", re.IGNORECASE)
_ENGLISH_CLITIC = re.compile(r"'(?:s|d|ll|re|ve|m)$", re.IGNORECASE)
_LATIN_MARKS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_MARK_ROLES = {SENTENCE_END: Role.END, TITLE_END: Role.END, OWN_WORDS_END: Role.END, PAUSE: Role.PAUSE}
_LONG_LOANWORD = 4
_LONGEST_MODEL_NUMBER = 4  # as in "Xbox 360"


class Entry(NamedTuple):
    written: str  # as a name would show it
    stem: str
    role: Role
    surface: str = ""  # as the text has it, where that is an inflected form or has a clitic
    negative: str = ""  # as a name would show this use, if the tagger found it negated

    @property
    def is_number(self) -> bool:
        return self.written[:1].isdigit()

    @property
    def is_overlong(self) -> bool:
        return len(self.written) > _LONGEST_WORD


@for_each_form
def read_token(token: str, language: str) -> Entry:
    if token in _MARK_ROLES:
        return Entry(token, token, _MARK_ROLES[token])
    if SEPARATOR in token:
        return _read_tagged(token, language)
    if language == "ko" and "가" <= token[-1] <= "힣" and token not in stop_words(language):
        from generator.text.tokens.korean import read_korean

        written, stem, role = read_korean(token)
        role = min(role, _role(written, written.lower(), language))
        return Entry(written, _stem(stem.lower(), language), role, "" if written == token else token)
    written = _without_clitics(token.replace("’", "'"), language)
    lower = written.lower()
    return Entry(
        written,
        _stem(lower.replace(".", "") if lower.endswith(".") else lower, language),
        _role(written, lower, language),
        "" if len(token) == len(written) else token.replace("’", "'"),
    )


def _read_tagged(token: str, language: str) -> Entry:
    surface, lemma, role, stem, negative = token.split(SEPARATOR)
    # "サーバー" and "サーバ" are one word.
    stem = stem or (lemma.removesuffix("ー") if len(lemma) >= _LONG_LOANWORD else lemma)
    counted = Role(int(role)) if stop_words(language).isdisjoint((lemma, stem)) else Role.STOP
    return Entry(
        lemma.replace("_", " "), stem.lower(), counted, "" if surface == lemma else surface, negative
    )


def _without_clitics(word: str, language: str) -> str:
    if "'" in word:
        return (_ELISION if language in ("fr", "it", "ca") else _ENGLISH_CLITIC).sub("", word)
    return word


def _role(written: str, lower: str, language: str) -> Role:
    if lower in links(language):
        return Role.LINK
    if language == "en" and lower in ENGLISH_PARTICLES:
        return Role.SUFFIX
    if _NUMBER.fullmatch(lower):
        is_year = len(lower) == len("YYYY") and lower.startswith(("19", "20"))
        return (
            Role.SUFFIX
            if len(lower) <= _LONGEST_MODEL_NUMBER and not is_year and lower[-1].isdigit()
            else Role.STOP
        )
    if len(lower) > _LONGEST_WORD or is_contracted_not(lower):
        return Role.STOP
    if lower in stop_words(language) and written not in ("US", "WHO"):
        return Role.STOP
    return Role.PART if len(lower) == 1 and lower < "\u3400" else Role.WORD


def _stem(lower: str, language: str) -> str:
    # Latin words in a language that Snowball lacks are most often English.
    stem: str = (stemmer_of(language) or _ENGLISH_STEMMER).stemWord(lower)
    if stem.isascii():
        return stem
    return unicodedata.normalize("NFC", _LATIN_MARKS.sub("", unicodedata.normalize("NFD", stem)))


@cache
def stemmer_of(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer(language, 0)
    except KeyError:  # Snowball takes a language's code, but lists only its full name
        return None
