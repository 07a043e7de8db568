"""`predict` on held-out rows, beside the map's own accuracy, and on texts from another corpus.

A region stands for the commonest label of its documents. A text that gets no region counts as wrong.
"""

import random
import time
from collections import Counter
from pathlib import Path

import numpy as np
from options import shared_option
from samples import Row, read

from generator import Document, map_texts

HELD_OUT, FOREIGN = 1000, 200
# Each corpus, with the number of its documents that are mapped, and a corpus on other subjects.
CASES = {
    "airline": ("collections/airline", 2000, "full/stackoverflow"),
    "stackoverflow": ("full/stackoverflow", 2000, "collections/airline"),
    "bbc": ("full/bbc", 600, "full/ohsumed"),
    "ohsumed": ("full/ohsumed", 1000, "full/bbc"),
    "jawikinews": ("full/jawikinews", 700, "full/stackoverflow"),
}


def shuffled(shared: Path, name: str, seed: int) -> list[Row]:
    rows = read(shared / f"corpora/{name}.jsonl.gz")
    return random.Random(seed).sample(rows, len(rows))


def documents(rows: list[Row]) -> list[Document]:
    return [Document(str(number), row["title"], row["text"]) for number, row in enumerate(rows)]


def measured(mapped: list[Row], held_out: list[Row], foreign: list[Row], semantic: bool | None) -> str:
    found = map_texts(documents(mapped), text={"semantic": semantic})
    votes = {r.keyword: Counter(mapped[int(one.id)]["label"] for one in r.documents) for r in found.regions}
    labels = {keyword: counts.most_common(1)[0] for keyword, counts in votes.items()}
    own = sum(count for _, count in labels.values()) / len(mapped)
    start = time.process_time()
    regions = [one.region for one in found.predict(documents(held_out))]
    speed = len(held_out) / (time.process_time() - start)
    right = [bool(r) and labels[r][0] == row["label"] for r, row in zip(regions, held_out, strict=True)]
    refused = np.mean([one.region is None for one in found.predict(documents(foreign))])
    return (
        f"map {own:.3f}  held out {np.mean(right):.3f}  "
        f"no region {regions.count(None) / len(regions):.2f}  "
        f"foreign, no region {refused:.2f}  {speed:,.0f} a CPU second"
    )


def main() -> None:
    options = shared_option(__doc__)
    options.add_argument("--only", choices=CASES, action="append")
    options.add_argument("--size", type=int, help="how many documents are mapped")
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--words-alone", dest="semantic", action="store_false", default=None)
    arguments = options.parse_args()
    for name in arguments.only or CASES:
        corpus, size, other = CASES[name]
        rows, size = shuffled(arguments.shared, corpus, arguments.seed), arguments.size or size
        foreign = shuffled(arguments.shared, other, arguments.seed)[:FOREIGN]
        result = measured(rows[:size], rows[size : size + HELD_OUT], foreign, arguments.semantic)
        print(f"{name:14}{size:6,}  {result}", flush=True)


if __name__ == "__main__":
    main()
