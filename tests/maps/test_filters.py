"""The step `map:,KEY,VALUE`, and the views that a build trains for facets' values."""

import pytest

from generator.documents import Document
from generator.errors import UsageError
from generator.steps import parse_step
from tests.projects import SOURCE
from tests.topics import after, atlas_of, ids_by_region, reviews

ROWS = reviews()


def atlas_with(method="auto", **feedback):
    documents = [
        Document(r["id"], "", r["text"], date=r["date"], facets={"rating": (r["rating"],), "all": ("same",)})
        for r in ROWS
    ]
    return atlas_of(documents, method=method, feedback=feedback)


def ids(view):
    return {view.corpus.documents[document].id for document in view.documents}


def trained_filters(atlas):
    return [str(step) for origin, step in atlas.variants().moves if step.kind == "map"]


@pytest.mark.parametrize("method", ["auto", "sano", "yasukawa"])
def test_a_value_has_its_own_regions_which_it_does_not_name(method):
    view = after(atlas_with(method, variants=40), "map:,.rating,1")
    assert ids(view) == {row["id"] for row in ROWS if row["rating"] == "1 star"}
    names = {place.keyword for region in view.regions for place in (region, *region.subregions)}
    assert {"refund", "parcel"} <= names
    assert not names & {"star", "bargain", "gift"}


def test_facets_take_turns_with_their_commonest_values_within_the_budget():
    steps = trained_filters(atlas_with(variants=16))
    assert [step.split(",")[1] for step in steps] == [".rating", "date", ".rating", "date"]
    assert steps[0] == "map:,.rating,5"
    assert trained_filters(atlas_with(variants=0)) == []


@pytest.mark.parametrize(
    ("filters", "passes"),
    [
        (".rating,4 stars", lambda row: row["rating"] == "4 stars"),
        (".rating,..4", lambda row: row["rating"] != "5 stars"),
        (
            ".rating,1,.rating,5,date,2019..2020-03",
            lambda r: r["rating"][0] in "15" and "2019" < r["date"] < "2021",
        ),
    ],
)
def test_filters_mean_what_they_do_in_the_page(filters, passes):
    atlas, step = atlas_with(variants=0), parse_step(f"map:,{filters}")
    assert ids(atlas.view([step])) == ids(atlas.authored_view([step])) == {r["id"] for r in ROWS if passes(r)}


@pytest.mark.parametrize(
    ("step", "told"),
    [
        ("map:,rating,1", r"no facet 'rating'; it has date, \.all, \.rating"),
        ("map:,.rating,3", "the commonest are 5, "),
        ("map:refund", "only the page can map a search"),
        ("map:,.rating", "must be map:,KEY,VALUE"),
    ],
)
def test_a_bad_filter_is_explained(step, told):
    with pytest.raises(UsageError, match=told):
        after(atlas_with(variants=0), step)


def test_a_spec_may_start_at_a_value_or_offer_it():
    views = [{"title": "Old", "steps": ["map:,date,..2020", "delete:refund"]}]
    atlas = atlas_with(variants=0, start="map:,.rating,1", views=views)
    assert set(ids_by_region(atlas.view())) == {"refund", "parcel"}
    assert trained_filters(atlas) == ["map:,date,..2020"]
    assert ids(after(atlas, *views[0]["steps"])) == {
        row["id"] for row in ROWS if "parcel" in row["text"] and row["date"] < "2021"
    }


def test_the_record_keeps_a_values_regions_steady(project):
    project.write("queries/news.toml", f'{SOURCE}facets = ["rating"]\n[feedback]\nvariants = 20')
    project.write_articles(ROWS)
    project.run("build")
    # Afresh, the region would now be called by the word that its documents say most.
    edited = [
        row | {"text": row["text"] + " and the return" * 3 * ("refund" in row["text"])}
        for row in reviews(310)
    ]
    project.write_articles(
        [row | {"title": row["title"] + " return" * ("refund" in row["text"])} for row in edited]
    )
    assert "refund" in {region["keyword"] for region in project.export("map:,.rating,1")["regions"]}
    assert '"keyword": "return"' in project.run("export", "news", "--remap", "--step=map:,.rating,1").stdout
