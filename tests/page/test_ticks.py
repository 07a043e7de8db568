"""Readers gather documents by ticking them, and save just those."""

from playwright.sync_api import expect


def tick_first(reader, count):
    rows = reader.panel.locator(".pages li").all()[:count]
    for row in rows:
        row.get_by_role("checkbox").check()
    return [row.locator(".title").inner_text() for row in rows]


def test_ticks_last_through_searches_and_steps_and_are_saved_in_their_order(reader, news):
    page = reader.open(news, "#/?region=bread")
    titles = tick_first(reader, 2)
    page.get_by_role("searchbox").fill("cello")
    expect(page.locator(".pages .title").first).to_contain_text("violin")
    titles += tick_first(reader, 1)
    page.evaluate("location.hash = '#/delete:bread'")
    reader.reaches("delete:bread")
    rows = reader.saved_rows()
    assert [row["title"] for row in rows] == titles
    assert [row["region"] for row in rows] == ["", "", "violin"]
    assert reader.save("RIS").count(b"ER  - ") == reader.save("Bookmarks").count(b"HREF") == 3
    reader.press("3 ticked")
    expect(page.locator(".ticked li")).to_have_text(titles)
    assert reader.violations() == []
    reader.press("Untick all")
    assert len(reader.saved_rows()) == 45


def test_one_box_ticks_the_whole_list(reader, news):
    page = reader.open(news, "#/?region=bread")
    whole = page.get_by_label("Tick all 15 pages")
    whole.check()
    page.locator(".pages").first.get_by_role("checkbox").first.uncheck()
    expect(whole).to_have_js_property("indeterminate", True)
    assert len(reader.saved_rows()) == 14


def test_the_open_document_is_saved_alone_unless_the_list_is_chosen(reader, news):
    page = reader.open(news, "#/?region=bread")
    title = page.locator(".pages .title").first.inner_text()
    reader.press(title)
    assert [row["title"] for row in reader.saved_rows()] == [title]
    reader.press("Save")
    page.get_by_label("The 15 pages in view").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="RIS").click()
    assert download.value.path().read_bytes().count(b"ER  - ") == 15


def test_save_offers_no_empty_file_and_closes_on_back(reader, news):
    page = reader.open(news)
    page.get_by_role("searchbox").fill("zzzz")
    expect(page.locator("html")).to_have_attribute("data-found", "0")
    reader.press("Save")
    expect(page.locator("#save button")).to_have_text(["PNG", "SVG"])
    page.go_back()
    expect(page.locator("#save")).to_have_count(0)
