import pytest

from generator.errors import UsageError
from generator.sources import guess_source, local_paths
from generator.spec.model import Spec


def test_several_sources_share_a_page_once_and_keep_ids_apart(read):
    one = read.write("a.csv", "id,text,url,query\n1,owls,https://www.example.org/a/,x\n2,wrens,,\n")
    other = read.write(
        "b.csv", "id,text,url,query\n9,owls again,http://example.org/a?utm_source=z,y\n2,larks,,\n"
    )
    documents = read([{"type": "table", "path": one}, {"type": "table", "path": other}]).documents
    assert [(d.id, d.text, d.queries) for d in documents] == [
        ("1", "owls", ("x", "y")),
        ("2", "wrens", ()),
        ("2 (2)", "larks", ()),
    ]


def test_local_paths(tmp_path):
    sources = [{"type": "files", "path": "docs"}, {"type": "feed", "url": "https://example.org/feed"}]
    assert local_paths(Spec.model_validate({"source": sources}, context={"folder": tmp_path})) == [
        tmp_path / "docs"
    ]


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.XLSX", "", "table"),
        ("a.jsonl.gz", "", "table"),
        ("a.json", "[]", "table"),
        ("a.json", '{"version": "https://jsonfeed.org/version/1"}', "feed"),
        ("a.xml", "<rss>", "feed"),
        ("a.xml", "<urlset>", "sitemap"),
        ("a.html", "<!DOCTYPE NETSCAPE-Bookmark-file-1>", "urls"),
        ("a.txt", "# list\nhttps://example.org/", "urls"),
        ("a.txt", "Just words", "files"),
    ],
)
def test_a_file_is_guessed_by_its_content(read, name, content, kind):
    path = str(read.root / read.write(name, content))
    assert guess_source(path) == {"type": kind, "path": path}


@pytest.mark.parametrize(
    ("url", "kind", "address"),
    [
        ("https://ja.wikipedia.org/wiki/X", "wikipedia", "https://ja.wikipedia.org/w/api.php"),
        ("https://example.org/index.rss", "feed", "https://example.org/index.rss"),
        ("https://example.org/sitemap.xml", "sitemap", "https://example.org/sitemap.xml"),
        ("https://example.org/", "sitemap", "https://example.org/sitemap.xml"),
    ],
)
def test_an_address_is_guessed_by_its_spelling(url, kind, address):
    assert guess_source(url) == {"type": kind, "url": address}


def test_a_missing_path_cannot_be_guessed(tmp_path):
    with pytest.raises(UsageError, match="no such file"):
        guess_source(str(tmp_path / "missing"))
