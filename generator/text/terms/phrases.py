"""Runs of words that belong together: "Tony Blair", "Xbox 360", "オリーブオイル"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from generator.arrays import Flags, Floats, Ints, distinct, tally
from generator.text.tokens import Role
from generator.text.tokens.japanese import KATAKANA
from generator.text.tokens.stop_words import ENGLISH_PARTICLES
from generator.text.tokens.stream import Stream

LONGEST = 4
_UNSPACED = re.compile(r"[-\u0e00-\u0eff\u3005-\u9fff]")
_NUMERAL = re.compile(r"\d[\d.,]*|[一二三四五六七八九十百千万億]+")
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
    least = _fewest_holders(stream)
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


def _fewest_holders(stream: Stream) -> int:
    return 2 + len(stream.languages) // _DOCUMENTS_A_USE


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
    return _spelt(stream, places[good], runs[good], length)[0]


def shared_phrases(
    stream: Stream, places: Ints, runs: Ints, length: int, wordings: Ints
) -> tuple[Phrases, Ints]:
    """The runs that enough documents hold, as phrases, and a use of each in its commonest wording."""
    runs = runs.astype(np.int64)
    kept = np.flatnonzero((_documents_with(runs, stream.owners[places]) >= _fewest_holders(stream))[runs])
    phrases, examples = _spelt(stream, places[kept], runs[kept], length, wordings[kept])
    return phrases, kept[examples]


def _spelt(
    stream: Stream, places: Ints, runs: Ints, length: int, wordings: Ints | int = 0
) -> tuple[Phrases, Ints]:
    forms = stream.forms[places[:, None] + np.arange(length)]
    _, phrase = np.unique(runs, return_inverse=True)
    spelling = forms.astype(np.int64) @ (1_000_003 ** np.arange(1, length + 1, dtype=np.int64)) + wordings
    _, first, spelt = np.unique(spelling, return_index=True, return_inverse=True)
    count = np.bincount(spelt, stream.spelling_weights[places])
    examples = first[best_of_each(phrase[first], count)]
    return Phrases(length, places, phrase, forms[examples]), examples


def join_words(words: Sequence[str]) -> str:
    text = words[0]
    for word in words[1:]:
        text += word if _UNSPACED.match(text[-1:]) or _UNSPACED.match(word) else f" {word}"
    return text


def are_whole(stream: Stream, kinds: Sequence[Phrases]) -> Iterator[Flags]:
    """For each use, whether it starts and ends where a Japanese word does.

    フォン in スマートフォン does not, nor 両編成 in 8両編成, which starts with a number's counter.
    """
    japanese, katakana = stream.written_in("ja"), stream.tokens_where(KATAKANA.fullmatch)
    inside = katakana & np.roll(katakana, 1)
    counter = (
        japanese & np.roll(stream.tokens_where(_NUMERAL.fullmatch), 1) & ~stream.tokens_where(str.isascii)
    )
    # A shorter piece of a compound is known as a fragment by the longer phrase, but the longest has none.
    in_compound = japanese & stream.tokens_of(Role.PREFIX, Role.SUFFIX, Role.WORD)
    for phrases in kinds:
        starts, ends = phrases.places, phrases.places + phrases.length
        is_cut_short = (in_compound[starts - 1] | in_compound[ends]) & (phrases.length == LONGEST)
        yield ~(inside[starts] | inside[ends] | counter[starts] | is_cut_short)


def best_of_each(groups: Ints, scores: Ints | Floats) -> Ints:
    """For each group that occurs, in order, the index of its highest score."""
    order = np.lexsort((-scores, groups))
    return order[np.diff(groups[order], prepend=-1) > 0]
