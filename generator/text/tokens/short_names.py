"""Names that are spelt like a stop word or a single letter: Go, R, IT."""

from dataclasses import replace

import numpy as np

from generator.arrays import Flags, tally
from generator.text.terms.phrases import is_terse
from generator.text.tokens import Role
from generator.text.tokens.stream import Stream

_NEVER = ("I", "A", "OK")
_FEWEST_DOCUMENTS = 3
_SHARE_OF_SPELLINGS = 0.15  # of the word's uses in any letter case; fewer are emphasis, as in "do NOT"


def with_short_names(stream: Stream) -> Stream:
    """Such a spelling becomes a word where English documents use it as a name."""
    forms = len(stream.entries)
    could_be = stream.forms_where(lambda word: word[:1].isupper() and word.isalpha() and word not in _NEVER)
    could_be &= np.isin(stream.form_role, (Role.STOP, Role.PART))
    places = np.flatnonzero(could_be[stream.forms] & _where_names_stand(stream))
    held = np.unique(stream.owners[places] * np.int64(forms) + stream.forms[places]) % forms
    as_name = np.bincount(stream.forms[places], minlength=forms)
    uses = tally(stream.stems, len(stream.stem_index))[stream.form_stem]
    is_name = np.bincount(held, minlength=forms) >= _FEWEST_DOCUMENTS
    is_name &= as_name >= _SHARE_OF_SPELLINGS * uses
    # A letter that no title has is a variable, as in "the rows of X".
    titled = np.bincount(stream.forms[stream.in_title], minlength=forms) > 1
    is_name &= (stream.form_role == Role.STOP) | titled | is_terse(stream)
    entries = (
        entry._replace(role=Role.WORD) if promoted else entry
        for entry, promoted in zip(stream.entries, is_name.tolist(), strict=True)
    )
    return replace(stream, entries=tuple(entries)) if is_name.any() else stream


def _where_names_stand(stream: Stream) -> Flags:
    """After a small word and before no capital, in a sentence that is not in Title Case."""
    lower = stream.tokens_where(str.islower)
    small = lower & stream.tokens_of(Role.STOP, Role.LINK)
    goes_on = stream.tokens_where(lambda word: word[:1].isupper() or word == "-")
    ordinary = stream.sentences_with(lower & (stream.roles == Role.WORD))
    return np.roll(small, 1) & ~np.roll(goes_on, -1) & ordinary & stream.written_in("en")
