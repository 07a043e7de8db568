"""Whether names are those that people give, and whether they lead a reader to their regions.

close     The cosine between a region's keyword and people's name for it, where it is one of their classes.
findable  A sentence model sends each document to the nearest keyword. This is the share that reach their own
          region, over the share that do when the regions' centres stand in for the names.
mixed     The share of documents in regions that have no true name.

For English the judge is a model that naming does not use. For other languages it is the same, which flatters.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import numpy as np
from options import shared_option
from samples import Row, atlas_of, labels_of, sample

from generator.arrays import Floats, Ints, unit_rows
from generator.maps.view import View
from generator.runtime import Runtime
from generator.sources.sentence_models import MULTILINGUAL, find_model
from generator.text.meaning import embed

ENGLISH_JUDGE = "sentence-transformers/all-MiniLM-L12-v2"
SIZES = (120, 200, 300, 400)


def accuracy(documents: Floats, labels: Ints, names: Floats) -> float:
    return float(np.mean((documents @ unit_rows(names).T).argmax(axis=1) == labels))


def classes(view: View, labels: list[str]) -> Iterator[tuple[int, str]]:
    """Each region that is mostly one class and holds most of it, with that class."""
    sizes, pairs = Counter(labels), Counter(zip(view.document_region.tolist(), labels, strict=True))
    for (region, label), count in pairs.items():
        if 2 * count > max(sizes[label], np.count_nonzero(view.document_region == region)):
            yield region, label


def judge(rows: list[Row], people: Mapping[str, str], runtime: Runtime) -> tuple[list[float], View]:
    atlas = atlas_of(rows)
    view = atlas.view()
    model = find_model(ENGLISH_JUDGE if view.corpus.language == "en" else MULTILINGUAL, runtime)
    read, region = partial(embed, model=model, runtime=runtime), view.document_region
    documents = read([f"{d.title}\n{d.text[:2000]}" for d in view.corpus.documents])
    centres = np.array([documents[region == j].sum(axis=0) for j in range(len(view.regions))])
    names = read([each.keyword for each in view.regions])
    cosines = [names[j] @ read([people.get(c, c)])[0] for j, c in classes(view, labels_of(atlas, rows))]
    findable = accuracy(documents, region, names) / accuracy(documents, region, centres)
    mixed = np.mean([view.regions[j].mixed for j in region])
    return [np.mean(cosines) if cosines else np.nan, findable, mixed], view


def main() -> None:
    options = shared_option(__doc__)
    options.add_argument("--only", action="append")
    options.add_argument("--seed", type=int, default=7000)
    options.add_argument("--show", action="store_true", help="print the names: a number can be gamed")
    arguments, runtime, means = options.parse_args(), Runtime(Path()), []
    people = json.loads((arguments.shared / "corpora/label-names.json").read_bytes())
    line = "{:14} close {:.3f}  findable {:.3f}  mixed {:.3f}"
    for corpus in arguments.only or people:
        draws = (
            sample(arguments.shared, corpus, arguments.seed + i, n, 2 + 3 * i) for i, n in enumerate(SIZES)
        )
        scores, views = zip(*(judge(rows, people[corpus], runtime) for rows in draws), strict=True)
        means.append(np.nanmean(scores, axis=0))
        print(line.format(corpus, *means[-1]), flush=True)
        for view in views if arguments.show else ():
            print("  " + " | ".join(f"{region.keyword} / {region.companion}" for region in view.regions))
    print(line.format("all", *np.mean(means, axis=0)))


if __name__ == "__main__":
    main()
