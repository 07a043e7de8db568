"""Builds the manual's example of a source as a package of its own, installs it, and runs the examples."""

import csv
import io
import json
import os
import re
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path

import pytest

from tests.loopback import article
from tests.projects import TOPICS, articles

MANUAL = (Path(__file__).parents[1] / "docs" / "extending.md").read_text("utf-8")
EXAMPLES = Path(__file__).parents[1] / "examples"
FILES = dict(re.findall(r"(?ms)^```\w+\n# (\S+)\n(.*?)^```", MANUAL))
SPEC = FILES["queries/terms.toml"]
IMPORTS = "from typing import Literal\nfrom generator import *\n"
KEYS = f'{IMPORTS}class Keys(Source):\n    type: Literal["other"]\n'


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A wheel of pure Python is installed by unpacking it, which needs no network."""
    package, target = tmp_path_factory.mktemp("package"), tmp_path_factory.mktemp("site-packages")
    for name in ("somsite_glossary.py", "pyproject.toml"):
        (package / name).write_text(FILES[name])
    for folder in (package, *EXAMPLES.glob("somsite-*")):
        build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", package / "dist"]
        subprocess.run(build, cwd=folder, check=True)
    for path in package.glob("dist/*.whl"):
        with zipfile.ZipFile(path) as wheel:
            wheel.extractall(target)
    return target


@pytest.fixture
def run(project, installed, tmp_path, monkeypatch):
    folders = [installed, tmp_path / "others", os.environ.get("PYTHONPATH")]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, filter(None, folders))))
    project.write("terms.txt", "\n".join(f"{row['title']} = {row['text']}" for row in articles()))
    project.write("queries/terms.toml", SPEC)
    return project.spawn


@pytest.fixture
def install(project, tmp_path):
    """Installs one more package, and writes the spec `other` for its type."""

    def install(code, name="other", spec=""):
        about = tmp_path / "others" / "somsite_other-1.0.dist-info"
        about.mkdir(parents=True)
        (about / "METADATA").write_text("Name: somsite-other\nVersion: 1.0\n")
        (about / "entry_points.txt").write_text(f"[somsite.sources]\n{name} = somsite_other:read\n")
        (about.parent / "somsite_other.py").write_text(code)
        project.write("queries/other.toml", f'{spec}[source]\ntype = "{name}"\n')

    return install


def test_the_source_builds_and_follows_its_file(project, run):
    assert "Lines in the glossary: 60" in run("build", "terms").stderr
    assert {
        region["keyword"] for region in json.loads(run("export", "terms").stdout)["regions"]
    } == TOPICS.keys()
    assert "separator" in json.loads(run("schema").stdout)["$defs"]["Glossary"]["properties"]
    project.write("terms.txt", "a line without it")
    assert "terms.txt: 'a line without it' has no ' = '" in run("build", "terms", status=1).stderr


def test_its_keys_are_part_of_the_spec_and_its_paths_are_watched(run, project):
    code = (
        "from pathlib import Path; from generator.sources import local_paths\n"
        "from generator.spec.load import load_spec; spec = load_spec(Path('queries/terms.toml'))\n"
        "print(spec.model_dump()['source'][0]['separator'], local_paths(spec)[0].name)"
    )
    assert run("--version", before=code).stdout.startswith(" =  terms.txt")


@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ("separator", "seperator", "source.seperator: unknown key; did you mean 'separator'?"),
        ('" = "', "3", "source.separator: should be text in quotes, not 3"),
        ("path", "# path", "source.path: is required"),
        ('"glossary"', '"glosary"', "not 'glosary'; did you mean 'glossary'?"),
    ],
)
def test_its_mistakes_read_like_any_others(project, run, right, wrong, told):
    project.write("queries/terms.toml", SPEC.replace(right, wrong))
    assert told in run("build", "terms", status=2).stderr


def test_the_embedder_examples(run):
    blocks = re.findall(r"(?ms)^```python\n([^#].*?)^```", MANUAL)
    shown = "print([len(r.documents) for r in terms.regions], ready.view.corpus.embeddings.shape)"
    assert run("--version", before="\n".join([*blocks, shown])).stdout.startswith("[15, 15, 15, 15] (4, 2)")


def test_a_built_in_source_imports_no_other_and_cannot_be_replaced(run, install):
    install("raise SystemExit(9)", "table")
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    modules = run("build", "news", before=listing).stdout.split()
    assert [name for name in modules if "sources.types." in name or "somsite_" in name] == [
        "generator.sources.types.table"
    ]


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("import absent", "of the package somsite-other cannot be loaded: ModuleNotFoundError"),
        ("def read(source, job): ...", "annotated with a subclass of generator.Source"),
        (f"{IMPORTS}def read(source: Source, job): ...", 'must declare `type: Literal["other"]`'),
        (f"{KEYS}    is_search = True\ndef read(source: Keys, job): ...", "source needs one"),
    ],
)
def test_a_faulty_package_fails_only_the_specs_that_use_it(run, install, code, told):
    install(code)
    assert told in run("build", "other", status=2).stderr
    assert "Glossary" in run("schema").stdout


def test_two_packages_cannot_share_a_type(run, install):
    install("", "glossary")
    assert "somsite-glossary and somsite-other both have" in run("build", "terms", status=2).stderr


@pytest.mark.parametrize(
    ("gives", "told"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("['a text']", "'a text', which is not a Document"),
        ("[Document(7, '', 'text')]", "id must be a str, not 7"),
        ("[Document('7', '', 'text', facets={'tag': 'one'})]", "tuples of str, not 'one'"),
    ],
)
def test_a_bug_in_a_source_names_its_package(project, run, install, gives, told):
    install(f"{KEYS}def read(source: Keys, job): return {gives}")
    said = project.start("build", "other").communicate()[1]
    assert "somsite-other has a bug in its other source" in said
    assert told in said


def test_a_source_can_fetch_pages_and_then_works_offline(run, install, serve):
    server = serve({f"/{topic}": article(topic) for topic in TOPICS})
    seeds = [f"Document('{topic}', '', '', '{server.url(f'/{topic}')}')" for topic in TOPICS]
    code = f"{KEYS}def read(source: Keys, job): return fetch_pages(job, [{', '.join(seeds)}])"
    install(code, spec='[fetch]\ndelay = 0\nhosts = "127.0.0.1"\n')
    export = partial(run, "export", "other")
    online = export().stdout
    server.stop()
    assert {row["title"] for row in json.loads(online)["documents"]} == {f"About {topic}" for topic in TOPICS}
    assert export("--offline").stdout == online


def documents_of(run, project, source):
    project.write("queries/other.toml", f"[source]\n{source}\n[text]\nsemantic = false")
    exported = run("export", "other")
    return {one["id"]: one for one in json.loads(exported.stdout)["documents"]}, exported.stderr


def test_a_source_that_has_its_own_split_or_group_keeps_them(run, project, install):
    keys = f"{KEYS}    split: str\n    group: str\n"
    install(f"{keys}def read(source: Keys, job): return [Document(source.split, source.group, 'Owls hunt.')]")
    documents, _ = documents_of(run, project, 'type = "other"\nsplit = "train"\ngroup = "birds"')
    assert documents["train"]["title"] == "birds"


def test_a_source_can_give_its_headings(run, project, install):
    outline = "(Heading('Owls', 1, 'a'), Heading('Larks', 1, 'b'))"
    text = "Owls\nThey hunt.\nLarks\nThey sing."
    book = f"Document('book', 'Birds', {text!r}, 'https://e.org/', outline={outline})"
    install(f"{KEYS}def read(source: Keys, job): return [{book}]")
    documents, _ = documents_of(run, project, 'type = "other"\nsplit = "sections"')
    assert {one["title"]: one["url"] for one in documents.values()} == {
        "Owls — Birds": "https://e.org/#a",
        "Larks — Birds": "https://e.org/#b",
    }


def test_the_subtitles_example(run, project):
    cues = (f"{n}\n{n:02}:00.000 --> {n:02}:30.000\n<v Ann>{row['text']}" for n, row in enumerate(articles()))
    project.write("talks/long talk.vtt", "WEBVTT\n\nNOTE not for viewers\n\n" + "\n\n".join(cues))
    rolling = "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>Café</i>\n\n"
    rolling += "2\n00:00:02,000 --> 00:00:03,000\nCafé\ncrème"
    project.write("talks/short.SRT", rolling.replace("\n", "\r\n").encode("utf-16"))
    project.write("talks/broken.vtt", "no subtitles")
    source = 'type = "subtitles"\npath = "../talks"\nlink = "https://e.org/{name}.mp4"\nsplit = "passages"'
    documents, _ = documents_of(run, project, source)
    rows = {
        row["id"]: row for row in csv.DictReader(io.StringIO(run("export", "other", "--format=csv").stdout))
    }
    assert rows.pop("short.SRT")["text"] == "Café crème"
    assert 3 < len(rows) == len(documents) - 1
    for row in rows.values():
        address, _, second = row["url"].partition("#t=")
        assert address == "https://e.org/long%20talk.mp4"
        assert row["text"].startswith(articles()[int(second) // 60]["text"])


@pytest.mark.parametrize("path", ["export", "export.zip"])
def test_the_slack_example(run, project, path):
    first, reply = "1709546400.000100", "1709632800.000200"
    files = {
        "channels": [{"id": "C1", "name": "birds"}],
        "users": [{"id": "U1", "real_name": "Ann Lee"}],
        "birds/2024-03-04": [
            {"subtype": "channel_join", "text": "<@U1> has joined", "ts": "1709546300.000100"},
            {"user": "U1", "text": "<@U1> owls &amp; <https://e.org|larks> :tada:", "ts": first},
        ],
        "birds/2024-03-05": [{"user": "U2", "text": "<!here> They hunt.", "ts": reply, "thread_ts": first}],
        "D1/2024-03-05": [{"user": "U1", "text": "Between us", "ts": reply}],
    }
    with zipfile.ZipFile(project.root / "export.zip", "w") as archive:
        for name, records in files.items():
            archive.write(project.write(f"export/{name}.json", json.dumps(records)), f"{name}.json")
    source = f'type = "slack"\npath = "../{path}"\nworkspace = "team"\n'
    documents, said = documents_of(run, project, source)
    assert "Left out as unpublished: private (1)" in said
    assert [(one["date"], one["facets"]["author"]) for one in documents.values()] == [
        ("2024-03-04", ["Ann Lee"]),
        ("2024-03-05", [""]),
    ]
    assert documents[f"birds/{first}"]["url"] == "https://team.slack.com/archives/C1/p1709546400000100"
    assert "@Ann_Lee owls & larks," in run("export", "other", "--format=csv").stdout
    [thread] = documents_of(run, project, source + 'group = "thread"')[0].values()
    assert (thread["title"], thread["members"]) == ("#birds, 2024-03-04 10:00:00", list(documents))
