"""Documents to terms: tokenizers, the vocabulary and its weights."""

import importlib


def preload() -> None:
    """Import the numeric libraries, which a caller can do in a thread while it waits for documents."""
    for module in (
        "numpy",
        "scipy.sparse",
        "scipy.linalg",
        "scipy.ndimage",
        "scipy.cluster.hierarchy",
        "igraph",
    ):
        importlib.import_module(module)
