import json
import re
import shutil

import pytest
import yaml

from generator.scaffold import WORKFLOW, public_origin
from generator.spec.load import load_site, load_spec


def test_a_new_site_builds(project):
    shutil.rmtree(project.root / "queries")
    project.write(".gitignore", "secret.txt")
    project.run("new", "私の 地図", "--from", "articles.csv", "--title", 'A "new" \\ map')
    project.run("build")
    assert "私の 地図.html" in project.output()
    assert load_spec(project.root / "queries" / "私の 地図.toml").title == 'A "new" \\ map'
    assert {"secret.txt", "snapshots/", ".somsite/"} <= set((project.root / ".gitignore").read_text().split())


def test_the_commented_keys_are_all_valid(project):
    project.run("new", "cup", "--query", "world cup", "--query", "euro")
    for path in (project.root / "queries" / "cup.toml", project.root / "site.toml"):
        path.write_text(re.sub(r"(?m)^# (\w+ = )", r"\1", path.read_text()))
    spec = load_spec(project.root / "queries" / "cup.toml")
    assert (spec.query, spec.source[0].type, spec.map.rows) == (("world cup", "euro"), "wikipedia", 20)
    assert load_site(project.root).contact


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["News", "--query", "x"], "already exists"),
        (["../out", "--query", "x"], "cannot be a file's name"),
        (["x"], "--query"),
        (["x", "--from", "absent.csv"], "absent.csv"),
        (["x", "--query", "x", "--language", "english"], "language"),
        (["--query", "x"], "NAME"),
    ],
)
def test_a_refusal_writes_nothing(project, arguments, told):
    before = set(project.root.rglob("*"))
    assert told in project.run("new", *arguments, status=2).stderr
    assert set(project.root.rglob("*")) == before


def test_the_workflow_keeps_the_cache_refreshes_and_names_no_package(project):
    project.run("new", "--github-pages")
    text = (project.root / WORKFLOW).read_text()
    steps = yaml.safe_load(text)["jobs"]["build"]["steps"]
    restore, records, build, save, records_saved = steps[3:8]
    assert records["with"]["path"] == records_saved["with"]["path"] == "map-records"
    assert records["with"]["key"].startswith(records["with"]["restore-keys"])
    assert "hashFiles('map-records/*')" in records["with"]["restore-keys"]
    assert {"snapshots", ".somsite"} <= set(save["with"]["path"].split())
    assert restore["with"] == {**save["with"], "restore-keys": "somsite-"}
    assert (save["if"], build["env"]) == ("always()", {"OPENALEX_API_KEY": "${{ secrets.OPENALEX_API_KEY }}"})
    assert all(
        words in text for words in ("cron:", "60 days", "--refresh", 'pip install "${SOMSITE_SOURCE:?')
    )
    project.write(WORKFLOW, "mine")
    project.run("new", "--github-pages")
    assert (project.root / WORKFLOW).read_text() == "mine"


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("https://me:token@example.org/somsite", "git+https://example.org/somsite@abc"),
        ("file:///home/me/somsite", ""),
    ],
)
def test_the_workflow_installs_only_from_a_public_address(url, origin):
    assert public_origin(json.dumps({"url": url, "vcs_info": {"commit_id": "abc"}})) == origin
