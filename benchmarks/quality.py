"""Regions against people's labels, on collections of many shapes. `--peers` gives others the same draws."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from options import shared_option
from samples import LABELLED, SHAPES, Row, atlas_of, draw, small_topics
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

NOT_ENGLISH = ("gnad", "jawikinews", "livedoor")


def our_regions(rows: list[Row], semantic: bool | None) -> list[int]:
    view = atlas_of(rows, text={"semantic": semantic}).view()
    region = {
        view.corpus.documents[i].id: r for i, r in zip(view.documents, view.document_region, strict=True)
    }
    return [region.get(str(row["id"]), -1) for row in rows]


@cache
def sentence_model(corpus: str) -> Any:
    """The two that BERTopic takes by default."""
    from sentence_transformers import SentenceTransformer

    name = "paraphrase-multilingual-MiniLM-L12-v2" if corpus in NOT_ENGLISH else "all-MiniLM-L6-v2"
    return SentenceTransformer(f"sentence-transformers/{name}")


def peers_regions(rows: list[Row], corpus: str) -> dict[str, Sequence[int]]:
    """BERTopic has its default settings and its outliers reassigned. K-means is told the number of topics."""
    from bertopic import BERTopic

    texts = [f"{row['title']}\n{row['text']}" for row in rows]
    embeddings = sentence_model(corpus).encode(texts, normalize_embeddings=True)
    model = BERTopic(language="multilingual" if corpus in NOT_ENGLISH else "english")
    model.umap_model.random_state = 0
    topics, _ = model.fit_transform(texts, embeddings)
    if min(topics) < 0 <= max(topics):
        topics = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=embeddings)
    told = KMeans(len({row["label"] for row in rows}), n_init=10, random_state=0)
    return {"BERTopic": topics, "k-means": told.fit_predict(embeddings)}


def small_topics_f1(labels: Sequence[str], regions: Sequence[int]) -> float:
    """The mean, over all topics but the largest, of the best F1 with any region."""
    topics, sizes, both = Counter(labels), Counter(regions), Counter(zip(labels, regions, strict=True))
    best = (max(2 * both[t, r] / (n + sizes[r]) for r in sizes) for t, n in topics.most_common()[1:])
    return float(np.mean(list(best)))


def main() -> None:
    options = shared_option(__doc__)
    options.add_argument("--only", choices=LABELLED, action="append")
    options.add_argument("--seeds", type=int, nargs="+", default=range(5000, 5003))
    options.add_argument("--unequal", action="store_true", help="the nth topic is 1/n as large as the first")
    options.add_argument("--small-topics", action="store_true", help="F1 of three topics of 12 beside 200")
    options.add_argument("--words-alone", dest="semantic", action="store_false", default=None)
    options.add_argument("--peers", action="store_true")
    arguments = options.parse_args()
    score = small_topics_f1 if arguments.small_topics else adjusted_rand_score
    means = defaultdict(list)
    for corpus in arguments.only or LABELLED:
        results = defaultdict(list)
        for seed in arguments.seeds:
            drawn = (
                [small_topics(arguments.shared, corpus, seed)]
                if arguments.small_topics
                else [
                    draw(arguments.shared, corpus, seed, *shape, unequal=arguments.unequal)
                    for shape in SHAPES
                ]
            )
            for rows in drawn:
                found = {"somsite": our_regions(rows, arguments.semantic)}
                for name, regions in (
                    found | (peers_regions(rows, corpus) if arguments.peers else {})
                ).items():
                    results[name].append((score([row["label"] for row in rows], regions), len(set(regions))))
        for name, pairs in results.items():
            by_shape = np.reshape(pairs, (len(arguments.seeds), -1, 2)).mean(axis=0)
            means[name].append(by_shape[:, 0].mean())
            cells = (f"{value:.2f} in {count:4.1f}" for value, count in by_shape)
            print(f"{corpus:14} {name:9} {means[name][-1]:.3f} ", *cells, flush=True)
    for name, values in means.items():
        print(f"{'all':14} {name:9} {np.mean(values):.3f}")


if __name__ == "__main__":
    main()
