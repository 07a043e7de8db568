"""Regions against a manual's chapters (adjusted Rand index), with and without the links between its pages.

By default the manuals are those of Debian's python3.11-doc and postgresql-doc-15.
"""

import argparse
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import lxml.html
import numpy as np
from sklearn.metrics import adjusted_rand_score

from generator.atlas import Atlas
from generator.documents import Collection, Document
from generator.runtime import Runtime
from generator.sources import collect
from generator.spec.model import Spec

MANUALS = ("/usr/share/doc/python3.11/html", "/usr/share/doc/postgresql-doc-15/html")
CHAPTERS, FEWEST_PAGES, MOST_PAGES = 10, 6, 60  # in one sample; of one chapter


def chapters_of(folder: Path, documents: tuple[Document, ...]) -> dict[str, str]:
    """By each page's "up" link. A chapter's own page lists its sections, and would give them away."""
    above = {}
    for path in (folder / document.id for document in documents if document.id.endswith(".html")):
        if up := lxml.html.parse(path).xpath("//a[@accesskey='u' or @accesskey='U']/@href"):
            above[path] = (path.parent / up[0].partition("#")[0]).resolve()
    sizes = Counter(above.values())
    return {
        path.relative_to(folder).as_posix(): str(chapter)
        for path, chapter in above.items()
        if path not in sizes and sizes[chapter] >= FEWEST_PAGES
    }


def sample(documents: tuple[Document, ...], chapters: dict[str, str], seed: int) -> list[Document]:
    chooser, names = random.Random(seed), sorted(set(chapters.values()))
    chosen = chooser.sample(names, min(CHAPTERS, len(names)))
    members = ([one for one in documents if chapters.get(one.id) == chapter] for chapter in chosen)
    return [one for pages in members for one in chooser.sample(pages, min(MOST_PAGES, len(pages)))]


def score(spec: Spec, documents: list[Document], chapters: dict[str, str]) -> float:
    view = Atlas(spec, Collection(tuple(documents)), Runtime(Path())).view()
    labels = [chapters[view.corpus.documents[number].id] for number in view.documents]
    return adjusted_rand_score(labels, view.document_region)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("manuals", nargs="*", type=Path, default=list(map(Path, MANUALS)))
    options.add_argument("--samples", type=int, default=20)
    arguments = options.parse_args()
    for folder in map(Path.resolve, arguments.manuals):
        spec = Spec.model_validate({"source": {"type": "files", "path": folder}})
        documents = collect(spec, Runtime(Path())).documents
        chapters = chapters_of(folder, documents)
        sets = [sample(documents, chapters, 5000 + seed) for seed in range(arguments.samples)]
        linked = np.array([score(spec, some, chapters) for some in sets])
        bare = np.array([score(spec, [replace(one, links=()) for one in some], chapters) for some in sets])
        error = np.std(linked - bare) / np.sqrt(len(sets))
        print(f"{folder}: ARI {bare.mean():.3f} without links, {linked.mean():.3f} with (± {error:.3f})")


if __name__ == "__main__":
    main()
