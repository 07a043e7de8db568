"""What the page's own search finds, and what its index holds."""

import random
import string

import pytest
from playwright.sync_api import expect

from generator import limits
from generator.page import payload
from generator.page.published import PublishedDocuments
from generator.page.render import render_map
from generator.page.search.published_tokens import published_tokens
from generator.page.search.word_counts import word_counts
from generator.page.search.word_pairs import word_pairs
from generator.page.text_data import TextData
from generator.spec.model import SiteSettings
from tests.projects import SOURCE, articles

FILLER = articles()[0]["text"] * 3  # longer than an excerpt, so only the index has what follows
ENGLISH = {
    "a": "The elections, an injury and two companies. A university. One battery, in 2004, for £5m.",
    "b": "An election, injuries and the company. The universe was elected for 5m or £50m in 20045.",
    "c": "C++ and OS/2 use MiniBatchKMeans and os.path. Up 15% to 1,000.",
    "d": "C# and C on OS 2 use k-means and read_csv. Up 15 or 2.5.",
    "e": "Wałęsa’s friend O’Brien didn’t see Søren. Soccer and FIFA.",
    "f": "The Bank of England met. Write to zqname@mail.example or https://zqhost.example/zq-path/2.",
    "g": "Rates at the Bank of\nEngland rose. The beautiful game.",
    "h": "So the Bank of England cut.",
    "i": "England has the bank of a river.",
    "j": "زيت الزَّيْتُون من الأرض وبالفرن",
}
JAPANESE = {
    "a": "スマートフォン向けの動画を3時間見て、ケーキを食べた。本作は東京都知事の話だ。",
    "b": "スマートな人はフォンと呼ぶ。時には間を置いて食べる。東京で都知事が本を作った。",
    "c": "京都の知事が東に行きます。ｻｰﾊﾞｰと新型iPhoneと𠮷野家と𠮷田。",
}
GERMAN = {
    "a": "Die Bundesregierung hat in diesem Jahr die Häuser der Stadt München für 12,5 Millionen verkauft.",
    "b": "Die Regierungen der Länder haben das Haus an der Straße nach 12 Tagen nicht mehr verkauft.",
}


def rows_with(texts, filler=FILLER):
    return [{"title": f"#{name}", "text": f"{filler} {text}"} for name, text in texts.items()]


@pytest.fixture
def finder(reader, bundled):
    def finder(project):
        page = reader.open(project)
        page.evaluate(bundled("finder.ts"))
        titles = page.evaluate("finder.titles")

        def find(query, key="documents"):
            found = page.evaluate("query => finder.find(query)", query)[key]
            return found if key == "meant" else [titles[number].removeprefix("#") for number in found]

        return find

    return finder


def assert_finds(find, expected):
    assert {query: "".join(sorted(find(query))) for query in expected} == expected


@pytest.fixture(scope="module")
def english(build):
    own = "[text]\nstop_words = ['fifa']\nsynonyms = {soccer = ['beautiful game']}\n[feedback]\nvariants = 0"
    return build(f"language = 'en'\n{SOURCE}{own}", [*articles(), *rows_with(ENGLISH)])


def test_forms_numbers_symbols_and_letters(finder, english):
    find = finder(english)
    assert_finds(
        find, {"elections": "ab", "injuries": "ab", "company": "ab", "batteries": "a", "universe": "b"}
    )
    assert_finds(find, {"2004": "a", "£5m": "a", "5m": "ab", "15%": "c", "15": "cd", "1000": "c"})
    assert_finds(find, {"C++": "c", "c#": "d", "F#": "", "OS/2": "c", "C# path": "", "(C++)": "c"})
    assert_finds(
        find, {"k-means": "cd", "kmeans": "cd", "batch": "c", "path": "c", "csv": "d", "os.path": "c"}
    )
    assert_finds(find, dict.fromkeys(["walesa", "Wałęsa's", "o'brien", "didn’t", "soren", "fifa"], "e"))
    assert_finds(find, dict.fromkeys(["الزيتون", "الارض", "فرن", "الزيت"], "j"))
    assert_finds(find, {"soccer": "eg", "beautiful": "g", "zqname": "", "zqhost": "", "zq-path": ""})


def test_quotes_and_minus(finder, english):
    find = finder(english)
    assert_finds(
        find, {'"elections"': "a", "“election”": "b", '"elect"': "", '"means"': "d", '"soccer"': "e"}
    )
    assert_finds(find, {"injury -election": "", 'injury -"election"': "a", "injury -univers": "ab"})
    assert_finds(find, {"bank of england": "fghi", '"the Bank of England"': "fgh", '"bank of england': "fgh"})
    assert_finds(find, {'bank -"Bank of England"': "i", '"river england"': "", '""': "", "-": ""})
    assert (find('"Bank of England"', "unsure"), find('"river england"', "unsure")) == ([], ["i"])
    assert_finds(find, {'bank -"river england"': "fghi", "river-england": ""})


@pytest.fixture(scope="module")
def reviews(build):
    texts = {
        "a": "Take care of the cards, Cardinal. " * 9,
        "b": "A car, a car and another car.",
        "c": "Two cars. She was player of the year.",
        "d": "A woman will buy mice. He is player of the year, in the New York Times. York again.",
        "e": "The women bought it. Player of the year! So says the New York Times.",
        "f": "The year of the player. It was founded in 1987. New York is fun at times.",
        "g": "It is working, and the sound is great. The New York Times found a child.",
        "h": "It is not working.",
        "i": "It doesn’t really work, and has no sound.",
        "j": "It doesn't sound right, and no longer charges. I didn't get a refund.",
        "k": "Working? Not. It came without any sound, and no wi-fi. A no-fly zone at No. 10.",
    }
    texts["l"] = "Ships are bearing north."
    rows = [row | {"date": "2020-01-01"} for row in (*articles(), *rows_with(texts))]
    rows[-12] |= {"title": "#a careful", "date": "1987-05-01"}
    return build(f"language = 'en'\n{SOURCE}[feedback]\nvariants = 0", rows)


def test_a_word_and_its_forms_come_before_what_only_begins_so_or_is_a_date(finder, reviews):
    find = finder(reviews)
    assert find("car")[:3] == ["b", "c", "a careful"]
    assert find("1987") == ["f", "a careful"]


def test_irregular_forms_find_each_other_even_if_no_text_has_them(finder, reviews):
    find = finder(reviews)
    assert [find(word) for word in ("women", "woman", "bought")] == [["e", "d"], ["d", "e"], ["e", "d"]]
    assert_finds(find, {"buying": "de", "mouse": "d", "children": "g", '"women"': "e", "buy -woman": ""})
    assert_finds(find, {"find": "g", "founded": "fg", "beard": ""})


def test_a_negation_counts(finder, reviews):
    find = finder(reviews)
    assert_finds(find, dict.fromkeys(["not working", "doesn't work", "is never working"], "hi"))
    assert_finds(find, {"no sound": "ik", "no refund": "j", "not a refund": "j", "no longer": "j"})
    assert_finds(find, {"working": "ghik", "not charging": "j", "no wi-fi": "k", "not great": ""})
    assert_finds(find, {"not working no sound": "i", "sound -no": "g", "no fly": "k", "no 10": "k"})
    assert find("no sound", "unsure") == ["j"]


def test_a_phrase_that_several_documents_share_is_known_with_its_small_words(finder, reviews):
    find = finder(reviews)
    assert_finds(find, {'"player of the year"': "cde", 'player -"player of the year"': "f"})
    assert_finds(find, {'"new york times"': "deg", '"year of the player"': ""})
    assert find('"player of the year"', "unsure") == []
    assert sorted(find('"year of the player"', "unsure")) == list("cdef")
    assert find("new york times")[-1] == "f"


def test_any_characters_can_be_typed(finder, english):
    find, chooser = finder(english), random.Random(0)
    for _ in range(300):
        query = "".join(chooser.choices([*'\\()[]{}^$.*+?|-_"“ #%£/5c𠮷東のー😀ال\u0301\u200b', "bank"], k=5))
        assert len(set(found := find(query))) == len(found)
        assert not found or any(letter.isalnum() or letter == "😀" for letter in query)


def test_whole_texts_settle_word_order(finder, build):
    find = finder(
        build("[feedback]\nvariants = 0\n[page]\ntext = 'full'", [*articles(), *rows_with(ENGLISH)])
    )
    assert_finds(find, {'"river england"': "", '"bank of a river"': "i"})
    assert find('"bank of a river"', "unsure") == []


def test_a_phrase_in_a_quoted_reply_is_offered(finder, build):
    reply = {"title": "Re: moths", "text": "Ann wrote:\n> The amber lantern drew them.\n\nI saw that too."}
    find = finder(build("[feedback]\nvariants = 0", [*articles(), reply]))
    assert (find('"amber lantern"'), find('"amber lantern"', "unsure")) == ([], ["Re: moths"])
    assert find('"too saw"', "unsure") == []


def test_one_slip_is_mended(finder, english):
    find = finder(english)
    for typed in ("battry", "batttery", "bettery", "batetry", "vattery"):
        assert find(f'Rates "{typed}"', "meant") == 'Rates "battery"'
    assert [find(typed, "meant") for typed in ("batt", "bettary", "2005", "-batery")] == [""] * 4


def test_japanese(finder, build):
    find = finder(build("[feedback]\nvariants = 0", rows_with(JAPANESE, "今日は良い天気でした。" * 15)))
    assert_finds(
        find, dict.fromkeys(["スマートフォン", "時間", "3時間", "食べた", "本作", "東京都知事"], "a")
    )
    assert_finds(find, {"フォン": "ab", "食べる": "ab", '"食べる"': "b", "京都": "ac", "知事 -東京": "c"})
    assert_finds(find, dict.fromkeys(["サーバー", "さーばー", "iphone", "新型iPhone", "𠮷田"], "c"))
    assert_finds(find, {"動画のケーキ": "a", "スマートフオン": ""})
    assert find("スマートフオン", "meant") == "スマートフォン"


def test_japanese_words_are_not_made_of_other_words_letters(finder, build):
    texts = {
        "a": "台の上に風が吹き、金を払って魚を買った。東京都と東京都の話。シマとウマ。",
        "b": "京都のスタンフォード大学で音が出ません。",
        "c": "音が出る。問題が多い。予報を見た。",
        "d": "問題がない。予報は外れた。",
    }
    find = finder(build("[feedback]\nvariants = 0", rows_with(texts, "今日は良い天気でした。" * 15)))
    for absent in ("台風", "金魚", "シマウマ"):
        assert find(absent) == find(absent, "unsure") == []
    assert find("京都") == ["b", "a"]
    assert_finds(find, {"大学": "b", "天気予報": "", "台と風": "a", "問題が": "cd", "多くない": ""})
    assert_finds(find, {"音が出ない": "b", "出なかった": "b", "問題がありません": "d"})
    assert sorted(find("天気予報", "unsure")) == ["c", "d"]


def test_spellings_endings_and_negation_hide_no_document(finder, build):
    texts = {
        "a": "引っ越しで繋がらない。",
        "b": "引越しでも繋がりません。",
        "c": "引越の後は繋がる。申込書と受付。",
    }
    find = finder(build("[feedback]\nvariants = 0", rows_with(texts, "今日は良い天気でした。" * 15)))
    assert_finds(find, dict.fromkeys(["引っ越し", "引越し", "引越", "繋がる"], "abc"))
    assert_finds(find, {'"引越し"': "b", "受け付け": "c"})
    texts = {"a": "환불하겠습니다 배송만", "b": "환불이 배송은", "c": "น้ำมันแพง not clean"}
    find = finder(build(f"language = 'ko'\n{SOURCE}[feedback]\nvariants = 0", rows_with(texts)))
    assert_finds(find, {"환불": "ab", "배송": "ab", "น้ำมัน": "c", "clean": "c"})


def test_german(finder, build):
    filler = "Das ist nicht der erste und auch nicht der letzte Satz, den wir hier lesen. " * 4
    find = finder(build("[feedback]\nvariants = 0", rows_with(GERMAN, filler)))
    assert_finds(
        find, {"Regierung": "ab", "Regierungen": "ab", '"Regierung"': "", "Haus": "ab", "Häusern": "ab"}
    )
    assert_finds(find, {"Jahr verkauft": "a", "Muenchen": "a", "strasse": "b", "12": "b", "12,5": "a"})
    assert_finds(find, {"verkaufen": "ab", "nicht verkauft": "b", "verkauft nicht": "b"})
    assert find("Regierung") == ["b", "a"]


def test_a_title_that_is_the_query_comes_first(finder, build):
    rows = articles()
    rows[0] |= {"title": "MiniBatchKMeans", "text": rows[0]["text"] + " k-means" * 30}
    rows[1] |= {"title": "Other", "text": rows[1]["text"] + " k-means" * 30}
    rows[2] |= {"title": "KMeans"}
    assert finder(build("[feedback]\nvariants = 0", rows))("k-means") == [
        "KMeans",
        "MiniBatchKMeans",
        "Other",
    ]


def test_without_text_the_index_has_only_titles(finder, build, atlas_of):
    rows = [*articles(), {"title": "Spare batteries for OS/2", "text": f"{FILLER} zq-secret £5m"}]
    project = build("[feedback]\nvariants = 0\n[page]\ntext = 'none'", rows)
    atlas = atlas_of(project)
    index = TextData.of(atlas, PublishedDocuments(atlas.view()), None, indexed=True).indexer.whole
    assert set(index.words) == {word for row in rows for word in row["title"].lower().split()} | {"os", "2"}
    find = finder(project)
    assert find("battery") == find('"for OS/2"') == [rows[-1]["title"]]
    assert find("secret") == find('"batteries spare"') == []


def test_the_index_has_no_order_that_only_one_text_and_its_copies_have(project, atlas_of):
    diary = "Quietly Marlow buried seven amber lanterns beneath Gorse Hollow yesterday"
    rows = [row | {"text": f"{row['text']} Harbour Press"} for row in articles()]
    project.write_articles(
        [*rows, *({"title": "Diary", "id": f"d{n}", "text": f"{diary} " * 9 + "." * n} for n in range(4))]
    )
    tokens = published_tokens([atlas_of(project).view().corpus.stream], titles_only=False)
    counts = word_counts(tokens, [""] * len(tokens.originals))
    pairs = {(counts.words[row[0]], counts.words[row[-1]]) for row in word_pairs(tokens, counts).words}
    assert ("harbour", "press") in pairs
    assert {word for pair in pairs for word in pair}.isdisjoint(diary.lower().split())


def test_the_index_does_not_spell_out_a_passage_that_several_texts_quote(project, atlas_of):
    passage = "keys under the mat and money in the attic with letters from an uncle to his bride"
    rows = articles()
    project.write_articles([row | {"text": f"{row['text']} {passage}"} for row in rows[::15]] + rows[1:15])
    tokens = published_tokens([atlas_of(project).view().corpus.stream], titles_only=False)
    counts = word_counts(tokens, [""] * len(tokens.originals))
    assert "attic" in counts.words
    paired = {counts.words[word] for word in word_pairs(tokens, counts).words.ravel() if word >= 0}
    assert paired.isdisjoint(["keys", "mat", "money", "attic", "letters", "uncle", "bride"])


def test_the_index_is_thinned_only_for_the_size_limit_and_the_page_says_so(
    project, atlas_of, monkeypatch, reader
):
    chooser, rows = random.Random(0), articles()
    for row in rows:
        row["text"] += "".join(
            f" {''.join(chooser.choices(string.ascii_lowercase, k=7))}" for _ in range(1100)
        )
    project.write_articles(rows)
    project.write("queries/news.toml", f"language = 'en'\n{SOURCE}[feedback]\nvariants = 0")
    atlas = atlas_of(project)
    size = sum(map(len, payload.page_data(atlas).blocks.values()))
    for share, is_thinned in ((1.15, False), (0.5, True)):
        limit = payload.VIEWER_BYTES + share * size
        monkeypatch.setattr(limits, "published_bytes", lambda _pages, limit=limit: limit)
        data = payload.page_data(atlas)
        assert sum(map(len, data.blocks.values())) <= share * size
        assert any("most telling words" in notice for notice in data.notices) == is_thinned
        options = {"title": "News", "description": "", "file_name": "", "site": SiteSettings()}
        project.write("output/news.html", render_map(data, root=project.root, **options))
        page = reader.open(project, "#/?q=violin")
        expect(page.locator("html")).to_have_attribute("data-found", "15")
        expect(page.locator(".reasons").first).to_be_attached()
        expect(page.get_by_text("most telling words")).to_have_count(int(is_thinned))


def test_the_shortcuts_to_the_plain_form_change_no_letter(page, bundled):
    page.evaluate(bundled("lines.ts"))
    wrong = """() => {
      const letters = Array.from({ length: 0xd800 }, (_, code) => String.fromCharCode(code));
      const lines = plainLines(letters);
      return letters.filter((letter, i) => lines.at(i) !== plain(`é ${letter}`).slice(2));
    }"""
    assert page.evaluate(wrong) == []
    lines = "plainLines(['Café', '', 'cafe', 'cafes', 'C.A.F.É!', '1,000'])"
    assert page.evaluate(f"['cafe', '', '1000', 'caf'].map((text) => {lines}.equalTo(text))") == [
        [2, 0],
        [1],
        [5],
        [],
    ]
    assert page.evaluate(f"{lines}.matching(spacedOut('cafe'))") == [0, 2, 4]


@pytest.mark.parametrize(
    ("keyword", "basis", "hits"),
    [("zoology", "meaning", 15), ("zoology & owl", "meaning", 0), ("zoology & owl", "given", 15)],
)
def test_half_of_a_found_name_does_not_find_its_whole_region(reader, finder, news, keyword, basis, hits):
    find = finder(news)
    rename = "async (name) => void Object.assign((await finder.viewAfter([])).regions[0], name)"
    reader.page.evaluate(rename, {"keyword": keyword, "basis": basis})
    assert len(find("zoology")) == hits
