from datetime import date, datetime, timedelta

import pytest

from generator.sources import unpublished

FILES = {"type": "files", "path": "docs"}
BODY = "\n\nThe body.\n"


def ids(read, files, **keys):
    for name, text in files.items():
        read.write(f"docs/{name}", text)
    found = read({**FILES, **keys})
    assert all(one.withheld and not one.id for one in found.skipped)
    return sorted(document.id for document in found.documents)


def yaml(lines):
    return f"---\n{lines}\n---{BODY}"


UNPUBLISHED = [
    *(
        ("md", yaml(lines))
        for lines in (
            *("Draft: Yes", "dg-publish: false", "unlisted: true", "headless: true", "tags: [a, private]"),
            *("title: A slip: this\ntags:\n  - private", "title: A slip: this\nbuild:\n  render: never"),
            *("date: 2999-01-01", "publishDate: 2999-01-01 10:00:00 +0900", "date: Jan 5, 2999"),
            *("expiryDate: 2020-01-01T00:00:00Z", "_build:\n  render: never", "search:\n  exclude: true"),
            *("permalink: false", "eleventyExcludeFromCollections: true", "robots: noindex, follow"),
        )
    ),
    ("md", f"+++\ndate = 2999-01-01T00:00:00Z\n+++{BODY}"),
    ("md", f"+++\n[extra]\ndraft = true\n+++{BODY}"),
    ("md", f'{{\n"title": "T",\n"draft": true\n}}{BODY}'),
    ("md", f'{{\n"title": "T",\n"draft": true,\n}}{BODY}'),
    ("md", f'---json\n{{"draft": true}}\n---{BODY}'),
    ("md", f"---\ndraft: true\n----{BODY}"),
    ("md", f"---\ndraft: true{BODY}"),
    ("md", f"layout: post\npublished: false\n---{BODY}"),
    ("md", f"Title: T\nSummary: Long\n    and longer\nStatus: draft{BODY}"),
    ("md", f"alias:: x\npublic:: false{BODY}"),
    ("md", f"<!--\n.. title: T\n.. status: private\n-->{BODY}"),
    ("rst", f"Title\n#####\n\n:date: 2024-01-01\n:status: draft{BODY}"),
    ("rst", f".. _label:\n\n=====\nTitle\n=====\n:status: hidden{BODY}"),
    ("rst", f":nosearch:\n\nTitle\n====={BODY}"),
    ("rst", f"Title\n=====\n\n.. meta::\n   :robots: noindex{BODY}"),
    ("html", yaml("published: false")),
    ("html", f'<html><head><meta name="robots" content="none"></head><body>{BODY}</body></html>'),
    ("html", f'<html><head><meta name="status" content="draft"></head><body>{BODY}</body></html>'),
]


@pytest.mark.parametrize(("kind", "text"), UNPUBLISHED)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_dialect_of_draft(read, kind, text, newline):
    files = {"open.md": "Open", f"a.{kind}": text.replace("\n", newline).encode("utf-8-sig")}
    assert ids(read, files) == ["open.md"]
    assert "Left out as unpublished" in read.said
    assert [one.withheld for one in read(FILES).skipped] == [True]
    assert len(ids(read, files, unpublished=True)) == 2


@pytest.mark.parametrize(
    "text",
    [
        yaml("draft: false\npublished: 2020-01-01\nexpiryDate: 2999-01-01\ndg-publish: true\nstatus: new"),
        yaml("date: 2999-01-01\npublishDate: 2020-01-01\nevent:\n  date: 2999-01-01\npassword: false"),
        yaml(f"date: {date.today()}\ntags: [private equity]"),
        "# Drafts\n\nWrite\n\n```\n---\ndraft: true\n---\n```",
        "Note: a draft is not a plan.\n\nStatus: draft",
    ],
)
def test_what_the_tools_publish_is_mapped(read, text):
    assert ids(read, {"a.md": text, "b.md": "Open"}) == ["a.md", "b.md"]


@pytest.mark.parametrize(
    ("sign", "front", "is_mapped"),
    [
        ("", "title: Picks\ntags: [nfl, draft]", True),
        ("", "date: 2020-04-23\ntags: Draft, NBA", True),
        ("", "tags: [draft]\ndraft: false", True),
        ("", "title: Picks\ntags: [draft]", False),
        ("", "title: Picks\ntags: [draft, wip]", False),
        ("", "title: Picks\ntags: [diary, private]\ndraft: false", False),
        ("", "tags: [essay, draft]", False),
        ("", "title: Essay draft\ndate: 2020-04-23\ntags: [essay, draft]", False),
        ("", "title: Picks\ntags: [nfl, draft, wip]", False),
        ("", "title: Picks\ntags: [football, draft]", False),
        ("", "title: Picks\ntags: [essay, status/draft]", False),
        ("", "tag: private/diary", False),
        ("../.obsidian/app.json", "title: Picks\ntags: [nfl, draft]", False),
        ("../.obsidian/app.json", "title: Picks\ntags: [essay, draft]", False),
        ("_config.yml", "tags: [equity, private]", True),
        ("_config.yml", "tags: [private]", False),
    ],
)
def test_a_tag_may_be_a_subject_or_a_mark(read, sign, front, is_mapped):
    assert ids(read, {sign or "other.json": "{}", "a.md": yaml(front)}) == ["a.md"] * is_mapped


def test_a_line_of_tags_is_judged_like_the_front_matter_and_the_text_has_a_say(read):
    files = {
        "essay.md": "A first draft.\n\n#essay #draft",
        "picks.md": "Fine picks.\n\n#nfl #draft",
        "match.md": "A fine match.\n\n#football #draft",
        "round.md": "The first round of the draft.\n\n#football #draft",
    }
    assert ids(read, files) == ["picks.md", "round.md"]


def test_a_date_is_judged_at_each_build(read, monkeypatch):
    class Later(datetime):
        @classmethod
        def now(cls):
            return datetime.now() + timedelta(days=3)

    soon = date.today() + timedelta(days=2)
    files = {"due.md": yaml(f"date: {soon}"), "ends.md": yaml(f"expiryDate: {soon}")}
    assert ids(read, files) == ["ends.md"]
    monkeypatch.setattr(unpublished, "datetime", Later)
    assert ids(read, files) == ["due.md"]


@pytest.mark.parametrize(
    ("settings", "hidden"),
    [
        ({}, "Drafts/a.md"),
        ({}, "_posts/2999-01-01-a.md"),
        ({".gitignore": "# mine\r\nprivate/\r\n"}, "x/private/deep/a.md"),
        ({"x/.gitignore": "*.md\n!open.md"}, "x/a.md"),
        ({"y/_index.md": yaml("draft: true")}, "y/z/a.md"),
        ({"y/_index.md": "+++\n[cascade]\ndraft = true\n+++"}, "y/z/a.md"),
        (
            {"../hugo.toml": "contentDir = 'docs'\ncascade = {draft = true, target.path = '/y/**'}"},
            "y/a.md",
        ),
        ({"../hugo.toml": "contentDir = 'docs'", "y/index.md": yaml("headless: true")}, "y/a.md"),
        ({"../mkdocs.yml": "x: !ENV [A]\ndraft_docs: |\n  /wip/  # not yet\n"}, "wip/a.md"),
        ({"_config.yml": "exclude: [notes]"}, "notes/a.md"),
        ({"_config.yml": "defaults:\n- scope: {path: y}\n  values: {published: false}"}, "y/a.md"),
    ],
)
def test_what_a_folder_says_of_its_files(read, settings, hidden):
    for name, text in {**settings, "x/open.md": "Open", hidden: "Hidden"}.items():
        read.write(f"docs/{name}", text)
    assert [document.id for document in read(FILES).documents] == ["x/open.md"]
    assert hidden in [document.id for document in read({**FILES, "unpublished": True}).documents]


def test_json_that_no_tool_reads_says_nothing(read):
    assert ids(read, {"package/package.json": '{"private": true}', "package/a.md": "A"}) == ["package/a.md"]


def test_a_page_overrides_its_cascade(read):
    files = {
        "_index.md": yaml("draft: false\ncascade:\n  draft: true"),
        "a.md": yaml("draft: false"),
        "b.md": "B",
    }
    assert ids(read, files) == ["_index.md", "a.md"]


def test_settings_above_do_not_withhold_the_folder_that_the_spec_names(read):
    files = {"../.gitignore": "docs", "../_config.yml": "exclude: [docs]", "a.md": "A"}
    assert ids(read, files) == ["a.md"]


@pytest.mark.parametrize(
    ("sign", "text", "mark", "mapped"),
    [
        (".obsidian/app.json", "{}", yaml("dg-publish: true"), ["a.md"]),
        ("logseq/config.edn", ";; :publishing/all-pages-public? true", f"public:: true{BODY}", ["a.md"]),
        ("logseq/config.edn", ":publishing/all-pages-public? true", f"public:: true{BODY}", ["a.md", "b.md"]),
        (".obsidian/app.json", "{}", "Unmarked", ["a.md", "b.md"]),
    ],
)
def test_tools_that_publish_only_marked_notes(read, sign, text, mark, mapped):
    assert ids(read, {sign: text, "a.md": mark, "b.md": "B"}) == mapped


@pytest.mark.parametrize(
    "pattern", ["private", "./Private", "/private", "**/private/**", "private\\x", "PRIVATE\\", "x", "A.md"]
)
def test_exclude_follows_gitignore_in_any_case(read, pattern):
    assert ids(read, {"Private/x/a.md": "A", "b.md": "B"}, exclude=[pattern]) == ["b.md"]
    assert "matches nothing" not in read.said


def test_a_pattern_that_matches_nothing_is_reported(read):
    files = {"x/hr/a.md": "A", "#b.md": "B", "c.txt": "C", "d.txt": "D"}
    assert ids(read, files, exclude=["/hr", "#b.md", "*.txt", "!d.txt", "[z-a]"]) == ["d.txt", "x/hr/a.md"]
    assert [line.split("'")[1] for line in read.said.splitlines() if "nothing" in line] == ["/hr", "[z-a]"]


def test_so_is_one_of_a_sitemap_or_a_package(read):
    listing = read.write("map.txt", "https://a.test/Tag/x\nhttps://a.test/HR/y\nhttps://a.test/z")
    found = read({"type": "sitemap", "path": listing, "exclude": ["*/tag/*", "/hr", "typo"]}, offline=True)
    assert ([one.id for one in found.skipped], read.said.count("nothing")) == (["https://a.test/z"], 1)
    read({"type": "python", "packages": "json", "exclude": ["json.decoder", "json.typo"]})
    assert ("'json.typo'" in read.said, read.said.count("nothing")) == (True, 1)


@pytest.mark.parametrize("settings", ["config.yaml", "hugo.yml", "config/_default/hugo.yaml"])
def test_hugo_settings_count_under_each_of_their_names(read, settings):
    files = {
        settings: "baseURL: https://example.org/\ncascade:\n- draft: true\n  target:\n    path: /later/**",
        "content/bundle/index.md": yaml("draft: true"),
        **dict.fromkeys(("content/a.md", "content/later/b.md", "content/bundle/notes.txt"), BODY),
    }
    assert ids(read, files) == ["content/a.md"]


@pytest.mark.parametrize(
    ("name", "settings", "withheld"),
    [
        ("_config.yaml", "exclude: [docs/b.md]", "docs/b.md"),
        (".gitignore", "# é é\nb.md\n# ".encode() + b"\xe9", "docs/b.md"),
        ("hugo.toml", "contentDir = 'docs'\nignoreFiles = ['*.bak', 'b\\.md\\z']", "docs/b.md"),
    ],
)
def test_settings_of_a_less_usual_form(read, name, settings, withheld):
    assert ids(read, {name: settings, "docs/a.md": BODY, withheld: BODY}) == ["docs/a.md"]


def test_a_translated_section_withholds_its_own_language(read):
    files = {
        "_index.fr.md": yaml("cascade:\n  draft: true"),
        "a.md": BODY,
        "a.fr.md": BODY,
        "b/c.fr.md": BODY,
    }
    assert ids(read, files) == ["a.md"]


def test_a_slip_in_front_matter_lets_no_nested_key_take_the_title(read):
    read.write("docs/a.md", yaml("title: Owls: a life\nauthor:\n  title: Dr"))
    assert read(FILES).documents[0].title == "Owls: a life"


def test_a_sentence_among_property_lines_stays_in_the_text(read):
    decision = "Decision: we move the billing service to SQLite"
    note = f"# Meeting\nDate: Wednesday 25 September 2024 10:00\nPresent: Ann, Bo\n{decision}\n\nThe body."
    [found] = read({"type": "files", "path": read.write("a.md", note)}).documents
    assert (found.date, found.text) == ("2024-09-25", f"{decision}\nThe body.")


def test_property_lines_under_a_heading_are_no_text_and_can_withhold(read):
    notes = {
        "a": "Created: March 6, 2024 9:15 AM\nTags: login, customer\nLast edited by: Mira\nStatus: Pending",
        "b": "Created: March 7, 2024\nStatus: Draft",
        "c": "Due date: 2024-03-08\nPrivate: Yes",
        "d": "Mira: Is it out?\nKen: Not yet.",
        "e": "Date: 2999-01-02\nSource: [a](a.md)",
    }
    for name, lines in notes.items():
        read.write(f"notes/{name}.md", f"# Note {name}\n\n{lines}\n\nThe body.")
    first, talk, event = read({"type": "files", "path": "notes", "facets": "Tags"}).documents
    assert (first.text, first.date, first.facets) == (
        "The body.",
        "2024-03-06",
        {"Tags": ("login", "customer")},
    )
    assert talk.text.startswith("Mira: Is it out?")
    assert (event.date, event.links) == ("2999-01-02", ("a.md",))
