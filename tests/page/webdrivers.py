"""Firefox and WebKit as Debian packages them, which Playwright cannot drive. Both speak WebDriver."""

import json
import os
import signal
import socket
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from tests.browser import PATIENCE, eventually, require

FIREFOX_SETTINGS = {"marionette.port": 0, "network.dns.disabled": True, "ui.prefersReducedMotion": 1}
GTK_SETTINGS = "[Settings]\ngtk-enable-animations=0\n"


@contextmanager
def running(command, home):
    folders = {f"XDG_{kind}_HOME": str(home) for kind in ("CONFIG", "CACHE", "DATA")}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    environment = os.environ | folders | {"HOME": str(home), "TMPDIR": str(home)}
    with subprocess.Popen(command, env=environment, start_new_session=True, **quiet) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def firefox(home):
    """Through Marionette, the protocol under geckodriver, which Debian lacks."""
    program = require("firefox-esr", "firefox-esr")
    settings = (
        f"user_pref({json.dumps(key)}, {json.dumps(value)});\n" for key, value in FIREFOX_SETTINGS.items()
    )
    (home / "user.js").write_text("".join(settings))
    names = {"url": "Navigate", "execute/sync": "ExecuteScript", "actions": "PerformActions"}

    def receive():
        length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
        return json.loads(stream.read(int(length)))

    def send(command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{names.get(command, command)}", parameters]).encode()
        link.sendall(b"%d:%s" % (len(message), message))
        _, _, error, result = receive()
        assert not error, error
        return (result or {}).get("value")

    with running([program, "--headless", "--marionette", "--no-remote", "--profile", home], home):
        port = eventually((home / "MarionetteActivePort").read_text, "Firefox did not start")
        with (
            socket.create_connection(("127.0.0.1", int(port)), PATIENCE) as link,
            link.makefile("rb") as stream,
        ):
            receive()
            send("NewSession")
            yield send


@contextmanager
def webkit(home):
    programs = [require("xvfb-run", "xvfb xauth"), "-a", require("WebKitWebDriver", "webkit2gtk-driver")]
    (home / "gtk-3.0").mkdir()
    (home / "gtk-3.0" / "settings.ini").write_text(GTK_SETTINGS)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def post(path, **parameters):
        with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as link:
            link.request("POST", path, json.dumps(parameters).encode())
            reply = link.getresponse()
            value = json.load(reply)["value"]
        assert reply.status == 200, value
        return value

    with running([*programs, f"--port={port}"], home):
        session = eventually(lambda: post("/session", capabilities={}), "WebKit did not start")["sessionId"]
        yield lambda command, **parameters: post(f"/session/{session}/{command}", **parameters)
