"""The page on a small screen, by touch."""

import random
import time
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.browser import settle
from tests.projects import TOPICS

SIZES = [(320, 568), (390, 720), (844, 340)]
THREE_STEPS = "#/enlarge:football/delete:bread/enlarge:telescope"
BOXES = "all => all.map(one => ({...one.getBoundingClientRect().toJSON(), text: one.textContent}))"


@pytest.fixture
def page(browser):
    phone = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
    with browser.new_context(reduced_motion="reduce", **phone) as context:
        yield context.new_page()


@pytest.fixture(scope="module")
def crowded(build):
    """Twenty regions with long names."""
    chance = random.Random(0)
    topics = [["".join(chance.choices("bcdfgklmnp", k=11)) + "a" for _ in range(6)] for _ in range(20)]
    texts = [" ".join(words[:1] * 6 + chance.sample(words[1:], 3)) for words in topics for _ in range(6)]
    rows = [{"title": f"note {number}", "text": text} for number, text in enumerate(texts)]
    settings = "[map]\nregions = 'keyword'\nrows = 14\ncols = 14\n[text]\nweighting = 'frequency'"
    return build(f"{settings}\n[feedback]\nvariants = 0", rows)


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})


def swipe(page, x, start, end):
    touch = page.context.new_cdp_session(page)
    for step in range(7):
        point = {"x": x, "y": start + (end - start) * step / 6}
        touch.send(
            "Input.dispatchTouchEvent",
            {"type": "touchMove" if step else "touchStart", "touchPoints": [point]},
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def sheet_is(page, detent):
    expect(page.locator("html")).to_have_attribute("data-sheet", detent)
    settle(page)
    return page.locator(".panel").bounding_box()


def apart(a, b):
    return a["right"] <= b["x"] or b["right"] <= a["x"] or a["bottom"] <= b["y"] or b["bottom"] <= a["y"]


def test_the_sheet_drags_from_a_peek_to_full_height_and_back(reader, news):
    page = reader.open(news, "#/?q=morning")
    top = sheet_is(page, "half")["y"]
    swipe(page, 195, top + 250, top + 50)
    assert sheet_is(page, "full")["height"] > 700
    swipe(page, 195, 200, 350)
    assert sheet_is(page, "half")["y"] == top
    swipe(page, 195, top + 8, top + 200)
    assert sheet_is(page, "peek")["height"] < 150
    swipe(page, 195, 590, 30)
    sheet_is(page, "full")
    swipe(page, 195, 600, 300)
    page.wait_for_function("() => document.querySelector('.content').scrollTop > 100")
    assert page.url.endswith("#/?q=morning")


@pytest.mark.parametrize("size", [(390, 720), (320, 568), (195, 360)])
def test_a_search_shows_a_whole_result(reader, news, size):
    resize(reader.page, size)
    page = reader.open(news)
    assert page.locator(".stage").bounding_box()["height"] > size[1] / 3
    page.get_by_role("searchbox").tap()
    page.keyboard.type("morning")
    expect(reader.panel.locator("h2")).to_have_text("45 pages found")
    settle(page)
    expect(page.locator(".pages li").first).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("Enter")
    sheet_is(page, "half")
    expect(page.get_by_role("searchbox")).not_to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]
    page.get_by_label("Back", exact=True).tap()
    sheet_is(page, "peek")


def test_a_search_is_filtered_from_above_its_results(reader, news):
    page = reader.open(news, "#/?q=morning")
    chip, desks = page.get_by_role("button", name="Breakdown"), page.locator("[data-facet='.desk']")
    expect(chip).to_be_in_viewport(ratio=0.99)
    chip.tap()
    assert desks.bounding_box()["y"] < page.locator(".pages").bounding_box()["y"]
    assert reader.violations() == []
    desks.locator(".summary").tap()
    desks.locator(".values button", has_text="desk1").tap()
    expect(reader.panel.locator("h2")).to_have_text("30 pages found")
    chip.tap()
    expect(desks).to_have_count(0)


def test_the_sheet_clears_the_keyboard(reader, news):
    page = reader.open(news, "#/?q=morning")
    page.get_by_role("searchbox").tap()
    page.evaluate("""() => {
        Object.defineProperty(visualViewport, "height", {value: 420});
        visualViewport.dispatchEvent(new Event("resize"));
    }""")
    box = sheet_is(page, "full")
    assert (box["y"], box["y"] + box["height"]) == (8, 420)
    expect(page.locator(".pages li").first).to_be_in_viewport(ratio=0.99)


def test_a_tap_beside_a_label_opens_the_cell(reader, news):
    for topic in TOPICS:
        page = reader.open(news)
        box = page.locator(".label.region", has_text=topic).bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] + 3)
        page.wait_for_url("**#/?cell=*")
    reader.open(news).locator(".label.region", has_text="bread").tap()
    page.wait_for_url("**#/?region=bread")
    expect(page.get_by_role("button", name="Focus")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("size", SIZES)
def test_every_region_is_named_and_nothing_is_covered(reader, crowded, size):
    resize(reader.page, size)
    page = reader.open(crowded)
    labels = page.locator(".label.region").evaluate_all(BOXES)
    assert len(labels) == len(crowded.export()["regions"]) == 20
    [stage] = page.locator(".stage").evaluate_all(BOXES)
    for box in labels:
        assert stage["x"] <= box["x"] < box["right"] <= stage["right"]
        assert stage["y"] <= box["y"] < box["bottom"] <= stage["bottom"]
    assert all(apart(a, b) for a, b in combinations(labels, 2))
    assert all(apart(stage, box) for box in page.locator(".controls, .panel, .masthead").evaluate_all(BOXES))


def test_the_trail_can_be_read_and_tapped(reader, news):
    page = reader.open(news, THREE_STEPS)
    expect(page.locator(".trail li b")).to_have_text(["football", "bread", "telescope"])
    for part in page.locator(".trail :is(button, b)").all():
        expect(part).to_be_in_viewport(ratio=0.99)
        assert part.evaluate("part => part.scrollWidth <= part.clientWidth")
    resize(page, (260, 568))
    page.wait_for_function("() => innerWidth === 260")
    settle(page)
    page.get_by_label("All 3 steps").tap()
    page.locator("#all-steps").get_by_role("button", name="Delete bread").tap()
    expect(page.locator("html")).to_have_attribute("data-steps", "enlarge:football/delete:bread")


def test_the_merge_button_stays_in_reach(reader, crowded):
    page = reader.open(crowded)
    page.locator(".label.region").first.tap()
    sheet_is(page, "half")
    reader.press("Merge")
    page.locator(".merge .rows label").last.tap()
    expect(page.locator(".merge .primary")).to_be_in_viewport(ratio=1)


def test_a_region_shows_its_documents_first_and_the_rest_in_one_tap(reader, news):
    resize(reader.page, (375, 553))
    page = reader.open(news, "#/?region=bread")
    for control in (page.locator(".pages .title").first, *page.locator(".steps button").all()):
        expect(control).to_be_in_viewport(ratio=0.99)
    page.locator(".jumps").get_by_role("button", name="Breakdown").tap()
    bar = page.locator("[data-facet=date] .bin").first
    expect(bar).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".jumps [aria-current=true]")).to_have_text("Breakdown")
    page.get_by_label("Save").tap()
    assert reader.violations() == []


def test_a_filter_leaves_its_bar_in_place_and_map_these_in_sight(reader, news):
    page = reader.open(news)
    page.locator(".jumps").get_by_role("button", name="Breakdown").dispatch_event("click")
    sheet_is(page, "half")
    page.locator(".content").evaluate("content => { content.style.overflowAnchor = 'none' }")  # as in Safari
    bar = page.locator("[data-facet=date] .bin").first
    bar.tap()
    expect(page.locator(".filters").get_by_role("button", name="Map these")).to_be_in_viewport(ratio=1)
    expect(bar).to_be_in_viewport(ratio=0.5)
    reader.open(news, f"#{page.url.partition('#')[2]}")
    expect(page.locator(".pages .title").first).to_be_in_viewport(ratio=0.99)


def test_the_second_tap_of_a_double_tap_misses_the_rising_sheet(reader, news):
    page = reader.open(news)
    label = max(page.locator(".label.region").evaluate_all(BOXES), key=lambda box: box["y"])
    point = {"x": label["x"] + label["width"] / 2, "y": label["y"] + label["height"] / 2}
    touch, start = page.context.new_cdp_session(page), time.time()
    for delay in (0, 0.2):
        for kind, points in (("touchStart", [point]), ("touchEnd", [])):
            touch.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": start + delay}
            )
        assert sheet_is(page, "half")["y"] < point["y"]
    assert page.url.endswith(f"#/?region={label['text'].strip()}")
    assert page.evaluate("document.activeElement.closest('.panel :is(button, input, select)')") is None


def test_no_hover_sticks_after_a_tap(reader, news):
    button = reader.open(news).get_by_label("Zoom in")
    before = button.evaluate("button => getComputedStyle(button).backgroundColor")
    button.tap()
    expect(button).to_have_css("background-color", before)


def test_a_newcomer_is_told_what_this_is_and_finds_the_gallery(reader, news):
    page = reader.open(news)
    expect(page.get_by_text("60 pages · 4 regions · 2020–2022 · Queries: ")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Similar pages lie close together")).to_be_in_viewport(ratio=1)
    page.get_by_text("How to use this map").tap()
    expect(page.locator(".help")).to_contain_text("Flat view shows the map from above")
    page.get_by_role("link", name="All maps").tap()
    page.wait_for_url("**/output/index.html")
    alone = news.write("mailed.html", (news.root / "output" / "news.html").read_bytes())
    page.goto(alone.as_uri())
    page.wait_for_selector("html[data-ready]")
    expect(page.get_by_role("link", name="All maps")).to_have_count(0)
