import gzip
import threading
import time

import pytest

from generator import limits
from generator.errors import SomsiteError
from generator.sources.blobs import read_blobs
from tests.loopback import article, reply

NAMED = {"hosts": ["127.0.0.1"]}


def test_pages_come_in_the_order_of_the_list(read, serve):
    dated = '<meta property="article:published_time" content="2020-05-06T10:00:00Z">'
    one, other = (
        serve({"/a": article("owls", dated)}),
        serve({"/b": reply("Plain words.", content_type="text/plain")}),
    )
    plain, owls = read.urls(other.url("/b"), one.url("/a")).documents
    assert plain.text == "Plain words."
    assert (owls.id, owls.url, owls.title, owls.date) == (
        one.url("/a"),
        one.url("/a"),
        "About owls",
        "2020-05-06",
    )
    assert "menu" not in owls.text


@pytest.mark.parametrize(
    ("codec", "declared"),
    [("cp932", "; charset=Shift_JIS"), ("euc_jp", ""), ("iso2022_jp", "; charset=ISO-2022-JP")],
)
def test_japanese_encodings(read, serve, codec, declared):
    server = serve(
        {
            "/": reply(
                article("ふくろうの暮らしと森のはなし").encode(codec), content_type=f"text/html{declared}"
            )
        }
    )
    assert read.urls(server.url("/")).documents[0].title == "About ふくろうの暮らしと森のはなし"


@pytest.mark.parametrize(
    "line", ["  {}  ", '"{}",', "- {}", "[Owls]({})", "{} # a note", "Owls\t{}", "\ufeff{}\r"]
)
def test_lines_as_people_type_them(read, serve, line):
    server = serve({"/a_(b)": article("owls")})
    found = read.urls("# My list", "", line.format(server.url("/a_(b)")))
    assert ([document.url for document in found.documents], found.skipped) == ([server.url("/a_(b)")], ())


def test_a_line_that_is_no_address_is_reported_by_number_only(read, serve):
    found = read.urls(serve({"/": article("owls")}).url("/"), "file:///home/me/diary.html")
    assert [entry.id for entry in found.skipped] == ["line 2"]
    with pytest.raises(SomsiteError, match=r"no http\(s\) address"):
        read.urls("nothing here")


def test_bookmarks(read, serve):
    server = serve({"/a": article("owls"), "/private": article("me")})
    found = read.urls(
        "<!DOCTYPE NETSCAPE-Bookmark-file-1><DL>",
        f'<DT><A HREF="{server.url("/a?x=1&amp;copy=2")}" ADD_DATE="1">Owls</A>',
        f'<DT><A HREF="{server.url("/private")}" PRIVATE="1">Me</A><DT><A HREF="place:sort=8">Recent</A>',
        fetch=NAMED,
    )
    assert [document.url for document in found.documents] == [server.url("/a?x=1&copy=2")]
    assert [(one.id, one.reason, one.withheld) for one in found.skipped] == [("", "private", True)]


@pytest.mark.parametrize(
    "name", ["chromium_nested", "firefox_nested", "internet_explorer_11_nested", "safari_folded"]
)
def test_real_bookmarks(read, samples, name):
    path = samples / "bookmarks" / f"{name}.html"
    found = read({"type": "urls", "path": path}, offline=True)
    assert len(found.skipped) == path.read_bytes().count(b'HREF="http') > 0


def test_the_same_page_under_several_addresses_counts_once(read, serve):
    canonical = '<link rel="canonical" href="/a">'
    server = serve(
        {
            "/a": article("owls", canonical),
            "/moved": reply(status=301, Location="/a"),
            "/print": article("owls", canonical),
            "/b": article("wrens", canonical),
        }
    )
    found = read.urls(*map(server.url, ["/a", "/a", "/a/?utm_source=x#top", "/moved", "/print", "/b"]))
    assert [document.id for document in found.documents] == [server.url("/a"), server.url("/b")]
    assert len(found.skipped) == 3


def test_fetching_stops_at_the_limit_unless_a_query_ranks(read, serve):
    server = serve({f"/{n}": article(f"bird {n}") for n in range(1, 6)})
    urls = [server.url(f"/{n}") for n in range(6)]
    assert len(read.urls(*urls, limit=2).documents) == 2
    assert sorted(server.paths) == ["/0", "/1", "/2", "/robots.txt"]
    assert len(read.urls(*urls, limit=2, query="bird").documents) == 5


def dripping(start):
    def drip(request):
        request.handler.wfile.write(start)
        for _ in range(100):
            request.handler.wfile.write(b"x")
            time.sleep(0.05)

    return drip


def cut_short(request):
    request.handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n" + article("half").encode())


BAD_PAGES = {
    "missing": (reply(status=404), "HTTP 404"),
    "forbidden": (reply(status=403), "HTTP 403"),
    "failing": (reply(status=500), "HTTP 500"),
    "slow-body": (dripping(b"HTTP/1.1 200 OK\r\n\r\n"), "too slow"),
    "slow-headers": (dripping(b"HTTP/1.1 200 OK\r\nX-Slow: "), "too slow"),
    "hung-up": (lambda _: None, "connection broke"),
    "cut-short": (cut_short, "connection broke"),
    "huge": (reply(b"x" * (limits.PAGE_BYTES + 1)), "larger than"),
    "swelling": (
        reply(gzip.compress(b"x" * 2 * limits.PAGE_BYTES, 1), Content_Encoding="gzip"),
        "larger than",
    ),
    "bad-gzip": (reply("not gzip", Content_Encoding="gzip"), "compression"),
    "image": (reply(b"\x89PNG", content_type="image/png"), "binary"),
    "mislabelled": (reply(b"PK\x03\x04\x00\x00" * 99), "binary"),
    "script": (
        "<html><body><noscript>Please enable JavaScript to go on.</noscript></body></html>",
        "JavaScript",
    ),
    "empty": ("", "no text"),
    "loop": (reply(status=302, Location="/bad"), "too many redirects"),
    "to-file": (reply(status=302, Location="file:///notes.txt"), "not an http(s) address"),
}


@pytest.mark.parametrize("name", BAD_PAGES)
def test_a_bad_page_is_skipped_with_its_reason(read, serve, name):
    route, reason = BAD_PAGES[name]
    server = serve({"/bad": route, "/good": article("owls")})
    found = read.urls(server.url("/bad"), server.url("/good"), fetch={"timeout": 1 if "slow" in name else 20})
    assert [document.title for document in found.documents] == ["About owls"]
    [skipped] = found.skipped
    assert skipped.id == server.url("/bad")
    assert reason in skipped.reason


def test_dead_hosts(read, serve):
    stopped, plain = serve(), serve()
    stopped.stop()
    found = read.urls(stopped.url("/"), "http://unknown.invalid/", plain.url("/").replace("http", "https"))
    starts = ["no connection", "host not found", "no secure connection"]
    assert [entry.reason[: len(start)] for entry, start in zip(found.skipped, starts, strict=True)] == starts


def test_pages_are_read_while_others_are_on_their_way(read, serve, monkeypatch):
    first_was_read = threading.Event()

    def last(_request):
        return article("larks") if first_was_read.wait(10) else reply(status=500)

    def noting(*arguments):
        first_was_read.set()
        return read_blobs(*arguments)

    monkeypatch.setattr("generator.sources.net.retrieval._ROUND", 1)
    monkeypatch.setattr("generator.sources.net.retrieval._WORTH_READING_AHEAD_SECONDS", 0)
    monkeypatch.setattr("generator.sources.net.url_snapshots.read_blobs", noting)
    found = read.urls(serve({"/": last}).url("/"), serve({"/": article("owls")}).url("/"))
    assert [document.title for document in found.documents] == ["About larks", "About owls"]


def test_bookmark_folders_are_published_only_on_request(read, serve):
    server = serve({f"/{name}": article(name) for name in "abc"})
    a, b, c = (f'<DT><A HREF="{server.url("/" + name)}">x</A>' for name in "abc")
    text = f'<DL><DT><H3 ADD_DATE="1">Birds</H3><DL><DT><H3>Owls &amp; co</H3><DL>{a}</DL>{b}</DL>{c}</DL>'
    source = {"type": "urls", "path": read.write("b.html", text)}
    assert not any(document.facets for document in read(source, fetch=NAMED).documents)
    facets = [document.facets for document in read({**source, "facets": "folder"}, fetch=NAMED).documents]
    assert facets == [{"folder": ("Owls & co",)}, {"folder": ("Birds",)}, {}]


def test_a_list_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr("generator.limits.DOCUMENTS", 2)
    with pytest.raises(SomsiteError, match="more than 2 documents"):
        read.urls("one", "two", "three")


@pytest.mark.parametrize(
    ("content", "path"),
    [
        ("URL,Title\n{0}/a,Owls\n", "/a"),
        ("URL,Title\n{0}/a,Links\n", "/a"),
        ('Title;Link\nNode.js;"{0}/a;b"\n', "/a;b"),
        ("{0}/a,Barn owls\n", "/a"),
        ("{0}/a,b\n", "/a,b"),
    ],
)
def test_a_title_beside_an_address_is_no_part_of_it(read, serve, content, path):
    server = serve({path: article("owls")})
    found = read.urls(content.format(server.url()))
    assert ([document.url for document in found.documents], found.skipped) == ([server.url(path)], ())
