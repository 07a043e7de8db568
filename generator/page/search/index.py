"""The search index as a packet, within its share of bytes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from scipy import sparse

from generator.arrays import Ints, Sparse, keep_columns
from generator.page.packet import pack
from generator.page.search.published_tokens import Tokens
from generator.page.search.word_counts import WordCounts, most_telling, uses_of, word_counts
from generator.page.search.word_forms import (
    ending_swaps,
    families,
    has_compounds,
    irregular_forms,
    negation_grammar,
    small_words,
)
from generator.page.search.word_pairs import Pairs, no_pairs, word_pairs

BYTES_A_WORD = 1.7
_LEAST_BYTES_A_WORD = 1.0  # With less room, it is clear without packing the index that it does not fit.
_BYTES_WITH_PAIRS = 3.0  # The views take their share later, so with less no room is left for pairs.
_FEWEST_WORDS = 5
_SHRINKING = 0.9  # aims a little under the allowance, so that one more try is mostly enough
_EMPHASIS_FROM = (1, 2, 4, 12, 36)  # uses of a word; below the first it is only implied


@dataclass(frozen=True, eq=False)
class WordIndex:
    block: str
    words: list[str]  # as in the block
    matrix: Sparse  # the published documents × `words`
    notices: tuple[str, ...] = ()  # what was left out


class _Packer:
    def __init__(self, tokens: Tokens, words: list[str]) -> None:
        self.words, self.families, self.small = words, families(tokens), small_words(tokens)
        self.swaps = ending_swaps(self.families, set(tokens.languages))
        self.compounds, self.is_japanese = has_compounds(tokens), "ja" in tokens.main_languages
        self.irregular, self.negation = irregular_forms(tokens), negation_grammar(tokens)

    def index(self, uses: Sparse, pairs: Pairs, most_words: int = 0) -> WordIndex:
        used = np.flatnonzero(np.bincount(uses.indices, minlength=len(self.words)))
        words, uses = [self.words[i] for i in used.tolist()], keep_columns(uses, used)
        head = {
            "words": words,
            "small": sorted(self.small),
            "swaps": self.swaps,
            "irregular": [" ".join([lemma, *forms]) for lemma, forms in self.irregular.items()],
            "negation": self.negation,
            "compounds": self.compounds,
            "japanese": self.is_japanese,
            "paired": pairs.is_whole,
            "mostWords": most_words,
        }
        postings = uses.tocsc()
        arrays = [self._family_offsets(words), *posting_gaps(postings)]
        arrays.append(np.searchsorted(_EMPHASIS_FROM, postings.data, "right"))
        arrays += _pair_arrays(pairs, postings)
        return WordIndex(pack(head, arrays), words, uses, _notices(pairs, most_words))

    def _family_offsets(self, words: list[str]) -> Ints:
        """For each word, how far back the first of its family is."""
        number, back = dict(zip(words, count())), np.zeros(len(words), int)
        for family in self.families:
            members = sorted(number[word] for word in family if word in number)
            for member in members:
                back[member] = member - members[0]
        return back


@dataclass(frozen=True, eq=False)
class WordIndexer:
    """Does the work that can be done before the index's allowance is known. That is at `most` bytes."""

    packer: _Packer
    counts: WordCounts
    pairs: Pairs
    most: float
    whole: WordIndex | None = None

    @classmethod
    def of(cls, tokens: Tokens, texts: Iterable[str], most: float) -> "WordIndexer":
        """This part does not depend on the order in which the page numbers the documents."""
        counts = word_counts(tokens, texts)
        has_room = counts.uses.nnz * _BYTES_WITH_PAIRS < most
        pairs = word_pairs(tokens, counts) if has_room else no_pairs(counts.uses.shape[0])
        return cls(_Packer(tokens, counts.words), counts, pairs, most)

    def in_order(self, rows: Ints) -> "WordIndexer":
        counts = replace(self.counts, uses=self.counts.uses[rows], title_uses=self.counts.title_uses[rows])
        pairs = replace(self.pairs, holders=self.pairs.holders[rows].sorted_indices())
        may_fit = counts.uses.nnz * _LEAST_BYTES_A_WORD < self.most
        whole = self.packer.index(counts.uses, pairs) if may_fit else None
        return replace(self, counts=counts, pairs=pairs, whole=whole)

    def within(self, allowance: float) -> WordIndex:
        """If the whole index does not fit, it drops rare pairs, and then each document's weakest words."""
        index = self.whole and self._with_all_words(self.whole, allowance)
        return index or _thinned(self.packer, self.counts, allowance)

    def _with_all_words(self, whole: WordIndex, allowance: float) -> WordIndex | None:
        if len(whole.block) <= allowance:
            return whole
        uses = self.counts.uses
        bare = self.packer.index(uses, no_pairs(uses.shape[0])) if self.pairs.is_whole else whole
        if len(bare.block) > allowance:
            return None
        share = (allowance - len(bare.block)) / (len(whole.block) - len(bare.block))
        some = self.packer.index(uses, self.pairs.commonest(share))
        return some if len(some.block) <= allowance else bare


def _thinned(packer: _Packer, counts: WordCounts, allowance: float) -> WordIndex:
    size = counts.uses.shape[0]
    per_document = allowance / size / BYTES_A_WORD
    ranked = most_telling(counts, max(int(per_document), _FEWEST_WORDS))
    while True:
        most = max(int(per_document), _FEWEST_WORDS)
        index = packer.index(uses_of(counts, ranked[:, :most]), no_pairs(size), most)
        if len(index.block) <= allowance or most == _FEWEST_WORDS:
            return index
        per_document *= _SHRINKING * allowance / len(index.block)


def _notices(pairs: Pairs, most_words: int) -> tuple[str, ...]:
    if most_words:
        return (f"search covers each document's title and {most_words} most telling words",)
    return () if pairs.is_whole else ("search knows the word order of fewer phrases",)


def _pair_arrays(pairs: Pairs, postings: sparse.csc_array) -> list[Ints]:
    """A pair's documents are numbered among those of its rarer word, which takes far fewer bits."""
    first, *between, second = pairs.words.T
    documents, spread = postings.shape[0], np.diff(postings.indptr)
    rarer = np.where(spread[first] <= spread[second], first, second).repeat(np.diff(pairs.holders.indptr))
    keys = np.arange(len(spread)).repeat(spread) * documents + postings.indices
    ranks = np.searchsorted(keys, rarer * documents + pairs.holders.indices) - postings.indptr[rarer]
    ranked = sparse.csc_array((pairs.holders.data, ranks, pairs.holders.indptr), pairs.holders.shape)
    return [np.diff(first, prepend=0), *(words + 1 for words in between), second, *posting_gaps(ranked)]


def posting_gaps(postings: sparse.csc_array) -> tuple[Ints, Ints]:
    """How many rows each column has, and the gaps between their numbers."""
    postings.sort_indices()
    counts, gaps = np.diff(postings.indptr), np.diff(postings.indices, prepend=0)
    starts = postings.indptr[:-1][counts > 0]
    gaps[starts] = postings.indices[starts]
    return counts, gaps
