"""One collection through the command, watch and the Python API, small and large, to find the slowest way."""

import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from builds import write_table_site
from options import shared_option
from rebuild import SOMSITE, command_seconds
from samples import Row, recombined
from watch import open_url, saved, watching

from generator import Document, map_texts

CORPORA = ("bbc", "ohsumed")  # the second gets the sentence model
HELD_BACK = 0.02  # of the rows, to be added to a map that has a record


def show(work: str, seconds: float) -> None:
    print(f"  {work}: {seconds:.2f} s", flush=True)


@contextmanager
def timing(work: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    show(work, time.perf_counter() - started)


def by_command(rows: list[Row], site: Path) -> list[str]:
    """Returns two keywords of the map."""

    def run(work: str, *arguments: str) -> None:
        show(work, command_seconds([*SOMSITE, *arguments], site, runs=1))

    write_table_site(site, rows[: -int(HELD_BACK * len(rows))])
    run("first build", "build")
    run("nothing changed", "build")
    write_table_site(site, rows[:-1])
    run(f"{HELD_BACK:.0%} more", "build")
    record = json.loads((site / "map-records/map.json").read_bytes())
    region, other, *_ = record["trees"]["all"]["regions"]
    run("export", "export", "map")
    steps = (f"delete:{other['name']}", f"focus:{region['name']}")
    run("export of a delete and a focus", "export", "map", *(f"--step={step}" for step in steps))
    return [region["name"], other["name"]]


def by_watch(rows: list[Row], site: Path, keywords: list[str]) -> None:
    with watching(site) as (address, said):
        table, page = site / "rows.jsonl", f"{address}map.html"
        shown, written = saved(page, said, table, table.read_text("utf-8") + json.dumps(rows[-1]))
        show("watch: an added document shows", shown)
        show("watch: it is written", written)
        with timing("watch: a chain of two steps"):
            steps = [("step", f"enlarge:{keyword}") for keyword in keywords]
            open_url(f"{page}?{urlencode([('live', 'view'), *steps])}").read()


def by_api(rows: list[Row], site: Path) -> None:
    with timing("API: first view"):
        first = map_texts([Document(str(row["id"]), row["title"], row["text"]) for row in rows])
        a, b, *_ = (region.keyword for region in first.regions)
    with timing("API: four steps"):
        for step in (f"enlarge:{a}", f"delete:{a}", f"focus:{a}", f"merge:both={a},{b}"):
            first.apply(step)
    with timing("API: widget"):
        first.widget()
    with timing("API: page"):
        first.save(site / "map.html")


def main() -> None:
    options = shared_option(__doc__)
    options.add_argument("--corpus", choices=CORPORA, action="append")
    options.add_argument("sizes", type=int, nargs="*", default=[400, 20_000])
    arguments = options.parse_args()
    for corpus in arguments.corpus or CORPORA:
        for size in arguments.sizes:
            print(f"{size:,} of {corpus}")
            rows = recombined(arguments.shared, corpus, size)
            with tempfile.TemporaryDirectory() as folder:
                by_watch(rows, Path(folder), by_command(rows, Path(folder)))
                by_api(rows, Path(folder))


if __name__ == "__main__":
    main()
