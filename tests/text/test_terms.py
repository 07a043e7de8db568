import unicodedata

import pytest

from generator.documents import Document
from generator.errors import SomsiteError
from generator.text.tokens.language import identify
from generator.text.tokens.splitting import cleaned
from tests.topics import corpus_of, mentioned_in, terms_of

JAPANESE = "新鮮なトマトを3個切って、オリーブオイルをかけました。"


def merit(corpus, name):
    return corpus.merit[corpus.spellings[name.lower()]]


def test_english_words_count_as_stems_and_show_as_written():
    corpus = corpus_of(
        ["The company’s companies and the company said 42 things. See https://example.org/junk"]
    )
    assert terms_of(corpus) == {"company", "See"}
    assert corpus.counts[0, corpus.spellings["companies"]] == 3


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("de", "Zeitung Zeitungen"),
        ("it", "libro libri"),
        ("fr", "journal journaux"),
        ("ru", "книга книги"),
    ],
)
def test_each_language_is_stemmed_by_its_own_rules(language, forms):
    corpus = corpus_of([forms.replace(" ", ". ")], language=language)
    assert len({corpus.spellings[form] for form in forms.lower().split()}) == 1


@pytest.mark.parametrize("tokenizer", ["janome", "mecab"])
def test_japanese_keeps_content_words_and_joins_compounds(tokenizer):
    pytest.importorskip({"janome": "janome", "mecab": "fugashi"}[tokenizer])
    corpus = corpus_of([JAPANESE, "パンにはオリーブオイルが合う。"], text={"tokenizer": tokenizer})
    assert terms_of(corpus) == {"新鮮", "トマト", "切る", "オリーブ", "オイル", "オリーブオイル", "かける"}
    assert merit(corpus, "オリーブオイル") > 5 * merit(corpus, "オリーブ")


def test_a_user_dictionary_keeps_a_word_whole_however_it_was_saved(tmp_path):
    (tmp_path / "words.csv").write_bytes(
        "\r\nトマト料理店,カスタム名詞,トマトリョウリテン\r\n".encode("utf-8-sig")
    )
    corpus = corpus_of(["駅前のトマト料理店が好きです。"], text={"user_dictionary": tmp_path / "words.csv"})
    assert "トマト料理店" in terms_of(corpus)
    assert "トマト" not in terms_of(corpus)


def test_phrases_beat_their_fragments():
    texts = [f"An {w} by Giuseppe Verdi on the Xbox 360, at the Bank of England." for w in ("opera", "aria")]
    corpus = corpus_of(texts)
    assert {"Giuseppe Verdi", "Xbox 360", "Bank of England"} <= terms_of(corpus)
    assert merit(corpus, "Giuseppe Verdi") > 5 * merit(corpus, "Giuseppe")


def test_dates_are_no_names_in_any_language():
    french = "Le gouvernement a présenté en janvier un nouveau projet pour les écoles de la région."
    corpus = corpus_of(["The council met on Monday to talk about the new harbour", french])
    assert merit(corpus, "Monday") == merit(corpus, "janvier") == 0 < merit(corpus, "harbour")


@pytest.mark.parametrize(
    ("language", "text", "word"),
    [
        (
            "de",
            "Die Häuser in der Straße sind älter als die Kirche, und wir wohnen gerne in diesem Haus.",
            "Kirche",
        ),
        ("ru", "Библиотеки нашего города открыты каждый день, и в этой библиотеке много книг.", "книг"),
        ("zh", "这座城市的经济发展很快，很多年轻人都喜欢在图书馆里学习历史和科学知识。", "经济"),
        ("ko", "도서관에서 역사를 공부하는 학생들이 많고 도서관은 매일 열려 있습니다.", "도서관"),
        ("th", "ประเทศไทยมีอาหารอร่อยมากมายและนักท่องเที่ยวชอบอาหารไทย", "อาหาร"),
        ("hi", "भारत में किसान खेती करते हैं और किसानों को बारिश का इंतज़ार रहता है।", "बारिश"),
        ("ja", JAPANESE, "トマト"),
    ],
)
def test_each_document_is_read_in_its_own_language(language, text, word):
    corpus = corpus_of([text, *["This is an English page about the weather and the sea."] * 2])
    assert corpus.stream.languages == (language, "en", "en")
    assert word in terms_of(corpus)
    assert not {"Die", "und", "的", "และ"} & terms_of(corpus)


def test_width_and_accents_do_not_split_a_term():
    corpus = corpus_of([f"the café, the {unicodedata.normalize('NFD', 'café')}, the ｃａｆｅ"], language="en")
    assert corpus.counts.data.tolist() == [3]


def test_the_spec_sets_stop_words_and_synonyms():
    text = {"stop_words": ["fifa", "world cup"], "synonyms": {"football": ["soccer", "beautiful game"]}}
    corpus = corpus_of(["FIFA and the World Cup: soccer, the beautiful game, football in a cup"], text=text)
    assert terms_of(corpus) == {"football", "cup"}
    assert corpus.counts[0, corpus.spellings["football"]] == 3


def test_a_query_selects_and_ranks_local_documents():
    texts = [
        "an oven",
        "ovens and ovens and flour",
        "a rocket",
        "an oven with gas",
        "an oven among many words here",
    ]
    corpus = corpus_of(texts, query=["oven -gas", '"a rocket"'], limit=2)
    assert {d.id: d.queries for d in corpus.documents} == {
        "0": ("oven -gas",),
        "1": ("oven -gas",),
        "2": ('"a rocket"',),
    }
    assert terms_of(corpus, 1) == {"flour"}
    with pytest.raises(SomsiteError, match="none of the 5 documents matches 'zeppelin'"):
        corpus_of(texts, query="zeppelin")


def test_yasukawa_drops_far_and_rare_words():
    pages = [
        Document(str(i), "", f"endive salad {rare} {'and ' * 50} advert")
        for i, rare in enumerate(["kale", "fig", "nut"])
    ]
    assert terms_of(corpus_of(pages, method="yasukawa", query="endive")) == {"salad"}


def test_short_texts_are_believed_where_many_agree():
    spanish = [
        "el gobierno presenta una nueva ley para las escuelas",
        "los precios de la vivienda siguen subiendo en la ciudad",
        "la lluvia obliga a suspender el partido de esta noche",
    ]
    english = ["the council opens a library", "rents rise with the season", "Ajax jQuery Drupal"]
    assert identify(spanish + english * 2)[:5] == ["es"] * 3 + ["en"] * 2
    assert set(identify(spanish[:1] + english * 10)) == {"en"}


@pytest.mark.parametrize(
    "debris",
    [
        "pic.example.com/ed9c5",
        "example.org/string/index.php?id=0&utm_source=share",
        "example.org",
        "news.example.co.uk",
        "example.de/politik",
        "&amp;amp;",
        "&nbsp;",
    ],
)
def test_addresses_and_character_references_hold_no_terms(debris):
    assert terms_of(corpus_of([f"The rosin {debris} and the bow."])) == {"rosin", "bow"}


@pytest.mark.parametrize(
    "name", ["node.js", "os.path", "asp.net", "sklearn.compose", "Amazon.com", ".NET", "amp"]
)
def test_a_dotted_name_is_no_address(name):
    assert name in terms_of(corpus_of([f"All about the {name} and more."]))


def test_tamil_has_stop_words():
    corpus = corpus_of(["அந்த உப்பு மற்றும் அரிசி உள்ளது. இந்த தேங்காய் ஒரு பருப்பு இல்லை."])
    assert terms_of(corpus) == {"உப்பு", "அரிசி", "தேங்காய்", "பருப்பு"}


def test_capitals_alone_make_no_name_of_a_stop_word():
    texts = [
        Document(
            str(i),
            f"How to Get the {word}",
            f"Do NOT cut the {word} as I did, said Mr Lee. It is not good." + " It is not." * 6,
        )
        for i, word in enumerate(["Rope", "Cake", "Wire", "Lawn"])
    ]
    assert not {"Get", "NOT", "I", "Mr"} & terms_of(corpus_of(texts))


def test_a_title_that_is_an_identifier_also_counts_as_its_words():
    corpus = corpus_of(
        [Document("0", "LinearSVCModel", ""), Document("1", "confusion_matrix", "")], language="en"
    )
    assert terms_of(corpus, 0) == {"LinearSVCModel", "Linear", "SVC", "Model"}
    assert terms_of(corpus, 1) == {"confusion_matrix", "confusion", "matrix"}


@pytest.mark.parametrize("handle", ["@acme_air", "@AcmeAir's", "@ann@social.example", "@ann.example.social"])
def test_a_handle_holds_no_terms(handle):
    assert terms_of(corpus_of([f"{handle} the rosin and the bow, {handle}"], language="en")) == {
        "rosin",
        "bow",
    }


@pytest.mark.parametrize(
    "code",
    [
        "@property\ndef size(self):",
        "@Override\n@Deprecated\n  public void run()",
        "@app.route('/')",
        "Use `@cache` here",
        "install @types/node",
        "The @Entity annotation is ignored",
        "Boarding @5pm",
    ],
)
def test_a_decorator_is_no_handle(code):
    assert cleaned(code) == code


def test_short_texts_without_kana_go_by_their_characters_and_then_by_the_others():
    english = ["What is the matter with the parcel?"] * 3
    assert identify(["这个屏幕太暗", "音量太小", *english])[:2] == ["zh", "zh"]
    assert identify(["螢幕可以換嗎", "音量太小"]) == ["zh", "zh"]
    assert identify(["県庁所在地", "音量最小"]) == ["ja", "ja"]
    assert identify(["画面が暗い", "音が小さい", "音量最小", "这个屏幕太暗"]) == ["ja", "ja", "ja", "zh"]


@pytest.mark.parametrize(
    ("noun", "forms"),
    [
        ("예약", "예약만 예약했어요 예약하려고 예약되었습니다 예약받은 예약에서도 예약이나 예약입니다"),
        ("고양이", "고양이가 고양이를 고양이 고양이들이"),
        ("전문가", "전문가 전문가는 전문가에게"),
        ("공항할인", "공항할인 공항할인으로"),
    ],
)
def test_a_korean_noun_is_one_term_whatever_follows_it(noun, forms):
    corpus = corpus_of([f"{forms} 있습니다".replace(" ", ". ")], language="ko")
    assert terms_of(corpus) == {noun}
    assert corpus.counts.data.tolist() == [len(forms.split())]


def test_a_korean_predicate_is_a_poor_name():
    corpus = corpus_of(["화면이 깨졌습니다. 깨졌어요."], language="ko")
    assert len(terms_of(corpus)) == 2
    assert merit(corpus, "화면") > 5 * merit(corpus, "깨졌어요")


def test_thai_words_stay_whole_and_lose_their_particles():
    corpus = corpus_of(["ผมซื้อน้ำมันครับ ฉันทำกุญแจหายค่ะ"], language="th")
    assert terms_of(corpus) == {"ซื้อ", "น้ำมัน", "กุญแจ", "หาย"}


@pytest.mark.parametrize("tokenizer", ["janome", "mecab"])
def test_okurigana_do_not_split_a_term(tokenizer):
    pytest.importorskip({"janome": "janome", "mecab": "fugashi"}[tokenizer])
    groups = [
        "引っ越し 引越し 引越",
        "問い合わせ 問合せ",
        "見積もり 見積り 見積",
        "終わる 終る",
        "上がる",
        "上る",
    ]
    corpus = corpus_of(["。".join(" ".join(groups).split())], language="ja", text={"tokenizer": tokenizer})
    assert [len({corpus.spellings[word] for word in group.split()}) for group in groups] == [1] * len(groups)
    assert len(terms_of(corpus)) == len(groups)


def test_no_name_starts_with_the_counter_of_a_number():
    corpus = corpus_of(["8両編成の電車", "その6両編成の電車"])
    assert "両編成" in terms_of(corpus)
    assert mentioned_in(corpus) == {"編成", "電車"}


def test_a_compound_too_long_for_a_phrase_is_not_named_by_a_piece():
    corpus = corpus_of(["この高等学校野球選手権大会", "あの高等学校野球選手権大会だ"])
    assert "学校野球選手権大会" in terms_of(corpus) - mentioned_in(corpus)


def test_a_compound_keeps_the_adjectival_noun_that_opens_it():
    corpus = corpus_of(["この安全保障", "あの安全保障だ"])
    assert merit(corpus, "安全保障") > 5 * merit(corpus, "保障")


def test_a_query_finds_a_handle_as_it_is_written():
    texts = ["@AcmeAir lost a bag", "@acmeairlines lost a seat", "@other lost a coat"]
    assert [d.id for d in corpus_of(texts, query="@acmeair").documents] == ["0"]
    assert [d.id for d in corpus_of(texts, query="lost -@acmeair").documents] == ["1", "2"]


def test_no_name_starts_or_ends_inside_a_katakana_word():
    corpus = corpus_of(
        [f"{start}レビューアー募集の、クラウドとスマートフォン。" for start in ("あの", "この")]
    )
    assert mentioned_in(corpus) == {"レビューアー", "募集", "レビューアー募集", "クラウド", "スマートフォン"}
