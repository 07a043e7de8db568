"""The author's topics against people's labels, beside the usual ways to sort documents into named classes."""

import json
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from options import shared_option
from samples import Row, atlas_of, draw
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from generator.arrays import Floats, Ints
from generator.atlas import Atlas
from generator.spec.model import Topic

EXAMPLES, LEFT_OUT = 5, 2
COLUMNS = (
    "names",
    "nearest name",
    "examples",
    "logistic",
    "unlisted",
    "by threshold",
    "listed",
    "by threshold",
    "AUC",
)


def sorted_by(atlas: Atlas, names: Sequence[str], example_of: Ints) -> tuple[Ints, Floats]:
    """Each document's place in `names` or -1, and its confidence. An empty name is left out of the spec."""
    ids = np.array([document.id for document in atlas.view().corpus.documents])
    topics = (
        Topic(name=name, examples=ids[example_of == n].tolist()) for n, name in enumerate(names) if name
    )
    atlas = atlas.with_spec(atlas.spec.model_copy(update={"topics": tuple(topics)}))
    view = atlas.view()
    numbers = np.array([names.index(r.keyword) if r.basis == "given" else -1 for r in view.regions])
    return numbers[view.document_region], atlas.confidence(view)


def measure(rows: list[Row], spoken: dict[str, str], seed: int, *, semantic: bool | None) -> list[float]:
    atlas, by_id = atlas_of(rows, text={"semantic": semantic}), {str(row["id"]): row for row in rows}
    corpus, chooser = atlas.view().corpus, random.Random(seed)
    own = [by_id[document.id] for document in corpus.documents]
    labels, truth = np.unique([row["label"] for row in own], return_inverse=True)
    names = [spoken.get(label, label) for label in labels.tolist()]
    example_of = np.full(len(truth), -1)
    for topic in range(len(names)):
        example_of[
            chooser.sample(np.flatnonzero(truth == topic).tolist(), k=min(EXAMPLES, (truth == topic).sum()))
        ] = topic
    rest, left_out = example_of < 0, chooser.sample(range(len(names)), LEFT_OUT)
    unlisted = np.isin(truth, left_out)

    named, _ = sorted_by(atlas, names, np.full(len(truth), -1))
    shown, confidence = sorted_by(atlas, names, example_of)
    partial, _ = sorted_by(atlas, ["" if n in left_out else name for n, name in enumerate(names)], example_of)
    stays_out = np.mean(partial[unlisted] < 0)
    usual = [np.nan] * 4
    if corpus.embed:
        vectors = corpus.embed([f"{row['title']}\n{row['text'][:2000]}" for row in own])
        by_name = (vectors @ corpus.embed(names).T).argmax(axis=1)
        by_examples = LogisticRegression(C=10).fit(vectors[~rest], truth[~rest]).predict(vectors)
        model = LogisticRegression(C=10).fit(vectors[~rest & ~unlisted], truth[~rest & ~unlisted])
        # The threshold is set with the answers in hand, so that it keeps out as many as somsite does.
        chances = model.predict_proba(vectors).max(axis=1)
        guess = np.where(chances > np.quantile(chances[unlisted], stays_out), model.predict(vectors), -1)
        usual = [
            np.mean(by_name == truth),
            np.mean((by_examples == truth)[rest]),
            np.mean(guess[unlisted] < 0),
            np.mean((guess == truth)[rest & ~unlisted]),
        ]
    ours = (
        np.mean(named == truth),
        np.mean((shown == truth)[rest]),
        stays_out,
        np.mean((partial == truth)[rest & ~unlisted]),
    )
    sorted_ = rest & (shown >= 0)
    return [
        *np.column_stack([ours, usual]).ravel(),
        roc_auc_score((shown == truth)[sorted_], confidence[sorted_]),
    ]


def main() -> None:
    options = shared_option(__doc__)
    options.add_argument("--only", action="append")
    options.add_argument("--seeds", type=int, nargs="+", default=range(5000, 5003))
    options.add_argument("--words-alone", dest="semantic", action="store_false", default=None)
    arguments = options.parse_args()
    shared: Path = arguments.shared
    print(f"{'':14}", *(f"{column:>12}" for column in COLUMNS))
    for corpus, spoken in json.loads((shared / "corpora/label-names.json").read_text("utf-8")).items():
        if corpus in (arguments.only or [corpus]):
            results = [
                measure(draw(shared, corpus, seed, 10, 500), spoken, seed, semantic=arguments.semantic)
                for seed in arguments.seeds
            ]
            print(f"{corpus:14}", *(f"{value:12.3f}" for value in np.mean(results, axis=0)), flush=True)


if __name__ == "__main__":
    main()
