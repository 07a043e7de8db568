"""Merit: from 0 to 1, how good a name a term makes. Nouns are good; verbs and codes are not."""

import re

import numpy as np

from generator.arrays import Floats, Ints
from generator.text.nouns import noun_likeness
from generator.text.phrases import Phrases, is_terse
from generator.text.stop_words import calendar_words, poor_names, stop_words
from generator.text.stream import Stream
from generator.text.tokens import Role, for_each_form

_NO_NOUN = re.compile(r"[A-Za-z][a-z]{2,}[^e]ed|[a-z]{2,}[^bip]ly")
_CODE_LIKE = re.compile(r"\d.*[a-z].*\d|_|[a-z]\.[a-z]|^\d+[a-z]{1,3}$|^[a-z]{1,2}$|^[ぁ-ゖー]{1,3}$")
_VERB, _POOR, _CODE, _LETTER = 0.1, 0.15, 0.3, 0.5
_LONGEST_ACRONYM = 3  # in capitals, such a word is no common one
_NUMBERED_HEAD = 0.8  # of a phrase that ends in a number or a suffix
_VERBAL_HEAD = 0.7  # of "volume rendering", and among short texts of "transfer declined"
_WORST_WORD_EXPONENT = 0.2


def form_merit(stream: Stream) -> Floats:
    dates = frozenset().union(*map(calendar_words, set(stream.languages)))
    words = stream.spellings
    merit = np.array([0 if word.lower() in dates else _spelling_merit(word) for word in words], float)
    merit[stream.form_role == Role.PLAIN] *= _VERB
    for likeness in noun_likeness(stream, words):
        merit *= likeness
    return merit


@for_each_form
def _spelling_merit(written: str) -> float:
    is_acronym = written.isupper() and len(written) <= _LONGEST_ACRONYM
    # A stop word that counts at all was found to be a name, as Go is.
    is_name = is_acronym or (written[:1].isupper() and written.lower() in stop_words("en"))
    if (written.lower() in poor_names() and not is_name) or _NO_NOUN.fullmatch(written):
        return _POOR
    if _CODE_LIKE.search(written):
        return _CODE
    return _LETTER if len(written) == 1 and not is_acronym else 1.0


def phrase_merit(stream: Stream, phrases: Phrases, shown: Ints, by_form: Floats) -> Floats:
    """By its words as they are mostly written, `shown`: in a title any word has a capital."""
    is_word = stream.form_role[phrases.forms] == Role.WORD
    forms = shown[stream.form_stem[phrases.forms]]
    parts = np.where(is_word, by_form[forms], np.nan)
    proper = (stream.forms_where(lambda word: word[:1].isupper())[forms] | ~is_word).all(axis=1)
    head = np.where(is_word[:, -1], parts[:, -1], _NUMBERED_HEAD)
    if phrases.length == 2:
        endings = ("ing", "ed") if is_terse(stream) else ("ing",)
        verbal = stream.forms_where(lambda word: word.endswith(endings))[phrases.forms[:, -1]]
        head = np.maximum(head, verbal * _VERBAL_HEAD)
    best, worst = np.nanmax(parts, axis=1, initial=0), np.nanmin(parts, axis=1, initial=1)
    stems = np.sort(stream.form_stem[phrases.forms], axis=1)
    stutters = (stems[:, 1:] == stems[:, :-1]).any(axis=1)
    merit: Floats = np.where(proper, best, head * np.sqrt(best) * worst**_WORST_WORD_EXPONENT)
    return np.where((worst > 0) & ~stutters, merit, 0)
