"""The page for every reader: by keyboard, in a frame, without WebGL or JavaScript."""

import pytest
from playwright.sync_api import expect

from tests.browser import find_chromium, page_parameter, settle
from tests.projects import TOPICS


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(reader, news, scheme):
    reader.page.emulate_media(color_scheme=scheme)
    for address in (
        "#/?by=date",
        "#/delete:bread?q=cello",
        f"#/?{page_parameter('bread-1')}",
        "#/?region=bread",
    ):
        reader.open(news, address)
        assert reader.violations() == []
    reader.press("Merge")
    assert reader.violations() == []
    reader.page.goto((news.root / "output" / "index.html").as_uri())
    assert reader.violations() == []


def test_the_oldest_date_stands_out_in_the_dark(reader, news):
    reader.page.emulate_media(color_scheme="dark")
    bar = reader.open(news, "#/?by=date").locator(".bins i").first
    assert reader.violations() == []
    contrast = """bar => {
        const {Color, getContrast} = axe.commons.color, parsed = text => new Color().parseString(text);
        const ground = getComputedStyle(bar.closest(".panel")).backgroundColor;
        return getContrast(parsed(ground), parsed(getComputedStyle(bar).color));
    }"""
    assert bar.evaluate(contrast) >= 3


def test_everything_by_keyboard(reader, news):
    page = reader.open(news)

    def tab_to(text):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.innerText").startswith(text):
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reached {text}")

    page.get_by_role("application").focus()
    page.keyboard.press("ArrowRight")
    page.wait_for_url("**cell=*")
    first = int(page.url.rpartition("=")[2])
    expect(reader.panel.get_by_label("Back")).to_be_visible()
    page.keyboard.press("ArrowRight")
    page.wait_for_url(f"**cell={first + 1}")
    page.keyboard.press("Escape")
    settle(page)
    tab_to("violin")
    expect(reader.panel.locator("h2")).to_be_focused()
    tab_to("Delete")
    reader.reaches("delete:violin")
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()


def test_the_page_works_in_a_sandboxed_frame(reader, news):
    host = news.write(
        "host.html", '<iframe src="output/news.html" sandbox="allow-scripts" width=900 height=600>'
    )
    reader.page.goto(host.as_uri())
    frame = reader.page.main_frame.child_frames[0]
    settle(frame)
    frame.locator(".label", has_text="bread").click()
    settle(frame)
    frame.get_by_role("button", name="Delete").click()
    expect(frame.locator("html")).to_have_attribute("data-steps", "delete:bread")


def test_without_webgl_the_map_is_flat_and_the_panel_works(browser, news):
    with browser.browser_type.launch(executable_path=find_chromium(), args=["--disable-3d-apis"]) as plain:
        page = plain.new_page()
        page.goto((news.root / "output" / "news.html").as_uri())
        settle(page)
        page.locator("[data-cell='0']").click()
        page.locator(".panel .content .chip").first.click()
        settle(page)
        page.get_by_role("button", name="Delete").click()
        expect(page.locator(".places li")).to_have_count(3)


def test_without_javascript_there_is_an_outline(browser, news):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((news.root / "output" / "news.html").as_uri())
        assert {text.split()[0] for text in page.locator("h2:visible").all_inner_texts()} == set(TOPICS)
        assert page.locator("#outline a:visible").count() == 60
