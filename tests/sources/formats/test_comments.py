import pytest

from generator.sources.formats.extraction import HTML, MARKDOWN, RST, read_document
from generator.sources.formats.web.fragments import plain
from generator.sources.redaction.masking import masked
from tests.loopback import article

MARKDOWN_COMMENTS = [
    "%% secret %%",
    "%%\nsecret\n\n```\nsecret\n```\n%%",
    "- item\n\n    more %%secret%%",
    "{% comment %}\nsecret\n\nsecret\n{%- endcomment -%}",
    "{/* secret */}",
    "import A from './secret';\nexport const b = 'secret'",
    "<Tabs>\n\n    {/* secret */}\n\n</Tabs>",
    "{{/* secret */}} {{< comment >}}secret{{< /comment >}}",
    "{# secret #} {#secret#}",
    "Text <!-- secret\n\nsecret -->",
    "Text\n[//]: # (secret)",
    "% secret",
    "{::comment}secret{:/}",
    "- #+BEGIN_COMMENT\n  secret\n  #+END_COMMENT",
    "::: {.content-hidden}\nsecret\n:::",
    ":::: {.content-hidden}\n::: {.callout-note}\nsecret\n:::\nsecret\n::::",
    "::: hidden\nsecret\n:::\n\n::: {.notes}\nsecret\n:::",
    "{% if false %}{% if a %}secret{% else %}secret{% endif %} secret{% endif %}",
    "{% comment %}{% comment %}secret{% endcomment %} secret{% endcomment %}",
    "Paid in 2024%%secret 1%% or 2025%% secret %%",
    "{% # secret\n # secret %}",
    "```{r}\n#| echo: false\nsecret\n```",
    "> ```{r, echo=FALSE}\n> secret\n> ```",
]
HIDDEN_ELEMENTS = [
    '<style>/* Notes, mine */ .own { display: none }</style><p class="own">secret</p>',
    '<style>@import url(a.css); .own { display: none }</style><p class="own">secret</p>',
    *(
        f'<style>{sheet}</style><p class="own">secret</p>'
        for sheet in (
            "@media screen { .own { display: none } }",
            "@media print, only screen and (min-width: 40em) { .own { display: none } }",
            "@media not print { @supports (color: red) { .own { visibility: hidden } } }",
            "@layer base, parts; @layer parts { .own { display: none !important } } .own { display: block }",
            ".own { display: none } @layer base { .own { display: block } }",
            ".own { display: block; @media (width >= 1px) { display: none } }",
            r"a { background: url(data:a/b;c,it's{/*) } .a\{ { color: red } .own { display: none }",
            r'a { content: "\"{" } .own { background: URL( "a).png" ); display /**/ : NONE ! important }',
            "a::after { content: '}' } .own { display: none } .own b { display: block }",
            r".\6f wn { display: n\6F ne }",
            r".own { display: none; display: block\9; display: block !ie; display: }",
            ".own { display: none } p:not(.own) { display: block }",
            "p:is(.a, .b), .own { display: none }",
        )
    ),
    "<p hidden>secret</p>",
    '<span style="color: red; DISPLAY: none">secret</span>',
    '<div style="visibility:hidden"><p>secret</p></div>',
    "<template><p>secret</p></template>",
    '<p class="note d-none">secret</p>',
    '<style>p, .own { color: red } .own, #x { display: none }</style><p class="own">secret</p>',
]


def text(content, kind=MARKDOWN):
    return read_document(content.encode(), kind, "")["text"]


@pytest.mark.parametrize("comment", MARKDOWN_COMMENTS + HIDDEN_ELEMENTS)
def test_markdown_loses_its_comments_and_nothing_else(comment):
    found = text(f"Before `code`.\n\n{comment}\n\nAfter `code`.")
    assert ("secret" in found, found[:12], found[-11:]) == (False, "Before code.", "After code.")


@pytest.mark.parametrize("comment", MARKDOWN_COMMENTS[:-2] + HIDDEN_ELEMENTS)
def test_code_may_show_their_syntax(comment):
    assert "secret" in text(f"````\n{comment}\n````")
    assert "secret" in text(f"Write ``{' '.join(comment.split())} `` there.")


def test_lookalikes_are_text():
    found = text(
        "Up 5%% today\n\n## Part {#one}\n\nkept, `%%` kept, 7%% kept\n\n## Next {#two}\n\nC#} a %% b"
    )
    assert (found.count("kept"), found[-6:]) == (3, "a %% b")


def test_an_unclosed_comment_runs_to_the_end():
    assert text("Shown\n\n%% secret\n\nsecret") == "Shown"


@pytest.mark.parametrize("element", [*HIDDEN_ELEMENTS, "{% comment %}<p>secret</p>{% endcomment %}"])
def test_hidden_elements(element):
    assert "secret" not in text(article("owls").replace("<article>", f"<article>{element}"), HTML)
    assert "secret" not in text(f"{element}<p>Short</p>", HTML)


def test_what_a_reader_can_open_is_kept():
    shown = '<p class="hidden md:block">a</p><p hidden="until-found">b</p><p role="tabpanel" hidden>c</p>'
    printed = (
        '<style>@media print { .d { display: none } } .d { /* display: none */ }</style><p class="d">d</p>'
    )
    assert plain(f"{shown}{printed}<p hidden>secret</p>").split() == list("abcd")


@pytest.mark.parametrize(
    "sheet",
    [
        "@media (max-width: 600px) { .own { display: none } }",
        "@media (prefers-color-scheme: dark) { .own { display: none } }",
        ".own { display: none } @media (max-width: 600px) { .own { display: block } }",
        ".own { display: none } .own.open { display: block }",
        ".menu { .own { display: none } }",
        "p:not(.a, .own, .b) { display: none }",
        ":is(.a:has(b), .own, .b) img { display: none }",
        ".own { display: none } .open :is(.a, .own) { display: block }",
        ".own { display: none !ie }",
    ],
)
def test_what_some_readers_see_is_kept(sheet):
    assert plain(f'<style>{sheet}</style><p class="own">Shown</p>') == "Shown"


@pytest.mark.parametrize(
    "opening",
    [
        "```{r setup}\nknitr::opts_chunk$set(\n  dim = c(1, 2),\n  echo = FALSE\n)\n```",
        "---\nformat:\n  html:\n    echo: false\n---",
        "---\nknitr:\n  opts_chunk:\n    include: false\n---",
    ],
)
def test_code_that_a_whole_document_hides(opening):
    body = "\n\n```{r}\nsecret\n```\n\n- Up `r secret`.\n\n  ```{r}\n  secret\n  ```\n\n```r\nshown\n```"
    assert text(opening + body).split() == ["Up", ".", "shown"]
    assert "secret" in text(body)


def test_a_cell_that_myst_removes():
    assert text("```{code-cell} python\n:tags: [remove-input]\nsecret\n```\n\nShown") == "Shown"


@pytest.mark.parametrize(
    ("note", "mark"),
    [
        ("<!-- markdownlint-disable -->\n<!-- b -->\n---\ndraft: true\n---\nOwls", "draft"),
        ("# Owls\n\n#birds #Private/diary\n\nThey hoot.", "private"),
        ("Met Ann today #private\nand Bo.", "private"),
        ("Owls\n\n#draft", "draft"),
        (
            "Use #private fields.\n\n```js\n#private\n```\n\n`#private`\n\n[a](#private) <!-- #private -->",
            None,
        ),
        ("A fine pick #nfl #draft\n\n#privateer", None),
    ],
)
def test_marks_outside_the_usual_place(note, mark):
    assert read_document(note.encode(), MARKDOWN, "")["front"] == ({mark: "true"} if mark else {})


def test_a_password_column_can_still_be_masked_once_its_table_is_flat():
    table = "| Host | **Password** |\n|---|---|\n| db | `two secret words` |\n| www | |"
    assert masked(text(table)).split("\n") == ["Host", "Password", "db", "Password: “[…]”", "www"]
    rows = "<table><tr><th>User</th><td>ann</td></tr><tr><th>API key</th><td>secretword</td></tr></table>"
    page = text(article("owls").replace("</article>", f"{rows}</article>"), HTML)
    assert ("secretword" in page, "secretword" in masked(page)) == (True, False)


def test_restructured_text():
    lines = [
        *("Title", "=====", "", ".. secret", "   secret", "", "   secret", "", "kept", "", "..", "   secret"),
        *("", ".. note:: kept", "", "   .. secret: yes", "", "   kept", "", ".. todo:: secret", ""),
        *("So::", "", "   .. kept", "", ".. code-block:: rst", "", "   .. kept", "", "..", "", "   kept"),
    ]
    found = text("\n".join(lines), RST)
    assert ("secret" in found, found.count("kept")) == (False, 6)


def test_the_other_branch_of_a_false_condition_is_shown():
    assert text("{% if false %}{% if a %}secret{% endif %}{% else %}Shown{% endif %}") == "Shown"


def test_raw_blocks_of_restructured_text_are_rendered():
    raw = ".. raw:: html\n\n   <!-- secret --><b>Shown</b>\n\n.. raw:: latex\n\n   % secret\n\nAfter."
    assert text(f"Before.\n\n{raw}", RST).split() == ["Before.", "Shown", "After."]


def test_empty_front_matter_does_not_reach_to_the_next_rule():
    assert text("---\n---\nNote: they hunt.\n\n---\n\nAfter.") == "Note: they hunt.\nAfter."
