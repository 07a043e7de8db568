"""The SOM beside its peers on one tf-idf matrix, and a whole variant beside one fastersom fit."""

import importlib.util
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from fastersom import SOM
from minisom import MiniSom
from options import shared_option
from rebuild import median_seconds
from samples import atlas_of, read, sample
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import pairwise_distances
from threadpoolctl import threadpool_limits

from generator.maps.grid import grid_of
from generator.maps.som import training
from generator.page.payload import page_data

EPOCHS = 10  # fastersom's default, given to every peer


def matrix(shared: Path, corpus: str, pages: int) -> np.ndarray:
    texts = [row["text"] for row in read(shared / f"corpora/full/{corpus}.jsonl.gz")]
    chosen = np.random.default_rng(0).permutation(len(texts))[:pages]
    vectorizer = TfidfVectorizer(max_features=500, stop_words="english", dtype=np.float32)
    return np.asarray(vectorizer.fit_transform([texts[i] for i in chosen]).toarray())


def errors(vectors: np.ndarray, prototypes: np.ndarray, positions: np.ndarray) -> str:
    """A square cell touches 8 others and a hexagon 6, but on both grids a ring ends after the 12 nearest."""
    distances = pairwise_distances(vectors, prototypes.reshape(len(positions), -1))
    best, second = positions[np.argpartition(distances, 1, axis=1)[:, :2].T]
    apart = np.linalg.norm(best - second, axis=1)
    is_square = not (positions % 1).any()
    touching, twelve_nearest = (1.5, 2.1) if is_square else (1.1, 1.8)
    return (
        f"QE {distances.min(axis=1).mean():.4f}  TE {(apart > touching).mean():.3f}"
        f"  TE12 {(apart > twelve_nearest).mean():.3f}"
    )


def fit_fastersom(vectors: np.ndarray, side: int) -> Any:
    return SOM(side, side, random_state=0).fit(vectors).weights_


def fit_minisom(vectors: np.ndarray, side: int) -> Any:
    peer = MiniSom(side, side, vectors.shape[1], sigma=side / 4, random_seed=0)
    peer.train(vectors, EPOCHS, use_epochs=True)
    return peer.get_weights()


def fit_sparse_som(vectors: np.ndarray, side: int) -> Any:
    from sparse_som import BSom

    peer = BSom(side, side, vectors.shape[1])
    peer.train(sparse.csr_matrix(vectors), epochs=EPOCHS)
    return peer.codebook


def timed(fit: Callable[[], Any], runs: int) -> tuple[float, Any]:
    results = []
    return median_seconds(lambda _: results.append(fit()), runs), results[-1]


def compare(vectors: np.ndarray, side: int, last: float, peers: dict[str, Any], runs: int) -> float:
    """The `last` width is one that fits the documents about as closely as the peers do."""
    grid, weights = grid_of(side, side), np.ones(len(vectors), np.float32)
    rows = sparse.csr_array(vectors)  # as a build has them
    with threadpool_limits(1, "blas"):  # as in a build, where the SOM starts threads of its own
        ours, (prototypes, _) = timed(partial(training.fit, grid, rows, weights, 0, None, last), runs)
    print(f"{vectors.shape} on {side}×{side}")
    print(f"  somsite    {ours:9.4f} s         {errors(vectors, prototypes, grid.positions)}")
    squares = np.argwhere(np.ones((side, side)))
    times = {}
    for name, fit in peers.items():
        times[name], found = timed(partial(fit, vectors, side), runs if name == "fastersom" else 1)
        measured = errors(vectors, found, squares)
        print(f"  {name:<11}{times[name]:9.4f} s {times[name] / ours:6.1f}× {measured}", flush=True)
    return times["fastersom"]


def main() -> None:
    options = shared_option(__doc__)
    options.add_argument("--quick", action="store_true", help="only the fastest peer")
    arguments = options.parse_args()
    peers = {"fastersom": fit_fastersom}
    if not arguments.quick:
        peers["MiniSom"] = fit_minisom
        if importlib.util.find_spec("sparse_som"):
            peers["sparse-som"] = fit_sparse_som
    one_fit = compare(matrix(arguments.shared, "bbc", 400), 20, 0.6, peers, 21)
    compare(matrix(arguments.shared, "newsgroups", 10_000), 40, 1.25, peers, 5)
    for corpus in ("bbc", "newsgroups"):
        atlas = atlas_of(sample(arguments.shared, corpus, seed=7))
        started = time.perf_counter()
        variants = page_data(atlas).variants
        each = (time.perf_counter() - started) / variants
        print(f"a variant of {corpus}: {each * 1000:.1f} ms, {each / one_fit:.2f} of a fastersom fit")


if __name__ == "__main__":
    main()
