"""The search index: which documents hold each word, within its share of bytes."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from generator.arrays import Ints, Sparse, best_in_rows, keep_columns
from generator.maps.view import View
from generator.page.catalogue import Catalogue
from generator.page.packet import pack
from generator.steps import fold
from generator.text.corpus import Corpus
from generator.text.tokens import Role

WORDS = 1000  # a document's most telling ones; few have more
_FEWEST_WORDS = 5
BYTES_A_WORD = 1.7
_SHRINKING = 0.9  # aims a little under the allowance, so that one more try is mostly enough
_EMPHASIS_FROM = (1, 3, 9, 27)  # uses of a word


@dataclass(frozen=True, eq=False)
class WordIndex:
    block: str
    words: list[str]  # as in the block
    matrix: Sparse  # the catalogue's documents × `words`


def word_index(catalogue: Catalogue, allowance: float) -> tuple[WordIndex, list[str]]:
    """The search index, and a notice if it had to be thinned."""
    per_document = max(min(WORDS, int(allowance / len(catalogue.documents) / BYTES_A_WORD)), _FEWEST_WORDS)
    stop_words = _stop_words(catalogue.introduced[0][0])
    while True:
        words, matrix = _word_matrix(catalogue, per_document)
        block = _pack_words(words, stop_words, matrix)
        if len(block) <= allowance or per_document == _FEWEST_WORDS:
            break
        per_document = max(int(per_document * _SHRINKING * allowance / len(block)), _FEWEST_WORDS)
    thinned = per_document < WORDS and np.diff(matrix.indptr).max() >= per_document
    return WordIndex(block, words, matrix), [
        f"search covers each page's title and {per_document} most telling words"
    ] * bool(thinned)


def _word_matrix(catalogue: Catalogue, per_document: int) -> tuple[list[str], Sparse]:
    corpora = {view.corpus for view, _ in catalogue.introduced}
    found = {corpus: search_words(corpus, per_document) for corpus in corpora}
    words = sorted({word for corpus_words, _ in found.values() for word in corpus_words})
    column = {word: i for i, word in enumerate(words)}
    parts = []
    for view, positions in catalogue.introduced:
        corpus_words, matrix = found[view.corpus]
        rows = matrix[view.documents[positions]]
        columns = np.array([column[word] for word in corpus_words], int)[rows.indices]
        parts.append(sparse.csr_array((rows.data, columns, rows.indptr), (len(positions), len(words))))
    matrix = sparse.vstack(parts, format="csr")
    used = np.flatnonzero(np.bincount(matrix.indices, minlength=len(words)))
    return [words[i] for i in used.tolist()], keep_columns(matrix, used)


def _stop_words(view: View) -> list[str]:
    """Of the view's own documents only: the author may have listed a name, and others are unpublished."""
    stream = view.corpus.stream
    shown = np.zeros(len(view.corpus.documents), bool)
    shown[view.documents] = True
    used = np.zeros(len(stream.entries), bool)
    used[stream.forms[shown[stream.owners]]] = True
    unindexed = np.flatnonzero(used & np.isin(stream.form_role, (Role.STOP, Role.LINK)))
    entries = (stream.entries[form] for form in unindexed.tolist())
    return sorted({fold(entry.written) for entry in entries if not (entry.is_number or entry.is_overlong)})


def _pack_words(words: list[str], stop_words: list[str], matrix: Sparse) -> str:
    """For each word, how many documents hold it, the gaps between their numbers, and how much they use it."""
    postings = matrix.tocsc()
    emphasis = np.searchsorted(_EMPHASIS_FROM, postings.data, "right")
    return pack({"words": words, "stopWords": stop_words}, [*posting_gaps(postings), emphasis])


def posting_gaps(postings: sparse.csc_array) -> tuple[Ints, Ints]:
    """How many rows each column has, and the gaps between their numbers."""
    postings.sort_indices()
    counts, gaps = np.diff(postings.indptr), np.diff(postings.indices, prepend=0)
    starts = postings.indptr[:-1][counts > 0]
    gaps[starts] = postings.indices[starts]
    return counts, gaps


def search_words(corpus: Corpus, per_document: int) -> tuple[list[str], Sparse]:
    """Sorted, folded words as written, and the counts of each document's most telling ones."""
    stream = corpus.stream
    # Years and prices say nothing of a topic, but readers look for them.
    numbers = np.array([entry.is_number and not entry.is_overlong for entry in stream.entries])
    searchable = (stream.form_role >= Role.PREFIX) | numbers
    spellings = [
        fold(entry.written) if keep else "" for entry, keep in zip(stream.entries, searchable, strict=True)
    ]
    words = sorted(set(spellings))
    number = {word: i for i, word in enumerate(words)}
    places = np.flatnonzero(searchable[stream.forms])
    columns = np.array([number[spelling] for spelling in spellings], np.int32)[stream.forms[places]]
    shape = (len(corpus.documents), len(words))
    counts = sparse.csr_array((np.ones(len(places), np.float32), (stream.owners[places], columns)), shape)
    longest = int(np.diff(counts.indptr).max())
    if longest > per_document:
        rarity = np.log1p(shape[0] / np.maximum(np.bincount(counts.indices), 1)).astype(np.float32)
        best, scores = best_in_rows(counts, counts.data * rarity[counts.indices], per_document)
        rows, ranks = np.nonzero(best >= 0)
        kept = best[rows, ranks]
        counts = sparse.csr_array((np.rint(scores[rows, ranks] / rarity[kept]), (rows, kept)), shape)
    used = np.flatnonzero(np.bincount(counts.indices, minlength=len(words)))
    return [words[i] for i in used.tolist()], keep_columns(counts, used)
