import json
import os
import re
import shutil
import subprocess
import tarfile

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


def test_a_built_site_is_told_the_command_that_links_its_pages(project):
    for name in ("index", "owls", "larks"):
        project.write(f"my site/{name}.html", f"<html><title>{name}</title><p>All about {name}.</p></html>")
    said = project.run("new", "posts", "--from", "my site").stderr
    assert "`somsite build --into 'my site/map'`" in said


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
        (["x", "--sample", "--from", "articles.csv"], "exclude"),
        (["x", "--sample", "--language", "english"], "language"),
    ],
)
def test_a_refusal_writes_nothing(project, arguments, told):
    before = set(project.root.rglob("*"))
    assert told in project.run("new", *arguments, status=2).stderr
    assert set(project.root.rglob("*")) == before


@pytest.fixture
def steps(project):
    project.run("new", "--github-pages")
    return yaml.safe_load((project.root / WORKFLOW).read_text())["jobs"]["build"]["steps"]


def test_the_actions_cache_holds_no_text_in_the_clear(steps):
    cached = {step["with"]["path"] for step in steps if step.get("uses", "").startswith("actions/cache")}
    assert cached == {"~/.cache/huggingface/hub", "map-records", "snapshots.encrypted"}
    named = {step.get("id"): step for step in steps}
    assert "KEEPS_SNAPSHOTS" in named["snapshots"]["if"]
    assert "steps.snapshots.outcome == 'success'" in named["encrypt"]["if"]


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_the_workflows_snapshots_come_back_only_with_their_key(project, steps):
    def run(name, key):
        [script] = [step["run"] for step in steps if step.get("name") == f"{name} the snapshots"]
        command = ["bash", "-eo", "pipefail", "-c", script]
        return subprocess.run(command, cwd=project.root, env=os.environ | {"KEY": key}).returncode

    snapshot = project.write("snapshots/pages/one.snapshot", "a whole page")
    assert run("Encrypt", "sesame") == 0
    assert not tarfile.is_tarfile(project.root / "snapshots.encrypted")
    snapshot.unlink()
    assert run("Decrypt", "another") != 0
    assert not snapshot.exists()
    assert run("Decrypt", "sesame") == 0
    assert snapshot.read_text() == "a whole page"


def test_the_workflow_keeps_records_refreshes_and_names_no_package(project, steps):
    text = (project.root / WORKFLOW).read_text()
    [records] = [step["with"] for step in steps if step.get("id") == "records"]
    assert records["key"].startswith(records["restore-keys"])
    assert "hashFiles('map-records/*')" in records["restore-keys"]
    [build] = [step for step in steps if step.get("run", "").startswith("somsite build")]
    assert build["env"] == {"OPENALEX_API_KEY": "${{ secrets.OPENALEX_API_KEY }}"}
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
