"""What the page says of names: mixed regions, the views of facets' values, and names that readers gave."""

import random
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from generator.page.name_fits import NO_FITS
from tests.projects import SOURCE
from tests.topics import reviews, topic_documents

RATED = f'{SOURCE}facets = ["rating"]\n[feedback]\nvariants = 20\n'


def rows():
    """Reviews, and lately some grumbles that are alike in pairs but have no word in common."""
    chooser, words = random.Random(0), [f"{a}{b}ump" for a in "bdfgkl" for b in "lrw"]
    grumbles = (" and the ".join(chooser.sample(words, 3)) for _ in range(60))
    late = {"rating": "3 stars", "date": "2024-03-01"}
    return reviews() + [{"id": f"g{i}", "title": "", "text": text, **late} for i, text in enumerate(grumbles)]


@pytest.fixture(scope="module")
def rated(build):
    return build(RATED + "[map]\nregion_count = 6", rows())


@pytest.fixture(scope="module")
def topics(build):
    made = [{"id": one.id, "title": one.id, "text": one.text} for one in topic_documents(45)]
    return build("[feedback]\nvariants = 0", made)


def test_a_mixed_region_never_shows_its_keyword_as_a_name(reader, rated):
    [mixed] = [region for region in rated.export()["regions"] if region["mixed"]]
    keyword, page = mixed["keyword"], reader.open(rated)
    assert reader.regions()["Mixed"] == mixed["size"]
    assert "Mixed" in page.locator(".label.unnamed b").all_inner_texts()
    assert keyword not in page.locator(".label b, .places b").all_inner_texts()
    assert not {keyword, "Mixed"} & set(page.locator(".trends b").all_inner_texts())
    assert "Mixed" in ElementTree.fromstring(reader.save("SVG")).itertext()
    assert {row["region"] for row in reader.saved_rows() if row["mixed"] == "True"} == {keyword}
    reader.open_region("Mixed")
    expect(reader.panel).to_contain_text("No name fits enough of the articles")
    reader.press("Delete")
    expect(page.locator(".trail")).to_contain_text("Delete Mixed")
    output = rated.output()
    assert b"<i>Mixed</i>" in output["index.html"]
    assert b"<h2>Mixed (" in output["news.html"]


def test_the_panel_says_how_well_a_name_fits(reader, rated):
    reader.open(rated, "#/?region=gift")
    expect(reader.panel).to_contain_text("The name “gift” fits 100% of the articles in this region.")
    reader.open(rated, "#/merge:Mine=gift?region=Mine")
    expect(reader.panel).to_contain_text("This name was given")


def test_map_these_opens_the_trained_view_of_a_value_and_steps_go_on_from_it(reader, rated):
    reader.open(rated, "#/?.rating=1")
    reader.press("Map these")
    reader.reaches("map:,.rating,1")
    assert reader.regions() == {"refund": 30, "parcel": 30}
    reader.open_region("refund")
    reader.press("Delete")
    reader.reaches("map:,.rating,1/delete:refund", "kept")
    assert reader.regions() == {"parcel": 30}
    # The view is found by its documents, so the spelling and the steps before it do not matter.
    reader.open(rated, "#/delete:gift/map:,.rating,1 star")
    reader.reaches("delete:gift/map:,.rating,1 star")


def test_without_texts_the_page_holds_no_fits_and_claims_no_name_for_a_part(reader, build):
    project = build(RATED + "[page]\ntext = 'none'", reviews())
    assert f'id="data-fits">{NO_FITS}<'.encode() in project.output()["news.html"]
    reader.open(project, "#/?region=gift")
    expect(reader.panel.locator(".fit")).to_have_count(0)
    reader.open(project, "#/map:,date,2018..2020?region=gift")
    expect(reader.panel.locator("h2")).to_have_text("Part of gift")
    assert {row["coverage"] for row in reader.saved_rows()} == {""}


def test_a_focus_keeps_given_names_and_deleted_ones(reader, topics):
    region = next(each for each in topics.export()["regions"] if each["subregions"])
    focus, part = f"focus:{region['keyword']}", region["subregions"][0]
    reader.open(topics, f"#/merge:Mine={part['keyword']}/{focus}")
    assert reader.regions()["Mine"] == part["size"]
    name = topics.export(focus)["regions"][0]["keyword"]
    reader.open(topics, f'#/delete:"{name}"/{focus}')
    assert name not in {row[key] for row in reader.saved_rows() for key in ("region", "subregion")}


def test_a_merge_keeps_the_quotes_of_a_regions_name(reader, news):
    reader.open(news, "#/merge:「天気」=bread/merge:「天気」,violin")
    assert "violin + 「天気」" in reader.regions()


def test_an_alias_finds_its_region_as_in_export(reader, topics):
    region = next(each for each in topics.export()["regions"] if each["subregions"])
    steps = [f"merge:Mine={region['subregions'][0]['keyword']}", f"focus:{region['keyword']}"]
    [alias] = {r["keyword"] for r in topics.export(steps[1])["regions"]} - {
        r["keyword"] for r in topics.export(*steps)["regions"]
    }
    left = {each["id"] for each in topics.export(*steps, f"delete:{alias}")["documents"]}
    assert left == {each["id"] for each in topics.export(*steps, "delete:Mine")["documents"]}
    reader.open(topics, "#/" + "/".join([*steps, f"delete:{alias}"]))
    assert {row["id"] for row in reader.saved_rows()} == left
    reader.open(topics, "#/" + "/".join(steps) + f"?region={alias}")
    expect(reader.panel.locator("h2")).to_have_text("Mine")
