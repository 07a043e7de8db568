"""The kinds of query that search.py draws, and what a scan of the texts finds for each.

Words are drawn from the texts by patterns that know nothing of somsite's tokenizers, each as often as
documents have it. The scan is a regular expression over each title and text. It finds:

- a word where a word begins so, or is a regular inflection of it; in German also inside a compound
- Japanese wherever the letters stand
- a number, a name with symbols, or anything in quotes, where exactly that stands
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

LETTER = "[a-z0-9ß-ÿ]"
START, END = f"(?<!{LETTER})", f"(?!{LETTER})"
ENDINGS = {"en": ("e?s|ed|ing|e", "y|ies|ied|ying"), "de": ("e|e?n|e?s|e[rm]n?",)}


def flat(text: str) -> str:
    text = re.sub("[\u0300-\u036f\xad]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", text).casefold().replace("’", "'")


def inflected(word: str, language: str) -> str:
    forms = [re.escape(word)]
    for endings in ENDINGS.get(language, ENDINGS["en"]):
        optional = "" if endings.startswith("y") else "?"
        if base := re.fullmatch(f"(.{{3,}}?)(?:{endings}){optional}", word):
            forms.append(f"{base[1]}(?:{endings}){optional}{END}")
    if language != "de" and (base := re.fullmatch(r"(.*[aeiou]([bdglmnprt]))(?:s|\2ed|\2ing)?", word)):
        forms.append(f"{base[1]}(?:s|{base[2]}ed|{base[2]}ing)?{END}")
    inside = f"|(?<={LETTER}{{3}})" if language == "de" and len(word) >= 4 else ""
    return f"(?:{START}{inside})(?:{'|'.join(forms)})"


def exactly(words: str, _language: str) -> str:
    return START + r"[\W_]+".join(map(re.escape, words.split())) + END


def number(word: str, _language: str) -> str:
    return rf"{START}(?<!\d[.,]){re.escape(word)}(?![.,]?\d)"


def anywhere(word: str, _language: str) -> str:
    return re.escape(word)


@dataclass(frozen=True)
class Kind:
    name: str
    drawn: str
    scan: Callable[[str, str], str]
    queries: int
    languages: str = "en de ja"
    quoted: bool = False


KINDS = (
    Kind("words", r"\b[A-Za-zÀ-ÿ]{3,}\b", inflected, 400, "en de"),
    Kind("katakana", "[ァ-ヺ][ァ-ヺー]+", anywhere, 250, "ja"),
    Kind("kanji", "(?<![一-鿿々])[一-鿿]{2,6}(?![一-鿿々])", anywhere, 400, "ja"),
    Kind("verb forms", "(?<![一-鿿])[一-鿿][いきぎしちびみりえけげせべめれっん][たて]", anywhere, 100, "ja"),
    Kind("numbers", r"(?<![\w.,/:-])\d{2,4}(?![.,]?\d|[a-zA-Z])", number, 50),
    Kind("symbols", r"[£$€]\d+(?:\.\d+)?(?:m|bn)\b|\b[A-Za-z]+(?:\+\+|#|/\d\b)|\b\d+%", number, 50),
    Kind("quoted words", r"\b[A-Za-zÀ-ÿ]{3,}\b", exactly, 100, "en de", quoted=True),
    Kind("quoted names", r"(?<=[a-z] )[A-Z][a-z]+ (?:of )?[A-Z][a-z]+\b", exactly, 100, "en de", quoted=True),
)
