"""Reading the same papers from each kind of file, from an empty cache."""

import csv
import html
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import docx
import openpyxl
from options import shared_option
from samples import recombined

from generator.runtime import Runtime
from generator.runtime.workers import Workers
from generator.sources import collect
from generator.spec.load import load_spec

Paper = dict[str, Any]

# The opening of a file, each paper's part, and the end.
EXPORTS = {
    "papers.ris": (
        "",
        "TY  - JOUR\nTI  - {Title}\nAU  - {Authors}\nPY  - {Year}\nAB  - {Abstract}\nDO  - {DOI}\nER  -\n\n",
        "",
    ),
    "papers.bib": (
        "",
        "@article{{p{n},\n title = {{{Title}}},\n author = {{{Authors}}},\n year = {Year},\n"
        " doi = {{{DOI}}},\n abstract = {{{Abstract}}}\n}}\n",
        "",
    ),
    "papers.nbib": (
        "",
        "PMID- {n}\nDP  - {Year}\nTI  - {Title}\nLID - {DOI} [doi]\nAB  - {Abstract}\nFAU - {Authors}\n\n",
        "",
    ),
    "savedrecs.txt": (
        "FN Clarivate\nVR 1.0\n",
        "PT J\nAF {Authors}\nTI {Title}\nAB {Abstract}\nPY {Year}\nDI {DOI}\nER\n\n",
        "EF",
    ),
    "feed.xml": (
        "<rss version='2.0'><channel>",
        "<item><guid>{n}</guid><title>{Title}</title><description>{Abstract}</description></item>",
        "</channel></rss>",
    ),
}
FILES = {
    "md": "---\ntitle: '{Title}'\ndate: {Year}-01-02\n---\n{Abstract}\n\n[Next]({next}.md)\n",
    "rst": "{Title}\n" + "=" * 300 + "\n\n:date: {Year}-01-02\n\n{Abstract}\n",
    "html": "<html><title>{Title}</title><body><main><p>{Abstract}<p><a href='{next}.html'>Next</a></main>",
    "ipynb": '{{"cells": [{{"cell_type": "markdown", "source": ["# {Title}\\n", "{Abstract}"]}}]}}',
}


def papers(shared: Path, count: int) -> list[Paper]:
    def plain(text: str) -> str:
        return html.escape(" ".join(text.translate(dict.fromkeys(map(ord, "{}\\'\""))).split()))

    return [
        {"Title": f"{plain(row['title'])} {n}", "Abstract": plain(row["text"]), "Year": 1990 + n % 30}
        | {"Authors": f"Name{n % 900}, A.", "DOI": f"10.5555/{n}", "n": n, "next": f"p{n + 1}"}
        for n, row in enumerate(recombined(shared, "ohsumed", count))
    ]


def write_csv(path: Path, rows: list[Paper]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])


def write_workbook(path: Path, rows: list[Paper]) -> None:
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for line in (rows[0], *(row.values() for row in rows)):
        sheet.append(list(line))
    workbook.save(path)


def write_csl(path: Path, rows: list[Paper]) -> None:
    items = (
        {"id": row["n"], "type": "article-journal", "title": row["Title"], "abstract": row["Abstract"]}
        | {"author": [{"literal": row["Authors"]}], "issued": {"date-parts": [[row["Year"]]]}}
        for row in rows
    )
    path.write_text(json.dumps(list(items)), "utf-8")


def write_word_files(folder: Path, rows: list[Paper]) -> None:
    folder.mkdir()
    document = docx.Document()
    heading, paragraph = document.add_heading(), document.add_paragraph()
    for row in rows:
        heading.text, paragraph.text = row["Title"], row["Abstract"]
        document.save(str(folder / f"{row['n']}.docx"))


def write_export(path: Path, rows: list[Paper]) -> None:
    opening, each, end = EXPORTS[path.name]
    path.write_text(opening + "".join(map(each.format_map, rows)) + end, "utf-8")


def write_files(folder: Path, rows: list[Paper]) -> None:
    folder.mkdir()
    for row in rows:
        (folder / f"p{row['n']}.{folder.name}").write_text(FILES[folder.name].format_map(row), "utf-8")


WRITERS: dict[str, Callable[[Path, list[Paper]], None]] = {
    "papers.csv": write_csv,
    "papers.xlsx": write_workbook,
    "papers.json": write_csl,
    **dict.fromkeys(EXPORTS, write_export),
    **dict.fromkeys(FILES, write_files),
    "docx": write_word_files,
}


def reading_seconds(name: str, rows: list[Paper], site: Path) -> float:
    WRITERS[name](site / name, rows)
    kind = "feed" if name == "feed.xml" else "table" if "." in name else "files"
    (spec := site / "map.toml").write_text(f'[source]\ntype = "{kind}"\npath = "{name}"\n', "utf-8")
    started = time.perf_counter()
    found = collect(load_spec(spec), Runtime(site, workers=Workers(other_threads_wait=True)))
    assert len(found.documents) == len(rows), found.skipped
    return time.perf_counter() - started


def main() -> None:
    options = shared_option(__doc__)
    options.add_argument("--only", choices=WRITERS, action="append")
    arguments = options.parse_args()
    small, large = (papers(arguments.shared, count) for count in (400, 20_000))
    for name in arguments.only or WRITERS:
        with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
            seconds = reading_seconds(name, small, Path(one)), reading_seconds(name, large, Path(other))
        print(f"{name:<14} 400: {seconds[0]:.2f} s   20,000: {seconds[1]:.1f} s", flush=True)


if __name__ == "__main__":
    main()
