"""From a save to the new page under a real `somsite watch`, beside `python -c "import sklearn.cluster"`."""

import json
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from rebuild import SOMSITE, SOURCE, median_seconds, news_site, reporter

from generator.runtime.atomic import write_atomically

WORDS = ("film", "election", "music", "market", "game")
open_url = build_opener(ProxyHandler({})).open


def saved(page: str, said: Iterator[str], path: Path, content: str) -> tuple[float, float]:
    """The seconds until the browser has heard of a new version and loaded it, and until `output/` has it."""
    with open_url(f"{page}?live=events", timeout=120) as events:
        states = (json.loads(line[5:]) for line in events if line.startswith(b"data:"))
        before, started = next(states), time.perf_counter()
        write_atomically(path, content.encode(), durable=False)  # Half a file would start a build of its own.
        after = next(state for state in states if state != before)
    if after["errors"]:
        raise SystemExit(after["errors"][0])
    open_url(page).read()
    shown = time.perf_counter() - started
    wait_for_build(said)
    return shown, time.perf_counter() - started


def wait_for_build(said: Iterator[str]) -> None:
    next(line for line in said if line.startswith("watching"))


def measure(site: Path, page: str, said: Iterator[str], report: Callable[..., None]) -> None:
    spec, table = site / "queries" / "news.toml", site / "news.jsonl"
    rows = table.read_text("utf-8").split("\n")
    first = json.loads(rows[0])

    def edited(run: int) -> str:
        return "\n".join(
            [json.dumps(first | {"text": f"Edit {run} is about music. {first['text']}"}), *rows[1:]]
        )

    def added(run: int) -> str:
        more = (
            first | {"id": f"new {n}", "text": f"{n} {first['text'][: 500 + 200 * n]}"}
            for n in range(run + 1)
        )
        return "\n".join([*map(json.dumps, more), *rows])

    (site / "site_templates").mkdir()
    for work, path, content, target in [
        ("title edit", spec, f'title = "Title {{}}"\n{SOURCE}'.format, 0.5),
        ("template edit", site / "site_templates" / "custom.css", "h1 {{ order: {} }}".format, 0.5),
        # Two seeds may give one map, so the title tells their pages apart.
        ("changed seed", spec, f'title = "Seed {{0}}"\n{SOURCE}[map]\nseed = 1{{0}}'.format, 2),
        ("changed stop word", spec, lambda run: f'{SOURCE}[text]\nstop_words = "{WORDS[run]}"', 2),
        ("changed document", table, edited, 2),
        ("added document", table, added, 1),
    ]:
        shown, written = zip(*(saved(page, said, path, content(run)) for run in range(5)), strict=True)
        report(work, median(shown), target)
        report("  until it is written", median(written))

    def live_view(run: int) -> None:
        open_url(f"{page}?{urlencode({'live': 'view', 'step': f'delete:{WORDS[run]}'})}").read()

    saved(page, said, spec, SOURCE)  # gives the last stop word back
    report("a view on demand", median_seconds(live_view))


@contextmanager
def watching(site: Path) -> Iterator[tuple[str, Iterator[str]]]:
    """Once it has built: its address, and the lines that it goes on to print."""
    command = [*SOMSITE, "watch", "--port", "0"]
    with subprocess.Popen(command, cwd=site, stderr=subprocess.PIPE, encoding="utf-8") as watch:
        try:
            said = iter(watch.stderr or ())
            address = next(said).split()[1]
            wait_for_build(said)
            yield address, said
        finally:
            watch.terminate()
            watch.communicate()


def main() -> None:
    with news_site(__doc__) as site:
        report = reporter(site)
        with watching(site) as (address, said):
            measure(site, f"{address}news.html", said, report)


if __name__ == "__main__":
    main()
