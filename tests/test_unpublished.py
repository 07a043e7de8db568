"""Plants a word wherever an author hides things, and looks for it in all that a build publishes."""

import base64
import io
import json
import re
import zlib
from collections import Counter

import openpyxl
import pytest

from generator import Document, map_texts
from tests.loopback import article, reply
from tests.projects import SOURCE, articles
from tests.sources.formats.test_word_and_notebooks import HIDDEN_CELLS, cell, memo, notebook
from tests.sources.types.test_literature import EXPORTS

FILLER = articles()[0]["text"] * 3  # longer than an excerpt
NUMBERS = ["4111 1111 1111 1111", "+44 20 7946 0958", "5500005555555559"]
NOTES = {
    "yaml.md": "---\ntitle: zqyaml\ndraft: true\n---\n",
    "toml.md": "+++\ntitle = 'zqtoml'\ndraft = true\n+++\n",
    "json.md": '{"title": "zqjson", "draft": true}\n',
    "pelican.md": "Title: zqpelican\nStatus: draft\n\n",
    "rest.rst": "zqrest\n######\n\n:status: draft\n\n",
    "logseq.md": "public:: false\n\n- zqlogseq ",
    "garden.md": "---\ndg-publish: false\n---\nzqgarden ",
    "front.html": "---\npublished: false\n---\nzqfront ",
    "section/_index.md": "---\ncascade:\n  draft: true\n---\nzqsection ",
    "section/a.md": "zqcascade ",
    "zqfuture.md": "---\ndate: 2999-01-01\n---\n",
    "zqexpired.md": "---\nexpiryDate: 2001-01-01\n---\n",
    "zqunlisted.md": "---\nunlisted: true\n---\n",
    "zqnoindex.html": '<meta name="robots" content="noindex">',
    "DRAFTS/zqfolder.md": "",
    "ignored/zqignored.md": "",
    "Private/zqexcluded.md": "",
    "comments.mdx": "%% zqobsidian %% {% comment %}zqliquid{% endcomment %} {/* zqmdx */} publicnote ",
    "comments.rst": ".. zqrestcomment\n\npublicrest ",
    "elements.html": '<p hidden>zqattribute</p><p style="display:none">zqstyle</p><p>publichtml ',
    "admonition.md": "!!! note\n    <!-- zqindented --> publicnote\n\n",
    "opening.md": "password: zqheader1\nis a line that opens it. ",
    "secrets.md": f"{FILLER} The password is zqhunter2. Use zqA8f3Kd92LmX7pQ4vB6n or {', '.join(NUMBERS)}. "
    "In 1987 the WH-1000XM5 cost $349.99, publicfar. ",
}


def published(folder):
    """Every file, and every packet in it inflated."""
    files = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    packets = [run for data in files for run in re.findall(rb">\s*(e[A-Za-z0-9+/]{11,}=*)\s*<", data)]
    inflated = [zlib.decompress(base64.b64decode(packet)) for packet in packets]
    heads = [data[4 : 4 + int.from_bytes(data[:4], "little")] for data in inflated]
    return [head for head in heads if head.startswith(b"[")], files


def words_in(folder):
    """Base64 spells anything by chance, so it counts only once inflated."""
    heads, files = published(folder)
    texts = [re.sub(rb"[A-Za-z0-9+/]{22,}=*", b"", data) for data in files if b"PNG" not in data[:4]]
    return b"\n".join([*heads, *texts]).decode().lower()


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (
        ["text", "title"],
        [f"publicrow zqann@zqhost.org {FILLER}", "zqcolumn"],
        [f"zqhiddenrow {FILLER}"],
    ):
        book.active.append(row)
    book.active.column_dimensions["B"].hidden = True
    book.active.row_dimensions[3].hidden = True
    book.save(file)
    return file.getvalue()


def test_nothing_hidden_reaches_the_output(project, serve):
    for name, opening in NOTES.items():
        project.write(f"notes/{name}", opening + FILLER)
    project.write("notes/memo.docx", memo())
    project.write("notes/cells.ipynb", notebook(*HIDDEN_CELLS, cell(f"publiccell {FILLER}")))
    project.write("notes/zqdraft.ipynb", notebook(cell("---\ndraft: true\n---", "raw"), cell(FILLER)))
    for name, (export, *_) in EXPORTS.items():
        project.write(f"exports/{name}", export)
    project.write("notes/.gitignore", "ignored/")
    project.write("book.xlsx", workbook())
    link = "https://example.org/publiclink?access_token=zqtoken"
    rows = [
        {"content": {"rendered": FILLER, "raw": "zqraw"}, "url": link},
        {"text": "zqrow", "status": "draft"},
    ]
    project.write("rows.json", json.dumps(rows))
    posts = (("post", "publicpost"), ("flamingo_inbound", "zqmessage"))
    items = "".join(
        f"<item><title>{t}</title><wp:post_type>{kind}</wp:post_type></item>" for kind, t in posts
    )
    project.write(
        "blog.xml", f'<rss xmlns:wp="http://wordpress.org/export/1.2/"><channel>{items}</channel></rss>'
    )
    pages = {
        f"/{word}": article(word) for word in ("publicpage", "zqclosed", "zqlogin", "zqgone", "zqintranet")
    }
    server = serve(pages | {"/zqheader": reply(article("zqheader"), X_Robots_Tag="noindex")})
    project.write("urls.txt", "\n".join(server.url(path) for path in server.routes if path != "/zqintranet"))
    project.write("marks.html", f'<A HREF="{server.url("/zqintranet", "localhost")}">zqbookmark</A>')
    paths = {
        "table": "articles.csv book.xlsx rows.json exports",
        "feed": "blog.xml",
        "urls": "urls.txt marks.html",
    }
    sources = "".join(
        f'[[source]]\ntype = "{kind}"\npath = "../{path}"\n' for kind in paths for path in paths[kind].split()
    )
    notes = '[[source]]\ntype = "files"\npath = "../notes"\nexclude = ["private"]\n'
    project.write("queries/news.toml", f"{sources}{notes}[fetch]\ndelay = 0\n[feedback]\nvariants = 0\n")
    project.write("site.toml", 'url = "https://example.org/maps/"')

    project.run("build")
    assert "zqclosed" in words_in(project.root / "output")
    server.routes |= {
        "/zqclosed": reply(status=403),
        "/zqlogin": reply(status=302, Location="/login?next=/"),
        "/zqgone": "<p>This page has been removed.</p>",
    }
    said = project.run("build", "--refresh").stderr
    found = words_in(project.root / "output")

    assert re.findall(r"zq\w+|\b4111\b|\b7946\b|55000055", found) == []
    for place in ("note", "rest", "html", "far", "row", "link", "post", "page", "memo", "cell"):
        assert f"public{place}" in found
    assert all(f'"{word}"' in found for word in ("1987", "349.99", "1000xm5"))
    assert all(count in said for count in ("hidden row (1)", "expired (1)", "ignored by .gitignore (1)"))
    assert all((project.root / name / ".gitignore").is_file() for name in ("snapshots", ".somsite"))


def test_a_build_a_cached_build_and_an_export_say_how_much_was_masked(project):
    assert "taken out" not in project.run("build").stderr
    rows = articles()
    rows[0] |= {"title": "From ann@example.org", "url": "https://example.org/?access_token=zq1"}
    for row in rows[:2]:
        row["text"] += " Write to bo@example.org."
    project.write_articles(rows)
    said = [project.run(*command).stderr for command in (["build"], ["build"], ["export", "news"])]
    assert "map unchanged" in said[1]
    assert all("were taken out of 1 title, 2 texts, 1 link" in one for one in said)


def test_texts_given_in_python_are_masked_too(tmp_path):
    untitled = Document("x", "", f"pwd=zqfirst {FILLER} {'zq' * 25}", "https://example.org/?token=zqtoken")
    texts = [untitled, *(row["text"] for row in articles())]
    map_texts(texts, feedback={"variants": 0}).save(tmp_path / "map.html")
    assert "zq" not in words_in(tmp_path)
    map_texts(texts, feedback={"variants": 0}, page={"text": "full"}).save(tmp_path / "map.html")
    assert re.findall("zqfirst|zqtoken", words_in(tmp_path))[:1] == ["zqfirst"]


def terms_of(regions):
    for region in regions:
        yield from (region["keyword"], region["companion"], *region["terms"], *terms_of(region["subregions"]))


@pytest.mark.parametrize("method", ["auto", "sano", "yasukawa"])
def test_without_text_every_term_comes_from_three_documents(project, method):
    rows = articles()
    for number, row in enumerate(rows):
        row["text"] += f" Patient zq{'abcdefghij'[number % 10]}{'klmnop'[number // 10]}x." * 6
    rows += [
        {**rows[0], "id": f"pair{n}", "title": "Rare", "text": "Lupus flare. " * 9 + "rash" * n}
        for n in (1, 2)
    ]
    project.write_articles(rows)
    project.write(
        "queries/news.toml", f'method = "{method}"\n{SOURCE}[page]\ntext = "none"\n[feedback]\nvariants = 30'
    )
    project.run("build")
    assert re.findall(r"zq\w+|lupus", words_in(project.root / "output")) == []
    holders = Counter(
        word for row in rows for word in set(re.findall(r"\w+", f"{row['title']} {row['text']}".lower()))
    )
    first = project.export()
    for view in (first, *(project.export(f"focus:{region['keyword']}") for region in first["regions"][:5])):
        terms = {*terms_of(view["regions"]), *(word for cell in view["cells"] for word in cell["keywords"])}
        words = {
            word for term in terms - {"Other"} if term[:1] != "#" for word in re.findall(r"\w+", term.lower())
        }
        assert [word for word in words if holders[word] < 3] == []
