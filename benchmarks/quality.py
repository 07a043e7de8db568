"""Regions against people's labels (adjusted Rand index), on fresh samples of the full corpora."""

import numpy as np
from options import shared_option
from samples import CORPORA, atlas_of, labels_of, sample
from sklearn.metrics import adjusted_rand_score


def main() -> None:
    options = shared_option(__doc__)
    options.add_argument("--samples", type=int, default=10)
    options.add_argument("--first-seed", type=int, default=1000)
    options.add_argument("--size", type=int, default=400)
    arguments = options.parse_args()
    for corpus in CORPORA:
        scores, regions = [], []
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.samples):
            rows = sample(arguments.shared, corpus, seed, arguments.size)
            atlas = atlas_of(rows)
            scores.append(adjusted_rand_score(labels_of(atlas, rows), atlas.view().page_region))
            regions.append(len(atlas.view().regions))
        print(f"{corpus}: ARI {np.mean(scores):.3f} ± {np.std(scores):.3f}, {np.mean(regions):.0f} regions")


if __name__ == "__main__":
    main()
