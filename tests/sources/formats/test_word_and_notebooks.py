import io
import json
import zipfile

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from generator.sources.redaction.masking import masked

FILES = {"type": "files", "path": "docs"}
RUN = '<w:r><w:t xml:space="preserve">{}</w:t></w:r>'.format
NOTE = '<w:footnoteReference w:id="{}"/>'.format


def memo(status=""):
    document, file = docx.Document(), io.BytesIO()
    document.core_properties.content_status = status
    document.styles.add_style("Aside", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.styles.add_style("Heir", WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Aside"]
    document.add_heading("Owls", 0)
    paragraph = document.add_paragraph("They ")
    paragraph.add_run("zqhidden").font.hidden = True
    document.add_comment(paragraph.runs[0], "zqcomment")
    changes = (
        f"<w:del><w:r><w:delText>zqdeleted</w:delText>{NOTE(2)}</w:r></w:del><w:ins>{RUN('hoot.')}</w:ins>"
        f"<w:moveFrom>{RUN('zqmoved')}</w:moveFrom><w:r><w:instrText>zqfield</w:instrText>{NOTE(1)}</w:r>"
    )
    paragraph._p.extend(parse_xml(f"<w:p {nsdecls('w')}>{changes}</w:p>"))
    document.add_paragraph("zqstyled", "Heir")
    document.add_table(1, 1).cell(0, 0).text = "publicmemo"
    notes = "".join(
        f'<w:footnote w:id="{n}"><w:p>{RUN(text)}</w:p></w:footnote>'
        for n, text in ((1, "At night."), (2, "zqnote"))
    )
    blob = f"<w:footnotes {nsdecls('w')}>{notes}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", blob, document.part.package)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(file)
    return file.getvalue()


def cell(source, kind="markdown", **metadata):
    outputs = [{"output_type": "stream", "text": "zqoutput"}]
    return {"cell_type": kind, "source": source.splitlines(True), "metadata": metadata, "outputs": outputs}


def notebook(*cells):
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4})


HIDDEN_CELLS = [
    cell("zqremoved", tags=["remove-cell"]),
    cell("zqinput", "code", tags=["remove_input"]),
    cell("zqcollapsed", "code", jupyter={"source_hidden": True}),
    cell("#| echo: false\nzqoption", "code"),
    cell("zqspeaker", slideshow={"slide_type": "notes"}),
    cell("#@title Setup\nzqcolab", "code", cellView="form"),
    cell('# @title Setup { display-mode: "form" }\nzqform', "code"),
    cell("zqkaggle", "code", **{"_kg_hide-input": True}),
    cell("zqraw", "raw"),
    cell("<!-- zqcomment -->"),
]


def test_a_word_document_as_it_reads(read):
    read.write("docs/a.docx", memo())
    read.write("docs/b.docx", memo("Draft"))
    read.write("docs/~$a.docx", "a lock")
    read.write("docs/broken.docx", memo()[:2000])
    found = read(FILES)
    assert [(one.title, one.text) for one in found.documents] == [
        ("Owls", "They hoot.\npublicmemo\nAt night.")
    ]
    assert [(one.id, "damaged" in one.reason) for one in found.skipped if one.id] == [("broken.docx", True)]


def test_a_notebook_gives_its_prose_and_then_its_code(read):
    code = cell("%%time\n#| label: one\nimport owls", "code")
    read.write("docs/a.ipynb", notebook(code, cell("# Owls\nAt $\\alpha$ *dusk*."), *HIDDEN_CELLS))
    front = cell("---\ntitle: Wrens\ndate: 2024-03-05\nexecute:\n  echo: false\n---", "raw")
    read.write("docs/b.ipynb", notebook(front, code, cell("They sing.")))
    read.write("docs/c.ipynb", "{")
    found = read(FILES)
    assert [(one.title, one.text, one.date) for one in found.documents] == [
        ("Owls", "At α dusk.\nimport owls", ""),
        ("Wrens", "They sing.", "2024-03-05"),
    ]
    assert "not a notebook" in found.skipped[0].reason


def test_a_word_file_without_properties_is_titled_by_its_name(read):
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph("They hoot.")
    relations = document.part.package.rels
    del relations[next(key for key, one in relations.items() if one.reltype.endswith("/core-properties"))]
    document.save(file)
    read.write("docs/owls.docx", file.getvalue())
    assert read(FILES).documents[0].title == "owls"


def rewritten(data, *changes):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            part = old.read(name)
            for before, after in changes:
                part = part.replace(before, after)
            new.writestr(name, part)
    return file.getvalue()


def test_a_strict_word_document_reads_as_a_usual_one(read):
    usual, strict = b"schemas.openxmlformats.org/%s/2006/", b"purl.oclc.org/ooxml/%s/"
    changes = [(usual % kind, strict % kind) for kind in (b"wordprocessingml", b"officeDocument")]
    read.write("docs/a.docx", rewritten(memo(), *changes))
    [document] = read(FILES).documents
    assert (document.title, document.text) == ("Owls", "They hoot.\npublicmemo\nAt night.")


def test_a_word_document_of_millions_of_paragraphs_is_skipped(read):
    read.write("docs/a.docx", rewritten(memo(), (b"<w:body>", b"<w:body>" + b"<w:p/>" * 3_000_000)))
    assert [one.reason for one in read(FILES).skipped] == [
        "a Word document with more than 3,000,000 XML tags"
    ]


def test_any_error_of_a_parser_skips_only_its_file(read, monkeypatch):
    monkeypatch.setattr("generator.sources.formats.word._text", lambda _: 1 / 0)
    read.write("docs/a.docx", memo())
    read.write("docs/b.md", "Owls")
    found = read(FILES)
    assert ([one.id for one in found.documents], [one.id for one in found.skipped]) == (["b.md"], ["a.docx"])


def test_the_password_column_of_a_word_table_can_be_masked(read):
    document, file = docx.Document(), io.BytesIO()
    table = document.add_table(2, 2)
    for place, words in enumerate(["Host", "Password", "db", "tuesday"]):
        table.cell(*divmod(place, 2)).text = words
    document.save(file)
    read.write("docs/a.docx", file.getvalue())
    assert masked(read(FILES).documents[0].text) == "Host\nPassword\ndb\nPassword: “[…]”"
