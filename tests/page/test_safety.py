"""Text stays text, and nothing leaves the page."""

import pytest
from playwright.sync_api import expect

from generator.documents import safe_link
from tests.projects import SOURCE, articles

MARKUP = '</script><img src=x onerror=alert(1)><!-- {{ 7 * 7 }} "&amp;'


def test_markup_stays_text(reader, build):
    rows = [row | {"tag": MARKUP} for row in articles()]
    rows[0] |= {"title": MARKUP, "text": f"{MARKUP} {rows[0]['text']}", "url": "javascript:alert(1)"}
    rows[1] |= {"title": '=HYPERLINK("x")', "url": 'https://example.org/"><script>alert(1)</script>'}
    name = MARKUP.replace("/", "%2F").replace("=", "%3D")
    spec = f"title = '{MARKUP}'\ndescription = '{MARKUP}'\n{SOURCE}facets = 'tag'\n"
    project = build(f"{spec}[feedback]\nvariants = 0\nstart = 'merge:{name}=football'", rows)
    page = reader.open(project)
    assert page.title() == page.locator("h1").inner_text() == MARKUP
    assert page.locator("meta[property='og:description']").get_attribute("content") == MARKUP
    reader.open_region(MARKUP)
    expect(page.locator(".pages li")).to_have_count(15)
    assert '\'=HYPERLINK("x")' in [row["title"] for row in reader.saved_rows()]
    assert b"<script" not in reader.save("Bookmarks")
    assert b"<img" not in reader.save("SVG")
    page.locator(".pages .title", has_text="onerror").click()
    expect(reader.panel.locator(".text")).to_contain_text("</script><img")
    assert page.locator("img, a[href^=javascript]").count() == 0
    for file in project.output().values():
        assert b"<img" not in file
        assert b"javascript:alert" not in file


def test_the_policy_forbids_requests_and_other_scripts(page, news):
    page.context.set_offline(True)
    page.goto((news.root / "output" / "news.html").as_uri())
    refused = page.evaluate(
        """() => new Promise(done => {
            const seen = [];
            addEventListener("securitypolicyviolation", event => {
                if (seen.push(event.effectiveDirective) === 3) done(seen.sort());
            });
            setTimeout(() => done(seen), 10000);
            fetch("news.html").catch(() => {});
            new Image().src = "news.html";
            document.body.append(Object.assign(document.createElement("script"), { textContent: "0" }));
        })"""
    )
    assert refused == ["connect-src", "img-src", "script-src-elem"]


@pytest.mark.parametrize(
    "url",
    [
        "javascript:x",
        " JaVa\tScript:x",
        "\x01javascript:x",
        "data:text/html,x",
        "file:///a",
        "C:\\a",
        "http://[",
    ],
)
def test_other_addresses_are_not_linked(url):
    assert safe_link(url) == ""


@pytest.mark.parametrize(
    "url", ["https://example.org/a b", "HTTP://example.org", "https://例.jp/東京\u3000駅"]
)
def test_web_addresses_are_linked(url):
    assert safe_link(url) == url
