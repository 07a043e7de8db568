"""Checks that each step does what it says, for every region of several real maps."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from options import shared_option
from samples import CORPORA, atlas_of, sample

from generator.atlas import Atlas
from generator.maps.view import View
from generator.steps import Step


def pages_of(view: View, *keywords: str) -> set[int]:
    regions = [i for i, region in enumerate(view.regions) if region.keyword in keywords]
    return set(view.documents[np.isin(view.document_region, regions)].tolist())


def cells_of(view: View, keyword: str) -> int:
    return int(np.bincount(view.cell_region)[[region.keyword for region in view.regions].index(keyword)])


def measures(atlas: Atlas) -> Iterator[tuple[str, float]]:
    first = atlas.view()
    keywords = [region.keyword for region in first.regions]
    yield "first view: share of cells with a page", len(set(first.document_cell)) / first.grid.size
    steps = [Step(kind, (keyword,)) for keyword in keywords for kind in ("enlarge", "delete", "focus")]
    for step in steps + [Step("merge", pair, "both") for pair in combinations(keywords, 2)]:
        view, own = atlas.authored_view([step]), pages_of(first, *step.keywords)
        expected = set(first.documents.tolist()) - own if step.kind == "delete" else own
        found = (
            pages_of(view, step.name or step.keyword)
            if step.kind in ("enlarge", "merge")
            else set(view.documents)
        )
        yield f"{step.kind}: exactly the right pages", found == expected
        yield (
            "any step: every region is one patch",
            view.grid.patches(view.cell_region)[0] == len(view.regions),
        )
        if step.kind == "enlarge":
            yield "enlarge: growth in cells", cells_of(view, step.keyword) / cells_of(first, step.keyword)
        if step.kind != "focus":
            others = {(r.keyword, r.colour) for r in first.regions if r.keyword not in step.keywords}
            yield "others keep name and colour", others <= {(r.keyword, r.colour) for r in view.regions}
            before = first.document_cell[np.searchsorted(first.documents, view.documents)]
            moves = view.grid.distance(before, view.document_cell)[~np.isin(view.documents, list(own))]
            if len(moves):
                yield f"{step.kind}: others' median move", float(np.median(moves))
            yield f"{step.kind}: share of cells with a page", len(set(view.document_cell)) / view.grid.size


def main() -> None:
    arguments = shared_option(__doc__).parse_args()
    results = defaultdict(list)
    for corpus in CORPORA:
        for seed, size in enumerate((100, 400, 400, 1200)):
            rows = sample(arguments.shared, corpus, seed, size)
            for name, value in measures(atlas_of(rows, text={"tokenizer": "mecab"})):
                results[name].append(float(value))
    for name, values in sorted(results.items()):
        print(f"{name}: mean {np.mean(values):.2f} of {len(values)}, {min(values):.2f}–{max(values):.2f}")


if __name__ == "__main__":
    main()
