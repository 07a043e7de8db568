"""Which language each text is in."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from generator.runtime.forks import NO_FORKS, Forks
from generator.text.tokens.stop_words import stop_words

_UNKNOWN = ""
_SECONDS_A_TEXT = 3e-5
_SAMPLE_CHARACTERS = 300  # from the start of a text, and as many from its middle
_KANA = re.compile(r"[ぁ-ゖァ-ヺ]")
_HAN = re.compile(r"[一-鿿]")
_LATIN = re.compile(r"[ -ɏ]*")
_LANGUAGES_OF_SCRIPT = (
    (_HAN, ("ja", "zh")),
    (re.compile(r"[а-я]{3}"), ("ru", "uk", "bg", "sr")),
    (re.compile(r"[\u0621-\u064a]{3}"), ("ar", "fa", "ur")),
)
_NOT_WORDS = re.compile(r"[\x00-\x40\x7f-\xbf\u2000-\u206f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]+")
_ONLY_ENGLISH = frozenset(
    ["the", "and", "with", "that", "this", "from", "which", "you", "how", "what", "not"]
)
_ENGLISH_SHARE = 0.06  # of a text's words
_KANA_SHARE, _KANA_BESIDE_HAN = 0.01, 0.05
_HAN_SHARE, _SURE_OF_HAN = 0.2, 20  # fewer characters without kana may still be Japanese
_CHARACTER_SETS = {"ja": ("cp932",), "zh": ("gb2312", "big5")}
# Shorter texts in Latin letters are often a few names, which fit any language.
_SURE_OF_ASCII, _SURE_OF_ACCENTS = 120, 60
_AGREEING_SHARE = 0.08  # of all texts: so many short ones are not given one language by chance
_CODES = {"iw": "he", "nn": "no", "ja": _UNKNOWN, "und": _UNKNOWN}  # Japanese is told by its kana


def identify(texts: Sequence[str], forks: Forks = NO_FORKS, known: Sequence[str] = ()) -> list[str]:
    """A language code for each. A text too short to tell takes that of its script, or of most others.

    If the languages of a corpus are `known`, its documents are those others.
    """
    glances = forks.each(_glance, texts, len(texts) * _SECONDS_A_TEXT)
    samples, guesses = [sample for sample, _ in glances], [guess for _, guess in glances]
    votes = Counter(known) or Counter(
        guess for guess, sample in zip(guesses, samples, strict=True) if _is_borne_out(guess, sample)
    )
    found = [
        guess
        if votes[guess] > max(_AGREEING_SHARE * len(known or texts), 1) or _is_sure(sample)
        else _UNKNOWN
        for guess, sample in zip(guesses, samples, strict=True)
    ]
    counts = Counter(known or filter(None, found))
    usual = max(counts, key=lambda code: (counts[code], code), default="en")
    return [code or _by_script(sample, counts) or usual for code, sample in zip(found, samples, strict=True)]


def _glance(text: str) -> tuple[str, str]:
    return (sample := _sample(text)), _guess(sample)


def _sample(text: str) -> str:
    middle = max(len(text) // 2, _SAMPLE_CHARACTERS)
    return _NOT_WORDS.sub(" ", text[:_SAMPLE_CHARACTERS] + text[middle : middle + _SAMPLE_CHARACTERS])


def _is_borne_out(guess: str, sample: str) -> bool:
    """Lists of names and codes get confident guesses too, but hold none of that language's small words."""
    return guess in ("en", _UNKNOWN) or not stop_words(guess).isdisjoint(
        set(sample.lower().split()) - stop_words("en")
    )


def _is_sure(sample: str) -> bool:
    enough = _SURE_OF_ASCII if sample.isascii() else _SURE_OF_ACCENTS
    return len(sample) >= enough or not _LATIN.fullmatch(sample) or _is_english(sample)


def _is_english(sample: str) -> bool:
    words = sample.lower().split()
    return sample.isascii() and sum(map(_ONLY_ENGLISH.__contains__, words)) > _ENGLISH_SHARE * len(words)


def _guess(sample: str) -> str:
    """The two first-class languages show at a glance, ten times as fast as the identifier tells them."""
    if _is_english(sample):
        return "en"
    kana, han = len(_KANA.findall(sample)), len(_HAN.findall(sample))
    if kana > max(len(sample) * _KANA_SHARE, han * _KANA_BESIDE_HAN):
        return "ja"
    if len(sample) * _HAN_SHARE < han < _SURE_OF_HAN:
        return _by_characters("".join(_HAN.findall(sample)))
    result = _identifier().FindLanguage(sample)
    code: str = result.language
    # A code with a dash is a language in another script than its own, which names and codes often suggest.
    return _CODES.get(code, code) if result.is_reliable and "-" not in code else _UNKNOWN


@cache
def _identifier() -> Any:
    from gcld3 import NNetLanguageIdentifier

    return NNetLanguageIdentifier(min_num_bytes=0, max_num_bytes=2 * _SAMPLE_CHARACTERS)


def _by_characters(han: str) -> str:
    """CLD3 calls all text without kana Chinese. The national character sets show who writes 这 and who 発."""
    fitting = [
        language
        for language, sets in _CHARACTER_SETS.items()
        if any(han.encode(name, "ignore").decode(name) == han for name in sets)
    ]
    return fitting[0] if len(fitting) == 1 else _UNKNOWN


def _by_script(text: str, counts: Counter[str]) -> str:
    """Of the languages that are written in the text's script, the one that most texts are in."""
    written = (languages for script, languages in _LANGUAGES_OF_SCRIPT if script.search(text))
    return max(next(written, (_UNKNOWN,)), key=counts.__getitem__)
