"""The watch loop."""

import gc
import signal
import threading
import time
import webbrowser
from contextlib import closing, suppress
from importlib import import_module

from generator.runtime import Runtime
from generator.watch.changes import Alarm
from generator.watch.server import serving
from generator.watch.session import Session
from generator.watch.state import Broadcast

# Network drives send no events, so the files are also looked at now and then, for a small share of the time.
_LOOK_EVERY_SECONDS = 2.0
_REST_PER_SECOND_LOOKING = 50


def watch(runtime: Runtime, port: int | None, *, open_browser: bool = False) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    session = Session(runtime, Broadcast())
    with (
        suppress(KeyboardInterrupt),
        serving(session, port) as address,
        closing(Alarm(session.own_folders)) as alarm,
    ):
        runtime.reporter.say(f"serving {address} (Ctrl-C stops)")
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        while True:
            started = time.monotonic()
            survey = session.survey()
            rest = max(_LOOK_EVERY_SECONDS, (time.monotonic() - started) * _REST_PER_SECOND_LOOKING)
            alarm.follow(session.followed)
            if session.update(*survey):
                _warm_up()
                gc.collect()  # the maps that were replaced; a build itself hardly ever collects
                runtime.reporter.say("watching for changes")
            alarm.wait(rest)
    for name in session.unsaved:
        runtime.reporter.say(f"note: the edits of {name} were not saved")


def _warm_up() -> None:
    """A first build from the cache imports nothing heavy, which the first edit would then wait for."""
    import_module("generator.page.payload")
    import_module("generator.atlas")
