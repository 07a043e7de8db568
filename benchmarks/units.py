"""Regions against labels (adjusted Rand index), for articles apart, joined into books, and in groups."""

import json
import re
import tempfile
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path

import numpy as np
from options import shared_option
from samples import Row, sample
from sklearn.metrics import adjusted_rand_score

from generator import Document, map_spec

BOOKS, PIECES = 4, 4


def mapped(files: dict[str, str], source: str) -> list[tuple[Document, str]]:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "in").mkdir()
        for name, text in files.items():
            (Path(folder) / "in" / name).write_text(text, "utf-8")
        (spec := Path(folder) / "map.toml").write_text(f'[source]\npath = "in"\n{source}')
        return [(one, region.keyword) for region in map_spec(spec).regions for one in region.documents]


def as_table(rows: list[Row], keys: str = "") -> list[tuple[Document, str]]:
    return mapped({"rows.json": json.dumps(rows)}, f'type = "table"\n{keys}')


def apart(rows: list[Row]) -> list[tuple[str, str]]:
    table = [{"id": n, "title": row["title"], "text": row["text"]} for n, row in enumerate(rows)]
    return [(rows[int(one.id)]["label"], region) for one, region in as_table(table)]


def sections(rows: list[Row]) -> list[tuple[str, str]]:
    """Each book holds articles of every label. Their texts are escaped, so that they are no Markdown."""
    books = {f"{book}.md": f"# The collected papers of volume {'ABCD'[book]}\n" for book in range(BOOKS)}
    for n, row in enumerate(rows):
        text = re.sub(r"[!-/:-@[-`{-~]", r"\\\g<0>", re.sub(r"\s*\n\s*", "\n\n", row["text"].strip()))
        books[f"{n % BOOKS}.md"] += f"\n## {row['title']} {{#a{n}}}\n\n{text}\n"
    parts = mapped(books, 'type = "files"\nsplit = "sections"\nbase_url = "https://example.org/"')
    label = {row["title"].strip(): row["label"] for row in rows}
    return [
        (label.get(one.own_title) or rows[int(re.findall(r"#a(\d+)", one.url)[0])]["label"], region)
        for one, region in parts
    ]


def passages(rows: list[Row]) -> list[tuple[str, str]]:
    """One text without headings. A passage has the label of the article that its middle is in."""
    texts = [re.sub(r"\s*\n\s*", "\n\n", f"{row['title']}\n{row['text']}".strip()) + "\n\n" for row in rows]
    book, ends = "".join(texts), list(accumulate(map(len, texts)))
    spec = 'type = "table"\nsplit = "passages"\n[page]\ntext = "full"'
    parts = mapped({"book.json": json.dumps([{"title": "Book", "text": book}])}, spec)
    middles = [(book.find(one.text[len(one.text) // 2 :][:40]), region) for one, region in parts]
    return [(rows[bisect_right(ends, at)]["label"], region) for at, region in middles if at >= 0]


def groups(rows: list[Row]) -> list[tuple[str, str]]:
    """Each article is cut into rows, which a column joins again."""
    table = []
    for n, row in enumerate(rows):
        sentences = re.split(r"(?<=[.。]\s)|(?<=。)(?!\s)", row["text"])
        for piece, some in enumerate(np.array_split(np.array(sentences, object), PIECES)):
            table.append({"title": row["title"] * (piece == 0), "text": "".join(some), "article": n})
    return [(rows[int(one.id.split()[1])]["label"], r) for one, r in as_table(table, 'group = "article"')]


def main() -> None:
    options = shared_option(__doc__)
    options.add_argument("--seeds", type=int, nargs="+", default=range(3))
    options.add_argument("--only", nargs="+", default=("bbc", "livedoor"))
    arguments = options.parse_args()
    for corpus in arguments.only:
        samples = [sample(arguments.shared, corpus, seed, size=300) for seed in arguments.seeds]
        for way in (apart, sections, passages, groups):
            results = list(map(way, samples))
            scores = [adjusted_rand_score(*zip(*pairs, strict=True)) for pairs in results]
            print(
                f"{corpus:10} {way.__name__:9} {np.mean(scores):.3f}", np.round(scores, 2), *map(len, results)
            )


if __name__ == "__main__":
    main()
