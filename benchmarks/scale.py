"""Time, memory and page size as the collection grows tenfold. Needs a POSIX system."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from builds import write_table_site
from options import shared_option
from rebuild import SOMSITE
from samples import recombined


def main() -> None:
    options = shared_option(__doc__)
    options.add_argument("sizes", type=int, nargs="*", default=[1_000, 10_000, 100_000])
    arguments = options.parse_args()
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            write_table_site(site := Path(folder), recombined(arguments.shared, "newsgroups", size))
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
