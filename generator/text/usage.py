"""Merit by how a term is used: whole, or as a fragment, a command or a word of another language."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from generator.arrays import Flags, Floats, Ints, Sparse, tally
from generator.text.asides import foreign_tokens
from generator.text.phrases import Phrases
from generator.text.stream import Stream
from generator.text.tokens import Role

# Each pair is a share of a term's uses, and the merit that it leaves.
_BY_JOINING = ((0.7, 0.9), (1, 0.2))
_BY_HYPHEN = ((0.5, 0.8), (1, 0.1))
_BY_MODIFIER = ((0.7, 0.9), (1, 0.2))
_BY_OPENING = ((0.5, 0.75), (1, 0.1))
_BY_LANGUAGE = ((0.5, 0.9), (1, 0.05))
_PRIOR_USES = 3
_FRAGMENT_SHARE, _FRAGMENT_RAMP, _FRAGMENT = 0.8, 0.3, 0.02


@dataclass(frozen=True, eq=False)
class Uses:
    """Every use of every term."""

    stream: Stream
    places: Ints
    terms: Ints
    vocabulary: int

    def frequent(self, least: int) -> Flags:
        return (tally(self.terms, self.vocabulary) >= least)[self.terms]

    def widespread(self, least: int) -> Flags:
        """The uses of terms that at least so many documents hold."""
        every = np.ones(len(self.terms), bool)
        if least == 1:
            return every
        holders = np.bincount(self.matrix(every, every.astype(np.float32)).indices, minlength=self.vocabulary)
        return (holders >= least)[self.terms]

    def matrix(self, chosen: Flags, weights: Floats) -> Sparse:
        cells = self.stream.owners[self.places[chosen]], self.terms[chosen]
        return sparse.csr_array((weights[chosen], cells), (len(self.stream.languages), self.vocabulary))

    def share(self, tokens: Flags, among: Flags | None = None, prior: int = 1) -> Floats:
        """For each term, the share of its uses that start at these tokens; less where its uses are few."""
        counted = self.terms if among is None else self.terms[among[self.places]]
        there = self.terms[(tokens if among is None else tokens & among)[self.places]]
        return tally(there, self.vocabulary) / (tally(counted, self.vocabulary) + prior)


def usage_merit(uses: Uses, lengths: Ints) -> Floats:
    """`lengths` are the terms', in tokens."""
    stream, is_word = uses.stream, lengths == 1
    english = stream.written_in("en")
    before, after = np.roll(stream.roles, 1), np.roll(stream.roles, -1)
    hyphen = stream.stems == stream.stem_index.get("-", -1)
    # "Super" of "super-resolution".
    merit: Floats = np.interp(uses.share(np.roll(hyphen, 1) | np.roll(hyphen, -1)) * is_word, *_BY_HYPHEN)
    # "Reality", and "error regression loss". Two words are whole even so, as "regression loss" is.
    merit *= np.interp(uses.share((before == Role.WORD) & english) * (lengths != 2), *_BY_MODIFIER)
    # "Total hip", which goes on in one way or another.
    ends = replace(uses, places=uses.places + lengths[uses.terms] - 1)
    merit *= np.interp(ends.share((after == Role.WORD) & english) * ~is_word, *_BY_MODIFIER)
    # A command opens its sentence, as "Choose Format" does.
    opens = uses.share(before == Role.END, english & ~stream.in_title, _PRIOR_USES)
    first_word = np.arange(uses.vocabulary)
    first_word[uses.terms] = stream.stems[uses.places]
    merit *= np.interp(np.maximum(opens, opens[first_word] * (opens > 0)), *_BY_OPENING)
    # デジ, which Japanese nearly always joins to other nouns.
    joins = stream.tokens_of(Role.PREFIX, Role.SUFFIX, Role.WORD)
    joined = np.roll(joins, 1) | np.roll(joins, -1)
    merit *= np.interp(uses.share(joined, stream.written_in("ja")) * is_word, *_BY_JOINING)
    merit *= np.interp(uses.share(foreign_tokens(stream)), *_BY_LANGUAGE)
    return merit


def independence(words: Ints, terms: list[Ints], found: list[Phrases], size: int, tokens: int) -> Floats:
    """Near 0 for a fragment: a term that mostly stands inside one longer phrase, as "Giuseppe" does."""
    places = [words, *(phrases.places for phrases in found)]
    lengths = [1, *(phrases.length for phrases in found)]
    uses = tally(np.concatenate(terms), size)
    inside = np.zeros(size, np.int64)
    for short, length in enumerate(lengths[:-1]):
        term_at = np.full(tokens, -1, np.int32)
        term_at[places[short]] = terms[short]
        for long in range(short + 1, len(lengths)):
            for offset in range(lengths[long] - length + 1):
                part = term_at[places[long] + offset]
                np.maximum.at(inside, part[part >= 0], uses[terms[long][part >= 0]])
    return np.clip((_FRAGMENT_SHARE - inside / np.maximum(uses, 1)) / _FRAGMENT_RAMP, _FRAGMENT, 1)
