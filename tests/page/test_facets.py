"""Questions by time, author and number, answered in the page and checked against the table."""

import random
import re
from collections import Counter
from statistics import mean
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.projects import SOURCE, TOPICS, articles

AUTHORS = ["Ada van der Berg", "Bo Chen", "Okafor JA", "Diaz, Eva"]


def rated_articles():
    """Bread is recent and disliked, and football is old."""
    chance, rows = random.Random(0), articles(30)
    for row in rows:
        topic = row["id"].partition("-")[0]
        years = {"bread": (2020, 2023), "football": (2012, 2016)}.get(topic, (2012, 2023))
        row["date"] = f"{chance.randint(*years)}-{chance.randint(1, 12):02}-15"
        row["rating"] = chance.randint(1, 2 if topic == "bread" else 5)
        row["cited"] = int(chance.lognormvariate(2, 1.5))
        row["authors"] = "; ".join(chance.sample(AUTHORS, chance.randint(1, 3)))
    rows[0]["rating"] = "n/a"
    return rows


ROWS = rated_articles()
SPEC = f'{SOURCE}facets = ["rating", "cited", "authors"]\n[feedback]\nvariants = 0\n'


@pytest.fixture(scope="module")
def rated(build):
    return build(SPEC, ROWS)


def ids(wanted):
    return {row["id"] for row in ROWS if wanted(row)}


def is_found(reader, expected):
    expect(reader.page.locator("html")).to_have_attribute("data-found", str(len(expected)))
    assert {row["id"] for row in reader.saved_rows()} == expected


def part(reader, key):
    return reader.panel.locator(f'[data-facet="{key}"]')


def authors_in(rows):
    return Counter(name for row in rows for name in row["authors"].split("; "))


def listed_counts(rows):
    return {row.locator("b").inner_text(): int(row.locator(".count").inner_text()) for row in rows.all()}


FILTERS = {
    ".rating=1&.rating=5": lambda row: row["rating"] in (1, 5),
    "date=2015-06..2018&.cited=7..": lambda row: "2015-06" <= row["date"] < "2019" and row["cited"] >= 7,
    "q=yeast&.authors=Bo+Chen&.rating=..1": lambda row: (
        "yeast" in row["text"] and "Bo Chen" in row["authors"] and row["rating"] == 1
    ),
    "by=date&date=2021": lambda row: row["date"].startswith("2021"),
    "by=.rating&.rating=n/a": lambda row: row["rating"] == "n/a",
}


@pytest.mark.parametrize("query", FILTERS)
def test_filters_combine_and_can_be_mapped(reader, rated, query):
    page, expected = reader.open(rated, f"#/?{query}"), ids(FILTERS[query])
    is_found(reader, expected)
    reader.press("Map these")
    expect(page.locator("html")).to_have_attribute("data-pages", str(len(expected)))
    reader.open(rated, "#" + page.url.partition("#")[2])
    assert page.locator(".filters").count() == 0
    assert {row["id"] for row in reader.saved_rows()} == expected


def test_a_region_counts_every_author_under_the_filters_and_shows_them(reader, rated):
    reader.open(rated, "#/?region=violin&.rating=3..5")
    rows = [row for row in ROWS if row["id"].startswith("violin") and row["rating"] >= 3]
    expect(part(reader, ".cited")).to_contain_text(f"mean {mean(row['cited'] for row in rows):.1f}")
    part(reader, ".authors").locator(".summary").click()
    assert listed_counts(part(reader, ".authors").locator("li")) == authors_in(rows)
    part(reader, ".authors").locator("li", has_text="Bo Chen").locator("button").click()
    expect(reader.panel.locator(".filters .chip")).to_have_text(["rating: 3 – 5 ×", "authors: Bo Chen ×"])
    expect(reader.panel.locator(".heading .hint")).to_have_text(f"{authors_in(rows)['Bo Chen']} of 30 pages")
    assert reader.violations() == []
    reader.press("Clear all")
    expect(reader.panel.locator(".heading .hint")).to_have_text("30 pages")


def test_the_legend_obeys_the_search(reader, rated):
    page = reader.open(rated, "#/?q=cello&by=.authors")
    assert listed_counts(page.locator(".legend li")) == authors_in(r for r in ROWS if "cello" in r["text"])


def test_a_range_is_dragged_pressed_or_chosen(reader, rated):
    page = reader.open(rated, "#/?by=date")
    bars = page.locator(".legend .bin")
    years = Counter(row["date"][:4] for row in ROWS)
    labels = [bar.get_attribute("aria-label") for bar in bars.all()]
    assert labels == [f"{year}: {years[year]} pages" for year in sorted(years)]
    bars.nth(5).drag_to(bars.nth(2))
    is_found(reader, ids(lambda row: "2014" <= row["date"] < "2018"))
    assert page.url.endswith("date=2014..2017")
    bars.nth(9).click()
    expect(page.locator(".filters .chip")).to_have_text(["Date: 2014 – 2017 ×", "Date: 2021 ×"])
    expect(page.get_by_label("Date: To").locator(":checked")).to_have_text("To")
    page.get_by_label("Date: From").select_option("2020")
    is_found(reader, ids(lambda row: "2020" <= row["date"] < "2022"))


def test_numbers_get_a_few_colours_from_dark_to_light(reader, rated):
    for key, most in ((".rating", 5), (".cited", 12)):
        bars = reader.open(rated, f"#/?by={key}").locator(".legend .bins i")
        colours = bars.evaluate_all("bars => bars.map(bar => bar.style.color)")
        lightness = [np.dot(list(map(int, re.findall(r"\d+", each))), (2, 7, 1)) for each in colours]
        assert 5 <= len(set(colours)) <= most
        assert lightness == sorted(lightness)


def test_growing_and_fading_regions_have_their_shares(reader, rated):
    page = reader.open(rated)
    since = re.search(r"before (\d{4})", reader.panel.inner_text())[1]
    periods = [[row["id"] for row in ROWS if (row["date"] >= since) == recent] for recent in (False, True)]
    for topic, word in (("bread", "Growing"), ("football", "Fading")):
        before, after = (mean(each.startswith(topic) for each in period) for period in periods)
        row = page.locator(".trends li").filter(has=page.locator("b").get_by_text(topic, exact=True))
        expect(row).to_contain_text(f"{word}{before:.0%} → {after:.0%}")
    assert not {"violin", "telescope"} & set(page.locator(".trends b").all_inner_texts())


def test_a_handful_of_documents_is_no_trend(reader, build):
    """All five of bread are recent, which is three more than would be without a change."""
    rows = [row for row in articles(30) if "bread" not in row["id"] or int(row["id"].partition("-")[2]) < 5]
    for number, row in enumerate(rows):
        row["date"] = "2024" if "bread" in row["id"] or number % 3 == 0 else "2023"
    reader.open(build("[feedback]\nvariants = 0", rows))
    assert reader.regions()["bread"] == 5
    expect(reader.panel).to_contain_text("No region's share of the pages has clearly changed")


def test_a_mean_colours_the_map_and_stands_by_each_region(reader, rated):
    page = reader.open(rated)
    page.get_by_label("Colour by").select_option("Mean rating")
    expect(page.locator(".places .figure")).to_have_count(len(TOPICS))
    for row in page.locator(".places li").all():
        ratings = [r["rating"] for r in ROWS[1:] if r["id"].startswith(row.locator("b").inner_text())]
        assert float(row.locator(".figure").inner_text()) == pytest.approx(mean(ratings), abs=0.006)
    assert "Mean rating" in ElementTree.fromstring(reader.save("SVG")).itertext()


def test_lists_are_sorted_and_name_authors_and_date(reader, rated):
    page = reader.open(rated, "#/?region=football")
    rows = [row for row in ROWS if row["id"].startswith("football")]
    page.get_by_label("Order").select_option("cited, highest first")
    top = max(rows, key=lambda row: row["cited"])
    byline = rf"cited {top['cited']} · {top['authors'].split(';')[0]}.* · {top['date']}"
    expect(page.locator(".pages small").first).to_contain_text(re.compile(byline))
    assert [int(row["cited"]) for row in reader.saved_rows()] == sorted(r["cited"] for r in rows)[::-1]
    reader.open(rated, "#/?region=football&sort=.rating")
    assert [row["rating"] for row in reader.saved_rows()] == sorted(str(row["rating"]) for row in rows)


@pytest.mark.parametrize("steps", ["", "delete:bread/enlarge:football"])
def test_the_whole_list_is_most_typical_first(reader, rated, atlas_of, steps):
    view = atlas_of(rated).view()
    own = {
        view.corpus.documents[document].id: vector
        for document, vector in zip(view.documents, view.state.vectors, strict=True)
    }
    reader.open(rated, f"#/{steps}?region=violin")
    vectors = np.array([own[row["id"]] for row in reader.saved_rows()])
    cosines = vectors @ vectors.mean(axis=0) / np.linalg.norm(vectors, axis=1)
    assert len(cosines) == 30
    assert (np.diff(cosines) <= 1e-6).all()


def test_the_saved_table_and_reading_list_stand_alone(reader, rated, project, atlas_of):
    reader.open(rated, "#/?region=bread")
    by_id = {row["id"]: row for row in ROWS}
    for row in reader.saved_rows():
        assert len(row["text"]) > 150
        assert by_id[row["id"]]["text"].startswith(row["text"].removesuffix("…"))
    project.write("list.ris", reader.save("RIS"))
    project.write("queries/news.toml", '[source]\ntype = "table"\npath = "../list.ris"\n')
    read = {each.url: each for each in atlas_of(project).view().corpus.documents}
    inverted = dict(zip(AUTHORS, ["van der Berg, Ada", "Chen, Bo", "Okafor, JA", "Diaz, Eva"], strict=True))
    assert len(read) == 30
    for row in ROWS[30:60]:
        assert (read[row["url"]].title, read[row["url"]].date[:4]) == (row["title"], row["date"][:4])
        assert read[row["url"]].facets["authors"] == tuple(map(inverted.get, row["authors"].split("; ")))


def test_a_picture_names_its_search_and_filter_and_shows_each_cells_mix(reader, rated):
    reader.open(rated, "#/?q=cello&.rating=1..2")
    texts = set(ElementTree.fromstring(reader.save("SVG")).itertext())
    assert {"Search: cello", "Filters: rating: 1 – 2"} <= texts
    reader.open(rated, "#/?by=.rating")
    svg = ElementTree.fromstring(reader.save("SVG"))
    documents = rated.export()["documents"]
    mixes = Counter(cell for cell, _ in {(each["cell"], *each["facets"]["rating"]) for each in documents})
    drawn = {
        int(g.get("data-cell")): len(g.findall("{*}polygon")) - 1 for g in svg.iterfind(".//*[@data-cell]")
    }
    assert max(mixes.values()) > 1
    assert +Counter(drawn) == mixes


def test_japanese_has_its_own_words(reader, build):
    reader.open(build(f"{SPEC}[page]\nlanguage = 'ja'", ROWS), "#/?.rating=1..2&by=mean:.rating")
    for words in ("内訳", "ratingの平均", "増えている領域", "120件中"):
        expect(reader.panel).to_contain_text(words)


def test_every_value_of_any_shape_lies_in_one_of_a_few_bars(reader, build):
    columns = {
        "tenths": lambda n: round(0.1 * n - 2.3, 1),
        "tiny": lambda n: (n + 1) * 1.234e-7,
        "floats": lambda n: (n + 1) / 7,
        "stray": lambda n: 1200 if n == 0 else 1990 + n % 30,
        "skewed": lambda n: round(0.5 * 1.12**n, 2),
        "days": lambda n: f"2024-02-{1 + n % 29:02}",
        "centuries": lambda n: f"{1700 + 2 * n}-06",
    }
    rows = [row | {name: of(n) for name, of in columns.items()} for n, row in enumerate(articles(30))]
    reader.open(build(f"{SOURCE}facets = {list(columns)}\n[feedback]\nvariants = 0", rows))
    for name in columns:
        labels = part(reader, f".{name}").locator(".bin").evaluate_all("bins => bins.map(bin => bin.title)")
        assert 7 <= len(labels) <= 37, labels
        assert sum(int(label.split()[-2]) for label in labels) == len(rows), labels


def test_in_sano_a_region_is_listed_by_the_weight_of_its_keyword(reader, build, atlas_of):
    rows = [
        row | {"text": row["text"] + f" {row['title'].split()[0]}" * (n % 7)} for n, row in enumerate(ROWS)
    ]
    project = build(f"method = 'sano'\n{SPEC}", rows)
    view = atlas_of(project).view()
    keyword = view.regions[np.bincount(view.document_region).argmax()].keyword
    weights = view.state.vectors.toarray()[:, list(view.state.names(view.corpus)).index(keyword)]
    by_id = dict(zip((view.corpus.documents[i].id for i in view.documents), weights, strict=True))
    reader.open(project, f"#/?region={keyword}")
    listed = [by_id[row["id"]] for row in reader.saved_rows()]
    assert len(set(listed)) > 1
    assert listed == sorted(listed, reverse=True)
