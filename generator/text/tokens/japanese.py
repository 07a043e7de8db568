"""Japanese tokens. janome and MeCab read the same dictionary, IPADIC, and share these filters."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from generator.errors import UsageError
from generator.text.tokens import PAUSE, SENTENCE_END, Role, tagged

Analyzer = Callable[[str], list[str]]  # to IPADIC's lines: the surface, a tab, and its features

_LETTERS = r"々〆ぁ-ゖァ-ヺー\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"
# Only runs of Japanese letters go to the analyzer, which is slow and takes other text for nouns.
_RUN = re.compile(rf"([{_LETTERS}]{{1,500}}|・)")
_KANA = re.compile(r"[ぁ-ゖァ-ヺー]|[ぁ-ゖー]{2}")
_HIRAGANA = re.compile(r"[ぁ-ゖー]+")
_UNITS = re.compile(r"[年月日時分秒円歳件回人個度位枚万億曜]|年度|曜日|[年日時]間")
_ROLES = (
    (("名詞,接尾,人名", "名詞,接尾,副詞可能", "名詞,接尾,助動詞語幹"), Role.STOP),
    (("名詞,非自立", "名詞,代名詞", "名詞,数", "名詞,副詞可能", "名詞,特殊", "名詞,接尾,特殊"), Role.STOP),
    (("名詞,接尾",), Role.SUFFIX),
    (("接頭詞,名詞接続",), Role.PREFIX),
    (("動詞,自立", "形容詞,自立", "名詞,形容動詞語幹", "名詞,ナイ形容詞語幹"), Role.PLAIN),
    (("名詞", "カスタム"), Role.WORD),
)

_LEMMA_FIELD = 6


def split_japanese(
    text: str, tokenizer: str, user_words: tuple[str, ...], split_other: Callable[[str], list[str]]
) -> Iterator[str]:
    analyze = _mecab() if tokenizer == "mecab" else _janome()
    own_words = _any_of(user_words)
    for index, piece in enumerate(own_words.split(text) if own_words else [text]):
        if index % 2:
            yield tagged(piece.replace(" ", "_"), piece.replace(" ", "_"), Role.WORD)
            continue
        for position, run in enumerate(_RUN.split(piece)):
            if run:
                yield _tokens(analyze, run) if position % 2 else _other_tokens(split_other, run)


@lru_cache(maxsize=10_000)
def _other_tokens(split: Callable[[str], list[str]], run: str) -> str:
    return " ".join(split(run.replace("\n", f" {SENTENCE_END} "))) or PAUSE


@lru_cache(maxsize=50_000)
def _tokens(analyze: Analyzer, run: str) -> str:
    if run == "・":
        return tagged(run, run, Role.LINK)
    return " ".join(map(_token, analyze(run)))


@lru_cache(maxsize=100_000)
def _token(line: str) -> str:
    surface, part_of_speech = line.split("\t")
    lemma = part_of_speech.split(",")[_LEMMA_FIELD]
    role = next((role for prefixes, role in _ROLES if part_of_speech.startswith(prefixes)), Role.STOP)
    lemma = surface if lemma == "*" or not part_of_speech.startswith(("動詞", "形容詞")) else lemma
    is_affix = role in (Role.PREFIX, Role.SUFFIX)
    if _UNITS.fullmatch(surface) or (_HIRAGANA.fullmatch(surface) if is_affix else _KANA.fullmatch(lemma)):
        role = Role.STOP
    return tagged(surface, lemma, role)


@cache
def _any_of(user_words: tuple[str, ...]) -> re.Pattern[str] | None:
    words = sorted(user_words, key=len, reverse=True)
    return re.compile(f"({'|'.join(map(re.escape, words))})") if words else None


@cache
def _janome() -> Analyzer:
    from generator.text.tokens.janome_lookups import quick_tokenizer

    tokenize = quick_tokenizer().tokenize
    # A token's own attributes are slow. Only a word of the dictionary has `extra`, which holds its features.
    return lambda run: [
        f"{token.node.surface}\t{','.join(token.extra)}" if token.extra else str(token)
        for token in tokenize(run)
    ]


@cache
def _mecab() -> Analyzer:
    try:
        import fugashi
        import ipadic
    except ImportError:
        raise UsageError('text.tokenizer: "mecab" needs somsite\'s `mecab` extra') from None
    tagger = fugashi.GenericTagger(ipadic.MECAB_ARGS)
    return lambda run: tagger.parse(run).split("\n")[:-1]
