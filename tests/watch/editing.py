"""Works the editor in a browser."""

from playwright.sync_api import expect

from tests.browser import settle


def press(page, button):
    settle(page)
    page.locator("#somsite-editor").get_by_role("button", name=button).first.click()


def edit(page, button):
    """Presses a button that changes the map, and waits for the page that shows it."""
    with page.expect_event("load", timeout=90_000):
        press(page, button)
    settle(page)


def save(page, watcher):
    press(page, "Save edits")
    expect(page.locator("#somsite-editor [role=status]")).to_have_text("Saved")
    assert "error" not in watcher.until()
