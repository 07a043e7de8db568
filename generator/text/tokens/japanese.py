"""Japanese tokens. janome and MeCab read the same dictionary, IPADIC, and share these filters."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from generator.errors import UsageError
from generator.text.tokens import PAUSE, SENTENCE_END, Role, tagged

Analyzer = Callable[[str], list[str]]  # to IPADIC's lines: the surface, a tab, and its features

_LETTERS = r"々〆ぁ-ゖァ-ヺー\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"
# Only runs of Japanese letters go to the analyzer, which is slow and takes other text for nouns.
_RUN = re.compile(rf"([{_LETTERS}]{{1,500}}|・)")
_KANA = re.compile(r"[ぁ-ゖァ-ヺー]|[ぁ-ゖー]{2}")
_HIRAGANA = re.compile(r"[ぁ-ゖー]+")
KATAKANA = re.compile(r"[ァ-ヺー]+")
_OKURIGANA = re.compile(r"(?<=[一-鿿])([ぁ-ゖ]+)")
_UNITS = re.compile(r"[年月日時分秒円歳件回人個度位枚万億曜]|年度|曜日|[年日時]間")
_ROLES = (
    (("名詞,接尾,人名", "名詞,接尾,副詞可能", "名詞,接尾,助動詞語幹"), Role.STOP),
    (("名詞,非自立", "名詞,代名詞", "名詞,数", "名詞,副詞可能", "名詞,特殊", "名詞,接尾,特殊"), Role.STOP),
    (("名詞,接尾",), Role.SUFFIX),
    (("接頭詞,名詞接続",), Role.PREFIX),
    (("動詞,自立", "形容詞,自立", "名詞,形容動詞語幹", "名詞,ナイ形容詞語幹"), Role.PLAIN),
    (("名詞", "カスタム"), Role.WORD),
)
_SHORTEST_LOANWORD = 3  # as a part of a compound

_NEGATORS = ("ない", "無い", "ぬ", "ん")
# What may stand between a word and its negator, besides dependent verbs: 起動|でき|ませ|ん, 清潔|で|は|ない.
_LEADS_TO_NEGATOR = frozenset("する できる 出来る ある ます たい だ て で じゃ は も が".split())  # noqa: SIM905
# These make a duty, a question or an invitation of it: なければ, なくては, ないといけない, ませんか.
_DENIES_NOTHING = re.compile(r"ば|て[はも](?:な[らり]|いけ)|といけ|(?:でしょう|だろう|です)?か(?![らっ])")
_PLAIN_NEGATIVES = {"ある": "ない", "くる": "こない", "おる": "いない"}
_TO_A_ROW = str.maketrans("うくぐすつぬぶむる", "わかがさたなばまら")


class _Word(NamedTuple):
    surface: str
    lemma: str
    role: Role
    kind: str = "名詞"  # IPADIC's part of speech and conjugation, with commas between
    reading: str = ""

    @property
    def is_negator(self) -> bool:
        return self.lemma in _NEGATORS and self.kind.startswith(("助動詞", "形容詞"))

    @property
    def inflects(self) -> bool:
        return self.kind.startswith(("動詞", "形容詞"))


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
    words = _with_whole_loanwords(list(map(_word, analyze(run))))
    for place, (word, following) in enumerate(pairwise(words)):
        # Straight before a noun, an adjectival noun is part of a compound: 自由民主党 is not 民主党.
        if word.role == Role.PLAIN and not word.inflects and following.role == Role.WORD:
            words[place] = word._replace(role=Role.WORD)
    negatives = dict(_negatives(words))
    return " ".join(_token(analyze, word, negatives.get(place, "")) for place, word in enumerate(words))


@lru_cache(maxsize=100_000)
def _word(line: str) -> _Word:
    surface, features = line.split("\t")
    *kind, lemma, reading = f"{features},*".split(",")[:8]  # An unknown word may lack the reading.
    role = next((role for prefixes, role in _ROLES if features.startswith(prefixes)), Role.STOP)
    word = _Word(surface, surface if lemma == "*" else lemma, role, ",".join(kind), reading)
    is_affix = role in (Role.PREFIX, Role.SUFFIX)
    is_small = _HIRAGANA.fullmatch(surface) if is_affix else _KANA.fullmatch(word.lemma)
    return word._replace(role=Role.STOP) if is_small or _UNITS.fullmatch(surface) else word


@lru_cache(maxsize=100_000)
def _token(analyze: Analyzer, word: _Word, negative: str) -> str:
    lemma = word.lemma if word.inflects else word.surface
    stem = _shortest_spelling(analyze, lemma) if word.role > Role.STOP else lemma
    return tagged(word.surface, lemma, word.role, "" if stem == lemma else stem, negative)


def _with_whole_loanwords(words: list[_Word]) -> list[_Word]:
    """The analyzer cuts a loanword that it lacks into short ones that it has: レ|ビューアー, クラ|ウド."""
    whole = words[:1]
    for word in words[1:]:
        pieces = whole[-1].surface, word.surface
        if min(map(len, pieces)) < _SHORTEST_LOANWORD and KATAKANA.fullmatch(joined := "".join(pieces)):
            whole[-1] = _Word(joined, joined, Role.WORD)
        else:
            whole.append(word)
    return whole


@lru_cache(maxsize=50_000)
def _shortest_spelling(analyze: Analyzer, lemma: str) -> str:
    """引越 for 引っ越し: the dictionary's word with the same kanji and reading, and the fewest okurigana."""

    def reading(spelling: str) -> str:
        lines = analyze(spelling)
        return _word(lines[0]).reading.strip("*") if len(lines) == 1 else ""

    pieces = _OKURIGANA.split(lemma)
    if len(pieces) == 1 or not (wanted := reading(lemma)):
        return lemma
    # Okurigana are left out from the front, as in 終わる and 終る.
    choices = ([p[n:] for n in range(len(p) + 1)] if i % 2 else [p] for i, p in enumerate(pieces))
    return next(each for each in sorted(map("".join, product(*choices)), key=len) if reading(each) == wanted)


def _negatives(words: list[_Word]) -> Iterator[tuple[int, str]]:
    """The place of each negated word, and its plain negative: 繋がらない for 繋がりませんでした."""
    for end in (place for place, word in enumerate(words) if word.is_negator):
        start = end - 1
        while start >= 0 and (
            words[start].lemma in _LEADS_TO_NEGATOR
            or words[start].kind.startswith(("動詞,非自立", "動詞,接尾"))
        ):
            start -= 1
        if start < 0 or words[start].role < Role.SUFFIX:
            continue
        is_guess = start and words[start - 1].surface == "かも"  # かもしれない
        if not is_guess and not _DENIES_NOTHING.match("".join(word.surface for word in words[end + 1 :][:4])):
            *before, last = (word for word in words[start:end] if word.lemma != "ます")
            yield start, "".join(word.surface for word in before) + _plain_negative(last)


def _plain_negative(word: _Word) -> str:
    if not word.kind.startswith("動詞"):
        return f"{word.surface}ない"
    if ",サ変" in word.kind:
        return word.lemma[:-2] + ("じない" if word.lemma.endswith("ずる") else "しない")
    ending = word.lemma[-1].translate(_TO_A_ROW) if ",五段" in word.kind else ""
    return _PLAIN_NEGATIVES.get(word.lemma, f"{word.lemma[:-1]}{ending}ない")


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
