import io
import tracemalloc
import zipfile

import pytest

from generator import limits
from generator.documents import REPEATED
from generator.sources.formats.decoding import UnreadableError
from generator.sources.formats.epub import read_epub

PACKAGE = """<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">
<metadata><dc:title>Birds</dc:title><dc:creator>Ann</dc:creator><dc:date>2020-05-06</dc:date></metadata>
<manifest><item id="b" href="text/b%20c.xhtml"/><item id="a" href="text/a.xhtml"/>
<item id="menu" {}/></manifest>
<spine><itemref idref="menu"/><itemref idref="a"/><itemref idref="b"/></spine></package>"""
MENUS = {
    'href="menu" properties="nav"': '<html><nav><ol><li><a href="text/b%20c.xhtml">Larks</a></li>'
    '<li><a href="text/b%20c.xhtml#w">Wrens</a></li></ol></nav></html>',
    'href="menu" media-type="application/x-dtbncx+xml"': "<ncx><navPoint>"
    '<navLabel><text>Larks</text></navLabel><content src="text/b%20c.xhtml"/></navPoint>'
    '<navPoint><navLabel><text>Wrens</text></navLabel><content src="text/b%20c.xhtml#w"/></navPoint></ncx>',
}


def epub(menu, **more):
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="book/package.opf"/></container>',
        "book/package.opf": PACKAGE.format(menu),
        "book/menu": MENUS[menu],
        "book/text/a.xhtml": '<?xml version="1.0"?><html><head><title/><script src="a.js"/></head>'
        "<body><h1>Owls</h1><p><ruby>梟<rt>ふくろう</rt></ruby> hunt."
        '<span epub:type="pagebreak">7</span></p><p hidden="">No</p></body></html>',
        "book/text/b c.xhtml": "<html><head><title>b</title></head><body><p>Larks</p><p>They sing.</p>"
        '<p id="w">They hide.</p></body></html>',
        **more,
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def files(read, name, content, **keys):
    return read({"type": "files", "path": read.write(name, content), **keys})


@pytest.mark.parametrize("menu", MENUS)
def test_an_epub_is_read_in_the_order_of_its_spine(read, menu):
    [book] = files(read, "a.epub", epub(menu), facets="author").documents
    assert (book.title, book.date, book.facets) == ("Birds", "2020-05-06", {"author": ("Ann",)})
    assert book.text == "Owls\n梟 hunt.\nLarks\nThey sing.\nThey hide."
    assert [
        (one.title, one.text) for one in files(read, "a.epub", epub(menu), split="sections").documents
    ] == [
        ("Owls — Birds", "梟 hunt."),
        ("Larks — Birds", "They sing."),
        ("Wrens — Birds", "They hide."),
    ]


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ({"META-INF/encryption.xml": '<e><CipherReference URI="book/text/a.xhtml"/></e>'}, "locked by DRM"),
        ({"META-INF/container.xml": "<container/>"}, "damaged"),
        ({"book/package.opf": "no XML"}, "damaged"),
        ({"book/text/a.xhtml": "a" * 20_000}, "once unpacked"),
    ],
)
def test_an_epub_that_cannot_be_read_says_why(read, monkeypatch, more, reason):
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    assert reason in files(read, "a.epub", epub(next(iter(MENUS)), **more)).skipped[0].reason


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_an_epub_that_understates_its_size_is_not_unpacked(method):
    size = 20_000_000
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        archive.writestr("META-INF/container.xml", bytes(size))
    bomb = data.getvalue().replace(size.to_bytes(4, "little"), (100).to_bytes(4, "little"))
    tracemalloc.start()
    with pytest.raises(UnreadableError, match="damaged"):
        read_epub(bomb)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < size / 10


def mail(number, subject, body, *headers):
    lines = [
        "From ann@example.org Fri Mar  1 10:00:00 2024",
        'From: "Lee, Ann" <ann@example.org>',
        f"Subject: {subject}",
        f"Date: {number} Mar 2024 23:30:00 -0800",
        f"Message-ID: <{number}@example.org>",
    ]
    return "\n".join([*lines, *headers, "", body, "", ""])


MIXED = """--b
Content-Type: text/html; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

<p>Caf=E9 owls</p><div class=3D"gmail_quote">Earlier</div>
--b
Content-Type: text/plain
Content-Disposition: attachment

Attached
--b--"""
MAILBOX = [
    mail(1, "Owls", "They hunt.\n\n>From dusk.\n\nFrom here on: all night."),
    mail(
        2, "Other\n words", MIXED, "In-Reply-To: <1@example.org>", "Content-Type: multipart/mixed; boundary=b"
    ),
    mail(3, "Re: Owls", "Yes."),
    mail(4, "Owls", "Another question."),
    mail(5, "=?ISO-2022-JP?B?GyRCRnxLXBsoQg==?=", "日本の梟".encode("iso-2022-jp").decode()),
]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_each_message_is_a_document(read, ending):
    found = files(
        read, "a.mbox", "".join(MAILBOX).replace("\n", ending), facets="from", base_url="https://e.org"
    )
    assert [(one.title, one.text, one.date) for one in found.documents] == [
        ("Owls", "They hunt.\n\nFrom dusk.\n\nFrom here on: all night.", "2024-03-01"),
        ("Other words", "Café owls", "2024-03-02"),
        ("Re: Owls", "Yes.", "2024-03-03"),
        ("Owls", "Another question.", "2024-03-04"),
        ("日本", "日本の梟", "2024-03-05"),
    ]
    assert {(one.url, one.facets["from"]) for one in found.documents} == {("", ("Lee, Ann",))}
    assert "example" not in repr(found)
    assert files(read, "a.mbox", MAILBOX[3]).documents[0].id == found.documents[3].id


def test_threads_reach_across_files(read):
    read.write("mail/a.mbox", "".join(MAILBOX[1:]))
    read.write("mail/first.eml", MAILBOX[0].partition("\n")[2])
    threads = read({"type": "files", "path": "mail", "group": "thread"}).documents
    assert {one.title: len(one.members) for one in threads} == {"Owls": 3, "Owls (2)": 1, "日本": 1}


@pytest.mark.parametrize(
    "mark",
    [
        "X-Gmail-Labels: Opened,Trash",
        "X-Mozilla-Status: 0009",
        "X-Status: D",
        "X-Unsent: 1",
        "X-Uniform-Type-Identifier: com.apple.mail-draft",
        "X-Spam-Status: Yes, score=9",
        "X-Keywords: $Forwarded $Junk",
        "Sensitivity: Private",
    ],
)
def test_deleted_unsent_and_private_mail_is_withheld(read, mark):
    mailbox = mail(1, "Kept", "Owls", "X-Mozilla-Status: 0001") + mail(2, "Gone", "Larks", mark)
    found = files(read, "a.mbox", mailbox)
    assert ([one.title for one in found.documents], found.withheld) == (["Kept"], 1)
    assert len(files(read, "a.mbox", mailbox, unpublished=True).documents) == 2


AOZORA = """山の朝
ある猟師の話
架空太郎
架空花子訳

-------------------------------------------------------
【テキスト中に現れる記号について】

《》：ルビ
-------------------------------------------------------

［＃３字下げ］一［＃「一」は中見出し］
深い｜朝霧《あさぎり》の中で、猟師は草を※［＃「てへん＋劣」、第3水準1-84-77］る［＃「る」に傍点］。
［＃改ページ］
［＃中見出し］鹿《しか》［＃中見出し終わり］
鹿は※［＃「口＋世」、U+546D、12-3］と※［＃「木＋某」、4-5］を見た。

底本：「架空全集」架空書房
入力：架空次郎
""".replace("\n", "\r\n").encode("cp932")


def test_aozoras_marks_legend_and_colophon_are_dropped(read):
    [work] = files(read, "1_ruby_2.txt", AOZORA, facets="author").documents
    assert (work.title, work.facets) == ("山の朝 ある猟師の話", {"author": ("架空太郎",)})
    assert work.text.split() == ["一", "深い朝霧の中で、猟師は草を挘る。", "鹿", "鹿は呭と〓を見た。"]
    parts = files(read, "1_ruby_2.txt", AOZORA, split="sections").documents
    assert [(one.heading, one.text[:2]) for one in parts] == [("一", "深い"), ("鹿", "鹿は")]


def test_a_draft_in_aozoras_notation_is_still_withheld(read):
    assert files(read, "a.txt", "---\ndraft: true\n---\n\n本文［＃改ページ］").withheld == 1


def test_odd_messages_are_kept_and_a_thread_names_no_secret(read):
    sender = "From: =?utf-8?q?M=C3=BCller=2C_Bo?= <bo@example.org>"
    mailbox = mail(1, "Ask ann@example.org", "Owls", sender) + mail(1, "", "Larks")
    first, second = files(read, "a.mbox", mailbox, facets=["thread", "from"]).documents
    assert first.facets == {"thread": ("Ask […]",), "from": ("Müller, Bo",)}
    assert (second.title, second.text) == ("", "Larks")


def test_mail_that_lies_among_other_documents_is_not_read(read):
    read.write("notes/saved/a.mbox", MAILBOX[0])
    read.write("notes/README.txt", "Exported in March.")
    assert len(read({"type": "files", "path": "notes"}).documents) == 2
    read.write("notes/larks.md", "---\ndraft: true\n---\nLarks sing.")
    assert [one.id for one in read({"type": "files", "path": "notes"}).documents] == ["README.txt"]
    assert "Mail files among other documents, not read: 1" in read.said
    assert len(read({"type": "files", "path": "notes", "exclude": "*.md"}).documents) == 2


def test_a_mailbox_is_withheld_by_its_name_unless_the_spec_names_it(read):
    names = ["Inbox.mbox/mbox", "Drafts.mbox", "Deleted Messages.mbox/mbox", "Junk/a.eml"]
    for number, name in enumerate(names, 1):
        read.write(f"mail/{name}", mail(number, name, "Owls"))
    found = read({"type": "files", "path": "mail"})
    assert ([one.title for one in found.documents], found.withheld) == (["Inbox.mbox/mbox"], 3)
    assert len(read({"type": "files", "path": "mail/Drafts.mbox"}).documents) == 1


def test_a_message_in_two_mailboxes_counts_once(read):
    read.write("mail/All.mbox", MAILBOX[0] + MAILBOX[3])
    read.write("mail/Inbox.mbox", MAILBOX[0])
    found = read({"type": "files", "path": "mail"})
    assert (len(found.documents), [one.reason for one in found.skipped]) == (2, [REPEATED])


@pytest.mark.parametrize(
    ("kind", "second", "text"),
    [
        ("mixed", "Content-Disposition: inline; filename=pay.txt\n\nSalaries", "Owls"),
        ("mixed", "Content-Type: text/plain; name=pay.txt\n\nSalaries", "Owls"),
        ("mixed", "Content-Type: message/rfc822\n\nSubject: Pay\n\nSalaries", "Owls"),
        ("mixed", "\nbegin 644 pay.txt\n(4V%L87)I97, \n`\nend", "Owls"),
        ("mixed", "\nLarks", "Owls\n\nLarks"),
        ("alternative", "\nLarks", "Larks"),
        ("alternative", "\n ", "Owls"),
    ],
)
def test_a_message_is_what_a_mail_program_shows_without_attachments(read, kind, second, text):
    body = f"--b\nContent-Type: text/html\n\n<p>Owls</p>\n--b\n{second}\n--b--"
    message = mail(1, "Birds", body, f"Content-Type: multipart/{kind}; boundary=b")
    assert files(read, "a.mbox", message).documents[0].text == text
