"""The focus and the cursor, which must stay in sight."""

from itertools import pairwise

from playwright.sync_api import expect

from tests.browser import settle
from tests.projects import articles


def enter(page, control):
    page.keyboard.press("Shift")
    expect(control).to_be_enabled()
    control.press("Enter")


def zoom_in(page):
    page.get_by_role("application").focus()
    for _ in range(4):
        page.keyboard.press("+")
    settle(page)


def test_the_focus_goes_to_the_heading_after_a_region_a_step_and_an_undo(reader, news):
    page = reader.open(news)
    for name, steps in (("bread", ""), ("Delete", "delete:bread"), ("Undo", "")):
        enter(page, page.locator(".panel, .trail").get_by_role("button", name=name).first)
        reader.reaches(steps)
        expect(reader.panel.locator("h2")).to_be_focused()


def test_the_list_takes_the_focus_after_a_jump_and_after_show_more(reader, news):
    page = reader.open(news, "#/?query=morning")
    enter(page, page.locator(".jumps").get_by_role("button", name="Pages"))
    expect(page.locator(".pages button").first).to_be_focused()
    enter(page, page.locator(".pages + .more"))
    expect(page.locator(".pages button").nth(25)).to_be_focused()


def test_the_cursor_stops_at_the_edge_and_the_camera_follows(reader, news):
    exported = news.export()
    cell = max(each["cell"] for each in exported["documents"] if each["cell"] < exported["cols"])
    page = reader.open(news, "#/?cell=0")
    zoom_in(page)
    for key in ["ArrowRight"] * (exported["cols"] + 2) + ["ArrowUp"]:
        page.keyboard.press(key)
    settle(page)
    assert page.url.endswith(f"cell={exported['cols'] - 1}")
    for _ in range(exported["cols"] - 1 - cell):
        page.keyboard.press("ArrowLeft")
    settle(page)
    expect(page.locator(f".label.cell[data-key='{cell}']")).to_be_in_viewport()


def test_enter_on_the_map_picks_in_a_merge(reader, news):
    page = reader.open(news, "#/?region=bread")
    reader.press("Merge")
    page.get_by_role("application").press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.get_by_role("checkbox", name="bread")).not_to_be_checked()
    page.keyboard.press("Enter")
    expect(page.get_by_role("checkbox", name="bread")).to_be_checked()
    assert page.url.endswith("#/?region=bread")


def test_a_search_brings_its_hits_into_view(reader, news):
    page = reader.open(news, "#/?cell=0")
    zoom_in(page)
    page.keyboard.press("ArrowDown")
    settle(page)
    expect(page.locator(".label.region")).not_to_have_count(4)
    page.get_by_role("searchbox").fill("morning")
    expect(page.locator(".label.region")).to_have_count(4)


def test_the_start_of_a_long_trail_stays_in_reach(reader, news):
    names = ["bread", *(f"a longer name {number}" for number in range(6))]
    page = reader.open(news, "#" + "".join(f"/merge:{new}={old}" for old, new in pairwise(names)))
    enter(page, page.get_by_label("All 6 steps"))
    expect(page.locator("#all-steps button")).to_have_count(6)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Whole map")).to_be_in_viewport(ratio=1)
    expect(page.locator("[aria-current=step]")).to_be_in_viewport(ratio=1)


def test_right_to_left_text_runs_right_to_left(reader, build):
    rows = articles()
    for row in rows[:15]:
        row["title"] = f"כדורגל {row['id']}!"
    page = reader.open(build("[feedback]\nvariants = 0", rows), "#/merge:ספורט!=football")
    starts_right = """element => {
        const text = document.createTreeWalker(element, NodeFilter.SHOW_TEXT).nextNode(), range = new Range();
        const [first, last] = [0, text.length - 1].map(at => {
            range.setStart(text, at);
            range.setEnd(text, at + 1);
            return range.getBoundingClientRect().x;
        });
        return first > last;
    }"""
    for selector in (".label b", ".trail b", ".places b"):
        assert page.locator(selector, has_text="ספורט").evaluate(starts_right), selector
    reader.open_region("ספורט!")
    assert page.locator(".heading h2").evaluate(starts_right)
    assert page.locator(".pages .title").first.evaluate(starts_right)


def test_a_step_can_be_taken_the_moment_its_button_shows(reader, news):
    page = reader.open(news)
    page.evaluate("""() => new MutationObserver((_, observer) => {
        const button = document.querySelectorAll(".steps[aria-busy=true] button")[2];
        if (button) observer.disconnect(), button.click();
    }).observe(document.body, {childList: true, subtree: true})""")
    reader.open_region("bread")
    reader.reaches("delete:bread")
