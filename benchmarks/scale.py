"""Time, memory and page size as the collection grows tenfold. Needs a POSIX system."""

import os
import random
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from builds import write_table_site
from options import shared_option
from rebuild import SOMSITE
from samples import Row, read


def recombined(shared: Path, count: int) -> list[Row]:
    """Real posts; beyond their number, a title and the halves of two posts from one group."""
    rows, chooser = read(shared / "corpora/full/newsgroups.jsonl.gz"), random.Random(0)
    if count <= len(rows):
        return chooser.sample(rows, count)
    groups = defaultdict(list)
    for row in rows:
        groups[row["label"]].append(row)
    made = []
    for number in range(count):
        first = chooser.choice(rows)
        a, b = first["text"], chooser.choice(groups[first["label"]])["text"]
        made.append(
            {"id": number, "title": first["title"], "text": f"{a[: len(a) // 2]}\n{b[len(b) // 2 :]}"}
        )
    return made


def main() -> None:
    options = shared_option(__doc__)
    options.add_argument("sizes", type=int, nargs="*", default=[1_000, 10_000, 100_000])
    arguments = options.parse_args()
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            write_table_site(site := Path(folder), recombined(arguments.shared, size))
            started = time.perf_counter()
            _, status, usage = os.wait4(subprocess.Popen([*SOMSITE, "build"], cwd=site).pid, 0)
            assert status == 0
            seconds, page = time.perf_counter() - started, (site / "output/map.html").stat().st_size
            print(
                f"{size:,}: {seconds:.1f} s, peak {usage.ru_maxrss / 1e6:.2f} GB, page {page / 1e6:.2f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
