"""The real web pages of the shared corpora, served on loopback. Run it to serve them until Ctrl-C."""

import csv
import io
import json
import tarfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from options import shared_option


@dataclass(frozen=True)
class WebPage:
    name: str  # such as mixed/example.html
    body: bytes
    content_type: str
    article: str | None  # the right main text, where it is known


def load_pages(shared: Path, folder: str = "") -> list[WebPage]:
    """All pages, or those of `mixed` or `japanese`."""
    with tarfile.open(shared / "corpora" / "webpages.tar.xz") as archive:
        files = {m.name.removeprefix("./"): file.read() for m in archive if (file := archive.extractfile(m))}
    truth = json.loads(files["ground-truth.json"])
    return [
        WebPage(
            row["file"],
            files[row["file"]],
            "text/html; charset=utf-8" if row["bytes_are"] == "utf-8" else "text/html",
            truth.get(Path(row["file"]).stem, {}).get("articleBody"),
        )
        for row in csv.DictReader(io.StringIO(files["index.tsv"].decode()), delimiter="\t")
        if row["file"].startswith(folder)
    ]


@contextmanager
def serve(pages: list[WebPage], on_request: Callable[[], None] = lambda: None) -> Iterator[list[str]]:
    """Yields the pages' addresses on a server of their own."""
    by_path = {f"/{page.name}": page for page in pages}

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            on_request()
            page = by_path.get(self.path)
            self.send_response(200 if page else 404)
            self.send_header("Content-Type", page.content_type if page else "text/plain")
            self.send_header("Content-Length", str(len(page.body) if page else 0))
            self.end_headers()
            self.wfile.write(page.body if page else b"")

        def log_message(self, *_: object, **__: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield [f"http://127.0.0.1:{server.server_port}{path}" for path in by_path]
        finally:
            server.shutdown()


def write_site(root: Path, urls: list[str], delay: float = 0) -> Path:
    """A site whose one map, `web`, lists these addresses. Returns its spec."""
    (root / "queries").mkdir(parents=True, exist_ok=True)
    (root / "queries" / "urls.txt").write_text("\n".join(urls), encoding="utf-8")
    spec = root / "queries" / "web.toml"
    spec.write_text(
        f'[source]\ntype = "urls"\npath = "urls.txt"\n\n[fetch]\ndelay = {delay}\n', encoding="utf-8"
    )
    return spec


def main() -> None:
    parser = shared_option(__doc__)
    parser.add_argument("site", type=Path, help="where to write a site that maps the pages")
    parser.add_argument("--folder", choices=["mixed", "japanese"], default="mixed")
    options = parser.parse_args()
    with serve(load_pages(options.shared, options.folder)) as urls:
        print(f"Serving {len(urls)} pages for {write_site(options.site, urls)}", flush=True)
        while True:
            time.sleep(60)


if __name__ == "__main__":
    main()
