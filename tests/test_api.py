import pytest

from generator import Document, UsageError, map_spec, map_texts
from tests.projects import TOPICS, articles

TEXTS = [row["text"] for row in articles()]


def keywords(view):
    return {region.keyword for region in view.regions}


def test_steps_give_new_maps_and_leave_the_old_one():
    first = map_texts(iter(TEXTS))
    last = first.delete("Violin").merge("bread", "football", name="a,b=c").enlarge("a,b=c")
    assert keywords(first) == TOPICS.keys()
    assert {region.keyword: len(region.documents) for region in last.regions} == {
        "a,b=c": 30,
        "telescope": 15,
    }
    assert first.apply(*last.steps).rows() == last.rows()
    assert {row["id"] for row in first.focus("bread").rows()} == set(map(str, range(15, 30)))


def test_a_spec_gives_the_view_that_export_prints(project):
    view = map_spec(project.root / "queries" / "news.toml").delete("bread")
    assert view.rows() == project.export("delete:bread")["documents"]


def test_a_saved_page_opens_at_its_view(tmp_path, page):
    path = (
        map_texts(TEXTS, title="Mine", feedback={"variants": 0})
        .merge("bread", name="Baking")
        .save(tmp_path / "a.html")
    )
    page.goto(path.as_uri())
    page.wait_for_selector("html[data-ready]")
    assert "Mine" in page.title()
    assert "Baking" in page.inner_text("body")


@pytest.mark.parametrize(
    ("texts", "settings", "told"),
    [
        ("one text", {}, "list of texts"),
        (["a", float("nan")], {}, "item 1 is nan"),
        ([Document("a", "", "x")] * 2, {}, "two documents have the id 'a'"),
        (TEXTS, {"metod": "sano"}, "did you mean 'method'"),
    ],
)
def test_bad_input_is_refused(texts, settings, told):
    with pytest.raises(UsageError, match=told):
        map_texts(texts, **settings)
