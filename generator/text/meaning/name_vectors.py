"""What the possible names mean, and which documents they are near: likely terms, and the subject headings."""

from collections.abc import Callable

import numpy as np
from scipy import linalg, sparse

from generator.arrays import Floats, Ints, Sparse, unit_rows
from generator.languages import english
from generator.text.corpus import Corpus, NameVectors
from generator.text.weights import saturated_tfidf

_EMBEDDED_TERMS = 600
_NEAR_TERMS, _NEAR_HEADINGS = 20, 5
_DOCUMENTS_A_BLOCK = 5000
_RIDGE, _EXAMPLES = 0.5, 2000
# It would be a slur to give these to documents that do not say so themselves.
_MUST_BE_SAID = ("society/religion", "society/law/crime")


def name_vectors(corpus: Corpus, documents: Floats, embed: Callable[[list[str]], Floats]) -> NameVectors:
    """`documents` has a row of zeros for each document that the model has not read."""
    headings, shown = english().table("headings"), corpus.interface.table("headings")
    keys, terms = list(headings), _likely_names(corpus)
    # The model knows the documents' language and English, but perhaps not that of the page.
    read = shown if corpus.interface.code.startswith(corpus.language) else headings
    vectors = embed([*(str(read[key]) for key in keys), *corpus.names[terms].tolist()])
    under = np.array([[f"{key}/".startswith(f"{other}/") for other in keys] for key in keys], np.float32)
    documents = _with_predictions(corpus, documents)
    near = [
        _nearest(documents, vectors[: len(keys)], _NEAR_HEADINGS) @ sparse.csr_array(under),
        _nearest(documents, vectors[len(keys) :], len(terms) * _NEAR_TERMS // _EMBEDDED_TERMS),
    ]
    return NameVectors(
        names=(*(str(shown[key]) for key in keys), *corpus.names[terms]),
        vectors=vectors,
        under=under,
        must_be_said=frozenset(str(shown[key]) for key in keys if key.startswith(_MUST_BE_SAID)),
        documents=documents,
        near=sparse.hstack(near, format="csc"),
    )


def _likely_names(corpus: Corpus) -> Ints:
    """Widespread terms may name regions, and those that are often a document's keywords sub-regions."""
    worths = corpus.spread * corpus.merit, corpus.keywords.sum(axis=0)
    ranks = np.min([np.argsort(np.argsort(-worth, kind="stable")) for worth in worths], axis=0)
    usable = np.flatnonzero((corpus.spread > 1) & (corpus.merit > 0))
    return np.sort(usable[np.argsort(ranks[usable], kind="stable")[:_EMBEDDED_TERMS]])


def _with_predictions(corpus: Corpus, documents: Floats) -> Floats:
    """Ridge regression predicts, from their words, the vectors of documents that the model has not read."""
    is_read = np.asarray(documents.any(axis=1))
    if is_read.all() or not is_read.any():
        return documents
    rows = np.flatnonzero(is_read)[:_EXAMPLES]
    words, mean = saturated_tfidf(corpus, corpus.counts, np.zeros(0, int)), documents[rows].mean(axis=0)
    kernel = (words[rows] @ words[rows].T).toarray() + _RIDGE * np.eye(len(rows), dtype=np.float32)
    predicted = words @ (words[rows].T @ linalg.solve(kernel, documents[rows] - mean, assume_a="pos"))
    return np.where(is_read[:, None], documents, unit_rows(predicted + mean))


def _nearest(documents: Floats, names: Floats, count: int) -> Sparse:
    """Documents × names: 1 for the `count` names that are nearest to each document."""
    blocks = (documents[at : at + _DOCUMENTS_A_BLOCK] for at in range(0, len(documents), _DOCUMENTS_A_BLOCK))
    columns = [np.argpartition(-block @ names.T, count)[:, :count] for block in blocks if count]
    flat = np.concatenate(columns or [np.zeros(0, int)]).ravel()
    bounds = np.arange(len(documents) + 1) * count
    return sparse.csr_array((np.ones(len(flat), np.float32), flat, bounds), (len(documents), len(names)))
