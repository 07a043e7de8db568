"""The embeddings that the user supplies: ready with each document, or from a program's function."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from generator.arrays import Floats, Sparse
from generator.documents import Document
from generator.errors import UsageError
from generator.sources.formats.vectors import packed_vectors
from generator.text.weights import saturated_tfidf

Embedder = Callable[[list[str]], Any]  # It gives one vector for each text, in any form that numpy reads.

_JUDGED = 2000  # documents
_BYTES = 4  # of a number in `Document.vector`


def supplied_vectors(documents: Sequence[Document], embedder: Embedder | None) -> Floats:
    """Gives every document its own vector. If they have none, the embedder is shown each whole text."""
    if embedder and not any(document.vector for document in documents):
        return np.asarray(embedder(["\n".join(filter(None, (d.own_title, d.text))) for d in documents]))
    if lacking := next((one.id for one in documents if not one.vector), None):
        raise UsageError(
            f"the document {lacking!r} has no vector, though others have; every source needs them"
        )
    if len({len(document.vector) for document in documents}) > 1:
        raise UsageError("the sources' vectors must be all of one length, and from one model")
    return _matrix([document.vector for document in documents])


def word_agreement(counts: Sparse, vectors: Floats) -> float:
    """Compares each document's words with those of its nearest by the vectors, and with a random one's.

    It is 1 if the nearest is always more alike, and about 0 if the vectors have nothing to do with the words.
    """
    rows = np.random.default_rng(0).permutation(len(vectors))[:_JUDGED]
    terms, cosines = saturated_tfidf(counts[rows], np.zeros(0, int)), vectors[rows] @ vectors[rows].T
    np.fill_diagonal(cosines, -1)
    nearest, other = terms[cosines.argmax(axis=1)], terms[np.roll(np.arange(len(rows)), 1)]
    return float(np.sign(terms.multiply(nearest - other).sum(axis=1)).mean())


def _matrix(vectors: Sequence[bytes]) -> Floats:
    return np.frombuffer(bytearray().join(vectors), np.float32).reshape(len(vectors), -1)


class CheckedEmbedder:
    """Calls a program's embedder, and never twice for one text, since each call may cost time or money."""

    def __init__(self, embedder: Embedder, like: bytes = b"") -> None:
        """`like` is a document's own vector, if it has one, whose length the embedder must keep to."""
        if not callable(embedder):
            raise UsageError(
                f"embedder: {embedder!r:.60} is not a function from a list of texts to their vectors; "
                'name a model as text={"semantic": NAME}'
            )
        self._embedder, self._width = embedder, len(like) // _BYTES
        self._known: dict[str, bytes] = {}

    def __call__(self, texts: list[str]) -> Floats:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            vectors = packed_vectors(self._embedder(list(new)), new, "embedder", self._width)
            self._width = len(vectors[0]) // _BYTES
            self._known.update(zip(new, vectors, strict=True))
        return (
            _matrix([self._known[text] for text in texts])
            if texts
            else np.zeros((0, self._width), np.float32)
        )
