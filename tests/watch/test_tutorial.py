"""Follows the tutorial from start to end, in a terminal and in a browser."""

import re
import shlex
import shutil
from collections import Counter

from playwright.sync_api import expect

from tests.browser import settle
from tests.test_docs import DOCS, examples
from tests.watch.editing import edit, press, save


def run(project, commands):
    for line in commands.splitlines():
        command, _, target = line.partition(" > ")
        assert bool(project.run(*shlex.split(command)[1:]).stdout) == bool(target)


def open_region(page, name):
    settle(page)
    page.evaluate("location.hash = '#/'")
    settle(page)
    page.locator(".places b").get_by_text(re.compile(f"^({name})$")).click()


def test_the_tutorial(project, start_watch, page):
    shutil.rmtree(project.root / "queries")
    start, topic, *later = (code for _, code in examples("tutorial.md"))
    run(project, start.removesuffix("somsite watch --open\n"))
    watcher = start_watch()
    watcher.until()
    page.goto(watcher.url)
    page.get_by_role("link", name="Help desk").click()
    editor, spec = page.locator("#somsite-editor"), project.root / "queries" / "helpdesk.toml"
    written = spec.read_text()

    def named(button, name):
        press(page, button)
        editor.get_by_role("textbox").fill(name)

    open_region(page, "luggage|lost property")
    named("Rename", "Lost bags")
    edit(page, "Rename")
    open_region(page, "wifi")
    named("Merge regions", "Online")
    editor.get_by_label("app", exact=True).check()
    edit(page, "Merge regions")
    open_region(page, "offer|exclusive")
    edit(page, "Hide")
    assert "casino" not in page.locator("#viewer").inner_text()
    page.get_by_role("searchbox").fill("wheelchair")
    named("Make a topic", "Accessibility")
    edit(page, "Make a topic")
    page.get_by_role("searchbox").fill("plugged")
    settle(page)
    page.locator(".pages").get_by_role("checkbox").check()
    press(page, "Move to…")
    edit(page, "Lost bags")
    editor.get_by_text("Least certain documents").click()
    doubted = editor.locator(".doubts .document").first.text_content()
    press(page, "Keep in")
    expect(editor.locator(".doubts .document").first).not_to_have_text(doubted)
    assert spec.read_text() == written
    save(page, watcher)
    assert spec.read_text().startswith(written)

    with page.expect_event("load", timeout=90_000):
        spec.write_text(f"{spec.read_text()}\n{topic}")
    watcher.until()
    open_region(page, "Lost bags")
    page.locator(".steps").get_by_role("button", name="Focus").click()
    named("Keep this view", "Bags in detail")
    edit(page, "Offer this view")
    save(page, watcher)
    expect(editor.get_by_role("alert")).to_have_count(0)
    watcher.interrupt()

    run(project, "".join([*later, *(code for kind, code in examples("publishing.md") if kind == "sh")]))
    documents = project.export(name="helpdesk")["documents"]
    sizes = Counter(document["region"] for document in documents)
    assert len(documents) == 100
    assert {one["region"] for one in documents if "Left my phone" in one["title"]} == {"Lost bags"}
    assert min(sizes[name] for name in ("Lost bags", "Online", "Accessibility", "Late trains")) >= 8
    page.goto((project.root / "output" / "helpdesk.html").as_uri())
    expect(page.get_by_role("button", name="Bags in detail")).to_be_visible()
    expect(editor).to_have_count(0)
    assert "Least certain" not in page.content()


def test_the_manual_names_the_buttons_as_the_page_does():
    phrases = (DOCS.parent / "site_templates" / "languages" / "en.toml").read_text("utf-8")
    phrases = phrases.replace("{documents}", "documents")
    manual = "".join((DOCS / name).read_text("utf-8") for name in ("tutorial.md", "editing.md"))
    buttons = set(re.findall(r"\*\*(.+?)\*\*", manual))
    assert {button for button in buttons if f'= "{button}' not in phrases} == {"Help desk"}
