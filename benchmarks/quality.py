"""Regions against people's labels (adjusted Rand index), on fresh samples of the full corpora."""

import numpy as np
from options import shared_option
from samples import CORPORA, Row, atlas_of, labels_of, read, sample
from sklearn.metrics import adjusted_rand_score


def score(rows: list[Row], semantic: bool | str) -> tuple[float, int]:
    """Over the labelled documents."""
    atlas = atlas_of(rows, text={"semantic": semantic, "stop_words": rows[0].get("query", "").split()})
    pairs = [
        pair for pair in zip(labels_of(atlas, rows), atlas.view().document_region, strict=True) if pair[0]
    ]
    return adjusted_rand_score(*zip(*pairs, strict=True)), len(atlas.view().regions)


def main() -> None:
    options = shared_option(__doc__)
    options.add_argument("--only", choices=["ambient", *CORPORA], action="append")
    options.add_argument("--samples", type=int, default=20)
    options.add_argument("--semantic", nargs="?", const=True, default=False, metavar="MODEL")
    arguments = options.parse_args()
    for corpus in arguments.only or CORPORA:
        if corpus == "ambient":  # It has no larger set to draw from.
            sets = list(map(read, sorted(arguments.shared.glob("corpora/quality/ambient-*"))))
        else:
            sets = [sample(arguments.shared, corpus, 5000 + i) for i in range(arguments.samples)]
        scores, regions = zip(*(score(rows, arguments.semantic) for rows in sets), strict=True)
        print(f"{corpus}: ARI {np.mean(scores):.3f} ± {np.std(scores):.3f}, {np.mean(regions):.0f} regions")


if __name__ == "__main__":
    main()
