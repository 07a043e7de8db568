"""Fixtures that drive the Chromium found on PATH, and ways to wait."""

import os
import shutil
import time
import zlib
from contextlib import suppress

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
PATIENCE = 90  # seconds
LOADED = "html[data-ready]:not([data-loading])"


def eventually(attempt, what):
    """Its first result that is true."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(ConnectionRefusedError, FileNotFoundError, ProcessLookupError):
            if result := attempt():
                return result
        time.sleep(0.05)
    raise TimeoutError(what)


def pass_frames(page, count):
    page.evaluate("async count => { while (count--) await new Promise(requestAnimationFrame) }", count)


def settle(page):
    """Until the panel has filled in and the map has followed. Call it before a read that does not wait."""
    page.wait_for_selector(LOADED)
    # One frame to measure and draw, one for what that changes, and one to reach the screen.
    pass_frames(page, 3)


def page_parameter(document_id):
    """The part of an address that opens a document, by the checksum of its id alone."""
    return f"page={np.base_repr(zlib.crc32(document_id.encode()), 36).lower()}"


def find_chromium():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def require(program, packages):
    """Its path. Without it the test is skipped, except in CI."""
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    return shutil.which(program) or stop(f"no {program} on PATH: `apt-get install {packages}` installs it")


@pytest.fixture(scope="session")
def browser():
    require(find_chromium() or "chromium", "chromium fonts-noto-cjk")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=find_chromium())
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1100, "height": 700}, reduced_motion="reduce") as context:
        yield context.new_page()
