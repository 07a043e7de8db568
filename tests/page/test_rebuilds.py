"""Addresses copied from one edition, opened in the next."""

import csv
import io
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from generator.api import map_spec
from tests.projects import SPEC, articles


def address_of(page):
    return "#" + page.url.partition("#")[2]


def rebuild(project, rows=None, start=""):
    if rows:
        project.write_articles(rows)
    project.write("queries/news.toml", f"{SPEC}start = [{start}]")
    project.run("build")


def notice(reader):
    return reader.page.get_by_role("alert")


def test_what_is_new_is_marked_counted_and_filtered(reader, project):
    rows = articles(16)
    new = {"bread-14", "bread-15", "violin-15"}
    rebuild(project, [row for row in rows if row["id"] not in new])
    assert reader.open(project).locator(".new").count() == 0
    assert b"previous edition" not in project.output()["index.html"]
    reader.open(project, "#/?new=yes")
    expect(notice(reader)).to_have_text("No page is new in this edition.")

    rebuild(project, rows)
    documents = project.export()["documents"]
    assert {each["id"] for each in documents if each["new"]} == new
    assert {row["id"] for row in map_spec(project.root / "queries/news.toml").rows() if row["new"]} == new
    table = csv.DictReader(io.StringIO(project.run("export", "news", "--format", "csv").stdout))
    assert {row["id"] for row in table if row["new"] == "True"} == new

    page = reader.open(project)
    for topic, count in (("bread", "2 new"), ("violin", "1 new")):
        expect(page.locator(".places li", has_text=topic).locator(".new")).to_have_text(count)
    cells = ElementTree.fromstring(reader.save("SVG")).iterfind(".//*[@data-cell]")
    dotted = {int(cell.get("data-cell")) for cell in cells if cell.findall("{*}circle")}
    assert dotted == {each["cell"] for each in documents if each["new"]}
    reader.open_region("bread")
    expect(page.locator(".pages .new")).to_have_count(2)
    reader.press("New since the previous edition")
    expect(page.locator(".pages li")).to_have_count(2)

    page.goto((project.root / "output/index.html").as_uri())
    page.get_by_role("link", name="3 pages new since the previous edition").click()
    expect(page.locator("html")).to_have_attribute("data-found", "3")
    expect(page.locator(".pages .title").last).to_be_in_viewport(ratio=0.99)
    assert {row["id"] for row in reader.saved_rows()} == new


@pytest.mark.parametrize("columns", [("id", "title", "text"), ("title", "text"), ("text",)], ids=" ".join)
def test_a_link_to_a_page_survives_inserted_rows_and_edits(reader, project, columns):
    rows = [{name: row[name] for name in columns} for row in articles()]
    for at, word in ((20, "zeppelin"), (21, "gondola"), (22, "airship")):
        rows[at]["text"] = f"{word} {rows[at]['text']}"
    rebuild(project, rows[1:])
    links = {}
    for word in ("zeppelin", "gondola", "airship"):
        page = reader.open(project, f"#/?q={word}")
        page.locator(".pages .title").click()
        expect(page.locator(".text")).to_contain_text(word)
        links[word] = address_of(page)
    rows[21]["text"] += " Now corrected."
    rebuild(project, rows[:22] + rows[23:])
    for word in ("zeppelin", "gondola"):
        expect(reader.open(project, links[word]).locator(".text")).to_contain_text(word)
        assert notice(reader).count() == 0
    assert reader.open(project, links["airship"]).locator(".text").count() == 0
    expect(notice(reader)).to_have_text("The article in this address is no longer on this map.")


def test_a_former_name_is_followed_or_said_to_be_gone(reader, project):
    rows = articles()
    rows[0]["text"] += " violin bread"
    rebuild(project, rows)
    rebuild(project, start='"merge:Küche=bread", "delete:violin"')
    for address, steps, pages in [
        ("focus:BREAD", "focus:Küche", 15),
        (
            "merge:bread,football/focus:bread + football",
            "merge:bread + football=Küche,football/focus:bread + football",
            30,
        ),
    ]:
        page = reader.open(project, f"#/{address}")
        expect(notice(reader)).to_contain_text("is now called “Küche”")
        expect(page.locator("html")).to_have_attribute("data-steps", steps)
        expect(page.locator("html")).to_have_attribute("data-pages", str(pages))
    reader.open(project, "#/?region=bread")
    expect(reader.panel.locator("h2")).to_have_text("Küche")
    reader.open(project, "#/?region=violin&.shelf=3")
    expect(notice(reader)).to_contain_text("The region “violin” is no longer on this map.")
    expect(notice(reader)).to_contain_text("no “shelf” to filter by")
    reader.open(project, "#/enlarge:football/delete:violin")
    expect(notice(reader)).to_contain_text("“violin” is no longer on this map")
    reader.reaches("enlarge:football")
    page = reader.open(project, "#/?q=violin")
    reader.press("Delete")
    expect(page.locator("html")).to_have_attribute("data-pages", "44")
    reader.open(project, address_of(page))
    reader.reaches('delete:"violin"', "kept")


@pytest.mark.parametrize(
    "step", ['delete:"bread"', "focus:「bread」", 'merge:"bread",violin', 'enlarge:"bread"']
)
def test_a_keyword_in_quotes_is_the_plain_term_as_in_export(reader, project, step):
    rows = articles()
    rows[0]["text"] = rows[0]["text"].replace("and the", "and the bread and the", 2)
    rebuild(project, rows)
    reader.open(project, f"#/{step}")
    assert notice(reader).count() == 0
    places = {(each["id"], each["region"]) for each in project.export(step)["documents"]}
    assert {(row["id"], row["region"]) for row in reader.saved_rows()} == places
    assert (("football-0", "football") in places) == step.startswith(("enlarge", "focus"))


def test_an_unreadable_address_says_so(reader, news):
    reader.open(news, "#/explode:bread")
    expect(notice(reader)).to_contain_text("cannot be read")


def test_a_removed_row_is_not_mistaken_for_one_of_the_same_title(reader, project):
    rows = [{"title": row["title"], "text": row["text"]} for row in articles()]
    rows[20] = {"title": rows[21]["title"], "text": "zeppelin " + rows[20]["text"]}
    rebuild(project, rows)
    page = reader.open(project, "#/?q=zeppelin")
    page.locator(".pages .title").click()
    expect(page.locator(".text")).to_contain_text("zeppelin")
    link = address_of(page)
    rebuild(project, rows[:20] + rows[21:])
    reader.open(project, link)
    expect(notice(reader)).to_contain_text("no longer on this map")


def test_a_long_name_stays_whole_beside_the_count_of_new_pages(reader, project):
    start = '"merge:Sourdough and other slow breads=bread"'
    rebuild(project, articles(15), start)
    rebuild(project, articles(15) + articles(16)[15::16], start)
    row = reader.open(project).locator(".places li", has_text="Sourdough")
    expect(row.locator(".new")).to_have_text("1 new")
    name, room = row.locator("b").bounding_box(), row.locator(".name").bounding_box()
    assert name["width"] <= room["width"]
