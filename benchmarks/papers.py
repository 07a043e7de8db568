"""The two papers' experiments, repeated on labelled corpora."""

from collections import Counter
from pathlib import Path

import numpy as np
from options import shared_option
from samples import CORPORA, atlas_of, labels_of, read, sample
from sklearn.metrics import normalized_mutual_info_score

from generator.atlas import Atlas
from generator.errors import UsageError
from generator.maps.view import View
from generator.steps import Step

# Related queries, as the paper's vegetables are: each finds pages of several sections or groups.
QUERIES = {
    "bbc": ["london", "france", "germany", "japan", "scotland", "america", "europe", "australia"],
    "newsgroups": ["boston", "toronto", "chicago", "detroit", "montreal", "pittsburgh", "houston", "seattle"],
}
READER_STEPS = 3


def largest(view: View, count: int) -> list[str]:
    sizes = np.bincount(view.document_region, minlength=len(view.regions))
    return [view.regions[i].keyword for i in np.argsort(-sizes, kind="stable")[:count]]


def pages_by_place(view: View, keyword: str) -> np.ndarray:
    return np.asarray((view.cell_keywords[view.document_cell] == keyword).sum(axis=0))


def table_1(atlas: Atlas) -> np.ndarray:
    """Pages whose cell has the keyword in first, second and third place, before and after enlarge."""
    first = atlas.view()
    rows = [
        [
            pages_by_place(view, keyword)
            for view in (first, atlas.authored_view([Step("enlarge", (keyword,))]))
        ]
        for keyword in largest(first, 10)
    ]
    return np.asarray(np.mean(rows, axis=0))


def precision_and_recall(view: View, labels: np.ndarray) -> tuple[float, float]:
    """Means over regions. The pages relevant to a keyword are those with its region's commonest label.

    Pages that a step removed still count as relevant, so deleting costs recall.
    """
    scores = []
    for region in np.unique(view.document_region):
        inside = labels[view.documents[view.document_region == region]]
        label, hits = Counter(inside).most_common(1)[0]
        scores.append((hits / len(inside), hits / np.count_nonzero(labels == label)))
    precision, recall = 100 * np.mean(scores, axis=0)
    return float(precision), float(recall)


def readers_step(view: View, labels: np.ndarray) -> Step:
    """Merge the regions of the topic that is split most; if none is split, delete the most mixed region."""
    topics: dict[str, list[str]] = {}
    purity = {}
    for region in np.unique(view.document_region):
        inside = labels[view.documents[view.document_region == region]]
        label, hits = Counter(inside).most_common(1)[0]
        purity[view.regions[region].keyword] = hits / len(inside)
        if hits / len(inside) > 0.5:
            topics.setdefault(label, []).append(view.regions[region].keyword)
    label, keywords = max(topics.items(), key=lambda item: len(item[1]), default=("", []))
    if len(keywords) > 1:
        return Step("merge", tuple(keywords), f"{label} {len(view.steps)}")
    return (
        Step("delete", (min(purity, key=purity.__getitem__),))
        if min(purity.values()) < 0.5
        else Step("focus", ())
    )


def table_2(atlas: Atlas, labels: np.ndarray) -> list[tuple[float, float]]:
    steps: list[Step] = []
    while len(steps) < READER_STEPS and (step := readers_step(atlas.authored_view(steps), labels)).keywords:
        try:
            atlas.authored_view([*steps, step])
        except UsageError:
            break
        steps.append(step)
    return [precision_and_recall(atlas.authored_view(chain), labels) for chain in ([], steps)]


def regions_after_focus(atlas: Atlas) -> float:
    return float(
        np.mean([len(atlas.authored_view([Step("focus", (k,))]).regions) for k in largest(atlas.view(), 3)])
    )


def masking(shared: Path, corpus: str) -> None:
    rows = read(shared / f"corpora/full/{corpus}.jsonl.gz")
    for masked in (True, False):
        atlas = atlas_of(
            rows, method="yasukawa", query=QUERIES[corpus], limit=20, text={"mask_queries": masked}
        )
        view = atlas.view()
        truths = labels_of(atlas, rows), [document.queries[0] for document in view.corpus.documents]
        concept, query = (normalized_mutual_info_score(truth, view.document_region) for truth in truths)
        print(f"{corpus}, masked {masked}: NMI with labels {concept:.2f}, with queries {query:.2f}")


def main() -> None:
    shared = shared_option(__doc__).parse_args().shared
    samples = [sample(shared, corpus, seed) for corpus in CORPORA for seed in (1, 2)]
    text = {"tokenizer": "mecab"}
    maps = {
        method: [atlas_of(rows, method=method, text=text) for rows in samples] for method in ("sano", "auto")
    }
    for when, places in zip(
        ("before", "after"), np.mean([table_1(a) for a in maps["sano"]], axis=0), strict=True
    ):
        print(f"Table 1, {when} enlarge: {places.round(1).tolist()}, in all {places.sum():.1f}")
    for method, atlases in maps.items():
        scores = [table_2(a, np.array(labels_of(a, rows))) for a, rows in zip(atlases, samples, strict=True)]
        (p0, r0), (p1, r1) = np.mean(scores, axis=0)
        print(f"Table 2, {method}: precision {p0:.1f} → {p1:.1f}, recall {r0:.1f} → {r1:.1f}")
    for weighting in ("frequency", "tfidf"):
        atlases = [
            atlas_of(r, method="sano", text=text, feedback={"focus_weighting": weighting}) for r in samples
        ]
        print(
            f"focus by {weighting}: {np.mean([regions_after_focus(atlas) for atlas in atlases]):.1f} regions"
        )
    for corpus in QUERIES:
        masking(shared, corpus)


if __name__ == "__main__":
    main()
