"""How well names tell their regions apart.

A sentence model sends each document to the nearest name. The figure is the share
that reach their own region, over the share that do when the regions' centres stand in for the names.
For English it is a model that naming does not use. Short texts in other languages are named with its help.
"""

from pathlib import Path

import numpy as np
from options import shared_option
from samples import LABELLED, Row, atlas_of, sample

from generator.arrays import Floats, Ints, unit_rows
from generator.maps.view import Region
from generator.runtime import Runtime
from generator.sources.sentence_models import MULTILINGUAL, find_model
from generator.text.meaning import embed

ENGLISH_JUDGE = "sentence-transformers/all-MiniLM-L12-v2"
SIZES = (120, 200, 300, 400)
WORDINGS = {
    "keyword": lambda region: [region.keyword],
    "with companion": lambda region: [region.keyword, region.companion],
    "five terms": lambda region: region.terms[:5] or [region.keyword],
}


def accuracy(documents: Floats, labels: Ints, names: Floats) -> float:
    return float(np.mean((documents @ unit_rows(names).T).argmax(axis=1) == labels))


def judge(rows: list[Row], runtime: Runtime) -> tuple[list[float], tuple[Region, ...]]:
    view = atlas_of(rows).view()
    model = find_model(ENGLISH_JUDGE if view.corpus.language == "en" else MULTILINGUAL, runtime)
    documents = embed([f"{d.title}\n{d.text[:2000]}" for d in view.corpus.documents], model, runtime)
    labels = view.document_region
    centres = np.array([documents[labels == j].sum(axis=0) for j in range(len(view.regions))])
    names = (
        [", ".join(filter(None, words(region))) for region in view.regions] for words in WORDINGS.values()
    )
    scores = [accuracy(documents, labels, embed(texts, model, runtime)) for texts in names]
    return [score / accuracy(documents, labels, centres) for score in scores], view.regions


def main() -> None:
    options = shared_option(__doc__)
    options.add_argument("--only", choices=LABELLED, action="append")
    options.add_argument("--seed", type=int, default=7000)
    options.add_argument("--show", action="store_true", help="print the names: a number can be gamed")
    arguments, runtime, means = options.parse_args(), Runtime(Path()), []
    print(f"{'':14}" + "".join(f"{wording:>16}" for wording in WORDINGS))
    for corpus in arguments.only or LABELLED:
        draws = (
            sample(arguments.shared, corpus, arguments.seed + i, size, 2 + 3 * i)
            for i, size in enumerate(SIZES)
        )
        scores, maps = zip(*(judge(rows, runtime) for rows in draws), strict=True)
        means.append(np.mean(scores, axis=0))
        print(f"{corpus:14}" + "".join(f"{score:16.3f}" for score in means[-1]), flush=True)
        for regions in maps if arguments.show else ():
            print("  " + " | ".join(f"{region.keyword} / {region.companion}" for region in regions))
    print(f"{'all':14}" + "".join(f"{score:16.3f}" for score in np.mean(means, axis=0)))


if __name__ == "__main__":
    main()
