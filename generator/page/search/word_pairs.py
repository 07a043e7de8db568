"""All that the index knows of word order: some neighbours, and never enough to put a text together again.

A pair is two words that say something, with at most two others between them, as in "player of the year".
A name or a negated word also pairs with the word before it. Several documents must share a pair. In Japanese,
a compound's parts or a verb and its ending are one word to a reader, so those pairs are kept even if rare.
No pair says what follows a particle there.
"""

import re
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from generator.arrays import HASH_FACTOR, Flags, Ints, tally
from generator.page.search.published_tokens import Tokens
from generator.page.search.spellings import is_unspaced
from generator.page.search.word_counts import WordCounts
from generator.text.tokens import Role
from generator.text.tokens.lexicon import Entry

_FEWEST_HOLDERS = 3  # near copies count as one
_MOST_BETWEEN = 2
_LONGEST_PHRASE = 8  # words; documents that share more in a row share a passage
_HIRAGANA = re.compile(r"[ぁ-ゖ]")
_HONORIFICS = ("お", "ご")
# What a token can be, as bits. An inflected verb or adjective takes an ending.
_TELLING, _CAPITALISED, _UNSPACED = 1, 2, 4
_TAKES_ENDING, _HONORIFIC, _STARTS_COMPOUND, _ENDS_COMPOUND = 8, 16, 32, 64


@dataclass(frozen=True, eq=False)
class Pairs:
    words: Ints  # (pairs, 4), sorted: the first word, two words between or -1, and the second word
    holders: sparse.csc_array  # documents × pairs
    is_whole: bool = True

    def commonest(self, share: float) -> "Pairs":
        """Keeps the pairs that most documents hold, up to this share of the present size."""
        spread = np.diff(self.holders.indptr)
        order = np.argsort(-spread, kind="stable")
        kept = np.sort(order[np.cumsum(spread[order]) <= share * self.holders.nnz])
        return Pairs(self.words[kept], self.holders[:, kept], is_whole=False)


def no_pairs(documents: int) -> Pairs:
    return Pairs(np.zeros((0, _MOST_BETWEEN + 2), int), sparse.csc_array((documents, 0)), is_whole=False)


@dataclass(frozen=True, eq=False)
class _Uses:
    """The places where two words stand close together."""

    firsts: Ints
    seconds: Ints
    worthy: Flags  # counts towards the fewest holders
    one_word: Flags

    def only(self, kept: Flags) -> "_Uses":
        return _Uses(self.firsts[kept], self.seconds[kept], self.worthy[kept], self.one_word[kept])


def word_pairs(tokens: Tokens, counts: WordCounts) -> Pairs:
    places = np.flatnonzero((counts.form_word >= 0)[tokens.forms])
    words, spread = counts.form_word[tokens.forms[places]], tally(counts.uses.indices, len(counts.words))
    uses = _uses(tokens, places, spread[words] >= _FEWEST_HOLDERS)
    uses = uses.only(_may_be_kept(uses, words.astype(np.uint32)))
    gaps = uses.seconds - uses.firsts - 1
    between = [
        np.where(gaps > n, words[np.minimum(uses.firsts + n + 1, uses.seconds)], -1)
        for n in range(_MOST_BETWEEN)
    ]
    used = np.column_stack([words[uses.firsts], *between, words[uses.seconds]])
    examples, pair = _distinct_rows(used, len(counts.words))
    owners = tokens.owners[places[uses.firsts]]

    def holders(documents: Ints, pairs: Ints) -> sparse.csc_array:
        ones = np.ones(len(pairs), bool)
        return sparse.csc_array((ones, (documents, pairs)), (len(tokens.originals), len(examples)))

    def shared(vouching: Flags) -> Flags:
        vouchers = holders(tokens.originals[owners[vouching]], pair[vouching])
        return np.asarray(np.diff(vouchers.indptr) >= _FEWEST_HOLDERS)

    # Pairs that bridge small words would spell out a passage that several documents quote.
    kept = shared(uses.worthy & ~((gaps > 0) & _in_passage(uses, shared(uses.worthy)[pair], len(places))))
    kept[pair[uses.one_word & ~_evident(counts.words, spread, used[:, 0], used[:, -1])]] = True
    return Pairs(used[examples[kept]], holders(owners, pair)[:, kept])


def _may_be_kept(uses: _Uses, words: Ints) -> Flags:
    """Most pairs are too rare, and counting their hashes rules those out far sooner than a sort does."""
    hashes = (words[uses.firsts] * HASH_FACTOR + words[uses.seconds]) * HASH_FACTOR
    slots = hashes >> (31 - len(hashes).bit_length())
    votes = np.bincount(slots, np.where(uses.one_word, _FEWEST_HOLDERS, uses.worthy))
    return np.asarray((votes >= _FEWEST_HOLDERS)[slots])


def _distinct_rows(rows: Ints, words: int) -> tuple[Ints, Ints]:
    """An example of each distinct row, in sorted order, and each row's number."""
    first, second, third, fourth = rows.T.astype(np.int64) + 1
    heads = np.unique(first * (words + 1) + second, return_inverse=True)[1]
    keys = (heads * (words + 1) + third) * (words + 1) + fourth
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


def _in_passage(uses: _Uses, shared: Flags, size: int) -> Flags:
    """Flags the uses within a long run of words that shared pairs join."""
    joins = np.cumsum(tally(uses.firsts[shared], size) - tally(uses.seconds[shared], size)) > 0
    run = np.cumsum(~np.roll(joins, 1))
    return np.asarray(np.bincount(run)[run[uses.firsts]] > _LONGEST_PHRASE)


def _evident(words: list[str], spread: Ints, firsts: Ints, seconds: Ints) -> Flags:
    """Flags the compounds that need no pair, since one part singles out its document.

    A single letter is in too many other words for that, so it always needs one.
    """
    is_long = np.array([len(word) > 1 for word in words], bool)
    is_lone_noun = (spread == 1) & np.array([not _HIRAGANA.match(word[-1]) for word in words], bool)
    return np.asarray((is_lone_noun[firsts] | is_lone_noun[seconds]) & is_long[firsts] & is_long[seconds])


def _uses(tokens: Tokens, places: Ints, is_common: Flags) -> _Uses:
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
    worthy = telling[adjacent] | (are(_CAPITALISED) | (tokens.negations[places] > 0))[adjacent + 1]
    firsts, seconds = [adjacent], [adjacent + 1]
    can_reach = np.append(goes_on & (is_common & ~unspaced)[1:], False)
    starts = np.flatnonzero(telling & is_common & ~unspaced & can_reach)
    for gap in range(1, _MOST_BETWEEN + 1):
        starts = starts[can_reach[starts + gap]]
        firsts.append(starts[telling[starts + gap + 1]])
        seconds.append(firsts[-1] + gap + 1)
    longer = (0, sum(map(len, firsts[1:])))
    return _Uses(
        np.concatenate(firsts),
        np.concatenate(seconds),
        np.pad(worthy, longer, constant_values=True),
        np.pad(one_word[adjacent], longer),
    )


def _kind(entry: Entry, language: str) -> int:
    kind = _TELLING * (entry.role > Role.LINK or entry.is_number)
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
