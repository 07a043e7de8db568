"""Templates: the gallery, the tags for link previews, and a site's own overrides."""

from dataclasses import replace

import lxml.html
import pytest

from generator.documents import Credit
from generator.errors import SomsiteError
from generator.page.data import Card, PageData, Patch
from generator.page.render import Entry, render_index, render_map, templates_digest
from generator.spec.model import SiteSettings

CARD = Card("en", 1200, 21, 16, (Patch("harbour", "#4a86d9", [[0, 4]], [[14, 4]]),))
DATA = PageData(CARD, 1, (), (), (), {})
SITE = SiteSettings(title="Atlas", url="https://example.org/maps", contact="me@example.org")


def rendered(root, data=DATA, **options):
    return render_map(
        data, title="Ports", description="", file_name="a b.html", site=SITE, root=root, **options
    )


def test_link_previews_and_credits(tmp_path):
    credit = Credit("Wikipedia", "https://en.wikipedia.org/", "CC BY-SA 4.0", "https://example.org/licence")
    html = rendered(tmp_path, replace(DATA, credits=(credit,)))
    page = lxml.html.fromstring(html)
    tags = {tag.get("property") or tag.get("name"): tag.get("content") for tag in page.iter("meta")}
    assert tags["description"] == tags["og:description"] == "1,200 pages · 1 region: harbour"
    assert (tags["og:title"], tags["og:url"]) == ("Ports", "https://example.org/maps/a%20b.html")
    assert page.xpath("//footer/a/text()") == ["Wikipedia", "CC BY-SA 4.0"]
    assert page.xpath("//header/a[.='Atlas']/@href") == [SITE.url]
    assert "three.js authors" in html
    assert SITE.contact not in html


def test_only_live_pages_may_connect(tmp_path):
    assert "connect-src 'self'" in rendered(tmp_path, live=True)
    assert "connect-src" not in rendered(tmp_path)
    assert "somsiteLive" not in rendered(tmp_path)


def test_the_gallery_shows_each_map(tmp_path):
    page = lxml.html.fromstring(
        render_index([Entry("a:b #1.html", "Ports", "", CARD)], site=SITE, root=tmp_path)
    )
    assert page.xpath("//article//a/@href") == ["./a%3Ab%20%231.html"]
    assert page.xpath("//article/svg/g/@fill") == ["#4a86d9"]
    assert "1,200 pages" in page.text_content()
    assert page.xpath("//li/text()") == ["harbour"]


def test_a_site_overrides_templates_and_styles(project, reader):
    before = templates_digest(project.root)
    own = '{% extends "somsite/map.html" %}{% block footer %}© Harbour Press{% endblock %}'
    project.write("site_templates/map.html", "\ufeff" + own)
    project.write("site_templates/custom.css", "\ufeffh1 {\r\n  color: rgb(1, 2, 3);\r\n}")
    assert templates_digest(project.root) != before
    project.run("build")
    page = reader.open(project)
    assert page.locator("footer").inner_text() == "© Harbour Press"
    assert page.locator("h1").evaluate("h1 => getComputedStyle(h1).color") == "rgb(1, 2, 3)"


@pytest.mark.parametrize("fault", ["{% if %}", "{{ nothing }}", "{{ 1 / 0 }}", "{% include 'gone.html' %}"])
def test_a_broken_template_is_named_with_its_line(project, fault):
    project.write("site_templates/map.html", f"<p>\n{fault}")
    with pytest.raises(SomsiteError, match=r"site_templates/map\.html, line 2: \S"):
        rendered(project.root)
