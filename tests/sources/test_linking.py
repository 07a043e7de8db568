from generator.documents import Collection, Document
from generator.sources.redaction import redacted
from generator.spec.model import Spec
from tests.loopback import article
from tests.sources.types.test_literature import WOS, tagged

FILES = {"type": "files", "path": "docs", "base_url": "https://a.test/", "link_suffix": "/"}


def links(collection):
    return {document.id: document.links for document in collection.documents if document.links}


def test_links_between_files_and_none_to_what_is_withheld(read):
    written = (
        '[b](../sub/b%20c.md#x) [[Owl]] [c](https://www.a.test/sub/c) [d]({{< ref "d" >}}) '
        "[[draft]] [self](a.md) "
        "[out](https://b.test/) %% [[e]] %% `[[e]]`"
    )
    read.write("docs/top/a.md", written)
    read.write("docs/f.rst", "See :doc:`the top <top/a>`.")
    read.write("docs/owls.md", "---\naliases: [Owl]\n---\nText")
    read.write("docs/draft.md", "---\ndraft: true\n---\n[[e]]")
    for name in ("sub/b c.md", "sub/c.md", "sub/d/index.md", "e.md"):
        read.write(f"docs/{name}", "Text")
    expected = {"f.rst": ("top/a.md",), "top/a.md": ("sub/b c.md", "owls.md", "sub/c.md", "sub/d/index.md")}
    assert links(read(FILES)) == expected


def test_each_source_keeps_to_its_own_ids(read):
    for folder in ("one", "two"):
        read.write(f"{folder}/a.md", f"[{folder}](b.md)")
        read.write(f"{folder}/b.md", folder)
    sources = [{"type": "files", "path": folder} for folder in ("one", "two")]
    assert links(read(sources)) == {"a.md": ("b.md",), "a.md (2)": ("b.md (2)",)}


def test_pages_link_by_their_text_and_not_by_their_menus(read, serve):
    body = '<div class="navfooter"><a href="c">Next</a></div><p>See <a href="b#top">b</a>.</p></article>'
    server = serve({"/a": article("a").replace("</article>", body), "/b": article("b"), "/c": article("c")})
    assert links(read.urls(*map(server.url, server.routes))) == {server.url("/a"): (server.url("/b"),)}


def test_a_link_of_nearly_every_document_is_its_templates(read):
    for number in range(30):
        read.write(f"docs/{number}.md", f"[About](0.md) [Next]({number // 2}.md)")
    assert links(read(FILES))["9.md"] == ("4.md",)


def test_citations_by_doi_or_id_also_between_sources(read):
    read.write("a.txt", tagged({**WOS, "CR": "Lee A, 2018, BIRDS, DOI 10.5555/WREN.2\n   Li B, 2001, NESTS"}))
    read.write(
        "b.csv", "id,title,DOI,InternalReferences\nw,Wrens,10.5555/wren.2,\nl,Larks,,w;10.5555/owl.1;x\n"
    )
    sources = [{"type": "table", "path": name} for name in ("a.txt", "b.csv")]
    assert links(read(sources)) == {"WOS:1": ("w",), "l": ("WOS:1", "w")}
    assert links(read.table("c.csv", "title,references\nOwls,2\nWrens,1\n")) == {}


def test_scopus_cites_by_title(read):
    title = "Owls, wrens and larks of the north"
    cited = (
        f"Lee, A., {title} (2018) Birds, 3",
        f"Lee A., {title}, Birds, (2018)",
        f"Li, B., {title} revisited",
    )
    rows = "".join(f'Paper {n},B,e{n},"{reference}; Ng, C., Nests"\n' for n, reference in enumerate(cited))
    found = read.table("t.csv", f'Title,Source title,EID,References\n"{title}",B,owls,\n{rows}')
    assert links(found) == {"e0": ("owls",), "e1": ("owls",)}


def test_the_entries_of_a_feed(read):
    item = "<item><link>https://a.test/{}</link><description>&lt;a href='/b'>See&lt;/a></description></item>"
    feed = read.write("feed.xml", f"<rss><channel>{item.format('a')}{item.format('b')}</channel></rss>")
    assert links(read({"type": "feed", "path": feed})) == {"https://a.test/a": ("https://a.test/b",)}


def test_openalex_cites_also_from_its_snapshot(read, serve):
    works = [{"id": f"W{n}", "display_name": "Owls", "referenced_works": ["W1", "W9"]} for n in (1, 2)]
    source = {"type": "openalex", "url": serve({"/works": {"meta": {}, "results": works}}).url()}
    assert (
        links(read(source, query="owl")) == links(read(source, query="owl", offline=True)) == {"W2": ("W1",)}
    )


def test_a_link_follows_an_id_that_loses_its_credentials():
    secret = "https://a.test/?token=zq"
    collection = Collection((Document("a", "A", "", links=(secret,)), Document(secret, "B", "")))
    found, _ = redacted(collection, Spec.model_validate({"source": {"type": "files", "path": "."}}))
    assert links(found) == {"a": (found.documents[1].id,)}
    assert "zq" not in repr(found)
