import queue
import signal
import threading
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

# Without its periodic look at the files, only watchdog's events can make these tests pass.
EVENTS_ONLY = "from generator.watch import run; run._LOOK_EVERY_SECONDS = 3600"
# On a busy machine a test may be held up between the writes of one save.
LONGER_SAVES = "from generator.watch import changes; changes._QUIET_SECONDS = 0.3"


class Watcher:
    """A real `somsite watch` process."""

    def __init__(self, project):
        self.process = project.start("watch", "--port", "0", before=f"{EVENTS_ONLY}; {LONGER_SAVES}")
        self.lines = queue.Queue()
        threading.Thread(target=lambda: list(map(self.lines.put, self.process.stderr)), daemon=True).start()
        self.url = self.until("serving").split()[1]

    def until(self, words="watching for changes"):
        """What it has said since the last call, up to a line with these words."""
        said = ""
        while words not in said:
            said += self.lines.get(timeout=90)
            assert "Traceback" not in said, said
        return said

    def stays_quiet(self):
        try:
            return not self.lines.get(timeout=1)
        except queue.Empty:
            return True

    def get(self, path, body=None, **headers):
        """With a body, it posts."""
        connection = HTTPConnection(urlsplit(self.url).netloc, timeout=60)
        connection.request(
            "POST" if body else "GET",
            path,
            body,
            headers={key.replace("_", "-"): value for key, value in headers.items()},
        )
        with connection.getresponse() as reply:
            return reply.status, reply.read().decode()

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(timeout=30)


@pytest.fixture
def start_watch(project):
    started = []

    def start():
        started.append(Watcher(project))
        return started[-1]

    yield start
    for watcher in started:
        watcher.process.terminate()
        watcher.process.wait(timeout=30)


@pytest.fixture
def watcher(start_watch):
    started = start_watch()
    started.until()
    return started
