import re
import webbrowser

import pytest

from tests.projects import SPEC, articles

REPORT_IMPORTS = "import atexit, sys; atexit.register(lambda: print('\\n', *sys.modules))"
HEAVY = {"numpy", "scipy", "sklearn", "requests", "trafilatura", "joblib", "janome"}


def imported(project, *arguments):
    return set(project.spawn(*arguments, before=REPORT_IMPORTS).stdout.splitlines()[-1].split())


def test_help_imports_nothing_heavy(project):
    modules = imported(project, "--help")
    assert "click" in modules
    assert not modules & (HEAVY | {"pydantic", "jinja2", "rich"})


def test_a_title_edit_only_renders(project):
    assert "numpy" in imported(project, "build")
    project.write("queries/news.toml", 'title = "Fresh"\n' + SPEC)
    assert not imported(project, "build") & HEAVY
    assert b"<title>Fresh" in project.output()["news.html"]


def test_the_summary_says_what_was_mapped_and_skipped(project):
    with (project.root / "articles.csv").open("a") as file:
        file.write("blank,,,\n")
    for _cached in (False, True):
        result = project.run("build")
        assert result.stdout == ""
        assert re.search(r"60 pages mapped, 1 skipped, .* \d+ variants, [\d.]+ MB, [\d.]+ s", result.stderr)
        assert re.search(r"skipped 1: \w.* \(blank\)", result.stderr)


def test_the_summary_calls_the_documents_what_the_page_does(project):
    project.write("queries/news.toml", SPEC + '[page]\ndocuments = ["recipe", "recipes"]')
    assert "60 recipes mapped" in project.run("build").stderr


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["build", "nwes"], "did you mean 'news'?"),
        (["build", "--offline", "--refresh"], "exclude each other"),
        (["build", "--workers", "0"], "--workers"),
        (["export", "news", "--step", "remove:bread"], "must start with"),
        (["export", "news", "--step", "delete:footbal1"], "football"),
        (["export", "news", "--format", "xml"], "--format"),
    ],
)
def test_a_bad_argument_is_status_2(project, arguments, told):
    result = project.run(*arguments, status=2)
    assert told in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize("command", ["build", "watch"])
def test_outside_a_site_nothing_is_written(project, command):
    (project.root / "queries").rename(project.root / "elsewhere")
    assert "somsite new" in project.run(command, status=2).stderr
    assert {path.name for path in project.root.iterdir()} == {"elsewhere", "articles.csv"}


@pytest.mark.parametrize("name", ["news", "News", "news.toml", "queries/news.toml"])
def test_open_shows_the_map_that_was_named(project, monkeypatch, name):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    project.write("queries/other.toml", SPEC)
    project.run("build", name, "--open")
    assert opened == [(project.root / "output" / "news.html").as_uri()]


def test_the_locale_changes_no_byte(project):
    project.root = project.root.rename(project.root.with_name("地図"))
    project.write_articles(articles(), "記事.csv")
    project.write("queries/野菜 の 地図.toml", SPEC.replace("articles", "記事"))
    project.run("build")
    usual = project.output()
    (project.root / "output").rename(project.root / "usual")
    (project.root / ".somsite").rename(project.root / "cache")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    project.spawn("build", **ascii_only)
    assert project.output() == usual
    exported = project.spawn("export", "野菜 の 地図", "--step", "merge:パン=bread", **ascii_only)
    assert '"keyword": "パン"' in exported.stdout
