import re

from playwright.sync_api import expect

from tests.browser import LOADED
from tests.projects import SOURCE, SPEC, articles
from tests.topics import reviews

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
    # A request that is still on its way when the map goes would be logged as an error.
    expect(page.get_by_text("Keep this view")).to_be_visible()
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


def test_any_chain_is_trained_and_its_lines_keep_it(project, watcher, page):
    page.goto(f"{watcher.url}news.html#/{CHAIN}")
    shows(page, re.compile("enlarge:telescope$"))
    expect(page.locator("html")).to_have_attribute("data-layout", "trained")
    page.get_by_text("Keep this view").click()
    start, views = page.locator("#somsite-keep pre").all_inner_texts()
    assert start == 'start = ["delete:violin", "merge:Kicks & crumbs=bread,football", "enlarge:telescope"]'

    project.write("queries/offered.toml", SPEC + views)
    assert "error" not in watcher.until()
    project.write("queries/news.toml", SPEC + start)
    shows(page, "")
    expect(page.get_by_text("Kicks & crumbs").locator("visible=true").first).to_be_visible()
    assert {region["keyword"] for region in project.export()["regions"]} == {"Kicks & crumbs", "telescope"}


def test_the_lines_are_in_the_pages_language_and_never_those_of_another_view(project, watcher, page):
    project.write("queries/news.toml", f"{SPEC}[page]\nlanguage = 'ja'")
    watcher.until()
    page.goto(f"{watcher.url}news.html#/delete:violin")
    expect(page.get_by_text("この表示を残す")).to_be_visible()
    project.write("site_templates/languages/ja.toml", "[watch]\nkeep_view = 'この地図を残す'")
    page.get_by_text("この地図を残す").click()
    stale = page.evaluate("""() => new Promise(done => {
        const lines = () => document.querySelector("#somsite-keep")?.textContent;
        document.addEventListener("somsite:view", () => done(lines()));
        location.hash += "/delete:bread";
    })""")
    assert stale is None
    expect(page.locator("#somsite-keep[open]")).to_contain_text("delete:bread")


def test_back_does_not_replay_steps_that_start_has_taken(project, watcher, page):
    page.goto(f"{watcher.url}news.html")
    for keyword in ("violin", "bread"):
        page.locator(".places b").get_by_text(keyword, exact=True).click()
        page.locator(".steps").get_by_role("button", name="Delete").click()
    shows(page, "delete:violin/delete:bread")
    page.get_by_text("Keep this view").click()
    expect(page.locator("#somsite-keep")).to_contain_text("delete:bread")
    project.write("queries/news.toml", SPEC + "\n".join(page.locator("#somsite-keep pre").all_inner_texts()))
    shows(page, "")
    page.go_back()
    expect(page.get_by_role("alert")).to_have_text("The region “bread” is no longer on this map.")
    expect(page).to_have_url(re.compile(r"#/$"))
    expect(page.locator("html")).to_have_attribute("data-pages", "30")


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
    assert '\\"rating: 1\\"' in watcher.get("/news.html?live=keep&step=map:,.rating,1")[1]
