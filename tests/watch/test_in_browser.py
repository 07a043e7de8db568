import re

from playwright.sync_api import expect

from tests.browser import LOADED
from tests.projects import SOURCE, SPEC, articles
from tests.topics import reviews
from tests.watch.editing import edit, press, save

CHAIN = "delete:violin/merge:Kicks %26 crumbs=bread,football/enlarge:telescope"


def shows(page, steps):
    expect(page.locator(LOADED)).to_have_attribute("data-steps", steps)


def test_each_kind_of_save_reloads_and_keeps_the_view(project, watcher, page):
    problems = []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.goto(f"{watcher.url}news.html#/delete:violin?q=flour")
    shows(page, "delete:violin")
    project.write("queries/news.toml", 'title = "Edited"\n' + SPEC)
    expect(page).to_have_title(re.compile("Edited"))
    project.write("site_templates/custom.css", "body { word-spacing: 3px }")
    expect(page.locator("body")).to_have_css("word-spacing", "3px")
    project.write_articles(
        [{key: text.replace("bread", "bagel") for key, text in row.items()} for row in articles()]
    )
    expect(page.get_by_text("bagel").locator("visible=true").first).to_be_visible()
    shows(page, "delete:violin")
    assert page.url.endswith("#/delete:violin?q=flour")
    (project.root / "queries" / "news.toml").rename(project.root / "queries" / "later.toml")
    expect(page).to_have_url(watcher.url)
    project.write("site.toml", 'title = "Our gallery"')
    expect(page).to_have_title(re.compile("Our gallery"))
    assert problems == []


def test_new_pages_that_a_delete_takes_are_listed_by_title(project, start_watch, page):
    project.write("queries/news.toml", SPEC + 'start = "delete:violin"')
    project.run("build")
    watcher = start_watch()
    watcher.until()
    page.goto(f"{watcher.url}news.html")
    expect(page.locator("#somsite-notes")).to_have_count(0)
    project.write_articles([*articles(), articles(16)[-1] | {"title": "A <b>new</b> bow"}])
    expect(page.locator("#somsite-notes")).to_contain_text("left out by delete:violin: 'A new bow'")


def test_an_error_shows_over_the_last_good_page_until_it_is_mended(project, watcher, page):
    page.goto(f"{watcher.url}news.html")
    good, errors = project.output(), page.locator("#somsite-errors")
    for name, broken, told, mended in [
        ("queries/news.toml", 'titel = "<b>"\n' + SPEC, "did you mean 'title'", SPEC),
        ("site_templates/map.html", "\n{% if %}", "map.html, line 2", '{% extends "somsite/map.html" %}'),
        ("site.toml", "title = ", "site.toml: not valid TOML", ""),
    ]:
        project.write(name, broken)
        assert told in watcher.until()
        expect(errors).to_contain_text(told)
        shows(page, "")
        assert project.output() == good
        project.write(name, mended)
        assert "error" not in watcher.until()
        expect(errors).to_have_count(0)


def test_a_spec_that_is_broken_from_the_start_recovers(project, start_watch, page):
    project.run("build")
    project.write("queries/news.toml", "titel = 1")
    page.goto(f"{start_watch().url}news.html")
    expect(page.locator("#somsite-errors")).to_contain_text("titel")
    expect(page.frame_locator("iframe").locator("html[data-ready]")).to_be_attached()
    project.write("queries/news.toml", SPEC)
    shows(page, "")


def test_any_chain_is_trained_and_can_be_kept(project, watcher, page):
    page.goto(f"{watcher.url}news.html#/{CHAIN}")
    shows(page, re.compile("enlarge:telescope$"))
    expect(page.locator("html")).to_have_attribute("data-layout", "trained")
    press(page, "Keep this view")
    page.get_by_label("Or offer it under a title").fill("Mine")
    edit(page, "Offer this view")
    shows(page, re.compile("enlarge:telescope$"))
    press(page, "Keep this view")
    edit(page, "Open the map like this")
    shows(page, "")
    save(page, watcher)
    assert {region["keyword"] for region in project.export()["regions"]} == {"Kicks & crumbs", "telescope"}
    assert 'title = "Mine"' in (project.root / "queries" / "news.toml").read_text()


def test_the_editor_speaks_the_pages_language_and_is_in_no_frame(project, watcher, page):
    project.write("queries/news.toml", f"{SPEC}[page]\nlanguage = 'ja'")
    watcher.until()
    page.goto(f"{watcher.url}news.html#/?region=bread")
    press(page, "名前を変更")
    page.get_by_label("新しい名前").fill("Violin")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("すでにあります")
    page.get_by_label("新しい名前").fill("<b>パン</b>")
    edit(page, "名前を変更")
    expect(page.locator(".content h2")).to_contain_text("<b>パン</b>")

    project.write("output/frame.html", '<iframe src="news.html" width="900" height="600"></iframe>')
    page.goto(f"{watcher.url}frame.html")
    expect(page.frame_locator("iframe").locator(LOADED)).to_be_attached()
    expect(page.frame_locator("iframe").locator("#somsite-editor")).to_have_count(0)


def test_a_draft_searches_by_the_index_of_the_page_that_follows_it(project, watcher, page):
    # With a folder in the page's place the build fails at its end, so the draft stays.
    (project.root / "output" / "news.html").unlink()
    project.write("output/news.html/kept", "")
    page.goto(f"{watcher.url}news.html#/?q=zeppelin")
    expect(page.locator("html[data-ready]")).to_have_attribute("data-found", "0")
    rows = articles()
    rows[0]["text"] += " A zeppelin."
    project.write_articles(rows)
    expect(page.locator("html[data-ready]")).to_have_attribute("data-found", "1")
    expect(page.locator("#data-words")).to_have_count(0)


def test_a_filter_is_mapped_by_the_server_and_can_be_kept(project, start_watch, page):
    project.write("queries/news.toml", f'{SOURCE}facets = ["rating"]\n[feedback]\nvariants = 8')
    project.write_articles(reviews())
    watcher = start_watch()
    watcher.until()
    for steps, layout in (("map:,.rating,1/enlarge:refund", "trained"), ("map:seller,.rating,1", "kept")):
        page.goto(f"{watcher.url}news.html#/{steps}")
        shows(page, steps)
        expect(page.locator("html")).to_have_attribute("data-layout", layout)
    page.goto(f"{watcher.url}news.html#/map:,.rating,1")
    press(page, "Keep this view")
    edit(page, "Open the map like this")
    expect(page.locator("html")).to_have_attribute("data-pages", "60")
