"""Runs the manual's examples, and checks that its reference is complete."""

import json
import re
import shlex
import shutil
import webbrowser
from contextlib import chdir
from importlib.util import find_spec
from pathlib import Path

import pytest

from generator import limits
from generator.spec import model
from generator.spec.load import load_spec
from generator.watch import run
from tests.topics import topic_documents

DOCS = Path(__file__).parents[1] / "docs"
REFERENCE = (DOCS / "spec.md").read_text("utf-8")


def examples(name):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (DOCS / name).read_text("utf-8"))


def follow(project, monkeypatch, blocks, spec):
    shutil.rmtree(project.root / "queries")
    monkeypatch.setattr(webbrowser, "open", lambda _url: True)
    monkeypatch.setattr(run, "watch", lambda *_, **__: None)  # tests/watch runs the real one
    for language, code in blocks:
        if language == "html":
            continue  # tests/page/test_part_of_a_site.py puts the tag into a site.
        if language == "toml":
            project.write(spec, code)
        for line in ["somsite build"] if language == "toml" else code.splitlines():
            command, _, target = line.partition(" > ")
            result = project.run(*shlex.split(command.removeprefix("somsite")))
            assert bool(result.stdout) == bool(target)


def test_the_guides(project, monkeypatch):
    for number, document in enumerate(topic_documents(6)):
        paper = f"TY  - JOUR\nTI  - Paper {number}\nAB  - {document.text}\nER  - \n"
        project.write(f"exports/{number}.ris", paper)
        project.write(f"public/{number}.html", f"<h1>Post {number}</h1><p>{document.text}</p>")
    project.write("public/index.html", '<a href="0.html">Post 0</a>')
    project.write("public/legal/terms.html", "<h1>Terms</h1><p>The bread and the violin.</p>")
    follow(project, monkeypatch, examples("guides.md"), "queries/posts.toml")
    for name in ("review", "posts"):
        assert len(json.loads(project.run("export", name).stdout)["documents"]) == len(topic_documents(6))


def test_the_python_examples(project):
    names = {}
    with chdir(project.root):
        for _, code in examples("python.md"):
            if "explorer" not in code or find_spec("pythreejs"):
                exec(code, names)
    assert (project.root / "curated.html").exists()


def test_the_reference_example_is_valid(project):
    [(_, code)] = examples("spec.md")
    assert load_spec(project.write("queries/example.toml", code)).feedback.views


@pytest.mark.parametrize(
    ("heading", "section"),
    [
        ("Keys", model.Spec),
        ("[text]", model.Text),
        ("[map]", model.Map),
        ("[[topics]]", model.Topic),
        ("[feedback]", model.Feedback),
        ("[page]", model.Page),
        ("[naming]", model.Naming),
        ("site.toml", model.SiteSettings),
    ],
)
def test_the_reference_lists_exactly_the_keys(heading, section):
    table = REFERENCE.partition(f"# {heading}\n")[2].partition("\n#")[0]
    listed = set(re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\| (.*?) \|", table))))
    tables = (
        {"source", "fetch", "text", "map", "topics", "feedback", "page", "naming"}
        if section is model.Spec
        else set()
    )
    assert listed == section.model_fields.keys() - tables


def test_the_reference_states_every_limit():
    stated = re.findall(r"\d[\d,]*\d|\d", REFERENCE.partition("## Limits")[2])
    unstated = {name for name, value in vars(limits).items() if name.isupper() and f"{value:,}" not in stated}
    assert unstated - {"NETLIFY_BYTES", "CLOUDFLARE_BYTES"} == set()  # Hosts set these, and they only warn.
