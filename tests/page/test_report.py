"""The answer that an analyst takes away, checked against a table of complaints."""

import csv
import io
import random
from collections import Counter
from contextlib import chdir
from statistics import mean
from xml.etree import ElementTree

import lxml.html
import pytest
from playwright.sync_api import expect

from tests.browser import settle
from tests.projects import SOURCE, articles
from tests.test_docs import examples, follow

MARKUP = "</style><img src=x onerror=alert(1)>"
NORTH, SOUTH, WEST = "North", "South", f"={MARKUP}"


def complaints():
    """South brings its football only in the recent year. Bread grows in every branch, and violin fades."""
    chance, texts = random.Random(0), articles(90)
    plan = {
        (NORTH, 2023): {"football": 4, "bread": 8, "telescope": 48, "violin": 60},
        (SOUTH, 2023): {"football": 14, "bread": 1, "telescope": 3, "violin": 2},
        (NORTH, 2024): {"football": 1, "bread": 18, "telescope": 9, "violin": 2},
        (SOUTH, 2024): {"football": 48, "bread": 20, "telescope": 2},
        (WEST, 2023): {"bread": 1, "violin": 9},
        ("", 2023): {"telescope": 3},
    }
    rows = []
    for (branch, year), counts in plan.items():
        for topic, count in counts.items():
            for row in [row for row in texts if row["id"].startswith(topic)][:count]:
                texts.remove(row)
                values = {"branch": branch, "date": str(year), "stars": chance.choice([1, 2, 3, 4, 5, ""])}
                rows.append(row | values | {"title": "", "authors": f"Jing Wu 000{chance.randint(1, 2)}"})
    return rows


ROWS = complaints()
BLANK = [ROWS[0] | {"id": f"blank{n}", "url": "", "text": "", "stars": 1 + n % 2} for n in range(5)]
SPEC = f'{SOURCE}facets = ["branch", "stars", "authors"]\n[feedback]\nvariants = 0\n'


@pytest.fixture(scope="module")
def site(build):
    return build(SPEC, ROWS + BLANK)


def having(rows=ROWS, topic="", **values):
    return [row for row in rows if row["id"].startswith(topic) and values.items() <= row.items()]


def table(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def having_level(topics, *levels):
    return [topic for topic in topics if topic["level"] in levels]


@pytest.mark.parametrize(
    ("address", "wanted"),
    [
        ("", lambda _row: True),
        ("?region=bread&.stars=1..3", lambda row: row["stars"] in (1, 2, 3)),
        ("delete:violin?q=-yeast", lambda row: "violin" not in row["id"] and "yeast" not in row["text"]),
    ],
)
def test_the_topic_table_has_the_figures_of_the_source(reader, site, address, wanted):
    reader.open(site, f"#/{address}")
    topics, rows = table(reader.save("Topic table")), list(filter(wanted, ROWS))
    reader.open(site, f"#/{address}".replace("region=bread&", ""))
    places = {each["id"]: (each["region"], each["subregion"]) for each in reader.saved_rows()}
    assert sum(int(topic["count"]) for topic in having_level(topics, "region")) == len(rows)
    assert [int(total["count"]) for total in having_level(topics, "total")] == [len(rows)]
    for topic in having_level(topics, "region", "subregion"):
        place = (topic["region"], topic["subregion"])[: 1 + bool(topic["subregion"])]
        own = [row for row in rows if places[row["id"]][: len(place)] == place]
        earlier, recent = (len(having(own, date=y)) / len(having(rows, date=y)) for y in ("2023", "2024"))
        branch = topic["top branch 1"].removeprefix("'")
        count = len(having(own, branch=branch))
        expected = {
            "count": len(own),
            "share": len(own) / len(rows),
            "change": recent - earlier,
            "mean stars": mean(row["stars"] for row in own if row["stars"]),
            "top branch 1 count": count,
            "top branch 1 ratio": count / len(own) / mean(row["branch"] == branch for row in rows),
        }
        assert {name: float(topic[name]) for name in expected} == pytest.approx(expected, abs=1e-6)
        quoted = {topic[f"quotation_{n}_id"]: topic[f"quotation_{n}"] for n in (1, 2, 3)[: len(own)]}
        texts = {row["id"]: row["text"] for row in own}
        assert len(quoted) == min(3, len(own))
        assert all(texts[each].startswith(text.removesuffix("…")) for each, text in quoted.items())


def test_the_report_stands_alone_and_keeps_values_as_text(reader, site, tmp_path):
    page = reader.open(site, "#/?region=bread&.stars=1..4&by=mean:.stars")
    topics = having_level(table(reader.save("Topic table")), "region", "subregion")
    (tmp_path / "report.html").write_bytes(reader.save("Report"))
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("script, img").count() == 0
    for words in ("Filters: stars: 1 – 4", "5 blank", WEST, "The mix of branch has changed: South"):
        expect(page.locator("main")).to_contain_text(words)
    expect(page.locator("figure")).to_contain_text("Mean stars")
    for topic, section in zip(topics, page.locator(".topic[id]").all(), strict=True):
        expect(section).to_contain_text(f"{topic['name']} {topic['count']} page")
        stars = section.locator("dt:text('Mean stars') + dd").inner_text().split()[0]
        assert float(stars) == pytest.approx(float(topic["mean stars"]), abs=0.006)
        expect(section.locator("blockquote").first).to_contain_text(topic["quotation_1"])
    assert reader.violations() == []
    page.set_viewport_size({"width": 320, "height": 600})
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_report_quotes_no_text_that_the_page_withholds(reader, build):
    rows = [row | {"text": f"{row['text']} Hush{n}."} for n, row in enumerate(articles())]
    reader.open(build(f"{SOURCE}[feedback]\nvariants = 0\n[page]\ntext = 'none'", rows))
    quotations = lxml.html.fromstring(reader.save("Report")).iter("blockquote")
    assert {row["title"] for row in rows} >= {each.text.strip() for each in quotations} != set()


def test_a_trend_that_follows_the_mix_says_so_and_a_real_one_does_not(reader, site):
    page = reader.open(site)
    topics = {topic["region"]: topic for topic in having_level(table(reader.save("Topic table")), "region")}
    assert topics["football"]["follows"].endswith("South went from 13% to 70% of the pages.")
    assert [(topics[name]["trend"], topics[name]["follows"]) for name in ("bread", "violin")] == [
        ("growing", ""),
        ("fading", ""),
    ]
    expect(page.locator(".trends li").first).to_contain_text("bread ▲ Growing")
    expect(page.locator(".trends li", has_text="football").first).to_contain_text("Mix of branch")
    expect(page.locator(".mix-note")).to_contain_text(topics["football"]["follows"])


def test_a_facet_that_only_names_the_period_explains_no_trend(reader, build):
    rows = [row | {"branch": f"version {row['date']}x"} for row in ROWS]
    page = reader.open(build(SPEC, rows))
    expect(page.locator(".trends li", has_text="football").first).to_contain_text("Growing")


def test_a_breakdown_compares_with_what_the_same_filters_leave(reader, site):
    page = reader.open(site, "#/?region=violin&date=2023")
    whole, own = having(date="2023"), having(topic="violin", date="2023")
    branch = page.locator('[data-facet=".branch"]')
    branch.locator(".summary").click()
    for name in (NORTH, SOUTH):
        here, usual = (len(having(rows, branch=name)) / len(rows) for rows in (own, whole))
        row = branch.locator("li", has_text=name)
        expect(row).to_contain_text(f"{here:.0%} here, {usual:.0%} overall")
        expect(row).to_contain_text(f"×{here / usual:#.2g}")
        assert ("▼" in row.inner_text()) == (name == SOUTH)
    stars = mean(row["stars"] for row in whole if row["stars"])
    expect(page.locator('[data-facet=".stars"] .summary')).to_contain_text(f"({stars:.3g} overall)")
    expect(page.locator('[data-facet=".authors"]')).not_to_contain_text("000")


def test_a_value_that_stands_out_leads_a_larger_one(reader, site):
    summary = reader.open(site, "#/?region=violin&date=2023").locator('[data-facet=".branch"] .summary')
    expect(summary).to_contain_text(f"{WEST} (9, ▲ ×1.9) · North (60, ×1.1)")


def test_a_cell_of_the_comparison_lists_what_it_counts(reader, site):
    page = reader.open(site)
    reader.press("Compare regions")
    page.get_by_label("Regions by").select_option("branch")
    heads = ["Region", "All", NORTH, SOUTH, WEST, "Other or none"]
    expect(page.locator(".comparison thead th")).to_have_text(heads)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download this table").click()
    saved = having_level(table(download.value.path().read_bytes()), "region")
    for name, column in ((NORTH, NORTH), (WEST, f"'{WEST}"), ("", "Other or none")):
        counts = Counter(row["id"].partition("-")[0] for row in having(branch=name))
        assert +Counter({row["region"]: int(row[column]) for row in saved}) == counts
    cell = page.locator(".comparison tr", has_text="football").first.get_by_role("button").nth(2)
    expect(cell).to_have_text("▲ 69% 62")
    cell.click()
    expect(cell).to_have_attribute("aria-pressed", "true")
    expected = {row["id"] for row in having(topic="football", branch=SOUTH)}
    assert {row["id"] for row in reader.saved_rows()} == expected
    assert reader.violations() == []
    reader.open(site, "#" + page.url.partition("#")[2])
    page.get_by_role("button", name="Show the map").click()
    expect(page.locator(".map")).to_be_visible()
    assert {row["id"] for row in reader.saved_rows()} == expected


def test_the_comparison_of_a_number_fits_a_phone(reader, site):
    reader.page.set_viewport_size({"width": 320, "height": 568})
    page = reader.open(site, "#/?compare=.stars")
    cell = page.locator(".comparison tr", has_text="bread").first.get_by_role("button").last
    cell.click()
    settle(page)
    expect(cell).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert len(reader.saved_rows()) == len(having(topic="bread", stars=5))


@pytest.mark.parametrize("address", ["?.stars=1", "?.stars=..1&.branch=North&.branch=South", "map:,.stars,1"])
def test_the_counts_add_up_to_the_source(reader, site, address):
    page = reader.open(site, f"#/{address}")
    mapped = len(reader.saved_rows())
    expect(page.locator(".skipped")).to_have_text(
        f"Skipped rows that pass the filters: 3 blank. With the {mapped} on the map, that makes {mapped + 3}."
    )
    [skipped] = having_level(table(reader.save("Topic table")), "skipped")
    assert (skipped["name"], skipped["count"]) == ("blank", "3")


def test_skipped_rows_stand_by_their_value_and_in_no_region(reader, site):
    page = reader.open(site)
    expect(page.locator('[data-facet=".stars"] .bin small').first).to_have_text(f"{len(having(stars=1))} +3")
    reader.open(site, "#/focus:bread")
    assert page.locator(".skipped").count() == 0


@pytest.mark.parametrize("unit", ['split = "passages"', 'group = "id"'])
def test_skipped_rows_are_not_added_to_parts_or_groups(project, reader, unit):
    rows = articles(3)
    project.write_articles([*rows, rows[0] | {"id": "blank", "title": "", "text": ""}])
    project.write("queries/news.toml", SOURCE + unit)
    assert "1 skipped" in project.run("build").stderr
    assert reader.open(project).locator(".skipped").count() == 0


def test_a_legend_explains_grey_and_a_caption_counts_the_open_region(reader, site):
    for by, count in (
        (".branch", 3),
        (".stars", len(having(stars=""))),
        ("mean:.stars", len(having(stars=""))),
    ):
        expect(reader.open(site, f"#/?by={by}").locator(".grey")).to_have_text(f"No value: {count}")
        assert "No value" in ElementTree.fromstring(reader.save("SVG")).itertext()
    reader.open(site, "#/?region=bread&.branch=South")
    assert any(
        text.endswith("21 of 48 pages") for text in ElementTree.fromstring(reader.save("SVG")).itertext()
    )


def test_the_guide_from_a_table_to_a_report(reader, project, monkeypatch):
    names = {"id": "Ticket", "text": "Complaint", "date": "Received", "branch": "Branch", "stars": "Stars"}
    rows = [{name: row[key] for key, name in names.items()} for row in ROWS + BLANK + ROWS[:2]]
    project.write_articles(rows, "complaints.csv")
    *commands, (_, code) = examples("complaints.md")
    follow(project, monkeypatch, commands, "queries/complaints.toml")
    reader.page.goto((project.root / "output" / "complaints.html").as_uri())
    settle(reader.page)
    expect(reader.page.locator(".skipped")).to_contain_text("5 blank · 2 repeated")
    reader.press("Save")
    with reader.page.expect_download() as download:
        reader.page.get_by_role("button", name="Topic table").click()
    download.value.save_as(project.root / download.value.suggested_filename)
    found = {}
    with chdir(project.root):
        exec(code, found)
    assert (found["rows"], len(found["worst"])) == (len(rows), 3)
