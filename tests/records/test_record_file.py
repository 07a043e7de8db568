"""The record as a file of the user's."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from generator import map_spec
from tests.projects import SPEC, articles

RECORD = "map-records/news.json"


def cells(export):
    return {row["id"]: (row["cell"], row["region"]) for row in export["documents"]}


def test_build_writes_it_and_export_only_reads_it(project):
    project.write_articles(articles()[1:])
    before = cells(project.export())
    assert not (project.root / RECORD).exists()
    project.run("build")
    written = (project.root / RECORD).read_bytes()
    project.write_articles(articles())
    foreseen = cells(project.export())
    assert before.items() < foreseen.items()
    assert {
        row["id"]: (row["cell"], row["region"]) for row in map_spec(project.root / "queries/news.toml").rows()
    } == foreseen
    assert (project.root / RECORD).read_bytes() == written
    assert "60 pages mapped (1 new)" in project.run("build").stderr
    assert cells(project.export()) == foreseen
    lines = set((project.root / RECORD).read_bytes().splitlines()) - set(written.splitlines())
    assert 0 < len(lines) <= 4


def test_with_no_change_the_bytes_are_the_same_whatever_the_cache_or_line_ends(project):
    project.write_articles(articles()[3:])
    project.run("build")
    project.write_articles(articles())
    project.run("build")
    output, record = project.output(), (project.root / RECORD).read_bytes()
    assert "map unchanged" in project.run("build").stderr
    for content in (record, b"\xef\xbb\xbf" + record, record.replace(b"\n", b"\r\n")):
        project.write(RECORD, content)
        shutil.rmtree(project.root / ".somsite")
        project.run("build")
        assert project.output() == output
    assert (project.root / RECORD).read_bytes() == content


def test_the_order_of_a_records_keys_makes_no_difference(project):
    project.run("build")
    project.write("queries/news.toml", f'{SPEC}start = ["delete:violin", "merge:Küche=bread"]')
    project.run("build")
    output, record = project.output(), (project.root / RECORD).read_bytes()
    backwards = json.loads(record, object_pairs_hook=lambda pairs: dict(reversed(pairs)))
    assert len(backwards["former_names"]) > 1
    project.write(RECORD, json.dumps(backwards))
    project.run("build")
    assert project.output() == output


def edited(change):
    def apply(content):
        table = json.loads(content)
        change(table)
        return json.dumps(table).encode()

    return apply


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: content[:-40], "is damaged"),
        (lambda content: b"", "is damaged"),
        (lambda content: b"<<<<<<< HEAD\n" + content, "is damaged"),
        (lambda content: b"\xff\xfe\x00" + content, "is damaged"),
        (lambda content: b"[]", "is damaged"),
        (edited(lambda table: table.pop("layout")), "is damaged (layout"),
        (edited(lambda table: table["layout"]["rows"].append("0")), "rows differ"),
        (edited(lambda table: table["layout"]["regions"].pop()), "there is no region"),
        (edited(lambda table: table.update(format=3, future=1)), "newer format, 3; upgrade"),
    ],
)
def test_a_damaged_or_newer_record_stops_the_build_and_is_left_alone(project, damage, cause):
    project.run("build")
    output, content = project.output(), damage((project.root / RECORD).read_bytes())
    project.write(RECORD, content)
    for command in (["build"], ["build", "--remap"], ["export", "news"]):
        said = project.run(*command, status=1).stderr
        assert RECORD in said
        assert cause in said
    assert ((project.root / RECORD).read_bytes(), project.output()) == (content, output)


def test_a_mistaken_keyword_keeps_the_last_good_page_and_record(project):
    project.run("build")
    before = project.output(), (project.root / RECORD).read_bytes()
    project.write("queries/news.toml", SPEC + 'start = "delete:telescop"')
    assert "the nearest are telescope" in project.run("build", status=2).stderr
    assert (project.output(), (project.root / RECORD).read_bytes()) == before


def git(project, *arguments):
    command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *arguments]
    return subprocess.run(command, cwd=project.root, capture_output=True).returncode


@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize("remap", [[], ["--remap"]])
def test_both_sides_of_a_merge_conflict_are_read(project, style, remap):
    rows, more = articles(), articles(19)[15::19] + articles(19)[16::19]
    project.write("queries/news.toml", SPEC + 'start = "delete:violin"')
    project.run("build")
    git(project, "init", "-b", "main")
    for branch, added, options in (("main", [], []), ("a", more[:4], remap), ("b", more[4:], [])):
        git(project, "checkout", "-B", branch, *["main"] * (branch != "main"))
        project.write_articles(rows[8 * bool(options) :] + added)
        project.run("build", *options)
        git(project, "add", RECORD)
        git(project, "commit", "-m", branch)
    assert git(project, "-c", f"merge.conflictStyle={style}", "merge", "a") == 1
    project.write_articles(rows + more)
    project.run("build")
    assert b"<<<<" not in (project.root / RECORD).read_bytes()
    placed = [(row["id"].split("-")[0], row["region"]) for row in project.export()["documents"]]
    assert (len(placed), len(set(placed))) == (51, 3)
    assert {topic for topic, _ in placed} == {"football", "bread", "telescope"}


def test_a_conflict_about_sub_regions_moves_nothing(project):
    project.write_articles(articles(30))
    project.run("build")
    before, text = cells(project.export()), (project.root / RECORD).read_text("utf-8")

    def conflict(line):
        undivided = re.sub(r"(?<=\d)\.\d+", "", line[0])
        return f"<<<<<<< HEAD\n{undivided}=======\n{line[0]}>>>>>>> a\n"

    text, conflicts = re.subn(r"(?m)^.*\d\.\d.*\n", conflict, text)
    assert conflicts > 30
    project.write(RECORD, text)
    assert cells(project.export()) == before


def test_a_spec_that_is_renamed_without_its_record_stops_and_keeps_its_page(project):
    spec = project.write("queries/news.toml", SPEC + 'start = "delete:violin"')
    project.run("build")
    output = project.output()
    spec.rename(spec.with_stem("blog"))
    assert f"{RECORD} has no spec" in project.run("build", status=1).stderr
    assert project.output() == output
    (project.root / RECORD).rename(project.root / "map-records/blog.json")
    project.run("build")
    assert project.output().keys() == {"blog.html", "index.html"}


def test_a_record_of_format_1_opens(project):
    """It was written for these articles and this step, and its regions then given other colours."""
    project.write(RECORD, (Path(__file__).parent / "format-1.json").read_bytes())
    project.write("queries/news.toml", SPEC + 'start = "delete:violin"\n[text]\nsemantic = false')
    record = json.loads((project.root / RECORD).read_bytes())
    project.run("build")
    assert json.loads((project.root / RECORD).read_bytes())["layout"] == record["layout"]
    assert len(project.export()["documents"]) == 45
