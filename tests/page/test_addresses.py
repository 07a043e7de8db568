"""The many ways to write one view, and steps where regions are terms."""

import pytest
from playwright.sync_api import expect

from tests.projects import SOURCE, articles


@pytest.fixture(scope="module")
def named(build):
    views = [
        '{title = "Plural", steps = ["delete:violins", "enlarge:comets"]}',
        '{title = "Named", steps = ["merge:Straße=violin,bread", "focus:straße"]}',
    ]
    rows = articles()
    rows[45]["text"] += " violins"
    rows[30]["text"] += " comets"
    return build(f"[feedback]\nvariants = 0\nviews = [{', '.join(views)}]", rows)


@pytest.fixture(scope="module")
def sano(build):
    return build(f'method = "sano"\n{SOURCE}[feedback]\nvariants = 0')


@pytest.mark.parametrize(
    ("address", "steps"),
    [
        ("delete:violins/enlarge:COMETS", "delete:violins/enlarge:COMETS"),
        ("delete:violin/enlarge:comet", "delete:violin/enlarge:comet"),
        ("merge:STRASSE=BREAD,violin/focus:Stra%C3%9Fe", "merge:STRASSE=BREAD,violin/focus:Straße"),
        ("delete%3Abread", "delete:bread"),
    ],
)
def test_a_precomputed_view_is_found_however_it_is_written(reader, named, address, steps):
    reader.open(named, f"#/{address}")
    reader.reaches(steps)


def test_a_second_keyword_stands_for_all_pages_that_hold_it(reader, sano):
    regions = {each["keyword"]: each["subregions"] for each in sano.export()["regions"]}
    region, term = next(
        (region, part["keyword"])
        for region, parts in regions.items()
        for part in parts
        if part["keyword"] not in regions
    )
    left = {each["title"] for each in sano.export(f"delete:{term}")["documents"]}
    reader.open(sano, f"#/?region={region}&sub={term}")
    expect(reader.panel.get_by_role("button", name="Delete")).to_contain_text(f"{60 - len(left)} pages")
    reader.press("Delete")
    reader.reaches(f"delete:{term}", "kept")
    assert {row["title"] for row in reader.saved_rows()} == left


def test_the_name_of_merged_terms_stands_in_their_cells(reader, sano):
    cells = sano.export()["cells"]
    a, b = next((cells[0]["region"], c["region"]) for c in cells if c["region"] != cells[0]["region"])
    step = f"merge:both={a},{b}"
    cell, keywords = next(
        (i, each["keywords"]) for i, each in enumerate(sano.export(step)["cells"]) if each["region"] == "both"
    )
    reader.open(sano, f"#/{step}?cell={cell}")
    reader.reaches(step)
    expect(reader.panel.locator("h2")).to_have_text(" · ".join(keywords))
