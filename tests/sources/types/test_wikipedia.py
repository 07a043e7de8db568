import tomllib

import pytest

from generator.documents import Credit
from generator.errors import SomsiteError
from generator.sources.net.mediawiki import least_delay
from generator.spec.model import Spec
from tests.loopback import article, in_turn, reply


def wiki(total=45):
    """Follows the action API: pages out of rank, and extracts by the batch only for lead sections."""

    def answer(request):
        asked = request.query
        offset, done = int(asked.get("gsroffset", 0)), int(asked.get("excontinue", 0))
        ranks = range(offset, min(total, offset + int(asked["gsrlimit"])))
        pages = [
            {"pageid": n, "title": f"Page {n}", "index": n, "fullurl": f"https://wiki.test/{n}"}
            for n in ranks
        ]
        step = 500 if asked["prop"] == "info" else 20 if "exintro" in asked else 1
        for page in pages[done : done + step]:
            page["extract"] = f"{'Lead' if step > 1 else 'Whole'} {page['pageid']}"
        body = {"query": {"pages": pages[::-1]}} if pages else {"batchcomplete": True}
        if done + step < len(pages):
            body["continue"] = {"excontinue": done + step, "gsroffset": offset, "continue": "||info"}
        elif ranks.stop < total:
            body["continue"] = {"gsroffset": ranks.stop, "continue": "gsroffset||"}
        return body

    return answer


@pytest.fixture
def server(serve):
    return serve({"/w/api.php": wiki()})


@pytest.fixture
def search(read, server):
    def run(route=None, articles="lead", **options):
        server.routes["/w/api.php"] = route or wiki()
        server.requests.clear()
        source = {"type": "wikipedia", "url": server.url("/w/api.php"), "articles": articles}
        return read(source, **{"query": "owl", **options})

    return run


def test_pages_to_the_limit_in_rank(search, server):
    found = search(limit=30, contact="me@example.org")
    assert [document.text for document in found.documents] == [f"Lead {n}" for n in range(30)]
    assert [request.query["gsrwhat"] for request in server.requests] == ["text", "text"]
    assert "me@example.org" in server.requests[0].headers["User-Agent"]
    assert found.credits[0].licence == "CC BY-SA 4.0"


def test_whole_articles(search):
    assert [d.text for d in search(wiki(23), articles="whole").documents] == [f"Whole {n}" for n in range(23)]


def test_fewer_results_are_reported_and_several_queries_pool(read, search):
    found = search(query=["owl", "wren"])
    assert {document.queries for document in found.documents} == {("owl", "wren")}
    assert '"wren": only 45 results' in read.said


def test_excluded_terms_cannot_act_as_operators(search, server):
    found = search(excluded=("ski", "ice hockey", 'x" insource:/y'))
    assert server.requests[-1].query["gsrsearch"] == 'owl -ski -"ice hockey" -"x insource /y"'
    assert found.documents[0].queries == ("owl",)


def test_a_snapshot_serves_the_same_or_a_lower_limit(search, server):
    first = search(limit=20)
    assert search(limit=20) == search(limit=20, offline=True) == first
    assert (search(limit=5).documents, server.requests) == (first.documents[:5], [])
    assert len(search(limit=40).documents) == 40
    with pytest.raises(SomsiteError, match="offline"):
        search(query="wren", offline=True)


@pytest.mark.parametrize(
    "outage", [reply(status=503), wiki(0), {"error": {"code": "internal"}}, "<html>", {"query": 3}]
)
def test_an_outage_never_replaces_good_results(read, search, outage):
    first = search()
    assert search(outage, refresh=True) == first
    assert "using its snapshot" in read.said
    assert search(offline=True) == first


def test_an_interrupted_search_resumes(read, search, server):
    failing = search(lambda request: reply(status=503) if "gsroffset" in request.query else wiki()(request))
    assert len(failing.documents) == 20
    assert "HTTP 503" in read.said
    assert len(search().documents) == 45
    assert [request.query["gsroffset"] for request in server.requests] == ["20", "40"]
    assert len(read.snapshots) == 1


def test_errors_under_status_200(search):
    lagging = in_turn({"error": {"code": "maxlag", "info": "Waiting"}}, None)
    assert search(lambda request: lagging(request) or wiki()(request), fetch={"retries": 1}).documents
    with pytest.raises(SomsiteError, match="request_too_long: Too long"):
        search({"error": {"code": "request_too_long", "info": "Too long"}}, query="wren")


def test_another_wiki_names_its_own_licence_and_may_lack_extracts(search, server):
    server.routes["/Owl"] = article("owls")
    about = {
        "general": {"sitename": "Birdwiki"},
        "rightsinfo": {"text": "GFDL", "url": "https://example.org/l"},
    }
    found = search(
        {"query": {**about, "pages": [{"pageid": 1, "title": "Owl", "fullurl": server.url("/Owl")}]}}
    )
    assert found.credits == (Credit("Birdwiki", server.url("/"), "GFDL", "https://example.org/l"),)
    assert "Part 4" in found.documents[0].text


def test_wikimedia_is_asked_slowly_without_a_contact():
    url = "https://ja.wikipedia.org/w/api.php"
    contacts = ("", "me", "@me", "Me <me@example.org>", "https://example.org/me")
    assert [least_delay(url, contact) for contact in contacts] == [6, 6, 6, 0.3, 0.3]
    assert least_delay("https://notwikipedia.org/", "") == 0


def test_formulas_leave_no_code(search):
    symbols = "\n  \n    \n      E\n      =\n    \n    {\\displaystyle E=mc^{2}}\n  \n"
    extract = f"Energy {symbols} holds.\n\nSo does {{\\textstyle {{\\frac {{{'x+' * 40}}}{{2}}}}}} this."
    [document] = search({"query": {"pages": [{"pageid": 1, "title": "E", "extract": extract}]}}).documents
    assert document.text == "Energy E=mc^2 holds.\n\nSo does this."


def test_recorded_replies(read, search, samples):
    full, empty = (
        (samples / f"api/mediawiki-generator-full_text_search_results{end}.json") for end in ("", "_empty")
    )
    assert search(full.read_bytes(), limit=20).documents[2].title == "Queens"
    assert search(empty.read_bytes(), query="nothing").documents == ()
    assert "No valid titles" in read.said


@pytest.mark.parametrize(("name", "host", "queries"), [("worldcup", "en", 1), ("vegetables", "ja", 16)])
def test_the_examples(read, request, monkeypatch, name, host, queries):
    asked = []
    monkeypatch.setattr("generator.sources.net.mediawiki._ask", lambda _job, url, _: asked.append(url) or {})
    values = tomllib.loads((request.config.rootpath / f"queries/examples/{name}.toml").read_text("utf-8"))
    read(values["source"], query=Spec.model_validate(values).query)
    assert asked == [f"https://{host}.wikipedia.org/w/api.php"] * queries


def test_a_requery_asks_only_for_new_texts(search, server):
    def answer(request):
        asked = request.query
        if "pageids" in asked:
            numbers = map(int, asked["pageids"].split("|"))
            return {"query": {"pages": [{"pageid": n, "extract": f"Lead {n}"} for n in numbers]}}
        if "-barn" not in asked["gsrsearch"]:
            return wiki(200)(request)
        assert asked["prop"] == "info"
        pages = [
            {"pageid": n, "title": f"Page {n}", "index": n, "fullurl": f"https://wiki.test/{n}"}
            for n in range(25, 25 + int(asked["gsrlimit"]))
        ]
        return {"query": {"pages": pages}}

    search(answer, limit=100)
    found = search(answer, limit=100, excluded=("barn",), refresh=True)
    assert [document.text for document in found.documents] == [f"Lead {n}" for n in range(25, 125)]
    assert len(server.requests) == 3
    assert search(answer, limit=100, excluded=("barn",), offline=True) == found
