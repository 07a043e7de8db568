"""Any chain gives a real map in the page, with the documents, regions and names that Python gives."""

import random
import re

import pytest
from playwright.sync_api import expect

from generator.export import placed_documents
from generator.steps import parse_step
from tests.projects import SOURCE
from tests.topics import TOPICS, topic_documents

NOTICE = "Subscribe to the rocket letter for more of the news."


def rows():
    """With plurals, boilerplate, a dotted name and a near copy, where a stem differs from a search."""
    chooser = random.Random(0)
    made = [{"id": d.id, "title": d.id, "text": d.text} for d in topic_documents(45)]
    for row in made:
        row["text"] = " ".join(
            word + "s" * (len(word) > 3 and chooser.random() < 0.3) for word in row["text"].split()
        )
        row["query"] = chooser.choice(["morning", "evening"])
        row["author"] = chooser.choice(["ann", "ann", "bo", *map(str, range(9))])
        # The pages with one star lack their topic's commonest words, so a subset's names can become untrue.
        row["rating"] = chooser.choice(["1 star", *["3 stars", "4 stars", "5 stars"] * 3])
        if row["rating"] == "1 star":
            topic = row["id"].partition("-")[0]
            row["text"] = re.sub(f"({'|'.join([topic, *TOPICS[topic][0].split()])})s?", "the", row["text"])
    for row in chooser.sample(made, 12):
        row["text"] += f". {NOTICE}"
    made[3]["text"] += " at tulip.org"
    return [*made, made[5] | {"id": "copy", "title": "copy", "text": made[5]["text"] + " whale"}]


@pytest.fixture(scope="module")
def site(build):
    built = {}

    def site(method="auto", settings=""):
        source = f'{SOURCE}facets = ["rating", "author"]'
        spec = f'method = "{method}"\n{source}\n[feedback]\nvariants = 45\n{settings}'
        return built.get(spec) or built.setdefault(spec, build(spec, rows()))

    return site


def places(view):
    return {each["title"]: [each["region"], each["subregion"]] for each in placed_documents(view, set())}


def claims(view):
    """All that is said of each place. The page has a trained view's coverage in whole percents."""
    return {
        (region.keyword, place.keyword): {
            "within": region.keyword,
            "keyword": place.keyword,
            "companion": place.companion,
            "terms": list(place.terms),
            "typical": [view.corpus.documents[document].title for document in place.typical],
            "coverage": pytest.approx(place.coverage, abs=0.0051),
            "mixed": place.mixed,
            "partial": False,
        }
        for region in view.regions
        for place in (region, *region.subregions)
    }


def pages(page):
    return int(page.locator("html").get_attribute("data-pages"))


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("auto", ""),
        ("auto", "start = 'delete:\"window\"'"),
        ("auto", "[map]\nrows = 4\ncols = 4"),
        ("auto", "[page]\ntext = 'none'"),
        ("yasukawa", ""),
        ("sano", ""),
        ("sano", "[page]\ntext = 'none'"),
    ],
)
def test_random_chains_agree_with_python(reader, site, atlas_of, bundled, method, settings):
    project = site(method, settings)
    page, atlas = reader.open(project), atlas_of(project)
    page.evaluate(bundled("walk.ts"))
    log = [step for seed in range(25) for step in page.evaluate(f"walk({seed}, 6, false, true)")]
    # Too few pages have one star for a trained view, so these walks start from names that are untrue.
    log += [
        step
        for seed in range(10)
        for step in page.evaluate(f"walk({seed}, 4, false, true, ['map:,.rating,1'])")
    ]
    assert sum(step["layout"] == "kept" for step in log) > 50
    checked = [place for step in log if step["layout"] == "kept" for place in step["claims"]]
    assert any(place["mixed"] or place["partial"] for place in checked) or method == "sano"
    assert any(0 < (place["coverage"] or 0) < 1 for place in checked) or "none" in settings
    for step in log:
        view = atlas.view(list(map(parse_step, step["steps"])))
        assert step["places"] == places(view), step["steps"]
        if "none" not in settings:
            assert {(each["within"], each["keyword"]): each for each in step["claims"]} == claims(view), step[
                "steps"
            ]
        assert set(step["faults"]) <= ({"idle", "blob"} if step["layout"] == "trained" else set()), step[
            "steps"
        ]


@pytest.mark.parametrize("method", ["auto", "sano"])
@pytest.mark.parametrize("word", ["rockets", "tulip", "Whale"])
def test_a_word_takes_what_its_button_says_and_export_takes(reader, site, method, word):
    project = site(method)
    page = reader.open(project, f"#/?q={word}")
    left = {each["title"] for each in project.export(f"delete:{word}")["documents"]}
    delete = reader.panel.get_by_role("button", name="Delete")
    expect(delete).to_contain_text(f"{pages(page) - len(left)} articles")
    delete.click()
    expect(page.locator("html")).to_have_attribute("data-pages", str(len(left)))
    assert {row["title"] for row in reader.saved_rows()} == left


def test_a_search_for_a_regions_name_says_that_steps_act_on_the_region(reader, news):
    reader.open(news, "#/?q=bread")
    expect(reader.panel).to_contain_text("Reshape the region “bread”")


def test_deletes_in_sano_leave_the_same_pages_in_any_order(reader, site):
    project = site("sano")
    a, b = list(reader.open(project) and reader.regions())[:2]
    left = {each["title"] for each in project.export(f"delete:{a}", f"delete:{b}")["documents"]}
    for chain in (f"delete:{a}/delete:{b}", f"delete:{b}/delete:{a}"):
        reader.open(project, f"#/{chain}")
        assert {row["title"] for row in reader.saved_rows()} == left
        assert not {a, b} & set(reader.regions())
        assert all(reader.regions().values())


def test_a_focus_is_its_trained_view_whatever_came_before(reader, news):
    reader.open(news, "#/focus:violin")
    alone = reader.saved_rows()
    chain = "delete:bread/enlarge:football/merge:Mine=violin/focus:Mine"
    page = reader.open(news, f"#/{chain}")
    reader.reaches(chain)
    assert reader.saved_rows() == alone
    expect(page.locator(".masthead p")).to_contain_text(f"15 pages · {len(reader.regions())} regions")


@pytest.mark.parametrize(
    "address", ["#/?q=window+-goal", "#/?by=query&query=evening", "#/?q=sail&by=query&query=morning"]
)
def test_map_these_holds_what_was_found_and_reopens_so(reader, site, address):
    page = reader.open(site(), address)
    found = {row["title"] for row in reader.saved_rows()}
    expect(page.locator("html")).to_have_attribute("data-found", str(len(found)))
    reader.press(f"Map these · {len(found)} articles")
    expect(page.locator("html")).to_have_attribute("data-pages", str(len(found)))
    reader.open(site(), "#" + page.url.partition("#")[2])
    assert page.locator("html").get_attribute("data-found") is None
    assert {row["title"] for row in reader.saved_rows()} == found
    assert len(reader.regions()) > 1
    reader.open_region(next(iter(reader.regions())))
    expect(reader.panel).to_contain_text("By query")


def test_a_part_is_picked_in_place_of_its_region_and_back_closes_the_form(reader, site):
    page = reader.open(site())
    region = next(each for each in site().export()["regions"] if each["subregions"])
    size = reader.regions()[region["keyword"]]
    reader.open_region(region["keyword"])
    reader.open_region(region["subregions"][0]["keyword"])
    reader.press("Merge")
    expect(page.locator(".part-row input:checked")).to_have_count(1)
    expect(
        page.locator(".label b").get_by_text(region["subregions"][0]["keyword"], exact=True)
    ).to_be_visible()
    page.locator(".merge li:not(.part-row) b").get_by_text(region["keyword"], exact=True).click()
    expect(page.locator(".merge [type=submit]")).to_contain_text(f"{size} articles")
    page.go_back()
    expect(page.locator(".merge")).to_have_count(0)


def test_a_double_click_takes_one_step_and_opens_nothing(reader, news):
    page = reader.open(news, "#/?region=bread")
    reader.panel.get_by_role("button", name="Delete").click()
    reader.reaches("delete:bread")
    reader.panel.locator(".places button").first.dispatch_event("click", {"detail": 2})
    assert page.url.endswith("#/delete:bread")


def test_no_step_is_offered_past_the_longest_chain(reader, news):
    renames = "/".join(f"merge:n{i + 1}=n{i}" for i in range(31))
    reader.open(news, f"#/merge:n0=bread/{renames}?region=violin")
    expect(reader.panel).to_contain_text("at most 32 steps")
    expect(reader.panel.locator(".steps button:enabled")).to_have_count(0)


def test_few_regions_show_their_parts_names_from_the_start(reader, site):
    first = site().export()["regions"]
    page = reader.open(site(), "#/" + "/".join(f"delete:{each['keyword']}" for each in first[2:]))
    parts = {part["keyword"] for each in first[:2] for part in each["subregions"]}
    expect(page.locator(".label.subregion").first).to_be_visible()
    assert set(page.locator(".label.subregion b").all_inner_texts()) <= parts
