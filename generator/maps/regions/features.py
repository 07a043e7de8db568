"""What documents are compared by: their terms, and their meaning where a model has read them."""

from dataclasses import dataclass

import numpy as np

from generator.arrays import Flags, Floats, Ints, Sparse, Strings, unit_rows, unit_sparse_rows
from generator.maps.regions.link_vectors import with_links
from generator.maps.regions.similarity_graph import cosines
from generator.presets import Settings
from generator.text.corpus import Corpus
from generator.text.weights import most_frequent, saturated_tfidf, term_frequencies

_MEANING = 0.4  # its share of a similarity
_MEANING_ACROSS_LANGUAGES = 0.75  # shared words draw each language together
_LANGUAGE_OFFSET = 0.6  # of a language's own mean that is removed; the rest may be a topic that only it has
_FEW_IN_A_LANGUAGE = 10
_ENOUGH_EMBEDDED = 200  # of documents that the model has not all read


@dataclass(frozen=True, eq=False)
class Features:
    """A row for each document. Two documents' similarity is the dot product of their rows."""

    terms: Sparse
    meaning: Floats  # of no width without a model; zero for a document that it has not read
    share: float  # of the meaning in a similarity

    @property
    def complete(self) -> Flags:
        """The documents that have all the features."""
        return np.asarray(self.meaning.any(axis=1) | (not self.share))

    def words_only(self) -> "Features":
        return Features(self.terms, self.meaning[:, :0], 0)

    def similarity(self, rows: Ints) -> Floats:
        products = cosines(self.terms[rows])
        if self.share:
            products *= 1 - self.share
            products += self.share * self.meaning[rows] @ self.meaning[rows].T
        return products

    def weighted_sums(self, rows: Ints, weights: Floats) -> Floats:
        """For every document, the rows of `weights` summed by its similarity to each of `rows`."""
        sums: Floats = (1 - self.share) * (self.terms @ (self.terms[rows].T @ weights))
        return sums + self.share * self.meaning @ (self.meaning[rows].T @ weights)


def features_of(corpus: Corpus, documents: Ints, hidden: Ints, settings: Settings) -> Features:
    terms = _term_vectors(corpus, documents, hidden, settings)
    if corpus.embeddings is not None:
        meaning = corpus.embeddings[documents]
        read = corpus.is_embedded[documents]
        if np.count_nonzero(read) >= min(_ENOUGH_EMBEDDED, len(documents)):
            languages = np.array(corpus.stream.languages)[documents[read]]
            meaning[read] = _centred(meaning[read], languages)
            return Features(terms, meaning, _MEANING_ACROSS_LANGUAGES if corpus.is_multilingual else _MEANING)
    return Features(terms, np.zeros((len(documents), 0), np.float32), 0)


def _centred(embeddings: Floats, languages: Strings) -> Floats:
    """What all these documents are about tells none of them apart, nor does what a language's all have."""
    centred = embeddings - embeddings.mean(axis=0)
    for language in np.unique(languages):
        own = languages == language
        centred[own] -= _LANGUAGE_OFFSET * centred[own].sum(axis=0) / (own.sum() + _FEW_IN_A_LANGUAGE)
    return unit_rows(centred)


def _term_vectors(corpus: Corpus, documents: Ints, hidden: Ints, settings: Settings) -> Sparse:
    counts = corpus.counts[documents]
    if settings.weighting == "graph":
        terms = saturated_tfidf(corpus, counts, hidden)
        return with_links(terms, corpus.links[documents][:, documents]) if corpus.links.nnz else terms
    frequent = most_frequent(counts, settings.vocabulary, hidden)
    return unit_sparse_rows(term_frequencies(corpus, documents, frequent, idf=settings.weighting == "tfidf"))
