"""Fixtures that drive the Chromium found on PATH."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


def find_chromium():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def require(program, packages):
    """Its path. Without it the test is skipped, except in CI."""
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    return shutil.which(program) or stop(f"no {program} on PATH: `apt-get install {packages}` installs it")


@pytest.fixture(scope="session")
def browser():
    require(find_chromium() or "chromium", "chromium fonts-noto-cjk")
    with sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=find_chromium())
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1100, "height": 700}, reduced_motion="reduce") as context:
        yield context.new_page()
