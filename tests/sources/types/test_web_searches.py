import sys

import pytest

from generator.errors import SomsiteError, UsageError
from tests.loopback import article, reply

DOWN = {"results": [], "unresponsive_engines": [["brave", "timeout"]]}


def searxng(*pages):
    def answer(request):
        number = int(request.query["pageno"])
        urls = pages[number - 1] if number <= len(pages) else []
        return {
            "results": [
                {"url": url, "title": "Hit", "content": "A &amp; B", "publishedDate": None} for url in urls
            ]
        }

    return answer


def source(server, **keys):
    return {"type": "searxng", "url": server.url(), **keys}


def test_results_use_their_page_or_else_their_snippet(read, serve):
    server = serve({"/a": article("owls")})
    private = server.url("/private", "localhost")
    server.routes["/search"] = searxng(
        [server.url("/a"), "magnet:?x"], [server.url("/a"), server.url("/dead"), private]
    )
    fetched, dead, guarded = read(source(server), query="owl").documents
    assert (fetched.title, fetched.queries, dead.text, guarded.text) == (
        "About owls",
        ("owl",),
        "A & B",
        "A & B",
    )
    assert "/private" not in server.paths
    assert "mapped by their snippet: 2" in read.said


def test_snippets_alone_fetch_no_page_and_repeats_end_the_paging(read, serve):
    server = serve({"/search": searxng(*[["https://a.test/"]] * 40)})
    assert len(read(source(server, snippets=True), query="owl").documents) == 1
    assert server.paths == ["/search"] * 4


@pytest.mark.parametrize(
    ("answer", "message"), [(reply(status=403), "search.formats"), (DOWN, "may be an outage")]
)
def test_failures_are_named_and_not_kept(read, serve, answer, message):
    with pytest.raises(SomsiteError, match=message):
        read(source(serve({"/search": answer})), query="owl")
    assert read.snapshots == []


def test_failing_engines_do_not_replace_good_results(read, serve):
    server = serve({"/search": searxng([f"https://a.test/{n}" for n in range(9)])})
    first = read(source(server, snippets=True), query="owl")
    server.routes["/search"] = {**DOWN, "results": [{"url": "https://a.test/0", "title": "Hit"}]}
    assert read(source(server, snippets=True), query="owl", refresh=True) == first


def test_an_outage_on_a_later_page_is_not_the_end(read, serve):
    pages = searxng(["https://a.test/1"], ["https://a.test/2"])
    server = serve({"/search": lambda request: pages(request) if request.query["pageno"] == "1" else DOWN})
    assert len(read(source(server, snippets=True), query="owl").documents) == 1
    assert "outage on page 2: brave" in read.said
    server.routes["/search"] = pages
    assert len(read(source(server, snippets=True), query="owl").documents) == 2


def test_an_engine_that_is_always_down_lets_a_search_end(read, serve):
    server = serve({"/search": lambda request: DOWN | searxng(["https://a.test/1"])(request)})
    for _ in range(2):
        read(source(server, snippets=True), query="owl")
    assert len(server.requests) == 2


def test_the_recorded_reply(read, serve, samples):
    server = serve({"/search": (samples / "api/searxng.json").read_bytes()})
    documents = read(source(server, snippets=True), query="python").documents
    assert len(documents) > 15
    assert documents[0].title == "Welcome to Python.org"


@pytest.fixture
def engines(monkeypatch):
    """Stands in for ddgs, which cannot be pointed at a loopback server."""
    ddgs = pytest.importorskip("ddgs")
    from ddgs.exceptions import DDGSException

    class Engines:
        pages, asked = 2, ()

        def __init__(self, timeout):
            pass

        def text(self, query, *, region, page, **_):
            Engines.asked += ((query, region, page),)
            if page > self.pages:
                raise DDGSException("No results found.")
            return [
                {"title": "Hit", "href": f"https://a.test/{page}/{n}", "body": "Words"} for n in range(10)
            ]

    monkeypatch.setattr(ddgs, "DDGS", Engines)
    return Engines


def test_ddgs_is_paged_and_a_block_replaces_nothing(read, engines):
    web = {"type": "web", "snippets": True}
    first = read(web, query="野菜")
    assert len(first.documents) == 20
    assert engines.asked == tuple(("野菜", "jp-jp", page) for page in (1, 2, 3, 1))
    engines.pages = 0
    assert read(web, query="野菜", refresh=True) == first


@pytest.mark.parametrize("message", ["No results found.", "connection reset"])
def test_a_block_on_a_later_page_is_not_the_end(read, engines, monkeypatch, message):
    from ddgs.exceptions import DDGSException

    def blocked_after_one(self, *query, **options):
        if engines.asked:
            raise DDGSException(message)
        return working(self, *query, **options)

    working, web = engines.text, {"type": "web", "snippets": True}
    with monkeypatch.context() as patch:
        patch.setattr(engines, "text", blocked_after_one)
        assert len(read(web, query="owl").documents) == 10
    assert len(read(web, query="owl").documents) == 20


def test_without_the_extra(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "ddgs", None)
    with pytest.raises(UsageError, match=r"somsite\[web\]"):
        read({"type": "web"}, query="owl")
