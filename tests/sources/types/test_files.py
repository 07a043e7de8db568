from pathlib import Path

import pytest

from generator import limits
from generator.documents import Document
from generator.errors import SomsiteError
from generator.watch.changes import listing
from tests.loopback import article

FILES = {"type": "files", "path": "docs"}


def pdf(text, title):
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R/Resources"
        "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        f"4 0 obj<<>>stream\nBT/F 12 Tf 20 100 Td({text})Tj ET\nendstream endobj\n"
        f"5 0 obj<</Title({title})>>endobj\ntrailer<</Root 1 0 R/Info 5 0 R>>"
    )


def test_each_format_gives_its_title_and_prose(read):
    read.write("docs/a.HTML", article("owls"))
    read.write("docs/b.md", "# Wrens\n\nThey *sing* [loudly](https://example.org/x).")
    read.write("docs/c.txt", "Larks\r\n\r\nThey rise early.".encode("utf-16"))
    read.write("docs/d.pdf", pdf("Geese fly south.", "Geese"))
    read.write("docs/sub/鳥 の話.txt", "すずめは町の中でよく見かける小さな鳥です。".encode("cp932"))
    owls, *others = read(FILES).documents
    assert (owls.title, "Part 4" in owls.text, "menu" in owls.text) == ("About owls", True, False)
    assert others == [
        Document("b.md", "Wrens", "They sing loudly."),
        Document("c.txt", "Larks", "They rise early."),
        Document("d.pdf", "Geese", "Geese fly south."),
        Document("sub/鳥 の話.txt", "鳥 の話", "すずめは町の中でよく見かける小さな鳥です。"),
    ]


@pytest.mark.parametrize(
    "front",
    [
        "---\nTitle: Owls\ndate: 2024-03-05\ntags: [a, b]\nowner: me\n---",
        '+++\ntitle = "Owls"\ndate = 2024-03-05\ntags = ["a", "b"]\n+++',
    ],
)
def test_front_matter(read, front):
    read.write("docs/a.md", f"{front}\nThey hunt.".replace("\n", "\r\n").encode("utf-8-sig"))
    expected = Document("a.md", "Owls", "They hunt.", date="2024-03-05", facets={"tags": ("a", "b")})
    assert read({**FILES, "facets": ["tags"]}).documents == (expected,)


@pytest.mark.parametrize(
    "line", ["draft: true", "published: false", "status: Private", "title: a: b\ndraft: yes # wip"]
)
def test_drafts_leave_no_trace(read, line):
    read.write("docs/open.md", "Open")
    read.write("docs/secret.md", f"---\n{line}\n---\nHidden")
    found = read(FILES)
    assert len(found.documents) == 1
    assert "secret" not in repr(found)


def test_hidden_files_output_and_links_that_leave_are_not_read(read):
    for name in (
        "a.md",
        ".b.md",
        ".git/c.md",
        "output/d.html",
        "_drafts/e.md",
        "old/f.md",
        "g.png",
        "../out.md",
    ):
        read.write(f"docs/{name}", "Words")
    try:
        (read.root / "docs/leaves.md").symlink_to(read.root / "out.md")
        (read.root / "docs/hides.md").symlink_to(read.root / "docs/.b.md")
        (read.root / "docs/up").symlink_to(read.root)
    except OSError:
        pytest.skip("this system makes no symbolic links")
    found = read({**FILES, "exclude": "old/"})
    assert [document.id for document in found.documents] == ["a.md"]
    assert [entry.id for entry in found.skipped if not entry.withheld] == ["hides.md", "leaves.md"]
    assert ".png (1)" in read.said


def test_bad_files_are_skipped_and_no_local_path_is_published(read):
    read.write("docs/a.pdf", pdf("Real words", "/home/me/private/a"))
    read.write("docs/broken.pdf", "%PDF-1.4 nonsense")
    read.write("docs/scan.pdf", pdf("", "Scan"))
    read.write("docs/binary.txt", b"\x01\x00\x02\x00\x00" * 50)
    read.write("docs/empty.html", "")
    found = read(FILES)
    assert [document.title for document in found.documents] == ["a"]
    assert {entry.id for entry in found.skipped} == {"broken.pdf", "scan.pdf", "binary.txt", "empty.html"}
    assert read.root.name not in repr(found)


@pytest.mark.parametrize(
    ("suffix", "links"),
    [(None, ["a%20b.md", "c/index.md"]), (".html", ["a%20b.html", "c/index.html"]), ("/", ["a%20b/", "c/"])],
)
def test_links_start_at_the_base_url(read, suffix, links):
    read.write("docs/a b.md", "One")
    read.write("docs/c/index.md", "Two")
    documents = read({**FILES, "base_url": "https://example.org/docs", "link_suffix": suffix}).documents
    assert [document.url for document in documents] == [f"https://example.org/docs/{link}" for link in links]


def test_an_edit_is_seen(read):
    for text in ("Before", "Behind"):
        read.write("docs/a.md", text)
        assert read(FILES).documents[0].text == text


def test_a_folder_without_documents_says_what_it_holds(read):
    with pytest.raises(SomsiteError, match="no such file or folder"):
        read(FILES)
    read.write("docs/a.pptx", "x")
    with pytest.raises(SomsiteError, match=r"only \.pptx \(1\)"):
        read(FILES)


def test_what_site_generators_add_is_no_document(read):
    names = [
        "owls.html",
        "search.html",
        "genindex-A.html",
        "py-modindex.html",
        "_sources/owls.rst.txt",
        "404.html",
    ]
    for name in names:
        read.write(f"docs/built/{name}", article(name))
    read.write("docs/built/searchindex.js", "")
    read.write("docs/search.html", article("searching"))
    assert [document.id for document in read(FILES).documents] == ["search.html", "built/owls.html"]


def test_the_folder_is_a_facet(read):
    read.write("docs/birds/night/owls.md", "They hoot.")
    read.write("docs/top.md", "At the top.")
    facets = [document.facets for document in read({**FILES, "facets": ["Folder"]}).documents]
    assert facets == [{}, {"Folder": ("birds/night",)}]


def test_links_may_be_relative_to_the_output(read):
    read.write("docs/night birds.md", "They hoot.")
    read(FILES)
    assert "no links" in read.said
    [document] = read({**FILES, "base_url": "../my docs"}).documents
    assert (document.url, read.said) == ("../my%20docs/night%20birds.md", "")
    with pytest.raises(ValueError, match="from output/"):
        read({**FILES, "base_url": "/home/me/docs"})


def test_html_with_too_many_tags_is_skipped(read, monkeypatch):
    monkeypatch.setattr(limits, "HTML_TAGS", 10)
    read.write("docs/a.html", article("owls"))
    assert [entry.reason for entry in read(FILES).skipped] == ["more than 10 HTML tags"]


def test_watch_follows_a_name_that_opens_with_a_hash(read):
    for name in ("#1 ideas.md", "#ideas.md#"):
        read.write(f"docs/{name}", "Words")
    assert [Path(name).name for name, *_ in listing([read.root / "docs"])] == ["#1 ideas.md"]
