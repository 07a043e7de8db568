"""400 pages on 40 loopback hosts that take 200 ms a reply: somsite, beside fetching them one by one."""

import tempfile
import time
from contextlib import ExitStack
from functools import partial
from itertools import pairwise
from pathlib import Path

import requests
from options import shared_option
from webpages import load_pages, serve, write_site

from generator.runtime import Runtime
from generator.sources import collect
from generator.spec.load import load_spec

HOSTS = 40
REPLY_SECONDS = 0.2


def wait_and_note(arrivals: list[float]) -> None:
    arrivals.append(time.perf_counter())
    time.sleep(REPLY_SECONDS)


def one_by_one(urls: list[str]) -> float:
    start = time.perf_counter()
    for url in urls:
        requests.get(url, timeout=20).raise_for_status()
    return time.perf_counter() - start


def main() -> None:
    parser = shared_option(__doc__)
    parser.add_argument("--delay", type=float, default=0.5, help="seconds between requests to one host")
    options = parser.parse_args()
    pages = load_pages(options.shared, "mixed")
    arrivals: list[list[float]] = [[] for _ in range(HOSTS)]
    with ExitStack() as stack, tempfile.TemporaryDirectory() as folder:
        servers = (serve(pages[n::HOSTS], partial(wait_and_note, arrivals[n])) for n in range(HOSTS))
        urls = [url for server in servers for url in stack.enter_context(server)]
        spec = load_spec(write_site(Path(folder), urls, options.delay))
        start = time.perf_counter()
        count = len(collect(spec, Runtime(Path(folder))).documents)
        read = time.perf_counter() - start
        arrived = max(map(max, arrivals)) + REPLY_SECONDS - start
        gap = min(later - earlier for host in arrivals for earlier, later in pairwise(host))
        peer = one_by_one(urls)
    print(f"{count} pages arrived in {arrived:.1f} s, and their text was extracted by {read:.1f} s")
    print(f"one by one: {peer:.1f} s, {peer / arrived:.1f} times as long")
    print(f"least gap on one host: {gap:.3f} s, for a delay of {options.delay} s")


if __name__ == "__main__":
    main()
