import shutil
from xml.etree import ElementTree

import pytest
from PIL import Image

from generator.build import map_page
from tests.projects import SOURCE, SPEC, articles


def test_one_failure_stops_no_other_map(project):
    project.write("queries/absent.toml", SPEC.replace("articles", "nothing"))
    assert "nothing.csv" in project.run("build", status=1).stderr
    project.write("queries/bad.toml", "titel = 1")
    assert "1 of 3 maps built" in project.run("build", status=2).stderr
    assert project.output().keys() == {"news.html", "index.html"}


def test_a_failing_map_keeps_its_last_good_page(project):
    project.run("build")
    good = project.output()
    project.write("queries/news.toml", SOURCE + '[feedback]\nstart = ["delete:telescop3"]')
    message = project.run("build", status=2).stderr
    assert "queries/news.toml" in message
    assert "telescope" in message
    assert project.output() == good


@pytest.mark.parametrize(
    ("left", "drafts", "stays"),
    [(0, 60, False), (0, 1, True), (15, 15, False)],
    ids=["all are drafts", "an outage leaves the one draft", "all that the focus shows are drafts"],
)
def test_a_failing_map_is_taken_down_if_more_is_withheld_than_before(project, left, drafts, stays):
    def write(published, withheld):
        marked = [(published, "false"), (withheld, "true")]
        project.write_articles([row | {"draft": mark} for rows, mark in marked for row in rows])

    project.write("queries/news.toml", SPEC + 'start = "focus:football"')
    write(articles()[1:], articles()[:1])
    project.run("build")
    write(articles()[60 - left :], articles()[:drafts])
    said = project.run("build", status=None)
    assert said.exit_code
    assert ("stays as it was last built" if stays else "took down output/news.html") in said.stderr
    assert project.output().keys() == ({"news.html", "index.html"} if stays else set())


@pytest.mark.parametrize("broken", ["view", "source"])
def test_a_failing_map_is_taken_down_only_if_a_topic_is_newly_hidden(project, broken):
    def write(hide, fails):
        source = SOURCE.replace("path = ", "path = 'gone.csv' # ") if fails and broken == "source" else SOURCE
        views = '[[feedback.views]]\ntitle = "A view"\nsteps = ["focus:Staff"]\n' if fails or not hide else ""
        topic = f'[[topics]]\nname = "Staff"\nwords = ["football"]\nhide = {str(hide).lower()}\n'
        project.write("queries/news.toml", source + topic + "[feedback]\nvariants = 0\n" + views)

    write(hide=False, fails=False)
    project.run("build")
    write(hide=True, fails=True)
    assert "took down output/news.html" in project.run("build", status=None).stderr
    assert not project.output()
    write(hide=True, fails=False)
    project.run("build")
    write(hide=True, fails=True)
    assert "stays as it was last built" in project.run("build", status=None).stderr


def test_an_outage_keeps_a_page_whose_hidden_topic_takes_nothing(project):
    topic = '[[topics]]\nname = "Payroll"\nwords = ["payslip"]\nhide = true\n'
    project.write("queries/news.toml", SPEC + topic)
    assert "nothing fits 'Payroll'" in project.run("build").stderr
    (project.root / "articles.csv").unlink()
    assert "stays as it was last built" in project.run("build", status=None).stderr


def test_building_one_map_keeps_the_others_in_the_gallery(project):
    project.write("queries/other.toml", 'title = "Another"\n' + SPEC)
    project.run("build")
    whole = project.output()
    shutil.rmtree(project.root / ".somsite")
    project.run("build", "news")
    assert project.output() == whole
    assert b"Another" in whole["index.html"]


def test_pages_of_removed_specs_go_and_nothing_else_does(project):
    old = project.write("queries/old.toml", SPEC)
    project.run("build")
    own = {"CNAME": b"maps.example.org", "about.html": b"<p>", "old copy.html": project.output()["old.html"]}
    for name, data in own.items():
        project.write(f"output/{name}", data)
    old.unlink()
    shutil.rmtree(project.root / ".somsite")
    assert "removed output/old.html" in project.run("build").stderr
    after = project.output()
    assert b"old.html" not in after.pop("index.html")
    assert after.pop("news.html")
    assert after == own


@pytest.mark.parametrize(("name", "status"), [("news.html", 1), ("index.html", 0), ("sitemap.xml", 0)])
def test_a_file_of_the_users_is_never_overwritten(project, name, status):
    project.write("site.toml", 'url = "https://example.org"')
    project.write(f"output/{name}", "mine")
    assert f"output/{name} was not written by somsite" in project.run("build", status=status).stderr
    assert project.output()[name] == b"mine"


def test_any_name_gets_a_page_that_the_gallery_and_sitemap_link(project):
    for name in ("index", "野菜 & #1", "examples/left out", ".#lock"):
        project.write(f"queries/{name}.toml", SPEC)
    settings = project.write("site.toml", 'url = "https://example.org/maps"')
    project.run("build")
    output = project.output()
    links = ["index.map.html", "news.html", "%E9%87%8E%E8%8F%9C%20%26%20%231.html"]
    maps = {name + suffix for name in ("index.map", "news", "野菜 & #1") for suffix in (".html", ".png")}
    assert output.keys() == {"index.html", "sitemap.xml", *maps}
    assert b'og:image" content="https://example.org/maps/news.png"' in output["news.html"]
    with Image.open(project.root / "output" / "news.png") as picture:
        assert picture.size == (1200, 630)
    assert all(f'href="{link}"' in output["index.html"].decode().replace('"./', '"') for link in links)
    listed = [url[0].text for url in ElementTree.fromstring(output["sitemap.xml"])]
    assert listed == [f"https://example.org/maps/{link}" for link in ["", *links]]
    settings.unlink()
    project.run("build")
    assert all(name.endswith(".html") for name in project.output())


def test_two_specs_cannot_share_a_page(project):
    for name in ("index", "index.map"):
        project.write(f"queries/{name}.toml", SPEC)
    assert "rename one" in project.run("build", status=2).stderr


def test_the_map_is_computed_again_only_when_its_inputs_change(project):
    def computed():
        return "map unchanged" not in project.run("build").stderr

    spec = SPEC + '[text]\nuser_dictionary = "../words.csv"\n'
    project.write("queries/news.toml", spec)
    project.write("words.csv", "夏野菜,カスタム名詞,ナツヤサイ\n")
    assert computed()
    project.write("queries/news.toml", 'description = "New"\n' + spec)
    project.write("site_templates/custom.css", "h1 { color: teal }")
    project.write_articles(articles())
    assert not computed()
    assert b"color: teal" in project.output()["news.html"]
    project.write("words.csv", "冬野菜,カスタム名詞,フユヤサイ\n")
    assert computed()
    project.write_articles([row | {"url": ""} for row in articles()])
    assert computed()
    project.write("queries/news.toml", spec + "[map]\nseed = 1")
    assert computed()


def test_a_page_too_large_for_a_host_is_reported_with_its_remedy(project, monkeypatch):
    assert "warning" not in project.run("build").stderr
    monkeypatch.setitem(map_page._HOST_LIMITS, 1000, "Tiny Host refuses it")
    assert 'Tiny Host refuses it. To shrink the page, set [page] text = "none"' in project.run("build").stderr
