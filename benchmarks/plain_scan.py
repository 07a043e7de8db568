"""The kinds of query that search.py draws, and what a scan of the texts finds for each.

Words are drawn from the texts by patterns that know nothing of somsite's tokenizers, each as often as
documents have it. The scan is a regular expression over each title and text. It finds:

- a word where a word begins so, or is another form of it; in German also inside a compound
- Japanese wherever the letters stand
- a number, a name with symbols, or anything in quotes, where exactly that stands
- a negation where exactly that stands; any form of the word shortly after any negator is also right

Among the first hits only the word itself and its forms are right, and in Japanese only letters that
begin and end where MeCab's words do. Forms have regular endings, or else share a lemma in simplemma.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import simplemma

LETTER = "[a-z0-9ß-ÿ]"
START, END = f"(?<!{LETTER})", f"(?!{LETTER})"
ENDINGS = {"en": ("e?s|ed|ing|e", "y|ies|ied|ying"), "de": ("e|e?n|e?s|e[rm]n?",)}
NEGATORS = {"en": "no|not|n'?t|never|without|unable", "de": r"nicht|nie|ohne|kein\w*"}


def flat(text: str) -> str:
    text = re.sub("[\u0300-\u036f\xad]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", text).casefold().replace("’", "'")


class Texts:
    """Each method that takes a query gives the numbers of the texts that have it in that way."""

    def __init__(self, texts: list[str], language: str) -> None:
        self.written, self.flats, self.language = texts, list(map(flat, texts)), language

    def having(self, pattern: str) -> set[int]:
        search = re.compile(pattern).search
        return {number for number, text in enumerate(self.flats) if search(text)}

    @cached_property
    def _words(self) -> dict[str, set[int]]:
        holders = defaultdict(set)
        for number, text in enumerate(self.flats):
            for word in re.findall(f"{LETTER}+", text):
                holders[word].add(number)
        return holders

    def _with_word(self, pattern: str) -> set[int]:
        """As `having`, but quicker, for a pattern that lies within one word."""
        return set().union(*map(self._words.__getitem__, filter(re.compile(pattern).search, self._words)))

    @cached_property
    def _by_lemma(self) -> dict[str, set[str]]:
        forms = defaultdict(set)
        for word in set(re.findall(r"[^\W\d_]+", " ".join(self.written))):
            forms[self._lemma(word)].add(flat(word))
        return forms

    def _lemma(self, word: str) -> str:
        return flat(simplemma.lemmatize(word.lower() if self.language == "en" else word, self.language))

    def _forms(self, typed: str) -> str:
        word = flat(typed)
        forms = [re.escape(form) for form in {word, *self._by_lemma[self._lemma(typed)]}]
        for endings in ENDINGS[self.language]:
            optional = "" if endings.startswith("y") else "?"
            if base := re.fullmatch(f"(.{{3,}}?)(?:{endings}){optional}", word):
                forms.append(f"{base[1]}(?:{endings}){optional}")
        if self.language != "de" and (
            base := re.fullmatch(r"(.*[aeiou]([bdglmnprt]))(?:s|\2ed|\2ing)?", word)
        ):
            forms.append(f"{base[1]}(?:s|{base[2]}ed|{base[2]}ing)?")
        return f"(?:{'|'.join(forms)}){END}"

    def inflected(self, word: str) -> set[int]:
        return self._with_word(f"^{self._forms(word)}")

    def begun_or_inflected(self, word: str) -> set[int]:
        inside = f"|(?<={LETTER}{{3}})" if self.language == "de" and len(word) >= 4 else ""
        return self._with_word(f"(?:^{inside})(?:{re.escape(flat(word))}|{self._forms(word)})")

    def exactly(self, words: str) -> set[int]:
        first, rest = flat(words)[0], map(re.escape, flat(words)[1:].split(" "))
        return self.having(rf"{first}(?<!{LETTER}.)" + r"[\W_]+".join(rest) + END)

    def negated(self, words: str) -> set[int]:
        forms, gap = self._forms(words.split()[-1]), r"\W+(?:\w+\W+){0,3}"
        trailing = f"|{forms}{gap}nicht" if self.language == "de" else ""
        return self.having(
            f"(?:{NEGATORS[self.language]}){gap}(?:{flat(words.split()[-1])}|{forms}){trailing}"
        )

    def number(self, word: str) -> set[int]:
        return self.having(rf"{START}(?<!\d[.,]){re.escape(flat(word))}(?![.,]?\d)")

    def anywhere(self, word: str) -> set[int]:
        return self.having(re.escape(flat(word)))

    @cached_property
    def _edges(self) -> list[tuple[str, set[int]]]:
        import fugashi
        import ipadic

        tagger = fugashi.GenericTagger(f"{ipadic.MECAB_ARGS} -Owakati")
        split = (tagger.parse(text).split() for text in self.flats)
        return [("".join(words), {0, *accumulate(map(len, words))}) for words in split]

    def as_words(self, word: str) -> set[int]:
        return {
            number
            for number, (text, edges) in enumerate(self._edges)
            if any(edges.issuperset(found.span()) for found in re.finditer(flat(word), text))
        }


Scan = Callable[[Texts, str], set[int]]


@dataclass(frozen=True)
class Kind:
    name: str
    drawn: str
    scan: Scan
    queries: int
    languages: str = "en de ja"
    quoted: bool = False
    absent: bool = False  # drawn from other documents, among the words that the scan does not find
    first: Scan | None = None  # what is right among the first hits, if that is less than `scan` finds
    also: Scan | None = None  # what is right too, but need not be found


WORD, KATAKANA, KANJI = r"\b[A-Za-zÀ-ÿ]{3,}\b", "[ァ-ヺ][ァ-ヺー]+", "(?<![一-鿿々])[一-鿿]{2,6}(?![一-鿿々])"
SMALL = "(?:of|the|in|to|a|for|on|der|die|das|des|von|im|für|mit)"
KINDS = (
    Kind("words", WORD, Texts.begun_or_inflected, 400, "en de", first=Texts.inflected),
    Kind("katakana", KATAKANA, Texts.anywhere, 250, "ja", first=Texts.as_words),
    Kind("kanji", KANJI, Texts.anywhere, 400, "ja", first=Texts.as_words),
    Kind(
        "verb forms",
        "(?<![一-鿿])[一-鿿][いきぎしちびみりえけげせべめれっん][たて]",
        Texts.anywhere,
        100,
        "ja",
    ),
    Kind("numbers", r"(?<![\w.,/:-])\d{2,4}(?![.,]?\d|[a-zA-Z])", Texts.number, 50),
    Kind("symbols", r"[£$€]\d+(?:\.\d+)?(?:m|bn)\b|\b[A-Za-z]+(?:\+\+|#|/\d\b)|\b\d+%", Texts.number, 50),
    Kind("quoted words", WORD, Texts.exactly, 100, "en de", quoted=True),
    Kind(
        "negations",
        r"\b(?:not|no|nicht|keine?) [A-Za-zÀ-ÿ]{5,}\b",
        Texts.exactly,
        50,
        "en de",
        also=Texts.negated,
    ),
    Kind("names", r"(?<=[a-z] )[A-Z][a-z]+ (?:of )?[A-Z][a-z]+\b", Texts.exactly, 100, "en de", quoted=True),
    Kind(
        "phrases",
        rf"\b[^\W\d_]{{4,}} (?:{SMALL} ){{1,2}}[^\W\d_]{{4,}}\b",
        Texts.exactly,
        100,
        "en de",
        quoted=True,
    ),
    Kind("absent words", WORD, Texts.begun_or_inflected, 200, "en de", absent=True),
    Kind("absent words", f"{KANJI}|{KATAKANA}", Texts.anywhere, 200, "ja", absent=True),
)
