"""The map, the panel and the four steps, in Chromium."""

from itertools import combinations, pairwise

import pytest
from playwright.sync_api import expect

from tests.browser import pass_frames, settle
from tests.projects import TOPICS

ALL = dict.fromkeys(TOPICS, 15)


def without(*keywords):
    return {keyword: count for keyword, count in ALL.items() if keyword not in keywords}


def test_a_cell_shows_its_keywords_and_links(reader, news):
    page, exported = reader.open(news), news.export()
    page.get_by_label("Flat view").click()
    settle(page)
    box = page.locator("canvas").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.3, box["y"] + box["height"] * 0.88)
    hovered = page.get_by_role("tooltip").locator("b").inner_text()
    page.mouse.down()
    page.mouse.up()
    expect(reader.panel.locator("h2")).to_have_text(hovered)
    cell = int(page.url.rpartition("cell=")[2])
    assert cell // exported["cols"] == exported["rows"] - 1
    assert hovered.split(" · ") == exported["cells"][cell]["keywords"]

    cell = exported["documents"][0]["cell"]
    reader.open(news, f"#/?cell={cell}")
    links = {link.get_attribute("href") for link in reader.panel.locator(".pages a").all()}
    assert links == {each["url"] for each in exported["documents"] if each["cell"] == cell}


def test_a_label_opens_its_region_and_a_title_its_page(reader, news):
    page = reader.open(news)
    page.locator(".label", has_text="bread").click()
    expect(reader.panel.get_by_role("button", name="Delete")).to_contain_text("15 pages")
    expect(reader.panel.locator(".pages li")).to_have_count(15)
    reader.press("bread 3")
    expect(reader.panel.locator(".text")).to_contain_text("bread and the")
    expect(reader.panel.locator(".pages .title")).to_contain_text(["bread"] * 5)
    assert "example.org" in reader.panel.locator(".heading").inner_text()


@pytest.mark.parametrize("kind", ["enlarge", "delete", "focus"])
def test_a_step_shows_the_retrained_map(reader, news, kind):
    reader.open(news)
    reader.open_region("bread")
    reader.press(kind)
    reader.reaches(f"{kind}:bread")
    exported = news.export(f"{kind}:bread")["documents"]
    assert {row["title"]: int(row["cell"]) for row in reader.saved_rows()} == {
        each["title"]: each["cell"] for each in exported
    }


def test_regions_are_picked_merged_and_named(reader, news):
    page, cells = reader.open(news), news.export()["cells"]
    a, b = next((a["region"], b["region"]) for a, b in pairwise(cells) if a["region"] != b["region"])
    reader.open_region(a)
    reader.press("Merge")
    page.locator(".label", has_text=b).click()
    page.get_by_label("Name of the result").fill(next(iter(without(a, b))))
    expect(page.get_by_role("alert")).to_contain_text("Another region")
    page.get_by_label("Name of the result").fill("a/b, 100% = 🎻")
    reader.press("Merge · 30 pages")
    step = f"merge:a%2Fb%2C 100%25 %3D 🎻={a},{b}"
    reader.reaches(step)
    page.reload()
    reader.reaches(step)
    assert reader.regions() == without(a, b) | {"a/b, 100% = 🎻": 30}
    expected = {each["title"]: (each["cell"], each["region"]) for each in news.export(step)["documents"]}
    assert {row["title"]: (int(row["cell"]), row["region"]) for row in reader.saved_rows()} == expected


@pytest.mark.parametrize(
    ("step", "regions"),
    [
        ("delete:violin", without("bread", "violin")),
        ("enlarge:violin", without("bread")),
        ("merge:both=violin,football", {"both": 30, "telescope": 15}),
    ],
)
def test_a_chain_that_was_not_precomputed_is_arranged_in_the_page(reader, news, step, regions):
    page = reader.open(news, f"#/delete:bread/{step}")
    reader.reaches(f"delete:bread/{step}", "kept")
    expect(page.get_by_role("status")).to_have_text(f"{sum(regions.values())} pages")
    assert reader.regions() == regions


def test_a_step_after_a_focus(reader, news):
    reader.open(news, "#/delete:bread/focus:VIOLIN/delete:rosin")
    reader.reaches("delete:bread/focus:VIOLIN/delete:rosin", "kept")
    expected = {
        each["title"] for each in news.export("delete:bread", "focus:violin", "delete:rosin")["documents"]
    }
    assert 0 < len(expected) < 15
    assert {row["title"] for row in reader.saved_rows()} == expected


def test_history_and_links_restore_view_selection_and_search(reader, news):
    page = reader.open(news)
    reader.press("Arts")
    reader.reaches("focus:violin")
    page.get_by_role("button", name="Undo").click()
    reader.reaches("")
    page.go_back()
    reader.reaches("focus:violin")
    page.get_by_role("searchbox").press_sequentially("cello")
    settle(page)
    expect(reader.panel.locator("h2")).to_contain_text("found")
    title = reader.panel.locator(".pages .title").first.inner_text()
    reader.press(title)
    expect(reader.panel.locator("h2")).to_have_text(title)
    reader.open(news, "#" + page.url.partition("#")[2])
    reader.reaches("focus:violin")
    expect(reader.panel.locator("h2")).to_have_text(title)
    expect(page.get_by_role("searchbox")).to_have_value("cello")


@pytest.mark.parametrize(
    "address",
    ["#/delete:%E0%A4", "#/explode:bread", "#/focus:nothing", "#/merge:bread", "#/?cell=9999&page=x&by=y"],
)
def test_a_garbled_address_shows_the_first_view(reader, news, address):
    reader.open(news, address)
    reader.reaches("")
    assert reader.regions() == ALL


def test_zoom_reveals_labels_that_never_overlap(reader, build):
    page = reader.open(
        build("[map]\nregions = 'keyword'\n[text]\nweighting = 'frequency'\n[feedback]\nvariants = 0")
    )
    for _ in range(2):
        boxes = page.locator(".label").evaluate_all(
            "all => all.map(one => one.getBoundingClientRect().toJSON())"
        )
        assert len(boxes) > 3
        for a, b in combinations(boxes, 2):
            assert (
                a["right"] <= b["x"] or b["right"] <= a["x"] or a["bottom"] <= b["y"] or b["bottom"] <= a["y"]
            )
        page.get_by_label("Zoom in").click()
        page.locator(".label.cell").first.wait_for()


def test_an_enlarged_region_names_its_main_subregions(reader, news):
    for keyword in TOPICS:
        page = reader.open(news, f"#/enlarge:{keyword}")
        [region] = (
            each for each in news.export(f"enlarge:{keyword}")["regions"] if each["keyword"] == keyword
        )
        main = {part["keyword"] for part in region["subregions"] if part["size"] >= 3 and not part["mixed"]}
        assert main <= set(page.locator(".label b").all_inner_texts())


def test_an_idle_page_draws_nothing(reader, news):
    reader.page.add_init_script(
        "const clear = WebGL2RenderingContext.prototype.clear; window.drawn = 0;"
        "WebGL2RenderingContext.prototype.clear = function (mask) { drawn++; clear.call(this, mask); };"
    )
    page = reader.open(news)
    drawn = page.evaluate("drawn")
    pass_frames(page, 30)
    assert 0 < drawn == page.evaluate("drawn")


def test_zooms_add_up_however_quickly_they_come(reader, news):
    places = []
    for batches in ([1, 1], [2]):
        page = reader.open(news)
        for clicks in batches:
            page.get_by_label("Zoom out").evaluate("(button, n) => { while (n--) button.click() }", clicks)
            settle(page)
        places.append(page.locator(".label.region", has_text="bread").bounding_box())
    assert places[0] == places[1]


def test_scripts_are_told_while_the_panel_fills_in(reader, news):
    page = reader.open(news)
    page.evaluate("""() => new MutationObserver(() => {
        const reasons = document.querySelectorAll(".reasons").length;
        if (!document.documentElement.hasAttribute("data-loading")) window.reasonsAtEnd ??= reasons;
    }).observe(document.documentElement, {attributeFilter: ["data-loading"]})""")
    page.get_by_role("searchbox").fill("bread")
    settle(page)
    assert page.evaluate("reasonsAtEnd") == 15


@pytest.mark.parametrize("count", [1, 2])
def test_the_smallest_maps_are_drawn(reader, build, count):
    page = reader.open(
        build(rows=[{"title": f"lonely lighthouse {i}", "text": "keeper lamp"} for i in range(count)])
    )
    page.locator(".label").first.click()
    expect(reader.panel.get_by_role("button", name="Delete")).to_be_disabled()
    expect(reader.panel.locator(".pages li")).to_have_count(count)


def test_a_served_page_keeps_its_camera_across_a_reload(reader, news):
    reader.page.add_init_script("window.somsiteLive = {}")
    page = reader.open(news)
    label = page.locator(".label.region", has_text="bread")
    fitted = label.get_attribute("style")
    page.get_by_label("Zoom out").click()
    expect(label).not_to_have_attribute("style", fitted)
    moved = label.get_attribute("style")
    page.reload()
    expect(label).to_have_attribute("style", moved)
