"""Back, Escape and the browser's history."""

import pytest
from playwright.sync_api import expect

from tests.browser import page_parameter, settle

SCROLL = "() => document.querySelector('.content').scrollTop"


def back(reader):
    reader.panel.get_by_label("Back", exact=True).click()


@pytest.mark.parametrize("leave", [back, lambda reader: reader.page.go_back()], ids=["button", "browser"])
def test_back_finds_the_same_place_in_the_list(reader, news, leave):
    page = reader.open(news, "#/?q=morning")
    reader.panel.locator(".pages + .more").click()
    result = page.locator(".pages button").nth(30)
    expect(page.locator(".reasons")).to_have_count(45)
    result.focus()
    scroll = page.evaluate(SCROLL)
    assert scroll > 500
    page.keyboard.press("Enter")
    page.locator(".heading").wait_for()
    leave(reader)
    expect(result).to_be_focused()
    page.wait_for_function(f"scroll => ({SCROLL})() === scroll", arg=scroll)


def test_back_leads_to_where_the_reader_came_from(reader, news):
    page = reader.open(news, "#/?cell=0")
    heading, titles = reader.panel.locator("h2"), []
    for control in (".content .chip", ".pages button", ".pages button", ".content .chip", "section .chip"):
        titles.append(heading.text_content())
        page.locator(control).first.click()
        settle(page)
        expect(heading).not_to_have_text(titles[-1])
    expect(heading).to_contain_text("found")
    for title in reversed(titles):
        back(reader)
        expect(heading).to_have_text(title)


def test_going_in_and_out_leaves_nothing_in_the_history(reader, news):
    page = reader.open(news)
    first = page.url
    reader.open_region("bread")
    reader.press("bread 3")
    page.locator(".pages button").first.click()
    for _ in range(3):
        page.keyboard.press("Escape")
    page.wait_for_url(first)
    page.go_back()
    page.wait_for_url("about:blank")


def test_back_keeps_a_filter_that_was_set_meanwhile(reader, news):
    page = reader.open(news)
    reader.open_region("bread")
    page.locator("[data-facet='.desk'] .summary").click()
    reader.panel.locator(".values button").first.click()
    page.locator(".filters").wait_for()
    filtered = page.url.replace("region=bread&", "")
    assert "#/?.desk=" in filtered
    back(reader)
    page.wait_for_url(filtered)


def test_back_from_a_shared_link_leads_outward(reader, news):
    page = reader.open(news, f"#/?region=bread&{page_parameter('bread-1')}")
    back(reader)
    page.wait_for_url("**#/?region=bread")
    back(reader)
    page.wait_for_url("**#/")


def test_back_in_a_frame_leaves_the_outer_page_alone(reader, news):
    reader.page.goto(
        news.write("outer.html", '<iframe src="output/news.html" width=900 height=600>').as_uri()
    )
    frame = reader.page.main_frame.child_frames[0]
    settle(frame)
    frame.locator(".label.region", has_text="bread").click()
    settle(frame)
    reader.page.evaluate("location.hash = 'later'")
    frame.get_by_label("Back", exact=True).click()
    expect(frame.locator(".places li")).to_have_count(4)
    assert reader.page.url.endswith("#later")


@pytest.mark.parametrize("dismissal", ["Escape", "Shift+Tab", "click"])
def test_the_save_menu_closes_alone(reader, news, dismissal):
    page = reader.open(news, "#/?region=bread")
    reader.press("Save")
    expect(page.locator("#save")).to_be_visible()
    page.mouse.click(5, 300) if dismissal == "click" else page.keyboard.press(dismissal)
    expect(page.locator("#save")).to_be_hidden()
    assert page.url.endswith("#/?region=bread")


def test_undoing_map_these_gives_back_the_search_and_the_filters(reader, news):
    page = reader.open(news, "#/?q=morning&.desk=desk1")
    found = page.locator("html").get_attribute("data-found")
    reader.press("Map these")
    expect(page.locator("html")).to_have_attribute("data-pages", found)
    reader.open(news, f"#{page.url.partition('#')[2]}?date=2020")
    page.get_by_role("button", name="Undo").click()
    page.wait_for_url("**#/?q=morning&.desk=desk1&date=2020")
    expect(page.get_by_role("searchbox")).to_have_value("morning")


def test_search_goes_on_while_the_browser_refuses_to_write_the_history(reader, news):
    page = reader.open(news)
    page.evaluate("() => { history.pushState = () => { throw new DOMException('', 'SecurityError'); }; }")
    page.get_by_role("searchbox").fill("violin")
    expect(page.locator("html")).to_have_attribute("data-found", "15")
    page.evaluate("delete history.pushState")
    page.wait_for_url("**?q=violin")
