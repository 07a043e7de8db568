"""After each mishap the last good site is whole, and the next build gives the bytes of a clean one."""

import errno
import os
import shutil
from pathlib import Path

import pytest

from generator.publish.output import site_lock
from generator.runtime.progress import Reporter
from tests.projects import SOURCE, SPEC, Project, articles

EAGER_WORKERS = """
from generator.runtime import workers
workers._WORTH_WORKERS_SECONDS = workers._MOST_UNSAVED_SECONDS = 0
"""
EAGER_FORKS = """
from generator.runtime import forks
from generator.text.tokens import tokenizing
forks._SECONDS_A_PROCESS, tokenizing._FEWEST_TOGETHER = 1e-12, 1
"""
DIE_AT = """
import os, pathlib, generator.build.site, generator.runtime.cache
calls = iter(range({call}))
real = {function}
def dying(*arguments):
    return os._exit(9) if next(calls, None) is None else real(*arguments)
{function} = dying
"""
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX resource limits")


def edit(project):
    project.write("queries/news.toml", 'title = "Edited"\n' + SPEC)
    project.write_articles(articles(16))


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    elsewhere = Project(tmp_path_factory.mktemp("clean"))
    elsewhere.write("queries/news.toml", SPEC)
    elsewhere.write_articles(articles())
    elsewhere.run("build", "--workers", "1")
    edit(elsewhere)
    elsewhere.run("build", "--workers", "1")
    return elsewhere.output()


@pytest.fixture
def good(project, clean):
    """The last good site, before an edit. After the test, a build must give the clean bytes."""
    project.run("build")
    before = project.output()
    edit(project)
    yield before
    project.run("build")
    assert project.output() == clean


@pytest.mark.parametrize(
    ("function", "call"),
    [
        ("generator.runtime.cache._note_use", 2),
        ("generator.build.site.compute", 0),
        ("os.fsync", 0),
        ("pathlib.Path.replace", 0),
        ("pathlib.Path.replace", 1),
        ("pathlib.Path.replace", 2),
    ],
)
def test_killed_at_any_stage(project, good, clean, function, call):
    project.spawn("build", before=DIE_AT.format(function=function, call=call), status=9)
    left = project.output()
    assert all(left[name] in (good[name], clean[name]) for name in good)


@posix
def test_a_disk_that_fills_in_mid_write(project, good):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))"
    result = project.spawn("build", before=full, status=1, PYTHONDONTWRITEBYTECODE="1")
    assert "cannot write output/news.html" in result.stderr
    assert project.output() == good


def test_read_only_output(project, good, monkeypatch):
    real_open = Path.open

    # Permissions would not bind the root user, whom CI runs as.
    def guarded(path, mode="r", *arguments, **options):
        if "w" in mode and path.parent.name == "output":
            raise OSError(errno.EROFS, "Read-only file system")
        return real_open(path, mode, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", guarded)
        assert "output/news.html: Read-only file system" in project.run("build", status=1).stderr
    assert project.output() == good


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"junk" * 1000,
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + bytes(len(data) - 8192),
        lambda data: data.replace(b"football", b"fooTball"),
        lambda data: data.replace(b"value BLOB", b"va,ue BLOB"),
    ],
    ids=["overwritten", "cut short", "zeroed", "a changed byte", "a changed schema"],
)
def test_a_damaged_cache(project, good, clean, damage):
    project.run("build")
    cache = project.root / ".somsite" / "cache.sqlite"
    cache.write_bytes(damage(cache.read_bytes()))
    project.run("build")
    assert project.output() == clean
    assert "map unchanged" in project.run("build").stderr


def test_a_file_in_place_of_the_cache(project, good):
    shutil.rmtree(project.root / ".somsite")
    project.write(".somsite", "not a folder")


def test_a_lost_worker(project, good):
    dying = EAGER_WORKERS + "import os; workers._call_all = lambda *_: os._exit(9)"
    assert "a worker process died" in project.spawn("build", "--workers", "2", before=dying, status=1).stderr
    assert project.output() == good


def test_two_builds_take_turns(project, good, clean):
    with site_lock(project.root, Reporter()):
        builds = [project.start("build") for _ in range(2)]
        assert all("waiting for another build" in build.stderr.readline() for build in builds)
        assert project.output() == good
    messages = [build.communicate(timeout=120)[1] for build in builds]
    assert [build.returncode for build in builds] == [0, 0]
    assert sum("map unchanged" in message for message in messages) == 1
    assert project.output() == clean


@pytest.mark.parametrize("eager", [EAGER_WORKERS, EAGER_FORKS], ids=["processes", "forks"])
def test_workers_give_the_same_bytes(project, clean, good, eager):
    project.spawn("build", "--workers", "3", before=eager)
    assert project.output() == clean


def test_a_dask_cluster_gives_the_same_bytes(project, clean, good):
    distributed = pytest.importorskip("distributed", reason="needs the `cluster` extra")
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        project.spawn("build", "--cluster", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > 0
    assert project.output() == clean


@pytest.mark.parametrize("method", ["auto", "sano"])
def test_forks_give_the_same_focuses_and_record(project, method):
    project.write("queries/news.toml", f'method = "{method}"\n{SOURCE}')
    project.write_articles(articles(45))
    built = []
    for workers in ("1", "3"):
        project.spawn("build", "--workers", workers, before=EAGER_FORKS)
        built.append((project.output(), (project.root / "map-records" / "news.json").read_bytes()))
        for folder in (".somsite", "map-records"):
            shutil.rmtree(project.root / folder)
    assert built[0] == built[1]
