"""What the possible names mean, and which documents they are near: likely terms, and the subject headings."""

from collections.abc import Callable

import numpy as np
from scipy import linalg, sparse

from generator.arrays import Flags, Floats, Ints, unit_rows
from generator.languages import english
from generator.runtime.arithmetic import repeatably
from generator.text.corpus import Corpus, NameVectors
from generator.text.weights import saturated_tfidf

_EMBEDDED_TERMS = 600
_NEAR_TERMS, _NEAR_HEADINGS = 1 / 30, 1 / 60  # shares of all terms and of all headings
_NEAR = 0.5  # of the cosine between a document and the name that is nearest to it
_DOCUMENTS_A_BLOCK = 5000
_RIDGE, _EXAMPLES = 0.5, 2000
# The first two would be a slur on documents that do not say so themselves. The others say too little.
_MUST_BE_SAID = ("society/religion", "society/law/crime", "society", "lifestyle")


@repeatably()
def name_vectors(corpus: Corpus, documents: Floats, embed: Callable[[list[str]], Floats]) -> NameVectors:
    """`documents` has a row of zeros for each document that the model has not read."""
    headings, shown = english().table("headings"), corpus.interface.table("headings")
    keys, terms = list(headings), _likely_names(corpus)
    vectors = embed([*map(str, headings.values()), *corpus.names[terms].tolist()])
    under = np.array([[f"{key}/".startswith(f"{other}/") for other in keys] for key in keys], np.float32)
    documents = _with_predictions(corpus, documents)
    blocks = (documents[at : at + _DOCUMENTS_A_BLOCK] for at in range(0, len(documents), _DOCUMENTS_A_BLOCK))
    near = [sparse.csr_array(_near(block @ vectors.T, under)) for block in blocks]
    return NameVectors(
        names=(*(str(shown[key]) for key in keys), *corpus.names[terms]),
        vectors=vectors,
        under=under,
        must_be_said=frozenset(str(shown[key]) for key in _MUST_BE_SAID),
        are_foreign=not corpus.interface.code.startswith(corpus.language),
        documents=documents,
        near=sparse.vstack(near, format="csc"),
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
    words, mean = saturated_tfidf(corpus.counts, np.zeros(0, int)), documents[rows].mean(axis=0)
    kernel = (words[rows] @ words[rows].T).toarray() + _RIDGE * np.eye(len(rows), dtype=np.float32)
    predicted = words @ (words[rows].T @ linalg.solve(kernel, documents[rows] - mean, assume_a="pos"))
    return np.where(is_read[:, None], documents, unit_rows(predicted + mean))


def _near(cosines: Floats, under: Floats) -> Flags:
    """Which names fit each document: its few nearest headings and those above them, and its nearest terms."""
    near: Flags = cosines >= _NEAR * cosines.max(axis=1, keepdims=True)
    for columns, share in ((slice(len(under)), _NEAR_HEADINGS), (slice(len(under), None), _NEAR_TERMS)):
        if count := cosines[:, columns].shape[1]:
            last_far = int((count - 1) * (1 - share))
            bounds = np.partition(cosines[:, columns], last_far, axis=1)[:, last_far, None]
            near[:, columns] &= cosines[:, columns] > bounds
    near[:, : len(under)] = near[:, : len(under)] @ under > 0
    return near
