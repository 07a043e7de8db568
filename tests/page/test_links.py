import pytest

from tests.browser import settle
from tests.page.conftest import japanese_articles
from tests.projects import articles


def listed(reader, heading):
    section = reader.panel.locator(
        "section", has=reader.page.get_by_role("heading", name=heading, exact=True)
    )
    settle(reader.page)
    return section.locator(".title")


def open_page(reader, project, title):
    reader.open(project).get_by_role("searchbox").fill(title)
    settle(reader.page)
    reader.panel.locator(".pages .title").get_by_text(title, exact=True).click()


@pytest.fixture(scope="module")
def cited(build):
    rows = [row | {"references": ""} for row in articles()]
    bread, *_, violin = rows
    bread |= {"title": "Origin", "references": f"{rows[1]['id']}; {violin['id']}; absent"}
    rows[1]["title"] = "Target"
    rows[2] |= {"title": "Other", "references": rows[1]["id"]}
    return build('[feedback]\nvariants = 0\nstart = ["delete:violin"]', rows)


def test_a_page_lists_its_links_in_both_directions_among_those_published(reader, cited):
    open_page(reader, cited, "Origin")
    assert listed(reader, "Links to").all_inner_texts() == ["Target"]
    assert reader.panel.get_by_role("heading", name="Linked from").count() == 0
    listed(reader, "Links to").click()
    assert sorted(listed(reader, "Linked from").all_inner_texts()) == ["Origin", "Other"]
    assert reader.violations() == []


def test_the_export_names_only_documents_of_its_view(cited):
    ids = {one["title"]: one["id"] for one in cited.export()["documents"]}
    links = {one["title"]: one["links"] for one in cited.export()["documents"] if one["links"]}
    assert links == {"Origin": [ids["Target"]], "Other": [ids["Target"]]}


def test_in_japanese(reader, build):
    rows = [row | {"id": f"n{n}", "references": "n0" * (n == 1)} for n, row in enumerate(japanese_articles())]
    open_page(reader, build("[feedback]\nvariants = 0", rows), rows[1]["title"])
    listed(reader, "リンク先").click()
    assert listed(reader, "リンク元").all_inner_texts() == [rows[1]["title"]]
