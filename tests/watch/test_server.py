import html
import json
import re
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
    assert not any(
        b"EventSource" in data or b"connect-src" in data or b"somsite-editor" in data
        for data in served.values()
    )
    project.run("build")
    assert project.output() == served

    busy = project.spawn("watch", "--port", str(urlsplit(watcher.url).port), status=2)
    assert "choose another --port" in busy.stderr
    assert watcher.interrupt() == 0


def test_only_its_own_page_may_edit(project, watcher):
    state = json.loads(
        html.unescape(re.search(r'somsite-state" hidden>(.*)</div>', watcher.get("/news.html")[1])[1])
    )
    own = {"Origin": watcher.url.rstrip("/"), "Somsite_Secret": state["secret"]}

    def post(headers=own, **request):
        return watcher.get(
            "/news.html?live=edit", json.dumps({"version": state["version"], **request}), **headers
        )

    for other in (
        {"Origin": own["Origin"]},
        {"Somsite_Secret": state["secret"]},
        own | {"Somsite_Secret": "gué"},
        own | {"Origin": "null"},
        own | {"Origin": "http://127.0.0.1:1"},
        own | {"Origin": "http://example.org", "Host": "example.org"},
    ):
        assert post(other, action="hide", regions=["bread"])[0] == 403
    assert post(own | {"Content_Length": "99999999"}, action="save")[0] == 413
    assert post(action="write")[0] == post(action="move", documents=[-1])[0] == 400
    assert post(action="hide", regions=["absent"])[0] == post(action="keep", steps=["x"])[0] == 422
    assert post(action="move", regions=["bread"], documents=[60])[0] == 409
    assert post(action="hide", regions=["bread"])[0] == 200
    assert post(action="save") == (409, '{"phrase": "page_outdated"}')
    assert state["secret"].encode() not in b"".join(project.output().values())
    assert watcher.interrupt() == 0
    assert "edits of news.html were not saved" in watcher.until("not saved")


@pytest.mark.parametrize(("platform", "reuses"), [("linux", True), ("win32", False)])
def test_it_sets_no_option_that_would_share_a_busy_port(monkeypatch, platform, reuses):
    monkeypatch.setattr(server, "sys", SimpleNamespace(platform=platform))
    with server._listen(None, [0]) as listener:
        assert bool(listener.socket.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR)) == reuses
        assert not listener.socket.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT)
