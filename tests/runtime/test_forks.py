import os
import sys
import threading
import time
from contextlib import suppress

import pytest

from generator.runtime.forks import Forks
from generator.runtime.workers import Workers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
HERE = os.getpid()
LONG = 100  # seconds
FORKS = Forks(2, other_threads_wait=True)


class Large:
    pass


@pytest.fixture
def meeting(tmp_path):
    def meeting():
        """Returns once two processes have come, so that neither can take all the items."""
        (tmp_path / str(os.getpid())).touch()
        deadline = time.monotonic() + 60
        while len(list(tmp_path.iterdir())) < 2 and time.monotonic() < deadline:
            time.sleep(0.005)

    return meeting


def test_copies_share_the_work_and_return_the_very_same_shared_objects(meeting):
    shared, other = Large(), Large()

    def work(number):
        meeting()
        return number**2, os.getpid(), shared, other

    results = dict(FORKS.map(work, range(20), LONG, [shared]))
    assert {number: result[0] for number, result in results.items()} == {n: n**2 for n in range(20)}
    assert len({process for _, process, *_ in results.values()}) == 2
    for _, process, first, second in results.values():
        assert first is shared
        assert (second is other) == (process == HERE)


def test_what_a_lost_copy_took_is_done_here(meeting):
    def work(number):
        meeting()
        return -number if os.getpid() == HERE else os._exit(9)

    assert FORKS.each(work, range(200), LONG) == [-number for number in range(200)]


def test_an_error_in_a_copy_is_raised_here():
    with FORKS.ahead(lambda: int("x"), LONG) as result, pytest.raises(ValueError, match="invalid literal"):
        result()


def test_work_goes_on_where_no_copy_can_be_made(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert FORKS.each(str, range(3), LONG) == ["0", "1", "2"]


def test_only_long_work_gets_a_copy():
    for seconds, is_here in ((0.01, True), (LONG, False)):
        with FORKS.ahead(os.getpid, seconds) as result:
            assert (result() == HERE) == is_here


def test_an_interrupt_leaves_no_copy_running(meeting, tmp_path):
    with suppress(KeyboardInterrupt), FORKS.ahead(lambda: (meeting(), time.sleep(LONG)), LONG):
        meeting()
        raise KeyboardInterrupt
    [copy] = {int(path.name) for path in tmp_path.iterdir()} - {HERE}
    with pytest.raises(ProcessLookupError):
        os.kill(copy, 0)


def test_a_program_that_has_since_started_a_thread_is_not_forked():
    forks, done = Workers(2).forks, threading.Event()
    threading.Thread(target=done.wait).start()
    try:
        assert forks.count == 1
    finally:
        done.set()


def test_a_later_copy_can_take_an_earlier_one_s_result():
    with FORKS.ahead(os.getpid, LONG) as first, FORKS.ahead(lambda: (first(), os.getpid()), LONG) as second:
        assert len({*second(), HERE}) == 3
