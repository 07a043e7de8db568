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
    assert engines.asked == tuple(("野菜", "jp-ja", page) for page in (1, 2, 3))
    engines.pages = 0
    assert read(web, query="野菜", refresh=True) == first


def test_without_the_extra(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "ddgs", None)
    with pytest.raises(UsageError, match=r"somsite\[web\]"):
        read({"type": "web"}, query="owl")
