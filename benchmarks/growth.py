"""How steady a map stays as its collection grows, and whether it goes stale."""

import tarfile
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from options import shared_option
from samples import draw
from sklearn.metrics import adjusted_rand_score

from generator.atlas import Atlas
from generator.documents import Collection, Document
from generator.maps.view import View
from generator.records.storage import RecordFile
from generator.runtime import Runtime
from generator.runtime.cache import Cache
from generator.sources import collect
from generator.spec.model import Spec

CORPORA = ("bbc", "newsgroups", "stackoverflow")


@dataclass
class Site:
    runtime: Runtime
    variants: int = 0
    record: bytes | None = None

    def atlas(self, documents: Sequence[Document]) -> Atlas:
        table = {"source": {"type": "table", "path": "-"}, "feedback": {"variants": self.variants}}
        record = RecordFile("the record", self.record)
        return Atlas(Spec.model_validate(table), Collection(tuple(documents)), self.runtime, record=record)

    def build(self, documents: Sequence[Document]) -> Atlas:
        atlas = self.atlas(documents)
        self.record = atlas.record
        return atlas


def places(view: View) -> dict[str, tuple[tuple[str, int], str, tuple[int, int]]]:
    """Each document's region and colour, its sub-region, and its row and column."""
    return {
        view.corpus.documents[document].id: (
            (view.regions[region].keyword, view.regions[region].colour),
            view.names[region].of(part),
            divmod(cell, view.grid.cols),
        )
        for document, region, part, cell in zip(
            view.documents, view.document_region, view.document_subregion, view.document_cell, strict=True
        )
    }


def steadiness(before: Atlas, after: Atlas) -> Iterator[tuple[str, float]]:
    old, new = places(before.view()), places(after.view())
    yield "keep region, name and colour", np.mean([old[i][0] == new[i][0] for i in old])
    yield "keep sub-region's name", np.mean([old[i][1] == new[i][1] for i in old])
    grid = max(before.view().grid, after.view().grid, key=lambda grid: grid.cols)
    cells = (np.array([where[i][2] for i in old]) @ [grid.cols, 1] for where in (old, new))
    yield "median move in cells", np.median(grid.distance(*cells))
    focuses = [
        {
            view.steps: places(view)
            for view in atlas.variants().views
            if view.steps and view.steps[-1].kind == "focus"
        }
        for atlas in (before, after)
    ]
    kept = [
        place[0][0] == focuses[1].get(steps, {}).get(i, [[None]])[0][0]
        for steps, focus in focuses[0].items()
        if len(steps) == 1
        for i, place in focus.items()
    ]
    yield "keep name under a focus", np.mean(kept)
    yield "reorganised", any("reorganised" in note for note in after.changes)


def ari(atlas: Atlas, label: dict[str, str]) -> float:
    view = atlas.view()
    return adjusted_rand_score([label[d.id] for d in view.corpus.documents], view.document_region)


def labelled(shared: Path, runtime: Runtime, corpus: str, seed: int) -> Iterator[tuple[str, float]]:
    rows = draw(shared, corpus, seed, topics=6, size=400)
    label = {row["id"]: row["label"] for row in rows}
    documents = [Document(row["id"], row["title"], row["text"]) for row in rows]
    site = Site(runtime)
    for name, value in steadiness(site.build(documents[:380]), site.build(documents)):
        yield f"5% more: {name}", value
    fresh = ari(Site(runtime).atlas(documents), label)
    for name, sizes in (
        ("doubled in ten steps", range(200, 401, 20)),
        ("from 20 to 400", np.geomspace(20, 400, 14)),
    ):
        site = Site(runtime)
        builds = [site.build(documents[: round(size)]) for size in sizes]
        yield f"{name}: ARI less a fresh map's", ari(builds[-1], label) - fresh
        yield f"{name}: reorganisations", sum(any("reorganised" in n for n in b.changes) for b in builds)
    topic, site = rows[0]["label"], Site(runtime)
    others = [document for document in documents if label[document.id] != topic]
    arrivals = [document for document in documents if label[document.id] == topic][: len(others) // 10]
    before, after = site.build(others), site.build(others + arrivals)
    known, found = {region.keyword for region in before.view().regions}, places(after.view())
    yield "a new topic: in a new region", np.mean([found[d.id][0][0] not in known for d in arrivals])
    yield "a new topic: others keep theirs", dict(steadiness(before, after))["keep region, name and colour"]


def blog(shared: Path, runtime: Runtime, months: int) -> Iterator[tuple[str, float]]:
    with tarfile.open(shared / "corpora/collections/rust-blog.tar.xz") as archive:
        archive.extractall(runtime.root, filter="data")
    spec = Spec.model_validate({"source": {"type": "files", "path": runtime.root / "content", "plain": True}})
    posts, site, before = collect(spec, runtime).documents, Site(runtime), None
    for month in sorted({post.date[:7] for post in posts})[-months - 1 :]:
        after = site.build([post for post in posts if post.date[:7] <= month])
        yield from steadiness(before, after) if before else ()
        before = after


def report(title: str, measures: Iterator[tuple[str, float]]) -> None:
    values = defaultdict(list)
    for name, value in measures:
        values[name].append(float(value))
    print(title)
    for name, some in values.items():
        print(
            f"  {name}: {np.mean(some):.3f} ({min(some):.2f} to {max(some):.2f}, of {len(some)})", flush=True
        )


def main() -> None:
    options = shared_option(__doc__)
    options.add_argument("--only", choices=["blog", *CORPORA], action="append")
    options.add_argument("--seeds", type=int, nargs="+", default=range(5000, 5003))
    options.add_argument("--months", type=int, default=60, help="the latest so many of the Rust blog")
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        runtime = Runtime(Path(folder), cache=Cache(Path(folder, ".somsite")))
        for name in arguments.only or ("blog", *CORPORA):
            runs = (
                each for seed in arguments.seeds for each in labelled(arguments.shared, runtime, name, seed)
            )
            report(name, blog(arguments.shared, runtime, arguments.months) if name == "blog" else runs)


if __name__ == "__main__":
    main()
