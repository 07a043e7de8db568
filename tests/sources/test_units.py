import csv
import io
import json
import random

import docx
import pytest
from pydantic import ValidationError

from generator import limits
from generator.errors import UsageError
from generator.text.tokens.replies import divided
from tests.projects import SOURCE, TOPICS, articles
from tests.sources.formats.test_prose import pdf

BASE = "https://example.org/"
OWLS = "Owls hunt at night, and find mice under the snow by their hearing alone, even in complete darkness."
LARKS = "Larks sing high above the open fields in the early morning, and nest on the ground among the grass."
KEY = "-----BEGIN RSA PRIVATE KEY-----\n\n" + "MIIEow IBAAKC\n\n" * 400 + "-----END RSA PRIVATE KEY-----"


def split(read, name, content, how="sections", **keys):
    source = {"type": "files", "path": read.write(name, content), "base_url": BASE, "split": how}
    return read(source, **keys).documents


def word():
    document, file = docx.Document(), io.BytesIO()
    document.add_heading("Birds", 0)
    for heading, text in (("Owls", OWLS), ("Larks", LARKS)):
        document.add_heading(heading, 1)
        document.add_paragraph(text)
    document.save(file)
    return file.getvalue()


def html(body):
    return f"<html><head><title>Birds</title></head><body><main>{body}</main></body></html>"


HTML_BODY = (
    f"<h1>Birds</h1><section id='o'><h2>Owls<a href='#o'>¶</a></h2><p>{OWLS}</p></section>"
    f"<h2><a name='l'></a>Larks</h2><p>{LARKS}</p>"
)
BOOKS = {
    "a.md": (f"# Birds\n\n## Owls\n\n{OWLS}\n\n## Larks {{#song}}\n\n{LARKS}", "#owls", "#song"),
    "a.rst": (f"=====\nBirds\n=====\n\nOwls\n----\n\n{OWLS}\n\nLarks\n-----\n\n{LARKS}\n", "#owls", "#larks"),
    "a.txt": (f"Birds\r\n\r\n== Owls ==\r\n{OWLS}\r\n\r\n== Larks ==\r\n{LARKS}", "", ""),
    "a.html": (html(HTML_BODY), "#o", "#l"),
    "a.docx": (word(), "", ""),
    "a.pdf": (
        pdf([(24, "Birds"), (16, "Owls"), (9, OWLS)], [(16, "Larks"), (9, LARKS)]),
        "#page=1",
        "#page=2",
    ),
}


@pytest.mark.parametrize("name", BOOKS)
def test_each_format_gives_its_sections(read, name):
    content, first, second = BOOKS[name]
    assert [(one.id, one.title, one.text, one.url, one.facets) for one in split(read, name, content)] == [
        (f"{name}#owls", "Owls — Birds", OWLS, BASE + name + first, {"parent": ("Birds",)}),
        (f"{name}#larks", "Larks — Birds", LARKS, BASE + name + second, {"parent": ("Birds",)}),
    ]


def test_so_do_cells_feeds_and_fetched_pages(read, serve):
    rows = [{"title": "Birds", "text": text} for text in (HTML_BODY, f"## Owls\n{OWLS}\n## Larks\n{LARKS}")]
    feed = {
        "version": "https://jsonfeed.org/version/1",
        "items": [{"title": "Birds", "content_html": HTML_BODY}],
    }
    sources = [
        *(
            {"type": "table", "path": read.write(f"{n}.json", json.dumps([row]))}
            for n, row in enumerate(rows)
        ),
        {"type": "feed", "path": read.write("feed.json", json.dumps(feed))},
        {"type": "urls", "path": read.write("urls.txt", serve({"/": html(HTML_BODY)}).url("/"))},
    ]
    for source in sources:
        parts = read({**source, "split": "sections"}).documents
        assert [(one.title, one.text) for one in parts] == [("Owls — Birds", OWLS), ("Larks — Birds", LARKS)]


@pytest.mark.parametrize(
    "headings",
    [("Chapter 1", "CHAPTER II. Larks"), ("第一章　梟", "第二章　雲雀"), ("1.1 Owls", "1.2. Larks")],
)
def test_plain_text_has_numbered_headings(read, headings):
    prose = f"{LARKS}\n\nChapter 1 says more of this.\n\n第一章で述べた\n\n1. Buy seed\n2. Wait"
    parts = split(read, "birds.txt", f"{headings[0]}\n\n{OWLS}\n\n{headings[1]}\n\n{prose}")
    assert [one.title.replace(" ", "") for one in parts] == [
        "".join(f"{one}—birds".split()) for one in headings
    ]
    assert [one.text for one in parts] == [OWLS, prose]


def test_a_table_of_contents_and_code_start_no_section(read):
    text = "# Birds\n\n- Part one\n- Owls\n- Larks\n\n"
    text += f"## Part one\n\n### Owls\n\n{OWLS}\n\n```\n# Larks\n```\n\n## Larks\n{LARKS}"
    assert [(one.id, one.title, one.text) for one in split(read, "a.md", text)] == [
        ("a.md", "Birds", "Part one\nOwls\nLarks"),
        ("a.md#owls", "Owls — Birds", f"Part one\n{OWLS}\n# Larks"),
        ("a.md#larks", "Larks — Birds", LARKS),
    ]


def test_the_ids_of_sections_survive_insertion_and_renumbering(read):
    def ids(*names):
        chapters = (
            f"# {n}. {name}\n\nOf {name}.\n\n## Summary\n\n{name} fly.\n" for n, name in enumerate(names, 1)
        )
        return {one.text: one.id for one in split(read, "birds.md", "".join(chapters))}

    before = ids("Owls", "Larks")
    assert before["Larks fly."] == "birds.md#larks/summary"
    assert before.items() < ids("Wrens", "Owls", "Terns", "Larks").items()


def test_a_pdf_without_headings_gives_its_pages(read):
    parts = split(read, "a.pdf", pdf([(9, OWLS)], [], [(9, LARKS)]))
    assert [(one.text, one.url) for one in parts] == [
        (OWLS, f"{BASE}a.pdf#page=1"),
        (LARKS, f"{BASE}a.pdf#page=3"),
    ]


def test_a_pdfs_bookmarks_are_its_headings(read):
    marks = (
        "3 0 obj<</First 4 0 R>>endobj\n4 0 obj<</Title(Owls)/Dest[10 0 R/Fit]/Next 5 0 R>>endobj\n"
        "5 0 obj<</Title(Larks)/Dest[11 0 R/Fit]>>endobj\ntrailer"
    )
    data = pdf([(9, "Birds"), (9, "1.1 Owls"), (9, OWLS)], [(9, LARKS)])
    data = data.replace(b"/Type/Catalog", b"/Type/Catalog/Outlines 3 0 R").replace(b"trailer", marks.encode())
    assert [(one.title, one.text, one.url[-6:]) for one in split(read, "a.pdf", data)[1:]] == [
        ("1.1 Owls — Birds", OWLS, "page=1"),
        ("Larks — Birds", LARKS, "page=2"),
    ]


def paragraphs(vocabularies, stop):
    chance = random.Random(0)
    return [" ".join(chance.choices(words.split(), k=40)) + stop for words in vocabularies for _ in range(25)]


@pytest.mark.parametrize(
    "texts",
    [
        paragraphs(TOPICS.values(), "."),
        paragraphs(
            ["野球 投手 打者 球場 監督", "料理 野菜 調味 食材 包丁", "宇宙 惑星 銀河 彗星 軌道"], "。"
        ),
    ],
)
@pytest.mark.parametrize("gap", ["\n\n", "\n"])
def test_passages_end_with_paragraphs_and_subjects_and_survive_edits(read, texts, gap):
    parts = split(read, "a.txt", gap.join(texts), "passages")
    assert gap.join(one.text for one in parts) == gap.join(texts)
    assert all(550 < len(one.text.encode()) <= 3000 for one in parts)
    assert set(texts[::25]) <= {one.text.partition("\n")[0] for one in parts}
    edited = split(read, "a.txt", gap.join([OWLS, *texts[:3], LARKS * 9, *texts[4:]]), "passages")
    far = {(one.id, one.title, one.text) for one in parts if one.text.partition("\n")[0] in texts[25:]}
    assert far < {(one.id, one.title, one.text) for one in edited}


@pytest.mark.parametrize("text", ["word " * 9000, "語" * 20_000, f"{OWLS} " * 400])
def test_a_very_long_text_without_paragraphs_is_cut_even_by_sections(read, text):
    parts = split(read, "a.txt", text)
    assert "".join("".join(one.text.split()) for one in parts) == "".join(text.split())
    assert max(len(one.text.encode()) for one in parts) <= 3000
    assert len({one.id for one in parts}) == len(parts)


def test_no_cut_id_title_or_link_lets_a_secret_out(read):
    text = f"# For bo@example.com\n\nHello.\n\n## Ask ann@example.com\n\n{OWLS}\n\n## Key\n\n{KEY}\n\n{LARKS}"
    parts = split(read, "a.md", text, "passages")
    shown = repr([(one, one.heading, one.outline) for one in parts])
    assert len(parts) == 3
    assert not any(secret in shown for secret in ("MIIE", "annexample", "ann@", "bo@"))
    assert "before splitting, passwords, keys or personal details were taken out of 1 text" in read.said


def test_titles_quote_no_text_that_the_page_withholds(read):
    parts = split(read, "a.txt", "\n\n".join([OWLS] * 50), "passages", page={"text": "none"})
    assert [one.title for one in parts[:2]] == ["a (1)", "a (2)"]


def test_drafts_are_in_no_part_or_group_and_links_follow(read):
    read.write("docs/birds/a.md", BOOKS["a.md"][0])
    read.write("docs/birds/b.md", "---\ndraft: true\n---\n## Wrens\nUnready\n## Terns\nUnready")
    read.write("docs/note.md", "See [birds](birds/a.md).")
    parts = read({"type": "files", "path": "docs", "split": "sections"}).documents
    assert {one.id: one.links for one in parts} == {
        "birds/a.md#owls": (),
        "birds/a.md#larks": (),
        "note.md": ("birds/a.md#owls",),
    }
    group, note = read({"type": "files", "path": "docs", "group": "folder"}).documents
    assert (group.id, [one.id for one in group.members], note.links) == ("birds", ["birds/a.md"], ("birds",))
    assert "Unready" not in repr((parts, group))


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({"a.md": "".join(f"## Bird {n}\n{OWLS}\n" for n in range(6))}, 'split = "sections"'),
        ({"a.txt": f"{OWLS}\n" * 400, "b.txt": LARKS}, 'split = "passages"'),
        ({"a.txt": f"{OWLS}\n" * 400, **{f"{n}.txt": f"{LARKS}\n" * 50 for n in range(12)}}, ""),
    ],
)
def test_the_build_suggests_a_split(read, files, advice):
    for name, text in files.items():
        read.write(f"docs/{name}", text)
    read({"type": "files", "path": "docs"})
    assert advice in read.said
    assert ("split" in read.said) == bool(advice)


POSTS = """id,title,text,url,date,By,thread,tag
1,Owls,They hunt.,https://www.a.org/birds/owls/,2024-03-02,Ann; Bo,7,night
2,Larks,They sing.,https://a.org/birds/larks.html,2024-03-01,Ann,7,day
3,Oaks,They grow.,https://b.org/oaks,,cy@example.com,,
"""


@pytest.mark.parametrize(
    ("key", "members"),
    [
        ("site", {"a.org": ["2", "1"], "b.org": ["3"]}),
        ("folder", {"a.org/birds": ["2", "1"], "b.org": ["3"]}),
        ("by", {"Ann": ["2", "1"], "Bo": ["1"], "Oaks": ["3"]}),
        ("thread", {"thread 7": ["2", "1"], "Oaks": []}),
    ],
)
def test_groups(read, key, members):
    groups = read.table("a.csv", POSTS, group=key, facets="tag").documents
    assert {one.title: [member.id for member in one.members] for one in groups} == members
    assert (groups[0].date, groups[0].facets) == ("2024-03-02", {"tag": ("day", "night")})
    assert groups[0].url == ("https://www.a.org/" if key == "site" else "")
    assert "cy@" not in repr(groups)


def test_sources_share_their_groups_and_a_column_comes_before_the_host(read):
    tables = [read.write(f"{n}.csv", f"id,text,url,Site\n{n},Owls,https://{n}.org,North") for n in "ab"]
    [group] = read([{"type": "table", "path": path, "group": "site"} for path in tables]).documents
    assert (group.id, len(group.members)) == ("North", 2)


def test_mistakes(read):
    with pytest.raises(UsageError, match="no document has a value for 'tread'; their facets are 'tag'"):
        read.table("a.csv", POSTS, group="tread", facets="tag")
    with pytest.raises(ValidationError, match="either `split` or `group`"):
        read.table("a.csv", POSTS, group="site", split="passages")


def test_a_large_group_keeps_some_of_every_member(read, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 1000)
    rows = [{"text": text, "by": "Ann"} for text in ("owls " * 190, "wrens", "larks " * 160)]
    [group] = read.table("a.json", json.dumps(rows), group="by").documents
    assert 950 < len(group.text) <= 1000
    assert set(group.text.split()) == {"owls", "wrens", "larks"}


def test_one_members_signature_does_not_end_its_group(read):
    rows = [{"text": f"{text}\n-- \nAnn Lee", "by": "Ann"} for text in (OWLS, LARKS)]
    [group] = read.table("a.json", json.dumps(rows), group="by").documents
    assert divided(group.title, group.text).own == f"{OWLS}\n\n{LARKS}"


def test_parts_map_by_their_subject_and_a_delete_holds_through_edits(project):
    def write(rows):
        for name, some in (("Marmalade almanac", rows[::2]), ("Zeppelin gazette", rows[1::2])):
            sections = (f"## {row['title']}\n\n{row['text']}\n" for row in some)
            project.write(f"books/{name}.md", "\n".join([f"# {name}\n", *sections]))

    spec = '[source]\ntype = "files"\npath = "../books"\nsplit = "sections"\n[feedback]\nvariants = 0\n'
    project.write("queries/news.toml", spec)
    write(articles())
    first = project.export()
    assert {region["keyword"]: region["size"] for region in first["regions"]} == dict.fromkeys(TOPICS, 15)
    assert "almanac" not in repr([first["regions"][0]["terms"], first["cells"]]).lower()
    project.write("queries/news.toml", spec + 'start = ["delete:bread"]')
    project.run("build")
    write(
        [
            {"title": "violin news", "text": articles()[-1]["text"] + " encore"},
            {"title": "", "text": ""},
            *articles(),
        ]
    )
    after = project.export()["documents"]
    assert [one["id"] for one in after if one["new"]] == ["Marmalade almanac.md#violin-news"]
    assert len(after) == 46


def test_a_growing_group_is_not_new_and_its_members_are_masked(project):
    rows = [{**row, "by": row["id"][:-1] + str(n % 5)} for n, row in enumerate(articles(10))]
    project.write("queries/news.toml", SOURCE + 'group = "by"\n[feedback]\nvariants = 0')
    project.write_articles(rows)
    project.run("build")
    project.write_articles([*rows, {**rows[0], "id": "late-comer-1", "title": "Ask ann@example.com"}])
    groups = list(csv.DictReader(io.StringIO(project.run("export", "news", "--format=csv").stdout)))
    assert [one["new"] for one in groups] == ["False"] * 20
    assert "ann@" not in repr(groups)


def test_prose_in_a_headings_style_and_deep_markup_lose_nothing(read):
    deep = "<b>" * 1500 + LARKS + "</b>" * 1500
    parts = split(read, "a.md", f"# Birds\n\n## Owls\n\n### {OWLS * 5}\n\n## Larks\n\n<div>{deep}</div>")
    assert [one.text for one in parts] == [OWLS * 5, LARKS]


def test_a_book_that_fills_the_body_of_its_page_keeps_every_section(read):
    rows = articles(4)
    body = "".join(f"<h2>{row['title']}</h2><p>Alike.</p><p>{row['text']}</p>" for row in rows)
    parts = split(read, "a.html", f"<html><head><title>Book</title></head><body>{body}</body></html>")
    assert [(one.heading, one.text) for one in parts] == [
        (row["title"], f"Alike.\n{row['text']}") for row in rows
    ]


def test_a_line_that_repeats_the_title_starts_no_section(read):
    text = "# Owls\n\nThey hunt.\n\n## Food\n\nThese eat mice:\n\nowls\n\nCats too.\n\n## Nests\n\nIn barns."
    parts = read({"type": "files", "path": read.write("a.md", text), "split": "sections"}).documents
    assert [one.id for one in parts] == ["a.md", "a.md#food", "a.md#nests"]
