"""onnxruntime reports from native code, which Python's sockets never see. It does obey a proxy, so a proxy
on loopback receives whatever it sends, and a new home folder receives whatever it stores."""

import os
import select
import signal
import socket

import pytest

from tests.projects import SPEC

FIRST_REPORT_SECONDS = 15  # With its telemetry on, onnxruntime 1.32 first connects after about ten seconds.


@pytest.fixture
def proxy():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


@pytest.fixture
def home(project, model, proxy, tmp_path, monkeypatch):
    """The environment is emptied, since onnxruntime keeps quiet where a variable shows that it runs in CI."""
    project.write("queries/news.toml", f"{SPEC}[text]\nsemantic = '{model}'\n")
    folder = tmp_path / "home"
    folder.mkdir()
    for name in os.environ.keys() - {"PATH", "PYTHONPATH", "SYSTEMROOT"}:
        monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR"):
        monkeypatch.setenv(name, str(folder))
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
    return folder


def is_called(proxy, seconds=0):
    return bool(select.select([proxy], [], [], seconds)[0])


def test_a_build_with_a_model_sends_nothing_and_stores_no_device_id(project, proxy, home):
    assert "embedding: 60" in project.spawn("build").stderr
    assert not is_called(proxy)
    assert list(home.rglob("*")) == []


def test_watch_with_a_model_sends_nothing_and_stores_no_device_id(project, proxy, home):
    with project.start("watch", "--port", "0") as watch:
        try:
            assert any("embedding: 60" in line for line in watch.stderr)
            assert not is_called(proxy, FIRST_REPORT_SECONDS)
            assert watch.poll() is None
        finally:
            watch.send_signal(signal.SIGTERM)
    assert list(home.rglob("*")) == []
