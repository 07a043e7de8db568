"""Every method, step and local source through the Python API, small and large, to find the slowest."""

import csv
import html
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import openpyxl
from options import shared_option
from samples import Row, sample

from generator import Document, map_spec, map_texts

COLUMNS = ("id", "title", "text")


@contextmanager
def timing(work: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    print(f"  {work} {time.perf_counter() - started:.2f}", end="", flush=True)


def time_method(rows: list[Row], method: str, folder: Path) -> None:
    with timing(f"{method}: first view"):
        first = map_texts([Document(*(str(row[key]) for key in COLUMNS)) for row in rows], method=method)
        a, b, *_ = (region.keyword for region in first.regions)
    for step in (f"enlarge:{a}", f"delete:{a}", f"focus:{a}", f"merge:both={a},{b}"):
        with timing(step.partition(":")[0]):
            first.apply(step)
    with timing("widget"):
        first.widget()
    with timing("page"):
        first.save(folder / "map.html")
    print(f" ({(folder / 'map.html').stat().st_size / 1e6:.1f} MB)")


def write_sources(rows: list[Row], site: Path) -> dict[str, str]:
    """The same texts in each kind of file; returns each path's source type."""
    table = [COLUMNS, *(["".join(filter(str.isprintable, str(row[key]))) for key in COLUMNS] for row in rows)]
    with (site / "rows.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(table)
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for line in table:
        sheet.append(line)
    workbook.save(site / "rows.xlsx")
    items = []
    for number, (_, title, text) in enumerate(table[1:]):
        title, text = html.escape(title), html.escape(text)
        items.append(
            f"<item><guid>{number}</guid><title>{title}</title><description>{text}</description></item>"
        )
        for kind, content in {
            "md": f"# {title}\n\n{text}",
            "html": f"<title>{title}</title><p>{text}",
        }.items():
            (site / kind).mkdir(exist_ok=True)
            (site / kind / f"{number}.{kind}").write_text(content, "utf-8")
    (site / "feed.xml").write_text(f"<rss version='2.0'><channel>{''.join(items)}</channel></rss>", "utf-8")
    return {"rows.csv": "table", "rows.xlsx": "table", "md": "files", "html": "files", "feed.xml": "feed"}


def main() -> None:
    shared = shared_option(__doc__).parse_args().shared
    for size in (200, 5000):
        rows = sample(shared, "newsgroups", seed=3, size=size)
        print(f"{size:,} documents, in seconds")
        with tempfile.TemporaryDirectory() as folder:
            site = Path(folder)
            for method in ("auto", "sano", "yasukawa"):
                time_method(rows, method, site)
            for path, kind in write_sources(rows, site).items():
                spec = site / f"site-{path}/queries/map.toml"
                spec.parent.mkdir(parents=True)
                spec.write_text(f'[source]\ntype = "{kind}"\npath = "../../{path}"\n', "utf-8")
                with timing(path):
                    assert map_spec(spec, offline=True).regions
            print()


if __name__ == "__main__":
    main()
