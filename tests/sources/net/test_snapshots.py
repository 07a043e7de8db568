import errno
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from generator.errors import SomsiteError
from generator.sources.net import snapshots
from tests.loopback import article, reply


@pytest.fixture
def server(serve):
    return serve({"/a": reply(article("owls"), ETag='"1"'), "/b": article("wrens"), "/c": reply(status=500)})


@pytest.fixture
def again(read, server):
    """After a first build."""

    def run(**options):
        server.requests.clear()
        return read.urls(*map(server.url, ["/a", "/b", "/c", "/d"]), **options)

    run.first = run()
    assert len(run.first.documents) == 2
    return run


@pytest.fixture
def later(monkeypatch):
    now = time.time()
    return lambda seconds: monkeypatch.setattr(
        snapshots.Snapshot, "seconds_old", property(lambda s: now + seconds - s.fetched)
    )


def test_a_rebuild_makes_no_request_even_without_the_cache(read, server, again):
    shutil.rmtree(read.root / ".somsite")
    assert again() == again(offline=True) == again.first
    assert again() == again.first
    assert server.requests == []
    assert "under a minute old" in read.said


def test_offline_never_asks(read, server):
    [skipped] = read.urls(server.url("/a"), offline=True, refresh=True).skipped
    assert "offline" in skipped.reason
    assert server.requests == []


def test_refresh_is_conditional_and_takes_changes(server, again):
    server.routes["/a"] = lambda request: reply(
        status=304 if request.headers["If-None-Match"] == '"1"' else 500
    )
    server.routes["/b"] = article("larks")
    found = again(refresh=True)
    assert [document.title for document in found.documents] == ["About owls", "About larks"]
    assert again() == found


def test_age_decides_what_is_asked_again(read, server, again, later):
    later(3.5 * 86_400)
    again(fetch={"max_age": "7d"})
    assert server.paths == ["/robots.txt", "/c"]
    assert "3 days old" in read.said
    again(fetch={"max_age": "2 days"})
    assert len(server.paths) == 5


@pytest.mark.parametrize(
    "outage",
    [
        reply(status=503),
        reply("<title>Just a moment...</title>", status=403),
        reply(status=403, cf_mitigated="challenge"),
        f'<title>Under maintenance</title><meta name="robots" content="noindex"><p>{"We are at work. " * 20}',
        lambda _: None,
        "",
        "<p>Back soon</p>",
        "<p>Please enable JavaScript</p>",
    ],
)
def test_an_outage_never_replaces_a_good_page(read, server, again, outage):
    server.routes["/a"] = outage
    assert again(refresh=True) == again.first
    assert "using its snapshot" in read.said
    assert again(offline=True) == again.first


def test_after_a_total_outage_the_next_build_tries_again(read, server):
    server.routes["/robots.txt"] = reply(status=503)
    assert read.urls(server.url("/a")).documents == ()
    del server.routes["/robots.txt"]
    assert len(read.urls(server.url("/a")).documents) == 1


@pytest.mark.parametrize("damage", [lambda d: d[:-9], lambda d: b"", lambda d: d.replace(b'"url"', b'"uri"')])
def test_a_damaged_snapshot_is_kept_aside_and_fetched_again(read, server, damage):
    first = read.urls(server.url("/a"))
    [path] = read.snapshots
    path.write_bytes(damaged := damage(path.read_bytes()))
    assert read.urls(server.url("/a")) == first
    assert "damaged" in read.said
    assert [aside.read_bytes() for aside in path.parent.glob("*.damaged")] == [damaged]


def test_stored_snapshots_of_format_1_open(read):
    shutil.copytree(Path(__file__).parent / "format-1", read.root / "snapshots")
    [document] = read.urls("http://127.0.0.1:35077/owls", offline=True).documents
    assert document.title == "About owls"
    assert document.text.startswith("Part 0 of this article is about owls, and says enough of owl")


def test_a_newer_format_is_refused_and_left_alone(read, again):
    for path in read.snapshots:
        path.write_bytes(b"somsite-snapshot 2\nanything")
    with pytest.raises(SomsiteError, match="upgrade somsite"):
        again(refresh=True)
    assert {path.read_bytes() for path in read.snapshots} == {b"somsite-snapshot 2\nanything"}


def test_a_full_disk_leaves_the_snapshots_whole(server, again, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    server.routes["/b"] = article("larks")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(SomsiteError, match="No space left"):
        again(refresh=True)
    assert again(offline=True) == again.first


def test_two_builds_at_once(read, again):
    with ThreadPoolExecutor(2) as pool:
        builds = [pool.submit(read, {"type": "urls", "path": "urls.txt"}, refresh=True) for _ in range(2)]
    assert [build.result() for build in builds] == [again.first] * 2
    assert again(offline=True) == again.first


COLLECT = """
import sys
from pathlib import Path
from generator.runtime import Runtime
from generator.runtime.cache import Cache
from generator.sources import collect
from generator.spec.model import Spec
fetch = {"delay": 0, "retries": 0}
spec = Spec.model_validate({"source": {"type": "urls", "path": "urls.txt"}, "fetch": fetch})
found = collect(spec, Runtime(Path(), cache=Cache(Path(".somsite"))))
print(len(found.documents), *{"numpy", "requests", "trafilatura", "lxml", "joblib"} & set(sys.modules))
"""


def test_a_warm_run_imports_nothing_heavy(read, again):
    command = [sys.executable, "-c", COLLECT]
    subprocess.run(command, cwd=read.root, check=True, capture_output=True)
    assert subprocess.run(command, cwd=read.root, check=True, capture_output=True).stdout.split() == [b"2"]


def test_a_killed_fetch_resumes(read, serve):
    def kill(_request):
        deadline = time.monotonic() + 20
        while not read.snapshots and time.monotonic() < deadline:
            time.sleep(0.01)
        process.kill()

    quick, fatal = serve({"/": article("owls")}), serve({"/": kill})
    read.write("urls.txt", f"{quick.url('/')}\n{fatal.url('/')}")
    process = subprocess.Popen([sys.executable, "-c", COLLECT], cwd=read.root)
    assert process.wait(60) != 0
    fatal.routes["/"] = article("wrens")
    assert len(read.urls(quick.url("/"), fatal.url("/")).documents) == 2
    assert quick.paths.count("/") == 1
