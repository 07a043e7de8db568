"""Search, facets and saving."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browser import page_parameter, settle
from tests.projects import TOPICS, articles


def holding(*words, without=None):
    texts = [row["text"].replace(".", "").split() for row in articles()]
    return sum(all(word in text for word in words) and without not in text for text in texts)


def test_search_covers_texts_in_any_form(reader, news):
    page = reader.open(news)
    for query, count in [
        ("yeast", holding("yeast")),
        ("QUAS", holding("quasar")),
        ("yeast oven", holding("yeast", "oven")),
        ("QUASAR and the", holding("quasar")),
        ("bread -yeast", holding("bread", without="yeast")),
        ("creme ZURICH", 1),
        ("east", 0),
        ("Ｂrûlée", 1),
        ("(.*", None),
    ]:
        page.get_by_role("searchbox").fill(query)
        settle(page)
        found = "Whole map" if count is None else f"{count} page{'s' * (count != 1)} found"
        expect(reader.panel.locator("h2")).to_have_text(found)


def test_hits_are_ranked_by_title_and_then_by_use(reader, build):
    rows = articles()
    for row, uses in zip(rows, (1, 30, 4), strict=False):
        row |= {"title": f"Count: {uses} of them", "text": row["text"] + " zeppelin" * uses}
    rows[3]["title"] = "The last zeppelin"
    reader.open(build("[feedback]\nvariants = 0", rows), "#/?q=zepp")
    expected = ["The last zeppelin", *(f"Count: {uses} of them" for uses in (30, 4, 1))]
    expect(reader.panel.locator(".pages .title")).to_have_text(expected)


def test_a_region_is_found_by_its_name(reader, news):
    reader.open(news, "#/merge:Kitchen=bread?q=kitch")
    reader.panel.locator(".named button").click()
    expect(reader.panel.locator("h2")).to_have_text("Kitchen")


def test_a_given_name_finds_its_regions_pages_and_maps_them(reader, news):
    page = reader.open(news, "#/merge:Night sky=telescope?q=night+sky")
    expect(page.locator("html")).to_have_attribute("data-found", "15")
    expect(reader.panel.locator(".reasons").first).to_have_text("Region: Night sky")
    reader.press("Map these")
    expect(page.locator("html")).to_have_attribute("data-pages", "15")
    reader.open(news, "#/merge:bread,violin?q=violin")
    expect(page.locator("html")).to_have_attribute("data-found", "15")


@pytest.fixture(scope="module")
def harbour(build):
    rows = [row | {"author": "Ann Lee"} for row in articles()]
    filler = rows[0]["text"] * 3
    rows[0] |= {"title": "TwoZeppelins <b>", "text": filler}
    rows[1] |= {"text": f"Today a Zéppelin landed. {filler}"}
    rows[2] |= {"text": f"{filler} The zeppelins left the harbour."}
    rows[3] |= {"author": "Ferdinand Zeppelin"}
    rows[4] |= {"title": "الفرن", "text": f"هذا هو الخبز. {filler}"}
    return build("facets = 'author'\n[feedback]\nvariants = 0", rows)


def test_each_hit_shows_why_with_the_words_marked(reader, harbour):
    reader.open(harbour, "#/?q=zeppelin")
    rows = reader.panel.locator(".pages li")
    expect(rows).to_have_count(4)
    expect(rows.first.locator(".title")).to_have_text("TwoZeppelins <b>")
    for why, marked in [
        ("TwoZeppelins", "Zeppelins"),
        ("Today a Zéppelin landed", "Zéppelin"),
        ("In the text: zeppelins", "zeppelins"),
        ("author: Ferdinand Zeppelin", "Zeppelin"),
    ]:
        expect(rows.filter(has_text=why).locator("mark")).to_have_text([marked])
    assert reader.violations() == []
    rows.filter(has_text="Today a").get_by_role("button").click()
    expect(reader.panel.locator(".text mark")).to_have_text(["Zéppelin"])


def test_a_slip_gets_a_suggestion(reader, harbour):
    page = reader.open(harbour, "#/?q=zepeplins+-Landed")
    reader.press("Did you mean")
    expect(page.get_by_role("searchbox")).to_have_value("zeppelins -Landed")
    expect(page.locator("html")).to_have_attribute("data-found", "3")
    expect(page.locator(".suggestion")).to_have_count(0)
    page.get_by_role("searchbox").fill("ferdinant")
    expect(page.locator(".suggestion")).to_contain_text("ferdinand")


def test_a_filter_or_a_step_that_hides_every_hit_is_named(reader, harbour):
    page = reader.open(harbour, "#/?q=landed&.author=Ferdinand+Zeppelin")
    expect(page.locator(".search-note")).to_contain_text("The filters hide 1 ")
    reader.press("Search without filters")
    expect(page.locator("html")).to_have_attribute("data-found", "1")
    reader.open(harbour, "#/focus:violin?q=landed")
    expect(page.locator(".search-note")).to_contain_text("Your steps have left out 1 ")


def test_documents_that_only_may_hold_a_phrase_are_offered_apart(reader, harbour):
    page = reader.open(harbour, '#/?q="harbour left"')
    expect(page.locator(".possible li")).to_have_count(1)
    expect(page.locator("html")).to_have_attribute("data-found", "0")
    expect(page.get_by_role("button", name="Map these")).to_have_count(0)
    expect(page.locator(".reasons")).to_contain_text("word order unknown")
    page.get_by_role("searchbox").fill('zeppelin -"harbour left"')
    expect(page.locator(".search-note")).to_contain_text("1 of these has the words of “harbour left”")
    expect(page.locator("html")).to_have_attribute("data-found", "4")
    page.get_by_role("searchbox").fill('"zeppelin landed"')
    settle(page)
    expect(page.locator("mark")).to_have_text(["Zéppelin landed"])
    expect(page.locator(".search-note")).to_have_count(0)


def test_arabic_runs_right_to_left(reader, harbour):
    page = reader.open(harbour, "#/?q=فرن")
    expect(page.locator(".pages .title")).to_have_css("direction", "rtl")
    reader.press("الفرن")
    expect(page.locator(".text")).to_have_css("direction", "rtl")


def test_japanese_is_searched_without_spaces(reader, japanese):
    page = reader.open(japanese)
    for query, count in [
        ("台風", 6),
        ("東京の台風", 4),
        ("すとらいく", 4),
        ("天気　-台風", 6),
        ("東京投手", 0),
    ]:
        page.get_by_role("searchbox", name="検索").fill("")
        expect(reader.panel.locator("h2")).to_have_text("全体")
        page.get_by_role("searchbox", name="検索").fill(query)
        expect(reader.panel.locator("h2")).to_have_text(f"{count}件の記事が該当")


def test_a_region_splits_by_query(reader, news):
    page = reader.open(news, "#/?region=football")
    expect(page.locator(".part h4")).to_have_text(["morning 11", "evening 4"])
    term = page.locator(".part .chip").first.inner_text()
    page.locator(".part .chip").first.click()
    settle(page)
    expect(page.get_by_role("searchbox")).to_have_value(f"morning {term}")
    expect(reader.panel.locator(".pages li")).not_to_have_count(0)


def test_full_text_is_a_reader_and_none_is_titles_only(reader, build):
    text = "\n".join([articles()[0]["text"]] * 3)
    rows = [{**articles()[0], "text": text}, *articles()[1:]]
    full = build("[feedback]\nvariants = 0\n[page]\ntext = 'full'", rows)
    reader.open(full, f"#/?{page_parameter('football-0')}")
    expect(reader.panel.locator(".text")).to_have_text(text)
    page = reader.open(build("[feedback]\nvariants = 0\n[page]\ntext = 'none'"), "#/?q=yeast")
    expect(reader.panel.locator("h2")).to_have_text("0 pages found")
    page.get_by_role("searchbox").fill("bread")
    expect(reader.panel.locator("h2")).to_have_text("15 pages found")


def test_bookmarks_and_pictures_are_saved(reader, news):
    reader.open(news, "#/?region=bread")
    bookmarks = reader.save("Bookmarks").decode()
    assert bookmarks.startswith("<!DOCTYPE NETSCAPE-Bookmark-file-1>")
    assert bookmarks.count("<A HREF=") == bookmarks.count('HREF="https://example.org/bread/') == 15
    reader.open(news)
    svg = ElementTree.fromstring(reader.save("SVG"))
    assert svg.tag == "{http://www.w3.org/2000/svg}svg"
    assert set(TOPICS) <= set(svg.itertext())
    assert len(svg.findall(".//*[@data-cell]")) == len(news.export()["cells"])
    png = reader.save("PNG")
    assert png.startswith(b"\x89PNG")
    assert len(png) > 100_000  # The labels alone, on a blank ground, make a third of that.
