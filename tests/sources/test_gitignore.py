import random
import subprocess

import pytest

from generator.sources import local_paths
from generator.spec.model import Spec

FILES = ["a.md", "b.txt", "journal/a.md", "journal/deep/b.md", "open/a.md", "open/journal/c.md"]
PATTERNS = [
    "journal/",
    "journal",
    "/journal",
    "a.md",
    "*.txt",
    "deep/",
    "open/*",
    "**/deep",
    "journal/**",
    "*.md",
]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))


def git(folder, *words):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@a.test", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def mapped(read, folder="repo/content", **keys):
    for name in FILES:
        read.write(f"{folder}/{name}", "Text")
    return sorted(one.id for one in read({"type": "files", "path": folder, **keys}).documents)


def test_it_agrees_with_git(read):
    git(read.root, "init", "repo")
    draw = random.Random(0)
    for _ in range(60):
        for place in (".git/info/exclude", ".gitignore", "content/.gitignore", "content/open/.gitignore"):
            choices = [*PATTERNS, "content/journal/", "/content/open/a.md"]
            lines = [draw.choice(["", "", "!"]) + line for line in draw.sample(choices, draw.randrange(4))]
            read.write(f"repo/{place}", "\n".join(lines))
        found = mapped(read)
        listed = git(read.root / "repo/content", "ls-files", "--others", "--exclude-standard").split()
        assert found == sorted(set(listed) & set(FILES))


def test_a_worktree_shares_the_excludes_of_its_repository(read):
    git(read.root, "init", "repo")
    git(read.root / "repo", "commit", "--allow-empty", "-m", "Start")
    git(read.root / "repo", "worktree", "add", "../tree")
    read.write("repo/.git/info/exclude", "/content/journal/")
    read.write("repo/.gitignore", "*.txt")
    assert mapped(read, "tree/content") == ["a.md", "b.txt", "open/a.md", "open/journal/c.md"]


def test_the_users_own_patterns_count(read):
    git(read.root, "init", "repo")
    read.write("config/git/ignore", "*.md")
    assert mapped(read) == ["b.txt"]
    git(
        read.root, "config", "--global", "core.excludesFile", read.root / read.write("mine", "journal\n*.txt")
    )
    assert mapped(read) == ["a.md", "open/a.md"]
    assert mapped(read, gitignore=False) == FILES


def test_each_repository_has_its_own_patterns(read):
    read.write(".gitignore", "*.txt")
    for folder in ("repo", "repo/content/open"):
        git(read.root, "init", folder)
    read.write("repo/.gitignore", "a.md")
    read.write("repo/content/open/.git/info/exclude", "c.md")
    assert mapped(read) == ["b.txt", "journal/deep/b.md", "open/a.md"]


@pytest.mark.parametrize(
    "whole", ["content", "/content/", "content/*\n!content/.gitkeep\n!other/a.md", "content/**", "*", "/*"]
)
def test_the_folder_that_the_spec_names_is_read_though_it_is_ignored(read, whole):
    read.write("repo/.gitignore", f"{whole}\njournal/\n*.txt")
    assert mapped(read) == ["a.md", "open/a.md"]


@pytest.mark.parametrize(
    ("patterns", "kept"),
    [
        ("content/*\n!content/open/", ["open/a.md", "open/journal/c.md"]),
        ("content/*\n!content/gone/", []),
        ("*\n!*/\n!*.txt", ["b.txt"]),
        ("*\n!content/\n!content/a.md", ["a.md"]),
        ("*.md\n*.txt", []),
    ],
)
def test_patterns_that_choose_among_its_files_hold(read, patterns, kept):
    read.write("repo/.gitignore", patterns)
    assert mapped(read) == kept


def test_tables_are_ignored_too_and_watch_follows_the_patterns(read):
    read.write(".gitignore", "*.csv")
    source = {"type": "table", "path": "exports"}
    read.write("exports/a.csv", "text\nOwls")
    assert [one.withheld for one in read(source).skipped] == [True]
    assert "`gitignore = false`" in read.said
    assert len(read({**source, "gitignore": False}).documents) == 1
    spec = Spec.model_validate({"source": source}, context={"folder": read.root})
    assert read.root / ".gitignore" in local_paths(spec)
