import re

import pytest

from generator.documents import Credit, Document
from generator.errors import SomsiteError
from tests.loopback import article, reply


def rss(*items):
    return (
        '<?xml version="1.0"?><rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" '
        'xmlns:wp="http://wordpress.org/export/1.2/"><channel><title>Birds</title><link>https://example.org/</link>'
        + "".join(f"<item>{item}</item>" for item in items)
        + "</channel></rss>"
    )


OWLS = (
    "<title>Owls &amp;amp; co</title><link>https://example.org/owls</link><description>Teaser</description>"
    "<pubDate>Tue, 05 Mar 2024 10:00:00 +0900</pubDate>"
    "<content:encoded><![CDATA[<p>They hunt</p>[gallery ids=1]<p>at night.</p>]]></content:encoded>"
)


def test_entries_dates_and_credit(read, serve):
    found = read({"type": "feed", "url": serve({"/": rss(OWLS)}).url("/")})
    url = "https://example.org/owls"
    assert found.documents == (Document(url, "Owls & co", "They hunt\n\nat night.", url, date="2024-03-05"),)
    assert found.credits == (Credit("Birds", "https://example.org/"),)


def test_a_wordpress_export_gives_only_published_posts(read):
    fields = [("status", "draft"), ("status", "private"), ("post_password", "x"), ("post_type", "attachment")]
    hidden = [f"<title>Secret</title><wp:{key}><![CDATA[{value}]]></wp:{key}>" for key, value in fields]
    comment = "<wp:comment><wp:comment_content>Secret remark of a reader</wp:comment_content></wp:comment>"
    export = rss(f"{OWLS}<wp:status>publish</wp:status><wp:post_password/>{comment}", *hidden)
    found = read({"type": "feed", "path": read.write("export.xml", export)})
    assert len(found.documents) == 1
    assert "Secret" not in repr(found)


def test_other_types_of_post_are_read_only_where_the_spec_names_them(read):
    def item(title, kind, status="publish", more=""):
        return (
            f"<title>{title}</title><wp:post_type>{kind}</wp:post_type><wp:status>{status}</wp:status>{more}"
        )

    noindex = "<wp:meta_key>_yoast_wpseo_meta-robots-noindex</wp:meta_key><wp:meta_value>1</wp:meta_value>"
    export = rss(
        *(item("A", "post"), item("B", "page"), item("C", "recipe"), item("D", "flamingo_inbound")),
        *(item("E", "post", "in-review"), item("F", "post", more=f"<wp:postmeta>{noindex}</wp:postmeta>")),
    )

    def titles(**keys):
        found = read({"type": "feed", "path": read.write("export.xml", export), **keys})
        return "".join(document.title for document in found.documents)

    assert titles() == "AB"
    assert "flamingo_inbound (1)" in read.said
    assert "draft (1), noindex (1)" in read.said
    assert (titles(post_types=["post", "recipe"]), titles(unpublished=True)) == ("AC", "ABEF")


def test_pages_replace_teasers_where_they_can_be_had(read, serve):
    items = (f"<title>T</title><link>/{name}</link><description>Teaser</description>" for name in "ab")
    server = serve({"/feed": rss(*items), "/a": article("owls")})
    fetched, teaser = read({"type": "feed", "url": server.url("/feed"), "pages": True}).documents
    assert ("Part 4" in fetched.text, teaser.text) == (True, "Teaser")


@pytest.mark.parametrize(
    "outage", [reply(status=500), reply(status=404), rss(), "<html>Back soon</html>", rss(OWLS, "")[:-25]]
)
def test_an_outage_never_replaces_a_good_feed(read, serve, outage):
    server = serve({"/": rss(OWLS, "<title>Wrens</title>", "<title>Larks</title>")})
    source = {"type": "feed", "url": server.url("/")}
    first = read(source)
    server.routes["/"] = outage
    assert read(source, refresh=True) == first
    assert "using its snapshot" in read.said


def test_a_failure_is_named_and_not_remembered(read, serve):
    server = serve({"/": article("owls")})
    source = {"type": "feed", "url": server.url("/")}
    with pytest.raises(SomsiteError, match="not an RSS, Atom or JSON feed"):
        read(source)
    server.routes["/"] = rss(OWLS)
    assert len(read(source).documents) == 1


def test_real_feeds(read, samples):
    for path in (samples / "feeds").iterdir():
        documents = read({"type": "feed", "path": path}).documents
        entries = re.findall(rb'<(?:item|entry)[ >]|"content_html"', path.read_bytes())
        assert len(documents) == len(entries), path.name
        assert all(document.url for document in documents), path.name
        text = " ".join(document.title + document.text for document in documents)
        assert "\ufffd" not in text, path.name
        assert ("の" in text) == ("-ja-" in path.name)
