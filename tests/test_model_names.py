import json
import shutil

import pytest

from generator.model_names.prompts import name_in
from generator.sources.net.guard import key_header
from generator.sources.net.pacing import Pace
from tests.loopback import reply
from tests.projects import SOURCE, articles

NAMES = {
    "football": "The beautiful game",
    "bread": "Baking, at home",
    "telescope": "Night sky",
    "violin": "Strings",
}
PATH = "/v1/chat/completions"


def completion(content, reason="stop"):
    return {"choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": reason}]}


class Model:
    """Names a region by its topic, and a sub-region by its first keyword."""

    def __init__(self, serve, project):
        self.asked, self.names, self.project = [], dict(NAMES), project
        self.server = serve({PATH: self.answer})
        self.write_spec()

    def answer(self, request):
        self.asked.append(request.handler.posted)
        keyword = self.asked[-1]["messages"][-1]["content"].partition("Keywords: ")[2].split(",")[0]
        return completion(self.names.get(keyword, f"All about {keyword}"))

    def write_spec(self, more="", model="tiny"):
        naming = f'[naming]\nurl = "{self.server.url("/v1")}"\nmodel = "{model}"\n'
        self.project.write(
            "queries/news.toml", f"{SOURCE}{naming}[fetch]\nretries = 0\n[feedback]\nvariants = 0\n{more}"
        )

    @property
    def sent(self):
        return json.dumps(self.asked)


@pytest.fixture
def model(serve, project):
    project.write_articles(articles(40))
    return Model(serve, project)


def export(project, *options):
    return json.loads(project.run("export", "news", *options).stdout)


def keywords(view):
    return {region["keyword"] for region in view["regions"]}


def topics(view):
    return {document["id"].split("-")[0] for document in view["documents"]}


def test_regions_and_subregions_take_the_models_names(project, model):
    view = export(project)
    assert {region["keyword"]: region["companion"] for region in view["regions"]} == {
        v: k for k, v in NAMES.items()
    }
    parts = [part["keyword"] for region in view["regions"] for part in region["subregions"]]
    assert parts
    assert all(part.startswith("All about") for part in parts)
    assert {document["region"] for document in view["documents"]} == set(NAMES.values())


def test_rebuilds_ask_nothing_and_work_offline(project, model):
    project.run("build")
    page, asked = (project.root / "output/news.html").read_bytes(), len(model.asked)
    for options in ([], ["--refresh"], ["--offline"]):
        shutil.rmtree(project.root / ".somsite")
        project.run("build", *options)
        assert (project.root / "output/news.html").read_bytes() == page
    assert len(model.asked) == asked


def test_names_outlast_new_documents(project, model):
    export(project)
    model.names = {}
    project.write_articles(articles(40) + [{**row, "id": f"{row['id']}b"} for row in articles(45)[44::45]])
    assert keywords(export(project)) == set(NAMES.values())


@pytest.mark.parametrize("name", ["night SKY", "telescope"])
def test_steps_take_the_shown_name_or_our_own(project, model, name):
    assert topics(export(project, "--step", f"focus:{name}")) == {"telescope"}
    model.write_spec(f'start = ["delete:{name}", "merge:Pastimes=Strings,Baking%2C at home"]\n')
    view = export(project)
    assert keywords(view) == {"Pastimes", "The beautiful game"}
    assert "telescope" not in topics(view)


def test_a_step_still_works_after_another_model_has_renamed_its_region(project, model):
    export(project)
    model.names["violin"] = "Chamber music"
    model.write_spec('views = [{title = "One", steps = ["focus:Strings"]}]\n', model="other")
    project.run("build")
    assert "Chamber music" in keywords(export(project))


def test_deleted_documents_are_not_sent(project, model):
    model.write_spec('start = ["delete:telescope"]\n')
    assert keywords(export(project)) == set(NAMES.values()) - {"Night sky"}
    assert "violin" in model.sent
    assert "telescope" not in model.sent
    assert "galaxy" not in model.sent


def test_without_published_text_only_terms_are_sent(project, model):
    export(project)
    assert " and the " in model.sent
    model.asked.clear()
    model.write_spec('[page]\ntext = "none"\n')
    export(project)
    assert model.asked
    assert " and the " not in model.sent


def test_a_bad_or_repeated_reply_leaves_our_name_and_is_not_asked_again(project, model):
    model.names |= {"football": "<script>alert(1)</script>", "bread": None, "telescope": "violin"}
    assert keywords(export(project)) == {"football", "bread", "telescope", "Strings"}
    model.asked.clear()
    export(project)
    assert not model.asked


@pytest.mark.parametrize(
    "failure",
    [reply(status=500), reply(status=404), "<html>", {"choices": []}, reply(status=307, Location="/other")],
)
def test_a_failing_server_leaves_our_names_until_it_answers(project, model, failure):
    model.server.routes[PATH] = failure
    assert "names are somsite's own" in project.run("build").stderr
    assert model.server.paths == [PATH]
    assert "offline" in project.run("build", "--offline").stderr
    model.server.routes[PATH] = model.answer
    project.run("build")
    assert "Night sky" in (project.root / "output/news.html").read_text("utf-8")


@pytest.mark.parametrize(
    "refusal",
    [
        reply({"error": "no max_tokens"}, 400),
        completion("<think>Hm", "length"),
        completion("Okay.\nThe user wants", "length"),
        completion("Barn", "length"),
    ],
)
def test_a_model_that_reasons_is_asked_without_limits(project, model, refusal):
    model.server.routes[PATH] = lambda r: refusal if "max_tokens" in r.handler.posted else model.answer(r)
    assert keywords(export(project)) == set(NAMES.values())
    assert len(model.server.requests) == len(model.asked) + 1


def test_a_reply_that_is_always_cut_off_is_no_name(project, model):
    model.server.routes[PATH] = completion("Barn", "length")
    assert keywords(export(project)) == NAMES.keys()


def test_long_reasoning_with_only_a_closing_tag_is_dropped(project, model):
    model.names = {ours: "Let me see.\n" * 200 + f"</think>\n\n{name}" for ours, name in NAMES.items()}
    assert keywords(export(project)) == set(NAMES.values())


@pytest.mark.parametrize("path", ["/v1", "/v1/", PATH])
def test_an_address_keeps_its_query(project, model, monkeypatch, path):
    monkeypatch.setenv("OPENAI_API_KEY", "sesame")
    url = model.server.url(f"{path}?api-version=2024-10-21")
    project.write("queries/news.toml", f'{SOURCE}[naming]\nurl = "{url}"\nmodel = "tiny"\n')
    assert keywords(export(project)) == set(NAMES.values())
    request = model.server.requests[0]
    assert (request.query, request.headers["api-key"]) == ({"api-version": "2024-10-21"}, "sesame")


def google_error(status, message, **details):
    return reply(
        json.dumps([{"error": {"message": message, "details": [details]}}]), status, "application/json"
    )


@pytest.mark.parametrize(
    ("refusal", "seconds"),
    [
        (google_error(429, "Quota exceeded", retryDelay="41s"), 42),
        (reply(status=429), 30),
        (reply(status=429, Retry_After=7), 7),
        (reply({"error": {"code": "insufficient_quota"}}, 429), 0.5),
        (reply(status=503), 0.5),
    ],
)
def test_a_limit_by_the_minute_is_waited_out(project, model, monkeypatch, refusal, seconds):
    rests = []
    monkeypatch.setattr(Pace, "rest", lambda _, seconds: rests.append(seconds))
    model.server.routes[PATH] = lambda request: model.answer(request) if rests else refusal
    project.write("queries/news.toml", f'{SOURCE}[naming]\nurl = "{model.server.url("/v1")}"\nmodel = "tiny"')
    assert keywords(export(project)) == set(NAMES.values())
    assert rests == [seconds]


def test_an_error_in_an_array_is_told(project, model):
    model.server.routes[PATH] = google_error(400, "API key not valid")
    assert "HTTP 400: API key not valid;" in project.run("export", "news").stderr


def test_the_key_is_sent_only_home_and_stored_nowhere(project, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sesame")
    project.run("build")
    assert model.server.requests[0].headers["Authorization"] == "Bearer sesame"
    assert not any(b"sesame" in path.read_bytes() for path in project.root.rglob("*") if path.is_file())
    assert key_header("OPENAI_API_KEY", "https://home.test/v1", "https://home.test/v1/chat")
    for url in ("https://elsewhere.test/v1", "http://home.test/v1", "https://home.test@elsewhere.test/"):
        assert not key_header("OPENAI_API_KEY", "https://home.test/v1", url)


def test_keyword_regions_take_no_model(project, model):
    model.write_spec('[map]\nregions = "keyword"\n')
    assert "naming" in project.run("build", status=2).stderr


def test_a_mistyped_key_is_named(project, model):
    project.write("queries/news.toml", f'{SOURCE}[naming]\nurl = "{model.server.url()}"\nmodle = "tiny"\n')
    assert "naming.mod" in project.run("build", status=2).stderr


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('**Label:** "Night sky."\n\nBecause the documents…', "Night sky"),
        ("<think>Stars?\nYes.</think>\n# Night sky", "Night sky"),
        ("「台風と地震」。", "台風と地震"),
        ("C#", "C#"),
        (".NET", ".NET"),
        ("I/O", "I/O"),
        ("I'm sorry, I can't.", ""),
        ("Here is the label:", ""),
        ("These documents are all about the sky at night", ""),
        ("https://example.org/", ""),
        ('{"name": "Sky"}', ""),
        ("Sky\x1b[2J", ""),
        ("court, Yukos, fraud", ""),
        ("42", ""),
    ],
)
def test_what_of_a_reply_is_a_name(text, name):
    assert name_in(text) == name
