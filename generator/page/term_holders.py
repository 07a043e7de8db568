"""The documents that a step on a term acts on. The viewer's `data/terms.ts` reads this.

The search index already says which documents hold each word, and those are nearly the documents that hold its
term. So only the exceptions are stored. They come from boilerplate, near copies, a window or a thinned index.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from generator.arrays import Ints, Sparse
from generator.maps.view import View
from generator.page.packet import pack
from generator.page.published import PublishedDocuments
from generator.page.search.index import BYTES_A_WORD, WordIndex, posting_gaps
from generator.steps import fold


def named_terms(views: Sequence[View], *, keywords_only: bool) -> list[int]:
    """The terms that these views show or sum, keywords first."""
    corpus = views[0].corpus
    own = [view for view in views if view.corpus is corpus]
    parts = [part for view in own for region in view.regions for part in (region, *region.subregions)]
    names = [part.keyword for part in parts]
    if not keywords_only:
        names += [term for part in parts for term in (part.companion, *part.terms)]
        names += [term for part in parts for _, terms in part.by_query for term in terms]
        names += views[0].cell_keywords.ravel().tolist()
    summed = [term for view in own for _, terms in view.sums for term in terms]
    return list(dict.fromkeys([*summed, *corpus.terms_named(dict.fromkeys(names)).tolist()]))


def term_block(published: PublishedDocuments, index: WordIndex, named: list[int], allowance: float) -> str:
    """Packs the terms of the index's words and the `named` ones. It reveals no word that the page lacks."""
    first, positions = published.introduced[0]
    corpus, words = first.corpus, index.words
    word_term = np.array([corpus.spellings.get(word, -1) for word in words], int)
    terms = np.array(list(dict.fromkeys([*named, *word_term[word_term >= 0].tolist()])), int)
    column = np.full(len(corpus.names) + 1, -1)
    column[terms] = np.arange(len(terms))
    spelt = np.flatnonzero(word_term >= 0)
    guess = index.matrix[: len(positions)] @ _ones(spelt, column[word_term[spelt]], (len(words), len(terms)))
    wrong = ((guess > 0) != (_holders(first, terms)[positions] > 0)).tocsc()
    kept = set(terms[_within(np.diff(wrong.indptr), len(named), allowance)].tolist())

    first_word: dict[int, int] = {}
    back = [i + 1 - first_word.setdefault(t, i) if t in kept else 0 for i, t in enumerate(word_term.tolist())]
    known = set(words).union(map(fold, corpus.names[named]))
    names = [
        name if (folded := fold(name)) != words[i] and folded in known else ""
        for name, i in zip(corpus.names[list(first_word)], first_word.values(), strict=True)
    ]
    wordless = [term for term in named if term in kept and term not in first_word]
    ordered = wrong[:, column[[*first_word, *wordless]]]
    return pack([*names, *corpus.names[wordless]], [np.array(back, int), *posting_gaps(ordered)])


def _holders(view: View, terms: Ints) -> Sparse:
    """`Target.holders` for many terms at once: the view's documents × these terms."""
    corpus, size = view.corpus, len(view.corpus.documents)
    counted = [corpus.counting_as(term) for term in terms.tolist()]
    columns = np.repeat(np.arange(len(terms)), [len(each) for each in counted])
    rows = np.array([term for each in counted for term in each], int)
    copies = _ones(np.arange(size), corpus.twins, (size, size))
    held = corpus.counts @ _ones(rows, columns, (len(corpus.names), len(terms)))
    return copies[view.documents] @ (copies.T @ held)


def _ones(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Sparse:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)


def _within(costs: Ints, first: int, allowance: float) -> Ints:
    """Chooses as many terms as fit: the `first` few in their order, and then the cheapest."""
    order = np.concatenate([np.arange(first), first + np.argsort(costs[first:], kind="stable")])
    return order[: np.searchsorted(np.cumsum(costs[order]) * BYTES_A_WORD, allowance, "right")]
