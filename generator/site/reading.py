"""What a reader searches and reads: words, excerpts and similar pages, each within its share of bytes."""

import numpy as np
from scipy import sparse

from generator.arrays import Ints, Sparse
from generator.maps.lookup import search_words, similar_pages
from generator.maps.view import View
from generator.site.packet import pack
from generator.site.shelf import Shelf, excerpt
from generator.steps import fold
from generator.text.tokens import Role

DOCUMENTS_A_BLOCK = 500
WORDS = 1000  # a document's most telling ones; few have more
EXCERPT_CHARACTERS = {"ja": 130, "zh": 130, "ko": 130}
OTHER_EXCERPT_CHARACTERS = 260
_SHORTEST_EXCERPT = 24
_FEWEST_WORDS = 5
_BYTES_A_WORD = 1.7
_SIMILAR = 5
_EMPHASIS_FROM = (1, 3, 9, 27)  # uses of a word


def word_block(shelf: Shelf, allowance: float) -> tuple[str, list[str]]:
    """The search index, and a notice if it had to be thinned."""
    per_document = max(min(WORDS, int(allowance / len(shelf.documents) / _BYTES_A_WORD)), _FEWEST_WORDS)
    stop_words = _stop_words(shelf.introduced[0][0])
    while True:
        words, matrix = _word_matrix(shelf, per_document)
        block = _pack_words(words, stop_words, matrix)
        if len(block) <= allowance or per_document == _FEWEST_WORDS:
            break
        per_document = max(int(per_document * 0.9 * allowance / len(block)), _FEWEST_WORDS)
    thinned = per_document < WORDS and np.diff(matrix.indptr).max() >= per_document
    return block, [f"search covers each page's title and {per_document} most telling words"] * bool(thinned)


def _word_matrix(shelf: Shelf, per_document: int) -> tuple[list[str], Sparse]:
    corpora = {view.corpus for view, _ in shelf.introduced}
    found = {corpus: search_words(corpus, per_document) for corpus in corpora}
    words = sorted({word for corpus_words, _ in found.values() for word in corpus_words})
    column = {word: i for i, word in enumerate(words)}
    parts = []
    for view, positions in shelf.introduced:
        corpus_words, matrix = found[view.corpus]
        rows = matrix[view.pages[positions]]
        columns = np.array([column[word] for word in corpus_words], int)[rows.indices]
        parts.append(sparse.csr_array((rows.data, columns, rows.indptr), (len(positions), len(words))))
    return words, sparse.vstack(parts, format="csr")


def _stop_words(view: View) -> list[str]:
    """Of the view's own pages only: long numbers and keys are among them, and other pages are unpublished."""
    stream = view.corpus.stream
    shown = np.zeros(len(view.corpus.documents), bool)
    shown[view.pages] = True
    used = np.zeros(len(stream.entries), bool)
    used[stream.forms[shown[stream.owners]]] = True
    unindexed = np.flatnonzero(used & np.isin(stream.form_role, (Role.STOP, Role.LINK)))
    return sorted({fold(stream.entries[form].written) for form in unindexed.tolist()})


def _pack_words(words: list[str], stop_words: list[str], matrix: Sparse) -> str:
    """For each word, how many documents hold it, the gaps between their numbers, and how much they use it."""
    postings = matrix.tocsc()
    counts = np.diff(postings.indptr)
    used = np.flatnonzero(counts)
    gaps = np.diff(postings.indices, prepend=0)
    starts = postings.indptr[used]
    gaps[starts] = postings.indices[starts]
    emphasis = np.searchsorted(_EMPHASIS_FROM, postings.data, "right")
    return pack({"words": [words[i] for i in used], "stopWords": stop_words}, [counts[used], gaps, emphasis])


def similar_numbers(shelf: Shelf) -> Ints:
    """For each document, the numbers of its most similar ones plus one, padded with 0."""
    parts = []
    for view, positions in list(shelf.introduced):
        similar = similar_pages(view, _SIMILAR)[positions]
        parts.append(np.where(similar < 0, 0, shelf.numbers(view)[similar] + 1))
    return np.concatenate(parts)


def excerpts(shelf: Shelf, language: str, allowance: float) -> tuple[list[str], list[str]]:
    """Each document's excerpt, and a notice if they had to be shortened."""
    usual = length = EXCERPT_CHARACTERS.get(language, OTHER_EXCERPT_CHARACTERS)
    documents = shelf.documents
    sample = documents[:: len(documents) // DOCUMENTS_A_BLOCK + 1]
    expected = len(pack([excerpt(each.text, length) for each in sample])) * len(documents) / len(sample)
    if expected > allowance:
        length = int(0.9 * usual * allowance / expected)
    if length < _SHORTEST_EXCERPT:
        return [""] * len(documents), ["excerpts are left out"]
    notices = [f"excerpts are cut to {length} characters"] * (length < usual)
    return [excerpt(document.text, length) for document in documents], notices


def text_blocks(texts: list[str], similar: Ints) -> dict[str, str]:
    spans = (slice(start, start + DOCUMENTS_A_BLOCK) for start in range(0, len(texts), DOCUMENTS_A_BLOCK))
    return {f"texts-{i}": pack(texts[span], [similar[span]]) for i, span in enumerate(spans)}
