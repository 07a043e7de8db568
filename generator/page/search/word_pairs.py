"""All that the index knows of word order: some neighbours, and never enough to put a text together again.

A pair is two words that say something, side by side or around a link such as "of", or a name with the word
before it. Several documents must share it. In Japanese, a compound's parts or a verb and its ending are one
word to a reader, so those pairs are kept even if rare. No pair says what follows a particle there.
"""

import re
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from generator.arrays import Flags, Ints
from generator.page.search.published_tokens import Tokens
from generator.page.search.spellings import is_unspaced
from generator.page.search.word_counts import WordCounts
from generator.text.tokens import Role
from generator.text.tokens.lexicon import Entry

_FEWEST_HOLDERS = 3  # near copies count as one
_HIRAGANA = re.compile(r"[ぁ-ゖ]")
_HONORIFICS = ("お", "ご")
# What a token can be, as bits. An inflected verb or adjective takes an ending.
_TELLING, _LINK, _CAPITALISED, _UNSPACED = 1, 2, 4, 8
_TAKES_ENDING, _HONORIFIC, _STARTS_COMPOUND, _ENDS_COMPOUND = 16, 32, 64, 128


@dataclass(frozen=True, eq=False)
class Pairs:
    words: Ints  # (pairs, 3), sorted: the first word, the link or -1, and the second word
    holders: sparse.csc_array  # documents × pairs
    is_whole: bool = True

    def commonest(self, share: float) -> "Pairs":
        """Keeps the pairs that most documents hold, up to this share of the present size."""
        spread = np.diff(self.holders.indptr)
        order = np.argsort(-spread, kind="stable")
        kept = np.sort(order[np.cumsum(spread[order]) <= share * self.holders.nnz])
        return Pairs(self.words[kept], self.holders[:, kept], is_whole=False)


def no_pairs(documents: int) -> Pairs:
    return Pairs(np.zeros((0, 3), int), sparse.csc_array((documents, 0)), is_whole=False)


@dataclass(frozen=True, eq=False)
class _Uses:
    """The places where two words stand side by side."""

    firsts: Ints
    seconds: Ints
    worthy: Flags  # counts towards the fewest holders
    one_word: Flags


def word_pairs(tokens: Tokens, counts: WordCounts) -> Pairs:
    places = np.flatnonzero((counts.form_word >= 0)[tokens.forms])
    uses, words = _uses(tokens, places), counts.form_word[tokens.forms[places]]
    links = np.where(uses.seconds - uses.firsts > 1, words[uses.firsts + 1] + 1, 0)
    link_words = np.flatnonzero(np.bincount(links, minlength=1))
    shape = (len(counts.words) + 1, len(link_words) + 1, len(counts.words) + 1)
    triples = (words[uses.firsts], np.searchsorted(link_words, links), words[uses.seconds])
    keys, pair = np.unique(np.ravel_multi_index(triples, shape), return_inverse=True)
    owners = tokens.owners[places[uses.firsts]]

    def holders(documents: Ints, pairs: Ints) -> sparse.csc_array:
        ones = np.ones(len(pairs), bool)
        return sparse.csc_array((ones, (documents, pairs)), (len(tokens.originals), len(keys)))

    vouching = holders(tokens.originals[owners[uses.worthy]], pair[uses.worthy])
    kept = np.diff(vouching.indptr) >= _FEWEST_HOLDERS
    lone = _lone_nouns(counts)
    kept[pair[uses.one_word & ~lone[triples[0]] & ~lone[triples[2]]]] = True
    first, link, second = np.unravel_index(keys[kept], shape)
    return Pairs(np.column_stack([first, link_words[link] - 1, second]), holders(owners, pair)[:, kept])


def _lone_nouns(counts: WordCounts) -> Flags:
    """Flags the nouns that only one document has. They need no pairs, since they already single it out."""
    is_noun = np.array([len(word) > 1 and not _HIRAGANA.match(word[-1]) for word in counts.words], bool)
    return np.asarray(is_noun & (np.bincount(counts.uses.indices, minlength=len(counts.words)) == 1))


def _uses(tokens: Tokens, places: Ints) -> _Uses:
    """Finds the neighbours among the words at these places."""
    kinds = np.array(list(map(_kind, tokens.entries, tokens.languages)), np.uint8)[tokens.forms[places]]

    def are(kind: int) -> Flags:
        return np.asarray(kinds & kind > 0)

    telling, unspaced = are(_TELLING), are(_UNSPACED)
    goes_on = (np.diff(tokens.owners[places]) == 0) & ~np.diff(tokens.in_title[places])
    # Punctuation may stand between spaced words: the tokenizer takes a wrapped line for a sentence's end.
    goes_on &= np.where(unspaced[1:], np.diff(places) == 1, ~unspaced[:-1])
    one_word = are(_STARTS_COMPOUND)[:-1] & are(_ENDS_COMPOUND)[1:]
    one_word |= are(_TAKES_ENDING)[:-1] | are(_HONORIFIC)[:-1] & telling[1:]
    adjacent = np.flatnonzero(goes_on & (telling[1:] | one_word))
    linked = np.flatnonzero(goes_on[:-1] & goes_on[1:] & telling[:-2] & are(_LINK)[1:-1] & telling[2:])
    return _Uses(
        np.concatenate([adjacent, linked]),
        np.concatenate([adjacent + 1, linked + 2]),
        np.pad(telling[adjacent] | are(_CAPITALISED)[adjacent + 1], (0, len(linked)), constant_values=True),
        np.pad(one_word[adjacent], (0, len(linked))),
    )


def _kind(entry: Entry, language: str) -> int:
    kind = _LINK if entry.role == Role.LINK else _TELLING * (entry.role > Role.LINK or entry.is_number)
    if not is_unspaced(entry.written):
        return kind | _CAPITALISED * entry.written[:1].isupper() | _STARTS_COMPOUND * entry.is_number  # 3時間
    if language != "ja":
        return kind | _UNSPACED
    word = entry.surface or entry.written
    return (
        kind
        | _UNSPACED
        | _TAKES_ENDING * bool(entry.surface and (entry.role > Role.LINK or not _HIRAGANA.match(word)))
        | _HONORIFIC * (word in _HONORIFICS)
        | _STARTS_COMPOUND * (not _HIRAGANA.match(word[-1]))
        | _ENDS_COMPOUND * (not _HIRAGANA.match(word))
    )
