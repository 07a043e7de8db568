"""Whole builds from an empty cache, each beside a peer that does only part of the job."""

import json
import random
import re
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from options import shared_option
from rebuild import SOMSITE, command_seconds
from samples import Row, read, sample
from webpages import load_pages, serve, write_site

ENGLISH, MULTILINGUAL = "all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2"  # BERTopic's defaults
# The work, its corpus and size, and the peer's model.
BESIDE_BERTOPIC = {
    "articles": ("English articles", "bbc", 400, ENGLISH),
    "abstracts": ("abstracts", "ohsumed", 400, ENGLISH),
    "titles": ("question titles", "stackoverflow", 400, ENGLISH),
    "german": ("German sentences", "gnad", 400, MULTILINGUAL),
    "more_german": ("German sentences", "gnad", 2500, MULTILINGUAL),
    "japanese_sentences": ("Japanese sentences", "jawikinews", 400, MULTILINGUAL),
}
JANOME_ALONE = """
import json
from janome.tokenizer import Tokenizer
tokenizer = Tokenizer()
for line in open("rows.jsonl", encoding="utf-8"):
    row = json.loads(line)
    list(tokenizer.tokenize(row["title"] + "\\n" + row["text"]))
"""
TRAFILATURA_ALONE = """
import pathlib, trafilatura
for path in pathlib.Path("pages").iterdir():
    trafilatura.extract(path.read_bytes())
"""


def write_table_site(site: Path, rows: list[Row], settings: str = "", method: str = "auto") -> None:
    (site / "queries").mkdir(exist_ok=True)
    with (site / "rows.jsonl").open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({key: row[key] for key in ("id", "title", "text")}) + "\n" for row in rows)
    (site / "queries/map.toml").write_text(
        f'method = "{method}"\n[source]\ntype = "table"\npath = "../rows.jsonl"\n{settings}', "utf-8"
    )


def cold_build(site: Path, *options: str, runs: int = 3) -> float:
    seconds = []
    for _ in range(runs):
        for folder in (".somsite", "snapshots", "map-records", "output"):
            shutil.rmtree(site / folder, ignore_errors=True)
        seconds.append(command_seconds([*SOMSITE, "build", *options], site, runs=1))
    return sorted(seconds)[runs // 2]


def report(work: str, ours: float, peer: str, theirs: float) -> None:
    print(f"{work}: {ours:.2f} s; {peer}: {theirs:.2f} s; {theirs / ours:.2f}× as fast", flush=True)


def sentences(shared: Path, corpus: str, size: int) -> list[Row]:
    texts = (row["text"] for row in read(shared / f"corpora/full/{corpus}.jsonl.gz"))
    found = [one for text in texts for one in re.split(r"(?<=[a-zß]{3}[.!?]) ", text) if 40 < len(one) < 250]
    return [{"id": n, "title": "", "text": one} for n, one in enumerate(random.Random(7).sample(found, size))]


def beside_bertopic(
    work: str, corpus: str, size: int, model: str, python: Path, shared: Path, site: Path
) -> None:
    rows = sentences(shared, corpus, size) if corpus == "gnad" else sample(shared, corpus, seed=7, size=size)
    write_table_site(site, rows)
    peer = [str(python), str(Path(__file__).with_name("bertopic_page.py")), "rows.jsonl", "peer.html", model]
    command_seconds(peer, site, runs=1)  # fetches the model and fills the caches
    theirs = command_seconds(peer, site, runs=1)
    report(f"{len(rows):,} {work}", cold_build(site), "BERTopic + datamapplot", theirs)


def web(count: int, shared: Path, site: Path) -> None:
    """The largest pages are nearly all English. All 400 have enough languages to get the sentence model."""
    pages = sorted(load_pages(shared, "mixed"), key=lambda page: -len(page.body))[:count]
    (site / "pages").mkdir()
    for number, page in enumerate(pages):
        (site / f"pages/{number}").write_bytes(page.body)
    alone = command_seconds([sys.executable, "-c", TRAFILATURA_ALONE], site, runs=3)
    with serve(pages) as urls:
        write_site(site, urls)
        report(f"{count} web pages", cold_build(site), "trafilatura.extract alone", alone)


def sano(shared: Path, site: Path) -> None:
    rows = sample(shared, "bbc", seed=7)
    write_table_site(site, rows)
    with_auto = cold_build(site)
    write_table_site(site, rows, method="sano")
    report("400 articles by sano", cold_build(site), "by auto", with_auto)


def posts(shared: Path, site: Path) -> None:
    for size, method in ((5000, "sano"), (6000, "auto")):
        write_table_site(site, sample(shared, "newsgroups", seed=7, size=size, topics=20), method=method)
        report(
            f"{size:,} posts by {method}", cold_build(site), "one worker", cold_build(site, "--workers", "1")
        )


def japanese(shared: Path, site: Path) -> None:
    rows = sample(shared, "livedoor", seed=7)
    write_table_site(site, rows)
    with_janome = cold_build(site)
    report(
        "400 Japanese texts",
        with_janome,
        "janome alone",
        command_seconds([sys.executable, "-c", JANOME_ALONE], site, 3),
    )
    write_table_site(site, rows, '[text]\ntokenizer = "mecab"\n')
    report("the same with mecab", cold_build(site), "the janome build", with_janome)


def scikit_learn(shared: Path, site: Path) -> None:
    """What its import adds to the libraries that every build loads."""
    write_table_site(site, sample(shared, "bbc", seed=7))
    loaded = "import scipy.cluster.hierarchy, scipy.ndimage, scipy.sparse"
    without, with_it = (
        command_seconds([sys.executable, "-c", code], site, runs=5)
        for code in (loaded, f"{loaded}, sklearn.cluster, sklearn.utils.extmath")
    )
    print(f"importing scikit-learn: {(with_it - without) / cold_build(site):.0%} of an English build")


def main() -> None:
    options = shared_option(__doc__)
    own = {benchmark.__name__: benchmark for benchmark in (scikit_learn, japanese, sano, posts)}
    own |= {"web": partial(web, 258), "languages": partial(web, 400)}
    options.add_argument("--only", choices=[*own, *BESIDE_BERTOPIC], action="append")
    options.add_argument("--peers", type=Path, help="a Python that has the `peers` group")
    arguments = options.parse_args()
    beside = {name: partial(beside_bertopic, *row, arguments.peers) for name, row in BESIDE_BERTOPIC.items()}
    benchmarks = own | (beside if arguments.peers else {})
    if missing := set(arguments.only or ()) - benchmarks.keys():
        options.error(f"{', '.join(sorted(missing))}: needs --peers")
    for name in arguments.only or benchmarks:
        with tempfile.TemporaryDirectory() as site:
            benchmarks[name](arguments.shared, Path(site))


if __name__ == "__main__":
    main()
