"""A map within the author's own site: links to its documents, related pages, and the site's look."""

import json
import mimetypes
import re
import shlex
import shutil
from urllib.parse import quote

import pytest

from tests.browser import settle
from tests.loopback import reply
from tests.projects import SOURCE, SPEC, TOPICS, Project, articles
from tests.test_docs import examples

HOSTILE = '<img src=x onerror="alert(1)"> & bread'
STYLE = (
    "body { max-width: 20em; color: #fed; background: #321; font-family: Georgia } .panel { display: none }"
)


def served(serve, folder, prefix=""):
    routes = {}
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        address = f"{prefix}/{path.relative_to(folder).as_posix()}".removesuffix("index.html")
        routes[address] = reply(
            path.read_bytes(), content_type=f"{mimetypes.guess_type(path)[0]}; charset=utf-8"
        )
    return serve(routes)


def open_title(reader, project, address):
    reader.open(project, address)
    return reader.panel.locator("h2").first.inner_text()


def test_the_exported_address_an_id_or_a_link_opens_a_document(news, reader):
    document = next(one for one in news.export()["documents"] if one["id"] == "bread-3")
    names = [
        "bread-3",
        document["url"],
        "http://www.example.org/bread/3/index.html?utm_source=a#top",
        "/bread/3/",
    ]
    for address in (document["address"], *(f"#/?page={quote(name, safe='/:')}" for name in names)):
        assert open_title(reader, news, address) == "bread 3"
    assert "no longer on this map" in reader.open(news, "#/?page=https://other.test/bread/3").inner_text(
        "body"
    )


@pytest.mark.parametrize("text", ["excerpt", "none"])
def test_export_writes_addresses_as_the_page_does(build, reader, text):
    rows = articles(4)
    rows[0]["title"], rows[1]["title"], rows[1]["id"] = "", rows[2]["title"], "ann@example.org"
    project = build(f'[feedback]\nvariants = 0\n[page]\ntext = "{text}"', rows)
    documents = {one["id"]: one for one in project.export()["documents"]}
    origin = documents[rows[3]["id"]]
    assert set(origin["similar"][:3]) == {row["id"] for row in rows[:3]}
    page = reader.open(project, origin["address"])
    for place, name in enumerate(origin["similar"][:3]):
        page.locator(".panel .pages li > button").nth(place).click()
        assert page.evaluate("location.hash") == documents[name]["address"]
        page.go_back()
        settle(page)


def test_similar_documents_share_a_topic_and_stay_in_the_view(news):
    documents = news.export("delete:bread")["documents"]
    for one in documents:
        assert len(set(one["similar"]) - {one["id"]}) == 5
        assert {name.partition("-")[0] for name in one["similar"]} == {one["id"].partition("-")[0]}


def test_related_files_hold_only_what_the_page_shows(project):
    rows = [row | {"status": "draft" if row["id"] == "violin-1" else ""} for row in articles()]
    rows[0] |= {"id": "ann@example.org", "title": "", "url": "javascript:alert(1)"}
    project.write_articles(rows)
    project.write(
        "queries/news.toml", SPEC + 'start = ["delete:bread"]\n[page]\nrelated = true\ntext = "none"'
    )
    project.run("build", "--into", "public/map")
    written = (project.root / "public/map/news.related.json").read_text("utf-8")
    assert len(json.loads(written)["documents"]) == 44
    assert not re.search(r'bread|violin-1"|ann@|javascript|striker', written)
    project.write("public/map/mine.json", "{}")
    project.write("queries/news.toml", SPEC)
    project.run("build", "--into", "public/map")
    assert {path.name for path in (project.root / "public/map").iterdir()} == {"mine.json", *project.output()}
    assert set(project.output()) == {"index.html", "news.html"}


def test_the_members_of_a_group_have_related_pages(project):
    rows = articles(6)
    project.write_articles([row | {"series": f"{row['id'][:-2]} {n % 2}"} for n, row in enumerate(rows)])
    project.write("queries/news.toml", SOURCE + 'group = "series"\n[page]\nrelated = true')
    project.run("build")
    table = json.loads((project.root / "output/news.related.json").read_text("utf-8"))["documents"]
    by_id = {entry["id"]: entry for entry in table}
    assert {row["url"] for row in rows} <= {entry["url"] for entry in table}
    assert by_id["bread-2"]["address"] == by_id["bread 0"]["address"]
    similar = [table[row]["id"] for row in by_id["bread-2"]["similar"]]
    assert similar[:3] == ["bread-4", "bread-0", "bread-5"]


def test_a_map_that_is_taken_down_takes_its_related_files_along(project):
    project.write("queries/news.toml", SPEC + "[page]\nrelated = true")
    project.run("build", "--into", "public")
    project.write_articles([row | {"status": "private"} for row in articles()])
    project.run("build", "--into", "public", status=1)
    assert project.output() == {}
    assert list((project.root / "public").iterdir()) == []


def test_a_copy_replaces_none_of_the_sites_own_files(project):
    home = project.write("public/index.html", "Home")
    assert "public/index.html was not written by somsite" in project.run("build", "--into", "public").stderr
    own = project.write("public/news.html", "Mine")
    project.run("build", "--into", "public", status=1)
    assert (home.read_text(), own.read_text()) == ("Home", "Mine")


def test_a_build_that_cannot_start_leaves_the_copy_alone(project):
    project.run("build", "--into", "public")
    shutil.rmtree(project.root / "output")
    project.write("queries/news.toml", SPEC + "mistyped = 1")
    assert "copied" not in project.run("build", "--into", "public", status=2).stderr
    assert (project.root / "public/news.html").exists()


def test_a_copy_leaves_a_link_whose_target_is_not_built_yet(project):
    (project.root / "public").mkdir()
    (link := project.root / "public/index.html").symlink_to("en/index.html")
    project.run("build", "--into", "public")
    assert link.is_symlink()


def test_the_guide_from_a_built_site_to_related_pages(tmp_path, serve, page):
    """The site does not say where it is published, and is served under a sub-path."""
    blocks = examples("guides.md")
    [tag] = (code for language, code in blocks if language == "html")
    [commands] = (code.splitlines() for _, code in blocks if "--into" in code)
    project, rows = Project(tmp_path), articles(6)
    rows[7]["title"] = HOSTILE
    links = ""
    for row in rows:
        title = row["title"].replace("&", "&amp;").replace("<", "&lt;")
        body = f"<main><h1>{title}</h1><p>{row['text']}</p>{tag.replace('/map/', '../map/')}</main>"
        project.write(f"public/{row['id']}/index.html", f"<title>{title} | Log</title>{body}")
        links += f'<li><a href="{row["id"]}/">{title}</a>'
    project.write("public/index.html", f"<title>Log</title><ul>{links}</ul>{tag.replace('/map/', 'map/')}")
    assert len(commands) == 2
    for command in commands:
        project.run(*shlex.split(command)[1:])
    assert "map unchanged" in project.run(*shlex.split(commands[1])[1:]).stderr
    server, faults = served(serve, project.root / "public", "/log"), []
    page.on("pageerror", lambda error: faults.append(error))
    page.goto(server.url("/log/bread-0/?utm_source=a"))
    related = page.locator(".somsite-related")
    assert related.locator("h2").inner_text() == "Related pages"
    assert set(related.locator("li a").all_inner_texts()) == {HOSTILE, *(f"bread {n}" for n in range(2, 6))}
    related.get_by_text("bread 2").click()
    page.wait_for_url(server.url("/log/bread-2/"))
    page.get_by_text("See on the map").click()
    settle(page)
    assert page.locator(".panel h2").first.inner_text() == "bread 2"
    assert page.locator(".panel").get_by_role("link", name="Open the page").evaluate(
        "a => a.href"
    ) == server.url("/log/bread-2/")
    page.goto(server.url("/log/"), wait_until="networkidle")
    assert (related.count(), faults) == (0, [])


def test_the_page_takes_the_sites_look_and_keeps_its_layout(project, serve, page):
    look = '[page]\nstylesheets = "/site.css"\nicon = "/icon.svg"\n'
    look += 'navigation = [{ title = "<Home>", url = "/" }]'
    project.write("queries/news.toml", SPEC + look)
    project.write("public/site.css", STYLE)
    project.run("build", "--into", "public/map")
    page.goto(served(serve, project.root / "public").url("/map/news.html"))
    settle(page)
    style = page.locator(".panel").evaluate(
        "panel => ['color', 'fontFamily'].map(key => getComputedStyle(panel)[key])"
    )
    assert style == ["rgb(255, 238, 221)", "Georgia"]
    assert page.get_attribute("html", "data-site-style") == "dark"
    assert page.locator(".panel").bounding_box()["x"] > 700
    assert set(page.locator(".places b").all_inner_texts()) == set(TOPICS)
    assert page.get_by_role("link", name="<Home>").get_attribute("href") == "/"
    assert page.get_attribute("link[rel=icon]", "href") == "/icon.svg"


@pytest.mark.parametrize(
    "address", ["javascript:alert(1)", "//a.test/a.css", "https://a.test;script-src */a", ""]
)
def test_an_address_cannot_widen_the_policy(project, address):
    project.write("queries/news.toml", f"{SOURCE}[page]\nstylesheets = [{json.dumps(address)}]")
    assert "must be a path on your site" in project.run("build", status=2).stderr


def test_the_build_says_what_the_policy_blocks(project):
    asked = (
        '<link rel="stylesheet" href="/site.css"><script src="https://a.test/count.js"></script>'
        '<img src="data:,"><p style="color: red"></p><script type="application/ld+json">{}</script>'
    )
    project.write("site_templates/custom.css", "h1 { color: red }")
    assert "warning" not in project.run("build").stderr
    project.write("site_templates/custom.css", "@font-face { src: url('https://b.test/a.woff2') }")
    project.write(
        "site_templates/map.html",
        f'{{% extends "somsite/map.html" %}}{{% block footer %}}{asked}{{% endblock %}}',
    )
    rest = "https://a.test/count.js, https://b.test/a.woff2, the attribute style of <p>."
    assert f"policy blocks: /site.css, {rest}" in project.run("build").stderr
    project.write("queries/news.toml", SPEC + '[page]\nstylesheets = ["/site.css"]')
    assert f"policy blocks: {rest}" in project.run("build").stderr
