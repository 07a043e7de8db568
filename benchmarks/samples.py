"""Labelled samples from the shared corpora, and maps of them."""

import gzip
import json
import random
from functools import cache
from pathlib import Path
from typing import Any

from generator.atlas import Atlas
from generator.documents import Collection, Document
from generator.runtime import Runtime
from generator.spec.model import Spec

Row = dict[str, Any]
CORPORA = ("bbc", "livedoor", "newsgroups")


@cache
def read(path: Path) -> list[Row]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def sample(shared: Path, corpus: str, seed: int, size: int = 400) -> list[Row]:
    """Random rows under at most ten labels."""
    rows = read(shared / f"corpora/full/{corpus}.jsonl.gz")
    chooser = random.Random(seed)
    labels = sorted({row["label"] for row in rows})
    kept = chooser.sample(labels, min(len(labels), 10))
    return chooser.sample([row for row in rows if row["label"] in kept], size)


def atlas_of(rows: list[Row], **settings: Any) -> Atlas:
    spec = Spec.model_validate({"source": {"type": "table", "path": "-"}, **settings})
    documents = tuple(Document(str(row["id"]), row["title"], row["text"]) for row in rows)
    return Atlas(spec, Collection(documents), Runtime(Path()))


def labels_of(atlas: Atlas, rows: list[Row]) -> list[str]:
    """For each document of the atlas's corpus."""
    label = {str(row["id"]): row["label"] for row in rows}
    return [label[document.id] for document in atlas.view().corpus.documents]
