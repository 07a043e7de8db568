import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from generator.sources.formats.markup.markdown import read_markdown, read_rst
from generator.sources.formats.pdf import read_pdf
from generator.sources.formats.web import pages
from tests.loopback import article

FILES = {"type": "files", "path": "docs"}


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("![[a.png|300]]See [[sky/mount#Use|the mount]] and [[sky/Mars]]. ^k2x9", "See the mount and Mars."),
        ("> [!tip]- Remember\n> The ==tripod== first", "Remember The tripod first"),
        ("import {\n A,\n} from './a';\n\n<Tabs v={[{a: 1}]}>\n\n    *One*\n\n</Tabs>\n<Cta />", "One"),
        (":::tip[Before]\nRead\n:::\n\n::: {.callout-note}\nThis\n:::", "Before\nRead\nThis"),
        ('!!! note "Mind"\n\n    The *gap*\n\n    === "Tab"\n        **here**', "Mind\nThe gap\nTab\nhere"),
        ("```{note}\n:class: x\nSee {ref}`this` *now*\n```", "See this now"),
        ('A {{< figure\n src="a.png" >}}{{% b %}}B{{% /b %}} {{ youtube(id="x") }}', "A B"),
        ("{% if a %}[A]({{ site.url }}/a) [B]({% post_url 2020-01-01-b %}){% endif %}\n{: .x}", "A B"),
        ("A\n\n## B {#b}\n\nC[^1]\n\n[^1]: The note\n\n[TOC]", "A\nB\nC\nThe note"),
        ("```{python}\n#| label: a\nx = 1\n```\n```mermaid\ngraph TD\n```", "x = 1"),
        (
            "Keep `[[a]] {{ b }}` and\n\n```\n[[source]] ==a==\n```",
            "Keep [[a]] {{ b }} and\n[[source]] ==a==",
        ),
        (
            "Put a <script> or <style> in.\n\nVec<T> if a == b == c",
            "Put a <script> or <style> in.\nVec<T> if a == b == c",
        ),
        ("import A from './a'; \n\n??? so what\n\nOwls ^a1 ", "??? so what\nOwls"),
        ("A <script>hidden()</script>$5 or $6, $\\beta_1$", "A $5 or $6, β_1"),
    ],
)
def test_markdown_is_read_as_its_prose(written, text):
    assert read_markdown(written)["text"] == text


def test_rest_is_read_as_its_prose():
    written = (
        ".. _owls:\n\n``Owls``\n========\n\n.. image:: a.png\n   :width: 3\n\n.. note:: Mind **this**.\n\n"
        "See :doc:`wrens <b>` and `more <https://a.test>`_::\n\n   code\n"
    )
    found = read_rst(written)
    assert (found["title"], " ".join(found["text"].split())) == (
        "Owls",
        "Mind this. See wrens and more: code",
    )


def test_a_heading_that_files_share_is_no_title(read):
    for name in ("Owls.md", "Wrens/index.md"):
        read.write(f"docs/{name}", "## Summary\n\nBirds.")
    read.write("docs/a.md", "## Larks {#larks}\n\nBirds.")
    read.write("docs/b.md", "---\ntitle: /etc/hosts explained\n---\nFiles.")
    for name in "xyz":
        read.write(f"docs/{name}.html", article("birds").replace("<article>", f"<article><h1>{name}</h1>"))
    documents = read(FILES).documents
    assert [one.title for one in documents] == ["Owls", "Larks", "/etc/hosts explained", *"xyz", "Wrens"]
    assert documents[0].text == "Summary\nBirds."


def pdf(*pages):
    """Each page is its lines, each a size and a text."""
    objects = []
    for number, lines in enumerate(pages):
        drawn = "".join(
            f"BT/F 1 Tf {size} 0 0 {size} 20 {700 - 40 * n} Tm({text})Tj ET\n"
            for n, (size, text) in enumerate(lines)
        )
        objects.append(
            f"1{number} 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 2{number} 0 R/Resources"
            "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
            f"2{number} 0 obj<<>>stream\n{drawn}endstream endobj\n"
        )
    kids = " ".join(f"1{number} 0 R" for number in range(len(pages)))
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        f"2 0 obj<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>endobj\n"
        f"{''.join(objects)}trailer<</Root 1 0 R>>"
    ).encode()


BODY = (10, "They hunt by ear, and fly without any sound at all.")


def test_a_running_head_is_neither_title_nor_text():
    first = [(8, "Bird Notes 12, 100"), (20, "Owls of"), (20, "the north"), BODY]
    assert read_pdf(pdf(first))["text"] == f"Owls of\nthe north\n{BODY[1]}"
    later = ([(10, f"Lee, {n}"), (10, word), (10, f"Page {n}")] for n, word in enumerate(("One", "Two")))
    found = read_pdf(pdf(first, *later))
    assert (found["title"], found["text"].split("\n")[3:]) == ("Owls of the north", ["One", "Two"])


def test_pdfs_may_be_read_from_several_threads():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            texts = set(pool.map(lambda _: read_pdf(pdf([BODY], [BODY]))["text"], range(300)))
    finally:
        sys.setswitchinterval(interval)
    assert texts == {f"{BODY[1]}\n{BODY[1]}"}


def test_a_div_of_prose_is_kept():
    division = (
        '<div>Then came the parade.<br><br>At night <b>fireworks</b> rose, <a href="/x">far</a> off.</div>'
    )
    assert "fireworks rose" in pages.read_html(article("fairs").replace("</article>", division))["text"]


def test_a_page_that_writes_all_its_prose_in_divs_loses_none():
    sentences = [
        f"Step {i} begins here, and runs <code>tool{i}</code> {'again and ' * 8}again." for i in range(6)
    ]
    body = "".join(f'<div class="para">{sentence}</div>' for sentence in sentences)
    text = pages.read_html(f'<html><body><div class="section">{body}</div></body></html>')["text"]
    assert text.split("\n") == [pages.text_of_html(sentence) for sentence in sentences]


def test_a_sentence_keeps_the_menus_and_buttons_that_it_names():
    added = (
        '<p>Choose <span class="menuchoice"><span class="guimenu">Layer</span> → Crop</span> and press '
        '<span class="guibutton">Apply</span>.</p>'
        '<p><span class="share-button">Tell a friend</span></p></article>'
    )
    text = pages.read_html(article("fairs").replace("</article>", added))["text"]
    assert text.endswith("Choose Layer → Crop and press Apply.")


def test_a_table_of_contents_does_not_open_the_text():
    titles = ["1. Roosts", "2. Prey", "3. Calls"]
    entries = "".join(f'<div><a href="#s{i}">{title}</a></div>' for i, title in enumerate(titles))
    prose = "Barn owls hunt over rough grass at dusk, and rest in old buildings by day. " * 3
    sections = "".join(
        f'<div><a href="#s{i}"><h2 id="s{i}">{title}</h2></a></div><p>{i}: {prose}</p>'
        for i, title in enumerate(titles)
    )
    tree = pages._repaired(pages.parsed(f"{entries}{sections}<li>See <a href='#s1'>2. Prey</a></li>"), "")
    lines = pages._body_text(tree).split("\n")
    assert [line for line in lines if "owls" not in line] == [*titles, "See 2. Prey"]


def test_the_way_to_the_next_page_is_no_link_of_the_text():
    added = '<p><a href="owls.html">Owls</a> <a accesskey="n" href="next.html">Next</a></p></article>'
    assert pages.read_html(article("fairs").replace("</article>", added))["links"] == ["owls.html"]


def test_a_crowd_of_inline_elements_is_flattened_before_it_is_extracted(monkeypatch):
    sizes, extract = [], pages.trafilatura.extract
    monkeypatch.setattr(
        pages.trafilatura,
        "extract",
        lambda tree, **keys: sizes.append(len(list(tree.iter()))) or extract(tree, **keys),
    )
    crowd = "<x-y><b>barn</b></x-y> owl<script>zq</script> " * 2000
    assert pages.read_html(f"<article><p>{crowd}</p></article>")["text"] == ("barn owl " * 2000).strip()
    assert max(sizes) < 10
