"""Runs of words that belong together: "Tony Blair", "Xbox 360", "オリーブオイル"."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from generator.arrays import Flags, Floats, Ints, distinct, tally
from generator.text.tokens import Role
from generator.text.tokens.stop_words import ENGLISH_PARTICLES
from generator.text.tokens.stream import Stream

LONGEST = 4
_COHESION = 0.12  # of the uses of its rarest word, the share that a phrase must have
_TERSE_TOKENS = 40
_DOCUMENTS_A_USE = 4000  # for so many documents, a phrase needs one more holder


@dataclass(frozen=True, eq=False)
class Phrases:
    """Phrases of one length."""

    length: int
    places: Ints  # where each use starts
    phrase: Ints  # for each use
    forms: Ints  # (phrases, length): the commonest spelling


def is_terse(stream: Stream) -> bool:
    return bool(np.median(np.diff(stream.starts)) <= _TERSE_TOKENS)


def find_phrases(stream: Stream, usable: Flags) -> Iterator[Phrases]:
    roles, stems = stream.roles, stream.stems
    joins = usable & (roles >= Role.LINK) & (roles != Role.PLAIN)
    uses = tally(stems[joins], len(stream.stem_index))
    least = 2 + len(stream.languages) // _DOCUMENTS_A_USE
    places = np.flatnonzero(joins & (roles != Role.LINK) & (roles != Role.SUFFIX) & (uses >= least)[stems])
    runs = stems[places].astype(np.int64)
    for length in range(2, LONGEST + 1):
        goes_on = joins[places + length - 1]
        places = places[goes_on]
        _, runs = np.unique(runs[goes_on] * len(uses) + stems[places + length - 1], return_inverse=True)
        common = (_documents_with(runs, stream.owners[places]) >= least)[runs]
        places, runs = places[common], runs[common]
        if not len(places):
            return
        yield _well_formed(stream, places, runs, length, uses)


def _documents_with(runs: Ints, owners: Ints) -> Ints:
    if not len(runs):
        return runs
    documents = int(owners[-1]) + 1
    return np.bincount(distinct(runs * documents + owners) // documents)


def _well_formed(stream: Stream, places: Ints, runs: Ints, length: int, uses: Ints) -> Phrases:
    forms = stream.forms[places[:, None] + np.arange(length)]
    roles = stream.form_role[forms]
    rarest = np.where(roles == Role.WORD, uses[stream.form_stem[forms]], np.iinfo(np.int32).max).min(axis=1)
    good = (roles[:, -1] > Role.PREFIX) & (np.bincount(runs)[runs] >= _COHESION * rarest)
    # A phrase does not stop, or start, in the middle of a hyphenated word.
    hyphen = stream.stem_index.get("-", -1)
    good &= (stream.stems[places + length] != hyphen) & (stream.stems[places - 1] != hyphen)
    # Nor does it end at an initial, as "John F." would.
    good &= (roles[:, -1] != Role.PART) | (stream.roles[places + length] != Role.END)
    # "Set up" is a phrase, and so is "start-up costs", but not "set up shop".
    particle = stream.forms_where(lambda word: word.lower() in ENGLISH_PARTICLES)
    good &= ~particle[forms[:, :-1]].any(axis=1) | (stream.stems[places + 1] == hyphen)
    places, forms = places[good], forms[good]
    _, phrase = np.unique(runs[good], return_inverse=True)
    spelling = forms.astype(np.int64) @ (1_000_003 ** np.arange(length, dtype=np.int64))
    _, first, spelt = np.unique(spelling, return_index=True, return_inverse=True)
    count = np.bincount(spelt, stream.spelling_weights[places])
    return Phrases(length, places, phrase, forms[first[best_of_each(phrase[first], count)]])


def best_of_each(groups: Ints, scores: Ints | Floats) -> Ints:
    """For each group that occurs, in order, the index of its highest score."""
    order = np.lexsort((-scores, groups))
    return order[np.diff(groups[order], prepend=-1) > 0]
