"""The many ways to write one view, and steps where regions are terms."""

import pytest
from playwright.sync_api import expect

from generator.maps.feedback.plan import region_steps
from tests.projects import SOURCE, articles
from tests.topics import ids_by_region, loose_documents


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


def test_only_a_page_of_sano_says_that_regions_are_words(reader, sano, news):
    for project, count in ((sano, 1), (news, 0)):
        expect(reader.open(project).get_by_text("where one word is the most frequent")).to_have_count(count)


@pytest.fixture(scope="module")
def loose(build):
    rows = [{"title": f"No. {each.id}", "text": each.text} for each in loose_documents(100)]
    return build(f'method = "sano"\nlanguage = "en"\n{SOURCE}[feedback]\nvariants = 0', rows)


@pytest.mark.parametrize(("kind", "name"), [("enlarge", ""), ("merge", ""), ("merge", "both")])
def test_a_button_counts_the_pages_that_training_draws_in(reader, loose, atlas_of, kind, name):
    atlas = atlas_of(loose)
    before = ids_by_region(atlas.view())
    (first, *others), size = next(
        (step.keywords, size)
        for step in region_steps(atlas.view(), 100)
        if step.kind == kind
        and (size := len(ids_by_region(atlas.view([step])).get(" + ".join(step.keywords), ())))
        > sum(len(before[keyword]) for keyword in step.keywords)
    )
    page = reader.open(loose, f"#/?region={first}")
    if others:
        reader.press("Merge")
        page.locator(".merge label").filter(has=page.get_by_text(others[0], exact=True)).click()
        page.get_by_label("Name of the result").fill(name)
    reader.press(f"Merge · {size} articles" if others else f"Enlarge {size} articles")
    reader.open(loose, "#" + page.url.partition("#")[2].partition("?")[0])
    assert reader.regions()[name or " + ".join([first, *others])] == size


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


@pytest.mark.parametrize("method", ["auto", "sano"])
@pytest.mark.parametrize("name", ["「天気」", '"Big Tech"', "“violin”"])
def test_a_name_in_quotes_takes_steps_like_any_other(reader, news, sano, method, name):
    project = sano if method == "sano" else news
    rename = f"merge:{name}=bread"
    for button, kind in (("Focus", "focus"), ("Delete", "delete"), ("Enlarge", "enlarge")):
        left = {each["title"] for each in project.export(rename, f"{kind}:{name}")["documents"]}
        assert left == {each["title"] for each in project.export(f"{kind}:bread")["documents"]}
        page = reader.open(project, f"#/{rename}")
        reader.open_region(name)
        reader.press(button)
        expect(page.locator("html")).to_have_attribute("data-steps", f"{rename}/{kind}:{name}")
        assert {row["title"] for row in reader.saved_rows()} == left


def test_a_word_keeps_its_steps_when_a_region_has_its_quoted_form_as_a_name(reader, news):
    rename = 'merge:"yeast"=violin'
    holders = {row["title"] for row in articles() if "yeast" in row["text"]}
    page = reader.open(news, f"#/{rename}?q=yeast")
    reader.press(f"Focus {len(holders)} pages")
    expect(page.locator("html")).to_have_attribute("data-steps", f"{rename}/focus:'yeast'")
    assert {row["title"] for row in reader.saved_rows()} == holders
    assert {each["title"] for each in news.export(rename, "focus:'yeast'")["documents"]} == holders


def test_a_name_with_two_quotations_is_not_cut_by_a_merge(reader, news):
    steps = ["merge:「a」と「b」=bread", 'merge:「a」と「b」,"comet"']
    name = "comet + 「a」と「b」"
    assert name in {region["keyword"] for region in news.export(*steps)["regions"]}
    reader.open(news, f"#/{'/'.join(steps)}")
    assert name in reader.regions()
