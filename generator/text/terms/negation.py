"""Negated words and phrases, which are terms of their own: "not working", "no hot water", 繋がらない."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from generator.arrays import Flags, Ints
from generator.text.terms.phrases import Phrases, join_words, shared_phrases
from generator.text.tokens import Role
from generator.text.tokens.negators import GRAMMARS, as_in_name, is_contracted_not
from generator.text.tokens.stream import Stream

_LONGEST_GAP = 3  # words, as in "not been able to"


@dataclass(frozen=True, eq=False)
class Negations:
    stream: Stream
    places: Ints  # of the negated words, ascending
    patterns: list[str]  # for each, the words around it, as in "not {}"

    @cached_property
    def flags(self) -> Flags:
        """For each token."""
        flags = np.zeros(len(self.stream.forms), bool)
        flags[self.places] = True
        return flags

    def scope(self, negated: Iterable[Phrases]) -> Flags:
        """The negated tokens, with the rest of the phrases that they are in: "water" in "no hot water"."""
        flags = self.flags.copy()
        for phrases in negated:
            flags[phrases.places[:, None] + np.arange(phrases.length)] = True
        return flags

    def of(self, plain: Phrases) -> tuple[Phrases, list[str]]:
        """The negated uses of these terms, as new terms, and the name of each."""
        length = plain.length
        negated = self.flags[plain.places] | self.flags[plain.places + length - 1]
        places, terms = plain.places[negated], plain.phrase[negated]
        patterns = [self.patterns[i] for i in np.searchsorted(self.places, places).tolist()]
        wordings = np.unique(patterns, return_inverse=True)[1]
        phrases, examples = shared_phrases(self.stream, places, terms, length, wordings)
        words = ([self.stream.entries[form] for form in forms] for forms in phrases.forms.tolist())
        return phrases, [
            join_words(patterns[example].format(" ".join(e.negative or e.written for e in entries)).split())
            for example, entries in zip(examples.tolist(), words, strict=True)
        ]


def find_negations(stream: Stream, usable: Flags) -> Negations:
    tagged = np.array([bool(entry.negative) for entry in stream.entries])[stream.forms]
    found = dict.fromkeys(np.flatnonzero(tagged).tolist(), "{}")
    found.update(negated_words(stream))
    places = sorted(place for place in found if usable[place])
    return Negations(stream, np.array(places, int), [found[place] for place in places])


def negated_words(stream: Stream, least: Role = Role.PLAIN) -> Iterator[tuple[int, str]]:
    """The place of each word of at least this role that a negator acts on, and the words around it."""
    for language in sorted(GRAMMARS.keys() & set(stream.languages)):
        yield from _negated_words(stream, language, least)


def _negated_words(stream: Stream, language: str, least: Role) -> Iterator[tuple[int, str]]:
    grammar, forms, spellings = GRAMMARS[language], stream.forms, stream.spellings
    negators, between = set(grammar.negators.split()), set(grammar.between.split())
    every_word = least < Role.PLAIN
    if every_word:
        between.add("-")  # as in "no-fly"
    is_negator = stream.tokens_where(lambda word: word.lower() in negators or is_contracted_not(word))

    def word(place: int) -> str:
        return spellings[int(forms[place])].lower()

    def reach(place: int, step: int) -> int | None:
        """The first word in this direction that is not passed over, if it counts."""
        for there in range(place + step, place + step * (_LONGEST_GAP + 2), step):
            if word(there) not in between:  # A document's last token is a mark, so this stays within it.
                return there if stream.entries[forms[there]].role >= least else None
        return None

    for place in np.flatnonzero(is_negator & stream.written_in(language)).tolist():
        said = word(place)
        if (after := reach(place, 1)) is not None:
            yield after, f"{as_in_name(said, word(after - 1), language)} {{}}"
        if every_word and word(place + 1) in between:  # as in "no longer"
            yield place + 1, f"{said} {{}}"
        before = reach(place, -1) if said == grammar.trailing else None
        # A capital marks a German noun, unless it opens the sentence: "Funktioniert nicht."
        if before is not None and (
            spellings[forms[before]].islower()
            or (every_word and stream.entries[forms[before - 1]].role == Role.END)
        ):
            yield before, f"{{}} {said}"
