"""What the page decodes equals what `export` prints, for every variant."""

import json

import pytest
from playwright.sync_api import expect

from generator.atlas import Atlas
from generator.documents import Collection, Document
from generator.export import as_json, table_of
from generator.page.payload import live_view, page_data
from generator.page.render import render_map
from generator.runtime import Runtime
from generator.spec.load import load_spec
from generator.spec.model import SiteSettings
from generator.steps import parse_step
from tests.projects import SOURCE, articles


def chains(variants):
    """A chain of steps for each view."""
    return [view.steps[len(variants.views[0].steps) :] for view in variants.views]


def comparable(exported):
    for region in exported["regions"]:
        for place in (region, *region["subregions"]):
            place["coverage"] = pytest.approx(place["coverage"], abs=0.0051)  # The page has whole percents.
    documents = {each["title"]: [each["url"], each["cell"], each["also"]] for each in exported["documents"]}
    same = {key: exported[key] for key in ("rows", "cols", "cells", "regions")}
    return {"layout": "trained", "documents": documents, **same}


@pytest.mark.parametrize("method", ["auto", "sano", "yasukawa"])
def test_every_variant(reader, build, atlas_of, bundled, method):
    # Over 255 documents and cells, so that numbers take two bytes.
    rows = articles(70 if method == "auto" else 8)
    rows = [row | {"id": row["title"], "query": f"search {i % 3}"} for i, row in enumerate(rows)]
    project = build(f'method = "{method}"\n{SOURCE}[feedback]\nvariants = 60\nstart = "delete:“rosin”"', rows)
    page, atlas = reader.open(project), atlas_of(project)
    page.evaluate(bundled("probe.ts"))
    everything = list(chains(atlas.variants()))
    assert len(everything) >= 15
    for chain in everything:
        steps = [str(step) for step in chain]
        decoded = json.loads(page.evaluate("steps => decoded(steps)", steps))
        assert decoded == comparable(json.loads(as_json(table_of(atlas, atlas.view(chain))))), steps
    assert decoded == comparable(project.export(*steps))


def test_a_new_search_brings_new_pages(reader, project, bundled):
    """Both into precomputed views, and into those that a server trains while the page is open."""
    pool = [Document(row["title"], row["title"], row["text"], row["url"], ("news",)) for row in articles(40)]
    pool.sort(key=lambda document: int(document.id.split()[1]))

    def search(excluded=()):
        return Collection(tuple(d for d in pool if not set(excluded) & set(d.text.split()))[:60])

    spec = 'query = "news"\n[source]\ntype = "wikipedia"\n[feedback]\nrequery = true\nvariants = 0'
    atlas = Atlas(
        load_spec(project.write("queries/news.toml", spec)), search(), Runtime(project.root), search
    )
    options = {
        "title": "News",
        "description": "",
        "file_name": "",
        "site": SiteSettings(),
        "root": project.root,
    }
    project.write("output/news.html", render_map(page_data(atlas), **options))
    reader.page.expose_function(
        "serve", lambda steps: json.loads(live_view(atlas, list(map(parse_step, steps))))
    )
    reader.page.add_init_script("window.somsiteLive = { fetchView: steps => serve(steps) }")
    page = reader.open(project, "#/delete:bread?q=violin+19")
    expect(page.locator(".pages .title")).to_have_text(["violin 19"])
    page.evaluate(bundled("probe.ts"))
    for steps in (["delete:bread"], ["delete:bread", "delete:violin"], ["delete:violin", "delete:football"]):
        decoded = json.loads(page.evaluate("steps => decoded(steps)", steps))
        assert len(decoded["documents"]) == 60
        assert decoded == comparable(
            json.loads(as_json(table_of(atlas, atlas.view(list(map(parse_step, steps))))))
        )
    page.goto(page.url.partition("#")[0] + "#/delete:bread/delete:violin?q=football+29")
    expect(page.locator(".pages .title")).to_have_text(["football 29"])
