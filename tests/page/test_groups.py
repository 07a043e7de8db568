import pytest

from tests.browser import settle
from tests.projects import SOURCE, articles


@pytest.mark.parametrize("text", ["excerpt", "none"])
def test_search_finds_a_member_and_the_panel_lists_it_first(reader, project, text):
    rows = [row | {"team": f"Team {row['id'][0]}{n % 3}"} for n, row in enumerate(articles())]
    rows[12]["title"] = "<b>Marmalade</b> for ann@example.com"
    project.write_articles(rows)
    project.write(
        "queries/news.toml", f'{SOURCE}group = "team"\n[page]\ntext = "{text}"\n[feedback]\nvariants = 0'
    )
    project.run("build")
    reader.open(project).get_by_role("searchbox").fill("marmalade")
    settle(reader.page)
    assert reader.panel.locator(".pages .title").all_inner_texts() == ["Team f0"]
    assert reader.panel.locator(".reasons").inner_text() == "Marmalade for […]"
    reader.panel.locator(".pages .title").click()
    reader.panel.get_by_role("heading", name="5 members").wait_for()
    links = reader.panel.locator(".members a")
    assert links.all_inner_texts() == ["Marmalade for […]", *(f"football {n}" for n in (0, 3, 6, 9))]
    assert links.first.get_attribute("href") == rows[12]["url"]
    assert reader.violations() == []
