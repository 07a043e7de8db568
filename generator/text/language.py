"""Which language a text is in."""

import re

import pycld2

UNKNOWN = ""

_SAMPLE_CHARACTERS = 600
_KANA = re.compile(r"[ぁ-ゖァ-ヺ]")
_HAN = re.compile(r"[一-鿿]")
_LANGUAGES_OF_SCRIPT = (
    (_HAN, ("ja", "zh")),
    (re.compile(r"[а-я]{3}"), ("ru", "uk", "bg", "sr")),
    (re.compile(r"[\u0621-\u064a]{3}"), ("ar", "fa", "ur")),
)
_NOT_WORDS = re.compile(r"[\x00-\x40\x7f-\xbf\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]+")
_CODES = {"zh-Hant": "zh", "iw": "he", "nn": "no", "un": UNKNOWN}
_SURE_OF_LATIN = 120  # shorter texts in Latin letters are often a few names, which fit any language


def identify(text: str) -> str:
    """A language code, or UNKNOWN where the text is too short to tell."""
    middle = len(text) // 2
    sample = text[:_SAMPLE_CHARACTERS] + text[max(middle, _SAMPLE_CHARACTERS) :][:_SAMPLE_CHARACTERS]
    sample = _NOT_WORDS.sub(" ", sample)
    if not sample.isascii():
        kana, han = len(_KANA.findall(sample)), len(_HAN.findall(sample))
        if kana > max(len(sample) / 100, han / 20):
            return "ja"
        if han > len(sample) / 5 and han < 20:
            return UNKNOWN
    reliable, _, ranked = pycld2.detect(sample, isPlainText=True)
    code: str = ranked[0][1]
    if not reliable or (code != "en" and sample.isascii() and len(sample) < _SURE_OF_LATIN):
        return UNKNOWN
    return _CODES.get(code, code)


def fallback(text: str, usual: str) -> str:
    """The language to read an unidentified text in, given that of most other texts."""
    for script, languages in _LANGUAGES_OF_SCRIPT:
        if script.search(text):
            return usual if usual in languages else languages[0]
    return usual or "en"
