import pytest

from tests.topics import after, atlas_of, corpus_of, ids_by_region, mentioned_in, terms_of


@pytest.mark.parametrize(
    ("language", "texts", "negated", "bare"),
    [
        ("en", "It is not clean|It wasn’t clean|Not very clean|isnt really that clean", "not clean", "clean"),
        ("en", "It does not lock|It didn't lock|it didnt lock|It no longer locks", "not lock", "lock"),
        ("en", "No hot water|We didn't have any hot water", "no hot water", "water"),
        ("en", "I didn't get a refund|Never got a refund", "no refund", "refund"),
        ("en", "I can't print|Unable to print|Not able to print", "cannot print", "print"),
        ("de", "Es ist nicht sauber|Gar nicht so sauber", "nicht sauber", "sauber"),
        ("de", "Kein Handtuch|Es gab kein Handtuch|ohne Handtuch", "kein Handtuch", "Handtuch"),
        ("de", "Es funktioniert nicht|Das funktioniert leider nicht", "funktioniert nicht", "funktioniert"),
        ("fr", "Il n’y a pas de serviette|pas de serviette", "pas de serviette", "serviette"),
        ("zh", "没信号|还是没信号|没有信号", "没信号", "信号"),
        ("ja", "繋がりません|繋がりませんでした|繋がらず|繋がらなかった", "繋がらない", "繋がる"),
        ("ja", "使えません|もう使えない", "使えない", "使える"),
        ("ja", "起動しない|起動しません|起動できない", "起動しない", "起動"),
        ("ja", "表示されません|表示されなかった", "表示されない", "表示"),
        ("ja", "清潔ではありません|清潔ではない", "清潔ではない", "清潔"),
        ("ja", "美味しくありません|美味しくなかった", "美味しくない", "美味しい"),
        ("ja", "自動更新されない|自動更新されません", "自動更新されない", "自動"),
    ],
)
def test_the_ways_to_negate_a_word_are_one_term_that_does_not_say_the_word(language, texts, negated, bare):
    corpus = corpus_of(texts.split("|"), language=language)
    for document in range(len(corpus.documents)):
        assert negated in mentioned_in(corpus, document)
        assert bare in terms_of(corpus, document) - mentioned_in(corpus, document)


@pytest.mark.parametrize(
    ("language", "text", "word"),
    [
        ("en", "Not only clean", "clean"),
        ("en", "No, clean", "clean"),
        ("en", "Clean, is it not", "Clean"),
        ("de", "Ich mag das Zimmer nicht", "Zimmer"),
        ("ja", "更新しなければならない", "更新"),
        ("ja", "更新しなくてはいけない", "更新"),
        ("ja", "参加しませんか", "参加"),
    ],
)
def test_a_negator_nearby_need_not_negate(language, text, word):
    assert mentioned_in(corpus_of([text, f"{text}!"], language=language)) == {word}


def test_the_papers_methods_keep_their_terms():
    assert terms_of(corpus_of(["not clean", "not very clean"], method="sano")) == {"clean"}


def test_a_region_is_not_named_the_opposite_and_a_step_on_the_word_finds_it():
    things = ["sheet", "towel", "carpet", "kettle", "pillow", "floor", "mirror", "sink", "lamp", "sofa"]
    foods = ["egg", "jam", "tea", "ham", "bread", "juice", "melon", "cake", "milk", "honey"]
    texts = [f"The {thing} {('was not', 'is not very')[n % 2]} clean." for n, thing in enumerate(things)]
    texts += [f"The breakfast had {food}." for food in foods]
    atlas = atlas_of([*texts, *(f"A garden with a {plant}." for plant in ("fern", "rose", "pond", "yew"))])
    assert ids_by_region(atlas.view())["not clean"] == set(map(str, range(10)))
    assert after(atlas, "delete:clean").documents.min() == 10
