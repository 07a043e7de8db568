"""Builds with little or nothing to do, beside `python -c "import sklearn.cluster"`."""

import gzip
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from options import shared_option

SOMSITE = [sys.executable, "-m", "generator"]
SOURCE = '[source]\ntype = "table"\npath = "../news.jsonl"\n'
MAPS = 50


@contextmanager
def news_site(description: str | None) -> Iterator[Path]:
    """A site with one map of 400 BBC articles."""
    corpus = shared_option(description).parse_args().shared / "corpora" / "quality" / "bbc-0.jsonl.gz"
    with tempfile.TemporaryDirectory() as folder:
        site = Path(folder)
        (site / "queries").mkdir()
        (site / "news.jsonl").write_bytes(gzip.decompress(corpus.read_bytes()))
        (site / "queries" / "news.toml").write_text(SOURCE, "utf-8")
        yield site


def median_seconds(work: Callable[[int], object], runs: int = 5) -> float:
    def timed(run: int) -> float:
        started = time.perf_counter()
        work(run)
        return time.perf_counter() - started

    return statistics.median(map(timed, range(runs)))


def command_seconds(command: list[str], site: Path, runs: int = 5) -> float:
    return median_seconds(lambda _: subprocess.run(command, cwd=site, check=True, capture_output=True), runs)


def reporter(site: Path) -> Callable[..., None]:
    """Measures the yardstick, and returns a function that prints a time beside it."""
    yardstick = command_seconds([sys.executable, "-c", "import sklearn.cluster"], site)

    def report(work: str, seconds: float, target: float | None = None) -> None:
        verdict = (
            f"  target {target}: {'met' if seconds <= target * yardstick else 'MISSED'}" if target else ""
        )
        print(f"{work:<32}{seconds:7.2f} s {seconds / yardstick:6.2f} of the yardstick{verdict}", flush=True)

    report("import sklearn.cluster", yardstick)
    return report


def main() -> None:
    with news_site(__doc__) as site:
        report, build = reporter(site), [*SOMSITE, "build"]
        report("--help", command_seconds([*SOMSITE, "--help"], site))
        report("first build", command_seconds(build, site, runs=1))
        report("nothing changed", command_seconds(build, site), 0.5)
        report("export", command_seconds([*SOMSITE, "export", "news"], site))
        for seed in range(1, MAPS):
            (site / "queries" / f"seed {seed}.toml").write_text(f"{SOURCE}[map]\nseed = {seed}", "utf-8")
        report(f"{MAPS - 1} more maps of the same texts", command_seconds(build, site, runs=1))
        report(f"{MAPS} maps, nothing changed", command_seconds(build, site))
        report(f"one of {MAPS}, nothing changed", command_seconds([*build, "news"], site))


if __name__ == "__main__":
    main()
