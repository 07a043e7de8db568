import gzip

import pytest

from generator.documents import Document
from generator.errors import SomsiteError
from generator.sources.net.guard import key_header
from tests.loopback import reply

KEY = "not-a-real-key"


def works(request):
    start = int(request.query["cursor"].replace("*", "0"))
    numbers = range(start, min(250, start + int(request.query["per_page"])))
    abstract = {"owls": [1, 3], "Barn": [0], "eat": [2]}
    results = [
        {
            "id": f"https://openalex.org/W{n}",
            "doi": None,
            "display_name": f"<i>Tyto</i> {n}",
            "publication_year": 2020,
            "abstract_inverted_index": None if n else abstract,
            "primary_location": None,
        }
        for n in numbers
    ]
    return {"meta": {"next_cursor": str(numbers.stop)}, "results": results}


def source(server):
    return {"type": "openalex", "url": server.url()}


def test_follows_the_cursor_and_rebuilds_abstracts(read, serve):
    server = serve({"/works": works})
    documents = read(source(server), query="owl", language="ja", excluded=("barn",)).documents
    url = "https://openalex.org/W0"
    assert documents[0] == Document(url, "Tyto 0", "Barn owls eat owls", url, ("owl",), "2020")
    assert len(documents) == 250
    asked = server.requests[0].query
    assert (asked["search"], asked["filter"]) == ("owl NOT barn", "has_abstract:true,language:ja")


def test_gives_a_papers_fields_also_from_its_snapshot(read, serve):
    work = {
        "id": "https://openalex.org/W1",
        "display_name": r"Owls at $\alpha$",
        "authorships": [{"author": {"id": "A1", "display_name": "Ann Lee"}}, {"raw_author_name": "Li, Bo"}],
        "primary_location": {"source": {"display_name": "Bird Notes"}},
        "keywords": [{"id": "K1", "display_name": "Hearing"}],
        "cited_by_count": 0,
    }
    server = serve({"/works": {"meta": {}, "results": [work]}})
    for offline in (False, True):
        [paper] = read(source(server), query="owl", offline=offline).documents
        assert paper.title == "Owls at α"
        assert list(paper.facets.values()) == [("Ann Lee", "Li, Bo"), ("Bird Notes",), ("Hearing",), ("0",)]


def test_the_key_reaches_no_other_server_snapshot_or_message(read, serve, monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", KEY)
    other = serve({"/": {"meta": {}, "results": [{"id": "https://openalex.org/W1", "display_name": "Owls"}]}})
    server = serve({"/works": reply(status=302, Location=other.url("/"))})
    read(source(server), query="owl")
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert "Authorization" not in other.requests[0].headers
    _, header, packed = read.snapshots[0].read_bytes().split(b"\n", 2)
    assert KEY.encode() not in header + gzip.decompress(packed)
    assert key_header("OPENALEX_API_KEY", "https://api.openalex.org", "https://elsewhere.test/works") == {}
    server.routes["/works"] = reply({"message": f"bad {KEY}"}, 400)
    with pytest.raises(SomsiteError, match=r"HTTP 400: bad …$"):
        read(source(server), query="wren")


@pytest.mark.parametrize(
    ("answer", "message"),
    [(reply(status=401), "OPENALEX_API_KEY"), (reply(status=429, Retry_After="30000"), "30,000 s")],
)
def test_a_wrong_key_and_a_spent_budget(read, serve, answer, message):
    with pytest.raises(SomsiteError, match=message):
        read(source(serve({"/works": answer})), query="owl")


@pytest.mark.parametrize(
    ("query", "excluded", "sent"),
    [
        ("supply", ("demand",), 'supply NOT "demand"'),
        ("Do owls live in Thailand?", (), 'Do owls live in "Thailand"'),
        ('"supply and demand"', (), '"supply and demand"'),
    ],
)
def test_queries_that_openalex_would_cut_or_reject(read, serve, query, excluded, sent):
    server = serve({"/works": works})
    read(source(server), query=query, excluded=excluded, limit=5)
    assert server.requests[0].query["search"] == sent


@pytest.mark.parametrize(
    ("query", "parameter"), [("machin*", "search.exact"), ("wom?n", "search.exact"), ("A* search", "search")]
)
def test_wildcards_need_the_exact_search(read, serve, query, parameter):
    server = serve({"/works": works})
    read(source(server), query=query, limit=5)
    assert {key: value for key, value in server.requests[0].query.items() if "search" in key} == {
        parameter: query
    }


@pytest.mark.parametrize(("status", "wait"), [(429, "30000"), (503, "0")])
def test_a_busy_service_is_quoted(read, serve, status, wait):
    answer = reply({"error": "Busy", "message": "Use a free key"}, status, Retry_After=wait)
    with pytest.raises(SomsiteError, match=f"HTTP {status}: Use a free key"):
        read(source(serve({"/works": answer})), query="owl")


def test_recorded_replies(read, serve, samples):
    for path in (samples / "api").glob("openalex-*"):
        documents = read(source(serve({"/works": path.read_bytes()})), query=path.name).documents
        assert documents
        assert all(d.title and d.date and d.url.startswith("https://doi.org/") for d in documents)
        assert all(d.facets["authors"] and d.facets["citations"] for d in documents)
