"""What documents are compared by: their terms, their links, and their meaning where a model has read them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from generator.arrays import Flags, Floats, Ints, Sparse, Strings, row_of_entries, unit_rows, unit_sparse_rows
from generator.maps.labels import one_hot
from generator.maps.regions.similarity_graph import cosines
from generator.presets import Settings
from generator.text.corpus import Corpus
from generator.text.masking import without_group_means, without_group_terms
from generator.text.weights import most_frequent, saturated_tfidf, term_frequencies

_MEANING = 0.4  # its share of a similarity
_MEANING_ACROSS_LANGUAGES = 0.75  # shared words draw each language together
# Words sharpen ready vectors that they agree with. Where they do not, the user's vectors decide.
_WORD_AGREEMENT, _OWN_VECTORS = (0.2, 0.5), 0.95
_LANGUAGE_OFFSET = 0.6  # of a language's own mean that is removed; the rest may be a topic that only it has
_FEW_IN_A_LANGUAGE = 10
_ENOUGH_EMBEDDED = 200  # of documents that the model has not all read
# The share of links whose ends are alike in their words, and what links then weigh against words.
# Random links reach about 0.35, and at any weight they ruin the regions.
_AGREEMENT, _WEIGHT = (0.4, 0.9), (0, 1)
_BY_CHANCE, _PRIOR_LINKS = 0.35, 20
_JUDGED_LINKS = 2000


@dataclass(frozen=True, eq=False)
class Features:
    """A row for each document. Two documents' similarity is the dot product of their rows."""

    terms: Sparse
    meaning: Floats  # of no width without a model; zero for a document that it has not read
    share: float  # of the meaning in a similarity
    embeddings: Floats | None = None  # as the model gave them, before `meaning` was centred

    @property
    def complete(self) -> Flags:
        """The documents that have all the features."""
        return np.asarray(self.meaning.any(axis=1) | (not self.share))

    def words_only(self) -> "Features":
        return Features(self.terms, self.meaning[:, :0], 0)

    def uncentred(self) -> "Features":
        """Centring makes all small topics alike beside a large one, since all point away from it."""
        return self if self.embeddings is None else Features(self.terms, self.embeddings, self.share)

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
    masked = [groups[documents] for groups in corpus.masked]
    terms = without_group_terms(_term_vectors(corpus, documents, hidden, settings), masked)
    if corpus.embeddings is None or not (share := meaning_share(corpus, documents)):
        return Features(terms, np.zeros((len(documents), 0), np.float32), 0)
    meaning, read = corpus.embeddings[documents], corpus.is_embedded[documents]
    languages = np.array(corpus.stream.languages)[documents[read]]
    plain = meaning.copy()
    plain[read] = without_group_means(meaning[read], (groups[read] for groups in masked))
    meaning[read] = _centred(plain[read], languages)
    return Features(terms, meaning, share, None if corpus.is_multilingual else plain)


def meaning_share(corpus: Corpus, documents: Ints) -> float:
    """The share of meaning in these documents' similarity. It is 0 unless the model has read enough."""
    if np.count_nonzero(corpus.is_embedded[documents]) < min(_ENOUGH_EMBEDDED, len(documents)):
        return 0
    usual = _MEANING_ACROSS_LANGUAGES if corpus.is_multilingual else _MEANING
    return float(np.interp(corpus.word_agreement, _WORD_AGREEMENT, (_OWN_VECTORS, usual)))


def _centred(embeddings: Floats, languages: Strings) -> Floats:
    """What all these documents are about tells none of them apart, nor does what a language's all have."""
    centred = embeddings - embeddings.mean(axis=0)
    speakers = one_hot(np.unique(languages, return_inverse=True)[1])
    shares = _LANGUAGE_OFFSET / (speakers.sum(axis=0) + _FEW_IN_A_LANGUAGE)
    centred -= speakers @ ((speakers * shares).T @ centred)
    return unit_rows(centred)


def _term_vectors(corpus: Corpus, documents: Ints, hidden: Ints, settings: Settings) -> Sparse:
    counts = corpus.counts[documents]
    if settings.weighting == "graph":
        terms = saturated_tfidf(counts, hidden)
        return with_links(terms, corpus.links[documents][:, documents]) if corpus.links.nnz else terms
    frequent = most_frequent(counts, settings.vocabulary, hidden)
    return unit_sparse_rows(term_frequencies(corpus, documents, frequent, idf=settings.weighting == "tfidf"))


def with_links(terms: Sparse, links: Sparse) -> Sparse:
    """`links` is symmetric. A link to a much-linked document says little, as a common word does."""
    if not links.nnz or not (weight := np.interp(_agreement(terms, links), _AGREEMENT, _WEIGHT)):
        return terms
    degrees = np.diff(links.indptr)
    neighbourhoods = links + sparse.diags_array(np.sign(degrees).astype(np.float32))
    vectors = unit_sparse_rows(
        neighbourhoods @ sparse.diags_array(np.log((len(degrees) + 1) / (degrees + 1)))
    )
    return unit_sparse_rows(sparse.hstack([terms, np.sqrt(weight) * vectors], format="csr"))


def _agreement(terms: Sparse, links: Sparse) -> float:
    """How often a link leads to a document that is more like its origin than the average one is."""
    judged = slice(None, None, links.nnz // _JUDGED_LINKS + 1)
    origins, targets = terms[row_of_entries(links)[judged]], terms[links.indices[judged]]
    average = (origins @ terms.sum(axis=0) - 1) / (terms.shape[0] - 1)
    agreeing = np.count_nonzero(origins.multiply(targets).sum(axis=1) > np.maximum(average, 0))
    return float((agreeing + _BY_CHANCE * _PRIOR_LINKS) / (len(average) + _PRIOR_LINKS))
