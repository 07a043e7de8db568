import gzip

import pytest

from generator import limits
from generator.errors import SomsiteError
from generator.sources.formats.web.sitemaps import read_sitemap
from tests.loopback import article, reply

NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'


def urlset(*urls):
    entries = "".join(f"<url><loc> {url} </loc><lastmod>2021-02-03</lastmod></url>" for url in urls)
    return f'\n<?xml version="1.0"?><urlset {NAMESPACE}>{entries}</urlset>'


def index(*urls):
    entries = "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in urls)
    return f"<sitemapindex {NAMESPACE}>{entries}</sitemapindex>"


def test_indexes_gzip_cycles_and_exclusions(read, serve):
    packed = reply(gzip.compress(urlset("/a?x=1&y=2", "/tag/b").encode()), content_type="application/gzip")
    server = serve({"/i": index("/i", "/m.gz", "/lost"), "/m.gz": packed, "/a": article("owls")})
    source = {"type": "sitemap", "url": server.url("/i"), "exclude": "*/tag/*"}
    found = read(source)
    assert [(d.url, d.date) for d in found.documents] == [(server.url("/a?x=1&y=2"), "2021-02-03")]
    assert [(entry.id, entry.reason) for entry in found.skipped] == [(server.url("/lost"), "HTTP 404")]
    server.requests.clear()
    assert read(source) == found
    assert server.requests == []


def test_nesting_has_a_limit(read, serve):
    server = serve({f"/{n}": index(f"/{n + 1}") for n in range(20)})
    with pytest.raises(SomsiteError, match="nested more than"):
        read({"type": "sitemap", "url": server.url("/0")})
    assert len(server.requests) == limits.SITEMAP_DEPTH


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("", "not a sitemap"),
        (article("owls"), "not a sitemap"),
        (urlset("/a", "/b")[:-30], "cut short"),
        (gzip.compress(b" " * 9999), "once unpacked"),
    ],
    ids=range(4),
)
def test_bad_sitemaps_name_the_cause(read, serve, monkeypatch, body, message):
    monkeypatch.setattr(limits, "LISTING_BYTES", 5000)
    with pytest.raises(SomsiteError, match=message):
        read({"type": "sitemap", "url": serve({"/": body}).url("/")})


def test_entities_read_no_file(tmp_path):
    (tmp_path / "secret").write_text("hidden", encoding="utf-8")
    declaration = f'<!DOCTYPE urlset [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    sitemap = f"{declaration}<urlset><url><loc>https://example.org/&e;</loc></url></urlset>"
    assert read_sitemap(sitemap.encode(), "", "")["entries"] == [("https://example.org/", "")]


def test_real_sitemaps(samples):
    for path in (samples / "sitemaps").iterdir():
        data = path.read_bytes()
        text = gzip.decompress(data) if path.suffix == ".gz" else data
        found = read_sitemap(data, "", "")
        assert found["index"] == path.name.startswith("index")
        assert len(found["entries"]) == (0 if "4what" in path.name else text.count(b"<loc>")), path.name
