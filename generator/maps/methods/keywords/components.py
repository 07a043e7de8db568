"""The first paper's vectors, whose components are terms or sums of terms."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from generator.arrays import Flags, Floats, Ints, Sparse, Strings, keep_columns
from generator.errors import UsageError
from generator.text.corpus import Corpus
from generator.text.weights import most_frequent, term_frequencies

_MOST = 0.6  # of the documents; clearly over half, so that two equal topics keep their words

Merged = tuple[tuple[str, tuple[int, ...]], ...]


@dataclass(frozen=True)
class Vocabulary:
    """How components are chosen and weighted."""

    size: int | None
    idf: bool
    hidden: tuple[str, ...] = ()  # keywords that are no component
    merged: Merged = ()  # names for sums of terms


@dataclass(frozen=True, eq=False)
class KeywordState:
    vocabulary: Vocabulary
    vectors: Sparse  # for each document
    weights: Floats  # for each document; a near copy has none
    terms: Ints  # for each component
    prototypes: Floats | None = None  # kept from the online rule only; batch ones follow from the cells

    def names(self, corpus: Corpus) -> Strings:
        """Of the components."""
        names: Strings = corpus.names[self.terms]
        for name, terms in self.vocabulary.merged:
            names[np.isin(self.terms, terms)] = name
        return names

    def holders(self, components: list[int]) -> Flags:
        """The documents that have any of these."""
        return np.asarray(self.vectors @ np.isin(np.arange(len(self.terms)), components) > 0)


def vectorize(corpus: Corpus, documents: Ints, vocabulary: Vocabulary) -> KeywordState:
    banned = np.append(corpus.terms_named(vocabulary.hidden), corpus.namesakes)
    terms = most_frequent(corpus.counts[documents], vocabulary.size, banned)
    if not len(terms):
        raise UsageError("these documents hold no term to map: all their words are stop words or too rare")
    vectors = term_frequencies(corpus, documents, terms, idf=vocabulary.idf)
    weights = (corpus.originals(documents) == np.arange(len(documents))).astype(np.float32)
    is_summed = np.isin(terms, [term for _, parts in vocabulary.merged for term in parts])
    kept = np.flatnonzero(~_is_subject(vectors, weights) | is_summed)
    state = KeywordState(replace(vocabulary, merged=()), keep_columns(vectors, kept), weights, terms[kept])
    for name, parts in vocabulary.merged:
        if components := np.flatnonzero(np.isin(state.terms, parts)).tolist():
            state = summed(state, name, components)
    return state


def _is_subject(vectors: Sparse, weights: Floats) -> Flags:
    """True for the heaviest components, down to the first that is not in most documents.

    Such a term, like the query of a search, would be the first keyword of most cells.
    """
    order = np.argsort(-(weights @ vectors), kind="stable")
    is_common = weights @ vectors.sign() > _MOST * weights.sum()
    return np.isin(np.arange(len(order)), order[: is_common[order].argmin()])


def summed(state: KeywordState, name: str, components: list[int]) -> KeywordState:
    """Sum these components into the first of them."""
    stays = np.ones(len(state.terms), bool)
    stays[components[1:]] = False
    target = np.cumsum(stays) - 1
    target[components] = target[components[0]]
    old = state.vectors
    vectors = sparse.csr_array(
        (old.data, target[old.indices], old.indptr), (old.shape[0], stays.sum()), copy=True
    )
    vectors.sum_duplicates()
    merged = _with_sum(state.vocabulary.merged, name, set(state.terms[components].tolist()))
    return KeywordState(replace(state.vocabulary, merged=merged), vectors, state.weights, state.terms[stays])


def _with_sum(merged: Merged, name: str, parts: set[int]) -> Merged:
    """An earlier sum that shares a term with the new one becomes part of it."""
    others = tuple((known, terms) for known, terms in merged if parts.isdisjoint(terms))
    whole = parts.union(*(terms for _, terms in merged if not parts.isdisjoint(terms)))
    return (*others, (name, tuple(sorted(whole))))
