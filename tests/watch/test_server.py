import json
import socket
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from generator.watch import server


def test_it_gives_out_only_output_and_views_and_only_to_its_own_pages(project, watcher):
    project.write("output/extra/note.txt", "public")
    project.write("output/.hidden", "private")
    (project.root / "output" / "link.csv").symlink_to(project.root / "articles.csv")
    assert watcher.get("/extra/note.txt") == (200, "public")
    outside = [
        "/../articles.csv",
        "/%2e%2e/articles.csv",
        "/queries/news.toml",
        "/link.csv",
        "/.hidden",
        "/extra/",
        "/%00",
    ]
    assert {watcher.get(path)[0] for path in outside} == {404}

    assert watcher.get("/news.html", Host="localhost:1234")[0] == 200
    assert {
        watcher.get("/news.html", Host=host)[0] for host in ("example.org", "127.0.0.1.example.org", "")
    } == {403}
    assert watcher.get("/news.html?live=view", Sec_Fetch_Site="cross-site")[0] == 403

    status, message = watcher.get("/news.html?live=view&step=delete:telescop3")
    assert (status, "telescope" in message) == (422, True)
    assert watcher.get("/news.html?live=view" + "&step=enlarge:bread" * 33)[0] == 422
    assert json.loads(watcher.get("/news.html?live=view&step=delete:bread")[1])

    assert "EventSource" in watcher.get("/news.html")[1]
    served = project.output()
    assert not any(b"EventSource" in data or b"connect-src" in data for data in served.values())
    project.run("build")
    assert project.output() == served

    busy = project.spawn("watch", "--port", str(urlsplit(watcher.url).port), status=2)
    assert "choose another --port" in busy.stderr
    assert watcher.interrupt() == 0


@pytest.mark.parametrize(("platform", "reuses"), [("linux", True), ("win32", False)])
def test_it_sets_no_option_that_would_share_a_busy_port(monkeypatch, platform, reuses):
    monkeypatch.setattr(server, "sys", SimpleNamespace(platform=platform))
    with server._listen(None, [0]) as listener:
        assert bool(listener.socket.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR)) == reuses
        assert not listener.socket.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT)
