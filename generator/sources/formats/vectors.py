"""Checks the user's own embeddings: an array, a `.npy` file, or a table's cells."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from generator.errors import UsageError


def read_npy(path: Path) -> Any:
    """The file is mapped and not loaded, so a header that claims a huge array costs nothing."""
    if not path.is_file():
        raise UsageError(f"{path}: no such file")
    try:
        return np.lib.format.open_memmap(path, "r")
    except (ValueError, EOFError, OverflowError) as error:
        raise UsageError(f"{path}: not an array of numbers, as numpy.save writes one ({error})") from None


def vector_rows(vectors: Any, origin: str) -> Any:
    """Gives a sequence with one vector an item, from any matrix, frame, series or list."""
    try:
        if hasattr(vectors, "toarray"):
            vectors = vectors.toarray()
        rows = vectors if isinstance(vectors, list | tuple) else np.asarray(vectors)
    except (TypeError, ValueError, RuntimeError) as error:
        raise UsageError(f"{origin}: the vectors must be rows of numbers: {error}") from None
    if isinstance(rows, np.ndarray) and rows.ndim != 2 and (rows.ndim, rows.dtype.kind) != (1, "O"):
        raise UsageError(
            f"{origin}: there must be a row of numbers for each text, but the shape is {rows.shape}"
        )
    return rows


class VectorPacker:
    """Turns vectors into `Document.vector`, and checks that all have one length."""

    def __init__(self, origin: str, width: int = 0) -> None:
        self._origin, self._width = origin, width

    def __call__(self, written: Any, label: str) -> bytes:
        """A text is a list of numbers, as JSON or numpy prints it. `label` names the vector in errors."""
        subject = f"{self._origin}: the vector of {label!r:.60}"
        parts = re.findall(r"[^\s,;\[\](){}]+", written) if isinstance(written, str) else written
        try:
            vector = np.asarray(() if written is None else parts, np.float64)
        except (TypeError, ValueError, RuntimeError, OverflowError) as error:
            raise UsageError(
                f"{subject} cannot be read; vectors are rows of numbers: {error!s:.100}"
            ) from None
        if vector.ndim != 1 or not vector.size:
            raise UsageError(f"{subject} is {'no row of numbers' if vector.size else 'missing'}")
        self._width = self._width or vector.size
        if vector.size != self._width:
            raise UsageError(
                f"{subject} has {vector.size:,} numbers, and the others {self._width:,}; "
                "they must be all of one length"
            )
        if not np.isfinite(vector).all():
            raise UsageError(f"{subject} holds NaN or infinity")
        # Only the direction counts. Scaling first keeps very large or small numbers within single precision.
        return bytes((vector / (np.linalg.norm(vector) or 1)).astype(np.float32))


def packed_vectors(vectors: Any, labels: list[str], origin: str, width: int = 0) -> list[bytes]:
    """Gives one vector for each of `labels`, by which errors name them."""
    if len(rows := vector_rows(vectors, origin)) != len(labels):
        raise UsageError(f"{origin}: there are {len(rows):,} vectors for {len(labels):,} texts")
    return list(map(VectorPacker(origin, width), rows, labels))
