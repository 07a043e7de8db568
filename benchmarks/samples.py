"""Labelled samples from the shared corpora, and maps of them."""

import gzip
import json
import random
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import Any

from generator.atlas import Atlas
from generator.documents import Collection, Document
from generator.runtime import Runtime
from generator.runtime.workers import Workers
from generator.spec.model import Spec

Row = dict[str, Any]
CORPORA = ("bbc", "livedoor", "newsgroups")
LABELLED = ("bbc", "gnad", "jawikinews", "livedoor", "newsgroups", "ohsumed", "stackoverflow")
SHAPES = ((2, 120), (3, 300), (6, 200), (10, 500), (20, 1000))  # at most so many topics and documents
FEWEST_OF_A_TOPIC = 30


@cache
def read(path: Path) -> list[Row]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def sample(shared: Path, corpus: str, seed: int, size: int = 400, topics: int = 10) -> list[Row]:
    """Random rows under at most so many labels."""
    rows = read(shared / f"corpora/full/{corpus}.jsonl.gz")
    chooser = random.Random(seed)
    labels = sorted({row["label"] for row in rows})
    kept = chooser.sample(labels, min(len(labels), topics))
    pool = [row for row in rows if row["label"] in kept]
    return chooser.sample(pool, min(size, len(pool)))


def draw(shared: Path, corpus: str, seed: int, topics: int, size: int, *, unequal: bool = False) -> list[Row]:
    """Some of a corpus's topics, in its own proportions or else in those of Zipf's law."""
    rows = read(shared / f"corpora/full/{corpus}.jsonl.gz")
    chooser = random.Random(f"{corpus} {topics} {seed}")
    labels = sorted(
        label for label, n in Counter(row["label"] for row in rows).items() if n >= FEWEST_OF_A_TOPIC
    )
    pools = [
        [row for row in rows if row["label"] == label]
        for label in chooser.sample(labels, min(topics, len(labels)))
    ]
    if unequal:
        most = size / sum(1 / rank for rank in range(1, len(pools) + 1))
        pools = [
            chooser.sample(pool, min(round(most / rank), len(pool))) for rank, pool in enumerate(pools, 1)
        ]
    pool = [row for pool in pools for row in pool]
    return chooser.sample(pool, min(size, len(pool)))


def small_topics(shared: Path, corpus: str, seed: int, large: int = 200, small: int = 12) -> list[Row]:
    """One large topic and three small ones. The large one is as large as the corpus allows."""
    rows, chooser = read(shared / f"corpora/full/{corpus}.jsonl.gz"), random.Random(f"{corpus} {seed}")
    sizes = Counter(row["label"] for row in rows)
    large = min(large, max(sizes.values()))
    first = chooser.choice(sorted(label for label, n in sizes.items() if n >= large))
    others = chooser.sample(sorted(label for label, n in sizes.items() if n >= small and label != first), 3)
    wanted = {first: large} | dict.fromkeys(others, small)
    pools = {label: [row for row in rows if row["label"] == label] for label in wanted}
    return [row for label, count in wanted.items() for row in chooser.sample(pools[label], count)]


def recombined(shared: Path, corpus: str, count: int) -> list[Row]:
    """Real rows; beyond their number, a title and the halves of two texts with one label."""
    rows, chooser = read(shared / f"corpora/full/{corpus}.jsonl.gz"), random.Random(0)
    if count <= len(rows):
        return chooser.sample(rows, count)
    groups = defaultdict(list)
    for row in rows:
        groups[row["label"]].append(row)
    made = []
    for number in range(count):
        first = chooser.choice(rows)
        a, b = first["text"], chooser.choice(groups[first["label"]])["text"]
        made.append(first | {"id": number, "text": f"{a[: len(a) // 2]}\n{b[len(b) // 2 :]}"})
    return made


def atlas_of(rows: list[Row], **settings: Any) -> Atlas:
    spec = Spec.model_validate({"source": {"type": "table", "path": "-"}, **settings})
    documents = tuple(Document(str(row["id"]), row["title"], row["text"]) for row in rows)
    return Atlas(spec, Collection(documents), Runtime(Path(), workers=Workers(other_threads_wait=True)))


def labels_of(atlas: Atlas, rows: list[Row]) -> list[str]:
    """For each document of the atlas's corpus."""
    label = {str(row["id"]): row["label"] for row in rows}
    return [label[document.id] for document in atlas.view().corpus.documents]
