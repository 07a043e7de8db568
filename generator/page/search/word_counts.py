"""How often each document uses each word that a reader may type."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from scipy import sparse

from generator.arrays import Ints, Sparse, best_in_rows, tally
from generator.page.search.published_tokens import NEGATED, NEGATED_NOUN, Tokens
from generator.page.search.spellings import main_word, names_with_symbols, other_words
from generator.steps import fold

IMPLIED = 2.0**-16  # a use of a word that the text does not have as such
NEGATION_MARKS = {NEGATED: "¬", NEGATED_NOUN: "∅"}  # A negated use also counts as the word behind this sign.


@dataclass(frozen=True, eq=False)
class WordCounts:
    words: list[str]  # folded, and the commonest first, which compresses best
    form_word: Ints  # for each form its main word, or -1
    uses: Sparse  # documents × words
    title_uses: Sparse


def word_counts(tokens: Tokens, texts: Iterable[str]) -> WordCounts:
    """`texts` has what is searchable of each document."""
    mains = [main_word(entry) for entry in tokens.entries]
    spelt = [(form, word, 1.0) for form, word in enumerate(mains) if word]
    spelt += [
        (form, word, 1.0 if is_written else IMPLIED)
        for form, entry in enumerate(tokens.entries)
        for word, is_written in other_words(entry)
    ]
    spelt += [
        (form, NEGATION_MARKS[NEGATED] + fold(entry.negative), 1.0)
        for form, entry in enumerate(tokens.entries)
        if entry.negative
    ]
    named = list(map(names_with_symbols, texts))
    places = np.flatnonzero(tokens.negations)
    negated = (column[places].tolist() for column in (tokens.owners, tokens.forms, tokens.negations))
    for owner, form, negation in zip(*negated, strict=True):
        if mains[form]:
            named[owner].append(NEGATION_MARKS[negation] + mains[form])
    words = sorted({word for _, word, _ in spelt}.union(*named))
    number = dict(zip(words, count()))
    spellings = _matrix(spelt, len(mains), number)

    def uses(forms: Ints, places: Ints | slice) -> Sparse:
        owners = tokens.owners[places]
        starts = np.searchsorted(owners, np.arange(len(named) + 1, dtype=owners.dtype)).astype(np.int32)
        ones = np.ones(len(owners), np.float32)
        return sparse.csr_array((ones, forms[places], starts), (len(named), len(mains))) @ spellings

    synonyms = IMPLIED * uses(tokens.counted, np.flatnonzero(tokens.counted != tokens.forms))
    everywhere = uses(tokens.forms, slice(None)) + (synonyms + _counted(named, number))
    in_titles = uses(tokens.forms, np.flatnonzero(tokens.in_title))
    order = np.argsort(-tally(everywhere.indices, len(words)), kind="stable")
    rank = np.argsort(order).astype(np.int32)
    form_word = np.append(rank, np.int32(-1))[[number.get(word, -1) for word in mains]]
    return WordCounts(
        [words[i] for i in order.tolist()],
        form_word,
        *(_renumbered(m, rank) for m in (everywhere, in_titles)),
    )


def _renumbered(matrix: Sparse, numbers: Ints) -> Sparse:
    return sparse.csr_array((matrix.data, numbers[matrix.indices], matrix.indptr), matrix.shape)


def _matrix(cells: list[tuple[int, str, float]], rows: int, number: dict[str, int]) -> Sparse:
    weights = np.array([weight for _, _, weight in cells], np.float32)
    places = np.array([(row, number[word]) for row, word, _ in cells], np.int32).reshape(-1, 2)
    return sparse.csr_array((weights, tuple(places.T)), (rows, len(number)))


def _counted(rows: list[list[str]], number: dict[str, int]) -> Sparse:
    columns = np.fromiter(map(number.__getitem__, chain.from_iterable(rows)), np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(rows), len(number)))


def most_telling(counts: WordCounts, per_document: int) -> Ints:
    """Each document's most telling words, the best first, padded with -1."""
    uses = counts.uses
    rarity = np.log(uses.shape[0] / np.maximum(tally(uses.indices, uses.shape[1]), 1)) + IMPLIED
    return best_in_rows(uses, np.sqrt(uses.data) * rarity.astype(np.float32)[uses.indices], per_document)[0]


def uses_of(counts: WordCounts, words: Ints) -> Sparse:
    """Keeps only the uses of each document's own row of `words`, and of the words of its title."""
    rows, ranks = np.nonzero(words >= 0)
    chosen = sparse.csr_array((np.ones(len(rows), np.float32), (rows, words[rows, ranks])), counts.uses.shape)
    return sparse.csr_array(counts.uses.multiply((chosen + counts.title_uses) > 0))
