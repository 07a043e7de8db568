import zlib

import pytest

from generator.sources.net import guard
from tests.loopback import article, in_turn, reply

PATHS = ["/a", "/b", "/c"]
FORM = '<form><input name="user"><input type="password"></form>'
SIGN_IN = f"<html><title>Sign in | Acme</title><body><h1>Sign in</h1>{FORM}<p>Forgot it?</p></body></html>"
PROSE = "<p>" + "This explains how the thing works, and what to do about it. " * 12 + "</p>"
NOTICES = [
    SIGN_IN,
    "<title>Owls</title><p>This post has been removed by its author.</p>",
    "<title>Owls</title><p>This page is private.</p>",
    "<title>404 - Acme</title><p>Try the search.</p>",
    f"<title>Page not found</title><p>Sorry, the page you are looking for does not exist.</p>{PROSE}",
    "<title>ブログ</title><p>お探しのページは見つかりませんでした。</p>",
    f"<title>Protected: Owls</title><p>This content is password protected.</p>{FORM}",
]


@pytest.fixture
def server(serve):
    return serve({path: article(f"topic {path[1]}") for path in PATHS} | {"/account": SIGN_IN})


def titles(read, server, paths=PATHS, **options):
    return [document.title[-1] for document in read.urls(*map(server.url, paths), **options).documents]


@pytest.mark.parametrize(
    "answer",
    [
        *(reply(status=status) for status in (401, 403, 404, 410, 451)),
        reply(status=302, Location="/account"),
        reply(status=302, Location="http://sso.test/login?next=/a"),
        *NOTICES,
    ],
)
def test_a_withdrawn_page_leaves_the_map_and_keeps_its_snapshot(read, server, answer):
    titles(read, server)
    server.routes["/a"] = answer
    assert titles(read, server, refresh=True) == titles(read, server, offline=True) == ["b", "c"]
    assert titles(read, server, refresh=True) == ["b", "c"]
    kept = [path.read_bytes().split(b"\n", 2)[2] for path in read.snapshots]
    assert any(b"topic a" in zlib.decompress(packed, wbits=31) for packed in kept)
    server.routes["/a"] = reply(status=503)
    assert titles(read, server, refresh=True) == ["b", "c"]
    server.routes["/a"] = article("topic a")
    assert titles(read, server, refresh=True) == ["a", "b", "c"]


def test_a_block_of_the_whole_host_keeps_the_map(read, server):
    titles(read, server)
    server.routes = dict.fromkeys(PATHS, reply(status=403))
    assert titles(read, server, refresh=True) == ["a", "b", "c"]
    server.routes["/a"] = in_turn(article("topic a"), reply(status=403))  # It sets in midway.
    assert titles(read, server, refresh=True) == ["a", "b", "c"]


@pytest.mark.parametrize(("home", "left"), [(403, ["a"]), (200, [])])
def test_the_home_page_decides_for_a_lone_page(read, server, home, left):
    titles(read, server, ["/a"])
    server.routes = {"/a": reply(status=403), "/": reply("Home", status=home)}
    assert titles(read, server, ["/a"], refresh=True) == left


@pytest.mark.parametrize("notice", NOTICES)
def test_notices_are_skipped_from_the_start(read, server, notice):
    server.routes["/a"] = notice
    assert titles(read, server) == ["b", "c"]


@pytest.mark.parametrize(
    "page",
    [
        f"<title>404 Not Found</title>{PROSE}",
        f"<title>Login</title>{PROSE}",
        "<title>Fixing 404 errors</title><p>Visitors are told that the page does not exist.</p>",
        f"<title>Building a login form</title>{FORM}{PROSE}",
        '<meta name="robots" content="max-image-preview:none, nofollow">' + PROSE,
        reply(PROSE, X_Robots_Tag="otherbot: noindex"),
    ],
)
def test_articles_about_such_pages_are_mapped(read, serve, page):
    assert len(read.urls(serve({"/login": page}).url("/login")).documents) == 1


@pytest.mark.parametrize(
    "page",
    [
        article("topic a", '<META NAME="ROBOTS" CONTENT="NoIndex, follow">'),
        reply(article("topic a"), X_Robots_Tag="otherbot: nofollow, somsite: none"),
        reply(article("topic a"), X_Robots_Tag="noindex"),
    ],
)
def test_noindex_pages_are_counted_and_not_named(read, server, page):
    titles(read, server)
    server.routes["/a"] = page
    assert "/a" not in repr(read.urls(*map(server.url, PATHS), refresh=True))
    assert "noindex (1)" in read.said
    assert len(read({"type": "urls", "path": "urls.txt", "unpublished": True}).documents) == 3


def test_a_withdrawn_page_takes_its_teaser_with_it(read, server):
    items = "".join(f"<item><link>{path}</link><description>Teaser</description></item>" for path in PATHS)
    server.routes["/feed"] = f'<rss version="2.0"><channel>{items}</channel></rss>'
    source = {"type": "feed", "url": server.url("/feed"), "pages": True}
    read(source)
    server.routes |= {"/a": reply(status=451), "/b": reply(article("b"), X_Robots_Tag="noindex")}
    assert [document.url for document in read(source, refresh=True).documents] == [server.url("/c")]


def bookmarks(read, *urls):
    links = "".join(f'<DT><A HREF="{url}">Payroll</A>' for url in urls)
    return {"type": "urls", "path": read.write("b.html", f"<!DOCTYPE NETSCAPE-Bookmark-file-1><DL>{links}")}


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "wiki.example.test"])
def test_bookmarks_name_no_host(read, server, names, host):
    names["wiki.example.test"] = ["127.0.0.1"]
    url = server.url("/a", host)
    source = bookmarks(read, url)
    found = read(source)
    assert (found.documents, found.skipped, server.requests) == ((), (), [])
    assert "`fetch.hosts`" in read.said
    assert len(read.urls(url).documents) == 1
    # The snapshot of the typed list serves only those who name its host.
    assert read(source).documents == read(source, offline=True).documents == ()
    assert len(read(source, fetch={"hosts": [host]}, offline=True).documents) == 1


def test_public_bookmarks_are_fetched(read, server, names, monkeypatch):
    names["blog.example.test"] = ["127.0.0.1"]
    monkeypatch.setattr("generator.sources.net.client.public_addresses", lambda _: ("127.0.0.1",))
    assert not guard.looks_private("blog.example.test")
    assert len(read(bookmarks(read, server.url("/a", "blog.example.test"))).documents) == 1
