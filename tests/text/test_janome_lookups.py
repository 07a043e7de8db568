import random

from janome.tokenizer import Tokenizer

from generator.text.tokens.janome_lookups import quick_tokenizer

SENTENCES = (
    "東京都の研究者が新しい地図の作り方を発表しました",
    "きのう買ったスマートフォンはバッテリーがすぐになくなる",
    "生物を生で食べると今日中に行った方がよい",
    "𠮷野家でヴァイオリンを弾かせられなかった人々",
)


def test_remembered_lookups_give_janomes_own_tokens():
    chance, letters = random.Random(0), "".join(SENTENCES)
    jumbles = ["".join(chance.choices(letters, k=chance.randint(1, 25))) for _ in range(300)]
    plain, quick = Tokenizer(), quick_tokenizer()
    for text in (*SENTENCES, letters, *jumbles):
        assert list(map(str, quick.tokenize(text))) == list(map(str, plain.tokenize(text)))
