"""Each feature through the command, watch and the Python API, small and large, to find the slowest."""

import html
import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import Request

from options import shared_option
from rebuild import SOMSITE, command_seconds
from samples import Row, recombined
from watch import open_url, saved, wait_for_build, watching

from generator import Document, map_texts

SOURCE = '[source]\ntype = "table"\npath = "../rows.jsonl"\n'
FACET = SOURCE + 'facets = ["label"]\n'
ADDED = 0.01  # of the rows, to a map that has a record
SECTIONS, LISTED, PREDICTED = 200, 20, 1000  # of a book; on a site's list page; new texts


class Timer:
    """Prints each time, and its share of the first that was shown."""

    first = 0.0

    def show(self, work: str, seconds: float) -> None:
        self.first = self.first or seconds
        print(f"  {work:<44}{seconds:7.2f} s {seconds / self.first:5.2f}", flush=True)

    @contextmanager
    def __call__(self, work: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.show(work, time.perf_counter() - started)

    def run(self, work: str, site: Path, *arguments: str) -> None:
        self.show(work, command_seconds([*SOMSITE, *arguments], site, runs=1))


def write(site: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text, "utf-8")


def table(rows: list[Row], *keys: str) -> dict[str, str]:
    lines = (json.dumps({key: row[key] for key in ("id", "title", "text", *keys)}) for row in rows)
    return {"rows.jsonl": "".join(f"{line}\n" for line in lines)}


def keywords_of(site: Path) -> list[str]:
    layout = json.loads((site / "map-records/map.json").read_bytes())["layout"]
    return [region["name"] for region in layout["regions"]]


def topics_of(rows: list[Row]) -> list[dict[str, Any]]:
    """Three labels, each with five examples."""
    labels = list(dict.fromkeys(row["label"] for row in rows))[:3]
    return [
        {"name": f"Topic {n}", "examples": [str(row["id"]) for row in rows if row["label"] == label][:5]}
        for n, label in enumerate(labels)
    ]


def rebuilds(rows: list[Row], site: Path, timer: Timer) -> None:
    write(site, {"queries/map.toml": SOURCE} | table(rows[: -int(ADDED * len(rows))]))
    timer.run("first build", site, "build")
    timer.run("nothing changed", site, "build")
    timer.run("export", site, "export", "map")
    timer.run("export as CSV", site, "export", "map", "--format=csv")
    first, second, *_ = keywords_of(site)
    timer.run(
        "export after two steps", site, "export", "map", f"--step=delete:{second}", f"--step=focus:{first}"
    )
    started = time.perf_counter()
    with watching(site):
        timer.show("the start of watch", time.perf_counter() - started)
    write(site, table(rows[:-1]))
    timer.run(f"{ADDED:.0%} more", site, "build")


def by_watch(rows: list[Row], site: Path, timer: Timer) -> None:
    with watching(site) as (address, said):
        page = f"{address}map.html"
        shown, written = saved(page, said, site / "rows.jsonl", table(rows)["rows.jsonl"])
        timer.show("watch: an added document shows", shown)
        timer.show("watch: it is written", written)
        keywords = keywords_of(site)
        with timer("watch: a chain of two steps"):
            steps = [("step", f"enlarge:{keyword}") for keyword in keywords[:2]]
            open_url(f"{page}?{urlencode([('live', 'view'), *steps])}").read()
        with open_url(f"{page}?live=events") as events:
            state = next(json.loads(line[5:]) for line in events if line.startswith(b"data:"))
        headers = {"Origin": address.rstrip("/"), "Somsite-Secret": state["secret"]}
        for edit in (
            {"action": "rename", "regions": keywords[:1], "name": "Mine"},
            {"action": "move", "regions": keywords[1:2], "documents": [0, 1, 2]},
            {"action": "hide", "regions": keywords[2:3]},
            {"action": "save"},
        ):
            with timer(f"watch: {edit['action']}"):
                body = json.dumps({"version": state["version"], **edit}).encode()
                state = json.load(open_url(Request(page, body, headers)))["state"]
        with timer("watch: the saved edits are written"):
            wait_for_build(said)


def by_api(rows: list[Row], site: Path, timer: Timer) -> None:
    documents = [Document(str(row["id"]), row["title"], row["text"]) for row in rows]
    with timer("API: first view"):
        first = map_texts(documents)
        a, b, *_ = (region.keyword for region in first.regions)
    with timer("API: four steps"):
        for step in (f"enlarge:{a}", f"delete:{a}", f"focus:{a}", f"merge:both={a},{b}"):
            first.apply(step)
    with timer("API: rows"):
        first.rows()
    with timer(f"API: predict {min(PREDICTED, len(rows)):,} texts"):
        first.predict([row["text"][50:] for row in rows[:PREDICTED]])
    with timer("API: page"):
        first.save(site / "map.html")
    with timer("API: first view with topics"):
        map_texts(documents, topics=topics_of(rows))


def books(rows: list[Row]) -> dict[str, str]:
    sections = [f"## {row['title']}\n\n{row['text']}\n\n" for row in rows]
    starts = range(0, len(rows), SECTIONS)
    return {f"in/{at}.md": f"# Book {at}\n\n{''.join(sections[at : at + SECTIONS])}" for at in starts}


def built_site(rows: list[Row]) -> dict[str, str]:
    """Posts in a common frame, and pages that list them with their openings."""
    menu = "".join(f'<li><a href="/list-{n}.html">Page {n}</a></li>' for n in range(LISTED))
    frame = "<!doctype html><title>{} | Notes</title><nav><ul>" + menu + "</ul></nav><main>{}</main>"
    posts = [(html.escape(row["title"]), html.escape(row["text"])) for row in rows]
    files = {
        f"in/posts/{n}.html": frame.format(title, f"<h1>{title}</h1><p>{text}</p>")
        for n, (title, text) in enumerate(posts)
    }
    entries = [
        f'<h2><a href="/posts/{n}.html">{t}</a></h2><p>{text[:150]}</p>' for n, (t, text) in enumerate(posts)
    ]
    for page, at in enumerate(range(0, len(rows), LISTED)):
        files[f"in/list-{page}.html"] = frame.format("Archive", "".join(entries[at : at + LISTED]))
    return files | {"in/index.html": files["in/list-0.html"]}


def first_builds(rows: list[Row], site: Path, timer: Timer) -> None:
    topics = "".join(
        f'[[topics]]\nname = "{t["name"]}"\nexamples = {t["examples"]}\n' for t in topics_of(rows)
    )
    folder = '[source]\ntype = "files"\npath = "../in"\n'
    for number, (work, spec, files) in enumerate(
        [
            ("without the model, and so without headings", f"{SOURCE}[text]\nsemantic = false", table(rows)),
            ("with a view for each value of a facet", FACET, table(rows, "label")),
            ("with three topics", SOURCE + topics, table(rows)),
            ("from books, split into sections", f'{folder}split = "sections"', books(rows)),
            ("from a built site", folder, built_site(rows)),
        ]
    ):
        write(site / str(number), {"queries/map.toml": spec} | files)
        timer.run(work, site / str(number), "build")


PARTS = {"watch": by_watch, "api": by_api, "features": first_builds}


def main() -> None:
    options = shared_option(__doc__)
    options.add_argument("--corpus", default="ohsumed")
    options.add_argument("--parts", choices=PARTS, nargs="*", default=list(PARTS), help="beside the rebuilds")
    options.add_argument("--sizes", type=int, nargs="*", default=[400, 20_000])
    arguments = options.parse_args()
    for size in arguments.sizes:
        print(f"{size:,} of {arguments.corpus}")
        rows, timer = recombined(arguments.shared, arguments.corpus, size), Timer()
        with tempfile.TemporaryDirectory() as folder:
            for part in (rebuilds, *(PARTS[name] for name in arguments.parts)):
                part(rows, Path(folder), timer)


if __name__ == "__main__":
    main()
