"""BERTopic's topics as datamapplot's offline page, for builds.py: `bertopic_page.py ROWS PAGE MODEL`."""

import json
import sys
from pathlib import Path

import datamapplot
import numpy as np
from bertopic import BERTopic
from datamapplot_page import fill_cache
from sentence_transformers import SentenceTransformer
from umap import UMAP


def main(corpus: str, page: str, name: str) -> None:
    fill_cache()
    rows = [json.loads(line) for line in Path(corpus).read_bytes().splitlines()]
    texts = [f"{row['title']}\n{row['text']}" for row in rows]
    embeddings = SentenceTransformer(f"sentence-transformers/{name}").encode(texts)
    model = BERTopic(language="multilingual" if "multilingual" in name else "english")
    topics, _ = model.fit_transform(texts, embeddings)
    labels = np.array([model.topic_labels_[topic] for topic in topics])
    points = UMAP(metric="cosine").fit_transform(embeddings)
    titles = [row["title"] for row in rows]
    datamapplot.create_interactive_plot(points, labels, hover_text=titles, offline_mode=True).save(page)


if __name__ == "__main__":
    main(*sys.argv[1:])
