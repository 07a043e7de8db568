"""Regions against people's labels (adjusted Rand index), on collections of many shapes."""

import numpy as np
from options import shared_option
from samples import LABELLED, SHAPES, Row, atlas_of, draw, labels_of
from sklearn.metrics import adjusted_rand_score


def score(rows: list[Row], semantic: bool | None) -> tuple[float, int]:
    atlas = atlas_of(rows, text={"semantic": semantic})
    view = atlas.view()
    return adjusted_rand_score(labels_of(atlas, rows), view.document_region), len(view.regions)


def main() -> None:
    options = shared_option(__doc__)
    options.add_argument("--only", choices=LABELLED, action="append")
    options.add_argument("--seeds", type=int, nargs="+", default=range(5000, 5005))
    options.add_argument(
        "--unequal", action="store_true", help="the nth topic has 1/n of the first's documents"
    )
    options.add_argument("--words-alone", dest="semantic", action="store_false", default=None)
    arguments = options.parse_args()
    print(f"{'at most (topics, documents)':21}", *SHAPES)
    means = []
    for corpus in arguments.only or LABELLED:
        results = [
            [
                score(
                    draw(arguments.shared, corpus, seed, *shape, unequal=arguments.unequal),
                    arguments.semantic,
                )
                for shape in SHAPES
            ]
            for seed in arguments.seeds
        ]
        by_shape = np.mean(results, axis=0)
        means.append(by_shape[:, 0].mean())
        print(f"{corpus:14} {means[-1]:.3f} ", *(f"{ari:.2f} in {k:4.1f}" for ari, k in by_shape), flush=True)
    print(f"{'all':14} {np.mean(means):.3f}")


if __name__ == "__main__":
    main()
