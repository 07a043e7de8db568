import csv
import io
import shutil

import pytest

from generator import atlas
from tests.projects import SOURCE, SPEC, TOPICS, articles


def test_json_has_the_documented_shape(project):
    view = project.export("delete:bread")
    assert view["steps"] == ["delete:bread"]
    assert len(view["cells"]) == view["rows"] * view["cols"]
    assert {region["keyword"] for region in view["regions"]} == TOPICS.keys() - {"bread"}
    assert all(region["terms"] for region in view["regions"])
    assert len(view["documents"]) == 45
    for document in view["documents"]:
        cell = view["cells"][document["cell"]]
        assert document["region"] == cell["region"] == document["id"].partition("-")[0]
        assert len(cell["keywords"]) == 3
        assert (document["queries"], document["url"][:8]) == ([], "https://")
    assert view["skipped"] == []
    assert 0 <= view["errors"]["topographic"] <= 1
    assert not (project.root / "output").exists()


def test_csv_agrees_with_json_and_holds_no_formula(project):
    titles = ["=1+1", "+SUM(A1)", "-2", "@cmd", 'a "quoted", title']
    rows = articles()
    project.write_articles(
        [row | {"title": title} for row, title in zip(rows, titles, strict=False)] + rows[5:]
    )
    table = list(csv.DictReader(io.StringIO(project.run("export", "news", "--format", "csv").stdout)))
    written = {row["id"]: row["title"] for row in table}
    assert [written[row["id"]] for row in rows[:5]] == [*(f"'{title}" for title in titles[:4]), titles[4]]
    places = [(one["id"], str(one["cell"]), one["region"]) for one in project.export()["documents"]]
    assert [(row["id"], row["cell"], row["region"]) for row in table] == places
    related = [("; ".join(one["similar"]), one["address"]) for one in project.export()["documents"]]
    assert [(row["similar"], row["address"]) for row in table] == related


def test_csv_carries_each_text_and_facet(project):
    rows = [{"text": row["text"], "region": "=north; south", "stars": "4"} for row in articles()]
    project.write_articles(rows)
    project.write("queries/news.toml", f'{SOURCE}facets = ["region", "stars"]\n[feedback]\nvariants = 0')
    table = list(csv.DictReader(io.StringIO(project.run("export", "news", "--format", "csv").stdout)))
    assert sorted(row["text"] for row in table) == sorted(row["text"] for row in rows)
    assert {(row["facet region"], row["stars"]) for row in table} == {("'=north; south", "4")}
    assert {row["region"] for row in table} == TOPICS.keys()


@pytest.mark.parametrize("form", ["json", "csv"])
@pytest.mark.parametrize("start", ["[]", '["delete:bread"]'])
def test_after_a_build_it_makes_no_map_and_prints_the_same(project, monkeypatch, form, start):
    project.write("queries/news.toml", f"{SPEC}start = {start}")
    rows = [row | {"text": f"{row['text']} Ask kim@example.org"} for row in articles()]
    for count in (55, 60):
        project.write_articles([*rows[:count], {"id": "blank", "title": "", "text": "?"}])
        project.run("build")
    with monkeypatch.context() as patch:
        patch.delattr("generator.atlas.Atlas.__init__")
        kept = project.run("export", "news", "--format", form)
    shutil.rmtree(project.root / ".somsite")
    fresh = project.run("export", "news", "--format", form)
    assert kept.stdout == fresh.stdout
    assert "kim@" not in kept.stdout
    assert "taken out of 60 texts" in kept.stderr
    assert "skipped 1" in kept.stderr


@pytest.mark.parametrize("start", ["[]", '["delete:bread"]'])
def test_a_build_finds_the_similar_documents_once_for_the_page_and_the_export(project, monkeypatch, start):
    views, find = [], atlas.similar_documents
    monkeypatch.setattr(atlas, "similar_documents", lambda view, **rest: views.append(view) or find(view))
    project.write("queries/news.toml", f"{SPEC}start = {start}\n[page]\nrelated = true")
    project.run("build", "--workers=1")
    assert len(views) == 1


def test_a_change_since_the_build_is_exported(project):
    project.run("build")
    project.write_articles(articles()[1:])
    assert len(project.export()["documents"]) == 59
