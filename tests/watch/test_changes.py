import json
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.browser import eventually
from tests.projects import SPEC, articles

FOLDER_SPEC = '[source]\ntype = "files"\npath = "../notes"\n[feedback]\nvariants = 0\n'


def write_notes(project, count):
    for row in articles(count):
        project.write(f"notes/{row['id']}.txt", row["text"])


def test_one_save_gives_one_rebuild_of_one_map(project, watcher):
    project.write("queries/other.toml", SPEC)
    assert "building news" not in watcher.until()
    spec = project.root / "queries" / "news.toml"
    project.write("queries/news.toml.tmp", 'title = "Renamed over"\n' + SPEC).replace(spec)
    said = watcher.until()
    assert (said.count("building"), said.count("map unchanged")) == (1, 1)
    assert watcher.stays_quiet()
    backup = spec.rename(spec.with_name("news.toml~"))
    project.write("queries/news.toml", 'title = "Written anew"\n' + SPEC)
    backup.unlink()
    assert "removed" not in watcher.until()
    assert b"Written anew" in project.output()["news.html"]
    assert watcher.stays_quiet()


def test_it_follows_files_that_come_and_go_but_not_reads_or_swap_files(project, watcher):
    project.write("queries/notes.toml", FOLDER_SPEC)
    assert "error" in watcher.until()
    write_notes(project, 3)
    watcher.until("12 notes mapped")
    watcher.until()

    for path in project.root.glob("*/*.t*"):
        path.read_bytes()
    for scratch in ("notes/.a.txt.swp", "notes/a.txt~", "notes/#a.txt#", "queries/.news.toml.swp", "README"):
        project.write(scratch, "scratch")
    assert watcher.stays_quiet()

    project.write("notes/deep/er/new.txt", articles()[-1]["text"])
    assert "building news" not in watcher.until("13 notes mapped")
    shutil.rmtree(project.root / "notes")
    write_notes(project, 4)
    watcher.until("16 notes mapped")
    (project.root / "notes" / "bread-0.txt").unlink()
    watcher.until("15 notes mapped")
    (project.root / "queries" / "notes.toml").rename(project.root / "queries" / "moved.toml")
    watcher.until("removed output/notes.html")
    assert project.output().keys() == {"index.html", "news.html", "moved.html"}


@pytest.fixture
def slow_site():
    """Serves an article at each path, but only while `open` is set."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            server.open.wait(60)
            text = next((row["text"] for row in articles() if self.path == f"/{row['id']}"), None)
            self.send_response(200 if text else 404)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(
                f"<html><title>{self.path}</title><article><p>{text}</p></article></html>".encode()
            )

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.open = [], threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_save_during_a_build_is_not_lost_and_fetches_nothing_again(project, start_watch, slow_site):
    names = [*(row["id"] for row in articles(2)), "gone"]
    project.write("urls.txt", "\n".join(f"http://127.0.0.1:{slow_site.server_port}/{name}" for name in names))
    spec = '[source]\ntype = "urls"\npath = "../urls.txt"\n[fetch]\ndelay = 0\n[map]\n'
    project.write("queries/news.toml", spec)
    watcher = start_watch()
    watcher.until("building news")
    project.write("queries/news.toml", f'title = "Meanwhile"\n{spec}seed = 1')
    slow_site.open.set()
    assert "8 pages mapped" in watcher.until()
    assert "8 pages mapped" in watcher.until()
    assert b"Meanwhile" in project.output()["news.html"]
    assert len(slow_site.asked) == len(set(slow_site.asked))


def children(pid):
    return [
        child for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()
    ]


def running(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "zombie" not in status.read_text()


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="finds the workers in /proc")
def test_ctrl_c_leaves_nothing_running(project):
    eager = (
        "import os; os.setsid(); from generator.runtime import workers; "
        "workers._WORTH_WORKERS_SECONDS = workers._MOST_UNSAVED_SECONDS = 0"
    )
    process = project.start("watch", "--port", "0", "--workers", "2", before=eager)
    next(line for line in process.stderr if "watching" in line)
    workers = eventually(lambda: children(process.pid), "no worker started")
    os.killpg(process.pid, 2)  # as a terminal does: to the whole group
    assert process.communicate(timeout=30)[1] == ""
    assert process.returncode == 0
    eventually(lambda: not any(map(running, workers)), "a worker still runs")


def test_added_documents_load_the_page_once_each_and_make_one_edition(project, watcher):
    with urlopen(f"{watcher.url}news.html?live=events", timeout=60) as events:
        versions = (json.loads(line[5:])["version"] for line in events if line.startswith(b"data:"))
        before = next(versions)
        project.write_articles(articles() + articles(16)[15:16])
        assert "61 pages mapped (1 new)" in watcher.until()
        draft = next(version for version in versions if version != before)
    assert draft in watcher.get("/news.html")[1]
    project.write_articles(articles() + articles(17)[15:17])
    assert "62 pages mapped (2 new)" in watcher.until()
    assert watcher.stays_quiet()
    watched = project.output()
    shutil.rmtree(project.root / ".somsite")
    project.run("build")
    assert project.output() == watched
