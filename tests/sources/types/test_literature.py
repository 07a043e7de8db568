import json

import pytest

from generator.documents import Document
from generator.errors import SomsiteError, UsageError
from generator.sources import guess_source

TITLE, ABSTRACT = "Owls of the Zürich woods", "They hunt by ear, 90% of the time."
PAPER = (
    TITLE,
    ABSTRACT,
    "https://doi.org/10.5555/owl.1",
    "2021",
    {"venue": ("Bird Notes",), "keywords": ("hearing", "night flight")},
)
FULL, SHORT = ("Müller, Anna", "Ito, Ken"), ("Müller A.", "Ito K.")
WOS = {
    "PT": "J",
    "AU": "Muller, A; Ito, K",
    "AF": "; ".join(FULL),
    "TI": TITLE,
    "SO": "Bird Notes",
    "DE": "hearing; night flight",
    "ID": "TYTO",
    "AB": ABSTRACT,
    "EM": "zq@example.org",
    "TC": "12",
    "PY": "2021",
    "DI": "10.5555/owl.1",
    "UT": "WOS:1",
    "DA": "2026-01-02",
}
RIS = f"""TY  - JOUR
TI  - {TITLE}
AU  - {FULL[0]}
AU  - {FULL[1]}
T2  - Bird Notes
PY  - 2021///
AB  - They hunt by ear,
90% of the time. © 2021 Bird Press.
N1 - zqnote Cited By :12
KW  - hearing
night flight
L1  - C:\\Users\\zq\\owl.pdf
AD  - zq@example.org
UR  - file:///home/zq/owl.pdf
DO  - 10.5555/owl.1
ER  -
"""
BIBTEX = r"""@string{b = "Bird"}
@string{bn = b # { Notes}}
% @article{aside, title = {zqaside}}
@Article{owl,
  Title = {Owls of the {Z\"{u}rich}
     woods},
  author = {M{\"u}ller, Anna and Ito, Ken and others},
  journal = bn, year = 2021, doi = {10.5555/owl.1}, keywords = {hearing, night flight},
  abstract = {They hunt by \emph{ear}, 90% of the time.},
  note = {Cited by: 12; zqnote}, annote = {zqannote}, file = {:/home/zq/owl.pdf:PDF}, summary = {zq},
}
"""
CSL = {
    "id": "http://zotero.org/users/zq/items/K1",
    "type": "article-journal",
    "title": TITLE,
    "abstract": ABSTRACT,
    "author": [{"family": "Müller", "given": "Anna"}, {"literal": "Ken Ito"}],
    "container-title": "Bird Notes",
    "issued": {"date-parts": [["2021"]]},
    "DOI": "10.5555/owl.1",
    "keyword": "hearing, night flight",
    "note": "zqnote",
}
MEDLINE = f"""
PMID- 1
DP  - 2021
TI  - Owls of the
      Zürich woods
LID - S1 [pii]
LID - 10.5555/owl.1 [doi]
AB  - {ABSTRACT}
FAU - {FULL[0]}
AU  - Muller A
AD  - Zoo. zq@example.org
FAU - {FULL[1]}
JT  - Bird Notes
MH  - *Strigiformes/physiology
OT  - hearing
OT  - *night flight
"""


def table(record, mark=","):
    cells = (f'"{cell}"' if mark == "," else cell for cell in record.values())
    return f"{mark.join(record)}\n{mark.join(cells)}\n"


def tagged(record):
    lines = (
        f"{tag} {value.replace('; ', chr(10) + '   ') if tag in ('AU', 'AF') else value}"
        for tag, value in record.items()
    )
    return "FN Clarivate\nVR 1.0\n" + "\n".join(lines).replace("the Zürich", "the\n   Zürich") + "\nER\n\nEF"


def shared(title, abstract, year, venue, keywords):
    return {
        title: TITLE,
        abstract: ABSTRACT,
        year: 2021,
        venue: "Bird Notes",
        keywords: WOS["DE"],
        "DOI": WOS["DI"],
    }


SCOPUS = {
    "Authors": ", ".join(SHORT),
    **shared("Title", "Abstract", "Year", "Source title", "Author Keywords"),
    "Cited by": 12,
    "Link": "https://example.org/record",
    "Funding Text 1": "zq",
    "Correspondence Address": "zq@example.org",
    "EID": "2-s2.0-1",
}
IEEE = {
    **shared("Document Title", "Abstract", "Publication Year", "Publication Title", "Author Keywords"),
    "Authors": "A. Müller; K. Ito",
    "Article Citation Count": 12,
    "Funding Information": 'The "Owl" Fund, and "Ears"',
}
ZOTERO = {
    **shared("Title", "Abstract Note", "Publication Year", "Publication Title", "Manual Tags"),
    "Author": "; ".join(FULL),
    "Notes": "zqnote",
    "File Attachments": "/home/zq/owl.pdf",
}
EXPORTS = {
    "refs.ris": (RIS, FULL, "12"),
    "unended.txt": (
        "Provider: Bird Press\n\n" + RIS.removesuffix("ER  -\n").replace("\n", "\r\n"),
        FULL,
        "12",
    ),
    "refs.bib": (BIBTEX, FULL, "12"),
    "refs.json": (json.dumps([CSL]), ("Anna Müller", "Ken Ito"), None),
    "refs.nbib": (MEDLINE, FULL, None),
    "pubmed.txt": (MEDLINE, FULL, None),
    "savedrecs.txt": (tagged(WOS).encode("utf-8-sig"), FULL, "12"),
    "tabbed.txt": (table(WOS, "\t").encode("utf-16"), FULL, "12"),
    "scopus.csv": (table(SCOPUS), SHORT, "12"),
    "funded.csv": (table(SCOPUS).replace('"zq",', '"zq","zq",'), SHORT, "12"),
    "ieee.csv": (table(IEEE), ("A. Müller", "K. Ito"), "12"),
    "zotero.csv": (table(ZOTERO), FULL, None),
}


def guessed(read, name):
    return read(guess_source(str(read.root / name))).documents


@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_the_same_paper_and_nothing_private(read, name):
    content, authors, citations = EXPORTS[name]
    [paper] = guessed(read, read.write(name, content))
    facets = dict(paper.facets)
    assert (facets.pop("authors"), facets.pop("citations", (None,))) == (authors, (citations,))
    assert (paper.title, paper.text, paper.url, paper.date, facets) == PAPER
    assert "zq" not in repr(paper)


@pytest.mark.parametrize(
    ("header", "cell", "authors"),
    [
        ("Item DOI", "Prof. Dr. Ann McRaeBo K. LiÉva Nagy", ("Ann McRae", "Bo K. Li", "Éva Nagy")),
        ("PMID,First Author", "Doe JA, van Berg K; Owl Group.", ("Doe JA", "van Berg K", "Owl Group")),
        ("EID", "Doe, J.A., Ito, K., Jr., Li, Y.-F.", ("Doe, J.A.", "Ito, K., Jr.", "Li, Y.-F.")),
        ("DOI", "Ruiz Gil, Juan Pablo", ("Ruiz Gil, Juan Pablo",)),
        ("DOI", "Ann Lee, Bo Li, Cy Ng and Di Wu", ("Ann Lee", "Bo Li", "Cy Ng", "Di Wu")),
        ("DOI", "Lee, Ann <ann@example.org>; Li, Bo (5720)", ("Lee, Ann", "Li, Bo")),
        ("EID", "[No author name available]", None),
    ],
)
def test_one_author_a_value(read, header, cell, authors):
    [paper] = read.table("t.csv", f'Title,Authors,{header}\nOwls,"{cell}"\n').documents
    assert paper.facets.get("authors") == authors


def test_another_table_publishes_its_authors_only_when_asked(read):
    minutes = "title,text,authors,keywords\nA,Agreed,Ann; Bo,pay\n"
    assert read.table("t.csv", minutes).documents[0].facets == {}
    [named] = read.table("t.csv", minutes, columns={"authors": "authors"}).documents
    assert named.facets == {"authors": ("Ann", "Bo")}
    [paper] = read.table("t.ris", RIS, columns={"keywords": "", "authors": ""}, facets=["ty"]).documents
    assert paper.facets == {"ty": ("JOUR",), "venue": ("Bird Notes",), "citations": ("12",)}


def test_a_paper_in_several_exports_counts_once(read):
    read.write("in/a.csv", table({**ZOTERO, "DOI": "", "Title": TITLE.upper() + "."}))
    read.write("in/b.ris", RIS + "TY  - JOUR\nTI  - Editorial\nJO  - BIRD NOTES\nER  - \n")
    read.write("in/c.txt", tagged({**WOS, "DI": "10.5555/OWL.1", "TI": "Eulen"}))
    read.write("in/d.ris", "TY  - JOUR\nTI  - Editorial\nER  - \n" + RIS.replace("owl.1", "owl.2"))
    read.write("in/README.txt", "Searched on Monday")
    papers = guessed(read, "in")
    assert [paper.url[-5:] for paper in papers] == ["owl.1", "", "", "owl.2"]
    assert (papers[0].facets["citations"], papers[1].facets["venue"]) == (("12",), ("Bird Notes",))
    assert [one.id for one in read({"type": "table", "path": "in"}).skipped] == [papers[0].id] * 2
    read.write("in/.trash/e.ris", RIS.replace("owl.1", "owl.3"))
    assert len(guessed(read, "in/**/*.ris")) == 4
    sources = [{"type": "table", "path": f"in/{name}"} for name in ("c.txt", "b.ris")]
    assert len(read(sources).documents) == 2


def test_an_export_is_never_one_document(read):
    read.write("notes/savedrecs.txt", tagged(WOS))
    read.write("notes/a.md", "Owls")
    assert read({"type": "files", "path": "notes/savedrecs.txt"}).documents[0].title == TITLE
    [skipped] = read({"type": "files", "path": "notes"}).skipped
    assert 'type = "table"' in skipped.reason


def test_bibtex_keeps_entries_with_a_reused_key_or_field(read):
    entries = (
        "@misc{a, title={One}, url={x}, url={https://a.test/x\\_y}, crossref={p}}\n@misc{a, title={Two}}\n"
    )
    papers = read.table("t.bib", entries + "@proceedings{p, title={Talks}, year={1999}, month=mar}").documents
    assert papers[0] == Document("a", "One", "", "https://a.test/x_y", (), "1999", {"venue": ("Talks",)})
    assert [(paper.id, paper.date) for paper in papers[1:]] == [("a (2)", ""), ("p", "1999-03")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [("t.bib", "\n@misc{a, title={One,\n@misc{b, title={Two}}", "line 2"), ("t.ris", "Sign in", "no record")],
)
def test_a_broken_export_names_the_cause(read, name, content, message):
    with pytest.raises(SomsiteError, match=message):
        read.table(name, content)


def test_new_refuses_a_file_that_no_source_reads(read):
    with pytest.raises(UsageError, match="not a kind of file"):
        guessed(read, read.write("library.enl", "owls"))


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (
            "<jats:title>Abstract</jats:title><jats:p>Seen <jats:italic>here</jats:italic>.</jats:p>",
            "Seen here.",
        ),
        (
            "<jats:sec><jats:title>Aim</jats:title><jats:p>If x<y, p<0.05</jats:p></jats:sec>",
            "Aim\nIf x<y, p<0.05",
        ),
        ("CO<inf>2</inf> in &lt;5 days", "CO2 in <5 days"),
        ("&lt;p&gt;Seen &lt;i&gt;here&lt;/i&gt;&lt;/p&gt;", "Seen here"),
        ("At <mml:math><mml:mi>x</mml:mi><mml:annotation>\\x</mml:annotation></mml:math> K", "At x K"),
        (r"Schr\"odinger's {CCD} at ~5% & $\mathcal{O}(n^2)$ \cite{x}", "Schrödinger's CCD at ~5% & O(n^2)"),
        (
            r"\textit{E. coli} costs $5 to $6, $\alpha$ \href{http://a.test}{more}",
            "E. coli costs $5 to $6, α more",
        ),
        (r"From $5 to $6 in C:\new\table", r"From $5 to $6 in C:\new\table"),
        (r"\emph{cut} \frac", "cut"),
    ],
)
def test_markup_in_abstracts_becomes_plain_text(read, written, text):
    assert read.table("t.json", json.dumps([{"abstract": written}])).documents[0].text == text


def test_titles_lose_their_markup_but_code_stays(read):
    titles = {"<i>Tyto</i> at 4<sup>th</sup>": "Tyto at 4th", "Use <b> or <i></i>?": "Use <b> or <i></i>?"}
    code = r'echo "$a\n$b" {ID} \"quoted\"'
    rows = [{"title": title, "text": code} for title in titles]
    documents = read.table("t.json", json.dumps(rows)).documents
    assert [(one.title, one.text) for one in documents] == [(title, code) for title in titles.values()]


def test_real_exports(read, samples):
    counts = {
        "example.ris": 25,
        "ieee_1.csv": 100,
        "scopus.csv": 58,
        "web-of-science.bib": 37,
        "springer.csv": 18,
    }
    for name, count in counts.items():
        papers = guessed(read, samples / "scholarly" / name)
        assert len(papers) == count
        assert all(paper.title and paper.date and paper.facets["venue"] for paper in papers)


def test_in_a_long_text_only_the_paragraphs_with_tex_change(read):
    code = "cp --all {a,b} ~/c\\d\n\n" * 300 + "M,($3'MB.<\\ZRX4(2[;$@[\n\n"
    [document] = read.table("t.json", json.dumps([{"text": code + r"It is \emph{so}."}])).documents
    assert document.text == code + "It is so."


def authors_of(read, *papers):
    rows = "".join(f'Paper {n},10.5555/{n},"{names};"\n' for n, names in enumerate(papers))
    return [
        "; ".join(one.facets["authors"])
        for one in read.table("t.csv", f"title,doi,authors\n{rows}").documents
    ]


@pytest.mark.parametrize(
    "spellings",
    [
        ("Müller A.", "Müller A.", "Müller, Anna", "A. Müller", "Muller, A", "Anna Müller", "MULLER A"),
        ("Doe JA", "Doe JA", "Doe, J.A.", "J. A. Doe", "Doe, Jane Ann"),
        ("van der Berg J.-P.", "Jan-Piet van der Berg", "van der Berg, Jan-Piet"),
        ("Ito, Ken", "Ito, Ken", "Ken Ito", "ITO, KEN"),
    ],
)
def test_an_author_counts_once_however_spelt(read, spellings):
    papers = (f"{spelling}; Sato M." for spelling in spellings)
    assert set(authors_of(read, *papers)) == {f"{spellings[0]}; Sato M."}


@pytest.mark.parametrize(
    "papers",
    [
        ("Wang Y.; Ito K.", "Wang, Yu; Ito K.", "Wang, Ying; Ito K."),
        ("Wang Y.; Wang, Yu; Ito K.",),
        ("Wang Y.; Ito K.", "Wang, Yu; Sato M."),
        ("Doe J.", "Doe J.A.", "Doe A.J.", "Doe, Mary"),
        ("Li, Wang", "Wang, Li", "山田 太郎", "山田 花子"),
    ],
)
def test_authors_who_may_differ_stay_apart(read, papers):
    assert authors_of(read, *papers) == list(papers)


def test_an_abstract_loses_a_mail_address_and_not_the_words_that_touch_it(read):
    [paper] = read.table(
        "a.bib", "@article{a, abstract = {連絡は(ann@example.jp)またはbo@example.jpまで}}"
    ).documents
    assert paper.text == "連絡はまたはまで"


def test_chapters_that_share_a_doi_meet_their_own_twins(read):
    read.write("exports/a.csv", "title,doi,authors,abstract\nOne,10.5555/b,Ito K.,\nTwo,10.5555/b,Ito K.,")
    read.write("exports/b.csv", "title,doi,authors,abstract\nOne,10.5555/b,Ito K.,Of one")
    found = read({"type": "table", "path": "exports"})
    assert [(paper.title, paper.text) for paper in found.documents] == [("One", "Of one"), ("Two", "")]


@pytest.mark.parametrize("month", ["3", "{03}", "mar"])
def test_a_month_of_bibtex(read, month):
    [paper] = read.table("a.bib", f"@article{{a, title = {{Owls}}, year = 2021, month = {month}}}").documents
    assert paper.date == "2021-03"


def test_a_comment_between_fields_of_bibtex_loses_none(read):
    entry = "@article{a,\n title = {Owls}, % check this\n year = 2021,\n % mine\n abstract = {They hunt.}\n}"
    [paper] = read.table("a.bib", entry).documents
    assert (paper.date, paper.text) == ("2021", "They hunt.")


@pytest.mark.parametrize("fields", ["title={A} abstract={B}", 'title="A"\n year=1', "year=2020 month=jan"])
def test_a_missing_comma_between_bibtex_fields_is_refused(read, fields):
    with pytest.raises(SomsiteError, match=r"line 2: .* missing comma"):
        read.table("t.bib", f"@article{{a, title={{Owls}}}}\n@article{{b, {fields}}}")


def test_signs_inside_a_bibtex_value_are_text(read):
    entry = r"""@string{o = "Owls"} @misc{a, title = o # { in {C#} = 5%} # " M\"uller" % a = b
    , url = https://example.org/?a=b}"""
    [paper] = read.table("t.bib", entry).documents
    assert (paper.title, paper.url) == ("Owls in C# = 5% Müller", "https://example.org/?a=b")


@pytest.mark.parametrize(
    "text",
    [
        '@string{a0="owl"}' + "".join(f"@string{{a{n + 1}=a{n}#a{n}}}\n" for n in range(22)),
        f"@book{{a, title={{{'owl ' * 9000}}}}}"
        + "".join(f"@misc{{b{n}, crossref={{a}}}}\n" for n in range(99)),
    ],
    ids=["strings", "crossref"],
)
def test_bibtex_that_multiplies_itself_is_refused(read, text):
    with pytest.raises(SomsiteError, match="expand to more than 20 times"):
        read.table("t.bib", text)


OTHER_EXPORTS = {
    "eric.nbib": "\nOWN - ERIC\nTI  - Owls\nAU  - Lee, Ann\nAU  - Li, Bo\nJT  - Bird Notes\nOID - EJ1\n"
    "AID - http://dx.doi.org/10.1000/1\nLID - http://eric.ed.gov/?id=EJ1\nAB  - They hoot.\n\n"
    "OWN - ERIC\nTI  - Wrens\n",
    "cochrane.csv": "CENTRAL ID,Author(s),Title,Source,Abstract,DOI\n"
    'CN-1,"Lee, Ann; Li, Bo",Owls,Bird Notes,They hoot.,10.1000/1\nCN-2,,Wrens,,,',
    "openalex.csv": "doi,display_name,primary_location.source.display_name,abstract,"
    "authorships.author.display_name\n"
    'https://doi.org/10.1000/1,Owls,Bird Notes,They hoot.,"Lee, Ann|Li, Bo"\n'
    ",Wrens,,,",
}


@pytest.mark.parametrize("name", OTHER_EXPORTS)
def test_exports_of_eric_cochrane_and_openalex(read, name):
    owls, wrens = read.table(name, OTHER_EXPORTS[name]).documents
    assert (owls.title, owls.text, wrens.title) == ("Owls", "They hoot.", "Wrens")
    assert owls.url.endswith("doi.org/10.1000/1")
    assert owls.facets == {"authors": ("Lee, Ann", "Li, Bo"), "venue": ("Bird Notes",)}
