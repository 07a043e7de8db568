"""The two papers' experiments, repeated on labelled corpora."""

from contextlib import suppress
from pathlib import Path

import numpy as np
from options import shared_option
from samples import CORPORA, Row, atlas_of, labels_of, read, sample
from sklearn.metrics import normalized_mutual_info_score

from generator.atlas import Atlas
from generator.errors import UsageError
from generator.maps.view import View
from generator.steps import Kind, Step

# Related queries, as the paper's vegetables are: each finds pages of several sections or groups.
QUERIES = {
    "bbc": ["london", "france", "germany", "japan", "scotland", "america", "europe", "australia"],
    "newsgroups": ["boston", "toronto", "chicago", "detroit", "montreal", "pittsburgh", "houston", "seattle"],
}
READER_STEPS: tuple[Kind, ...] = ("enlarge", "delete", "merge", "focus")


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


def hits_and_sizes(view: View, relevant: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each region, its relevant documents and all its documents."""
    return np.bincount(view.document_region, relevant[view.documents]), np.bincount(view.document_region)


def precision_and_recall(view: View, labels: np.ndarray, topic: str) -> list[float]:
    """Of the region with most of the topic; then the means over all regions, each for its commonest label.

    Documents that a step removed still count as relevant, so deleting and focusing cost recall.
    """
    hits, sizes = hits_and_sizes(view, labels == topic)
    names, totals = np.unique(labels, return_counts=True)
    table = np.array([hits_and_sizes(view, labels == name)[0] for name in names])
    most, best = table.max(axis=0), hits.argmax()
    own = [hits[best] / sizes[best], hits[best] / np.count_nonzero(labels == topic)]
    return [*own, np.mean(most / sizes), np.mean(most / totals[table.argmax(axis=0)])]


def readers_step(view: View, relevant: np.ndarray, kind: Kind) -> Step | None:
    """What the paper's reader did: enlarge "france", delete "ski", merge the months, and narrow down."""
    hits, sizes = hits_and_sizes(view, relevant)
    keywords, best = np.array([region.keyword for region in view.regions], object), hits.argmax()
    if kind == "delete":
        return Step(kind, (keywords[np.lexsort((-sizes, hits / sizes))[0]],))
    if kind == "merge":
        alike = keywords[hits > sizes / 2]
        return Step(kind, tuple(alike), "my topic") if len(alike) > 1 else None
    return Step(kind, (keywords[best],))


def table_2(atlas: Atlas, labels: np.ndarray, topic: str) -> list[list[float]]:
    """The scores of a reader who looks for one topic: at first, and after each step in the paper's order."""
    steps: list[Step] = []
    views = [view := atlas.view()]
    for kind in READER_STEPS:
        if step := readers_step(view, labels == topic, kind):
            with suppress(UsageError):  # The page would not offer a step that leaves no document.
                view = atlas.authored_view([*steps, step])
                steps.append(step)
        views.append(view)
    return [precision_and_recall(view, labels, topic) for view in views]


def print_table_2(method: str, atlases: list[Atlas], samples: list[list[Row]]) -> None:
    labels = [np.array(labels_of(atlas, rows)) for atlas, rows in zip(atlases, samples, strict=True)]
    readers = 100 * np.array(
        [table_2(a, own, topic) for a, own in zip(atlases, labels, strict=True) for topic in np.unique(own)]
    )
    for when, scores in zip(("at first", *READER_STEPS), readers.transpose(1, 0, 2), strict=True):
        gains = scores[:, 0] - readers[:, 0, 0]
        print(
            f"Table 2, {method}, {when}: precision and recall {scores[:, :2].mean(axis=0).round(1)},",
            f"over all regions {scores[:, 2:].mean(axis=0).round(1)};",
            f"of {len(gains)} readers {(gains > 0).sum()} have gained and {(gains < 0).sum()} lost",
        )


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
    print("regions:", [len(atlas.view().regions) for atlas in maps["sano"]])
    for when, places in zip(
        ("before", "after"), np.mean([table_1(a) for a in maps["sano"]], axis=0), strict=True
    ):
        print(f"Table 1, {when} enlarge: {places.round(1).tolist()}, in all {places.sum():.1f}")
    for method, atlases in maps.items():
        print_table_2(method, atlases, samples)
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
