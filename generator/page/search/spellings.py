"""What a reader may type for a token, and the names that the tokenizer takes apart."""

import re
from collections.abc import Iterator
from itertools import filterfalse

from generator.steps import fold
from generator.text.tokens import Role, for_each_form
from generator.text.tokens.lexicon import Entry
from generator.text.tokens.splitting import cleaned

UNSPACED_LETTERS = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\U00020000-\U0002ffff"
_UNSPACED = re.compile(f"[{UNSPACED_LETTERS}]")
_CAMEL_CASE_JOINT = re.compile(r"(?<=[a-z]{2})(?=[A-Z]\w)|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_LETTER = rf"[^\W{UNSPACED_LETTERS}]"
_PIECE = rf"{_LETTER}++(?:(?:\.|(?<=\d),(?=\d)){_LETTER}++)*+(?:\+\+?+|[#%€£$°])?+"
_NAME = re.compile(rf"(?<!{_LETTER})[$£€¥₹₩#]?{_PIECE}(?:(?:[-/]|::?|(?<=[+#°])){_PIECE})*+")
_SYMBOL = re.compile(r"[-/+#%$£€¥₹₩°－／＋＃％＄￥:](?:(?<!:)|(?<=\w:):?\w)")
_LONGEST_NAME = 40
_MOST_PIECES = 4  # more are a path, or a sentence with hyphens for spaces
_JOINT = re.compile(r"[-/:]+")


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(_UNSPACED.search(word))


def main_word(entry: Entry) -> str:
    """The word as it stands in the text, without a clitic. It is empty for punctuation."""
    if entry.role <= Role.PAUSE or entry.written in ("-", "・"):
        return ""
    return fold(entry.surface if is_unspaced(entry.surface) else entry.written)


def other_words(entry: Entry) -> Iterator[tuple[str, bool]]:
    """Other words that should find this token, each with whether it is written so in the text.

    "Blair's" is written so. 食べる for 食べ, and "means" for KMeans, are only implied.
    """
    if entry.surface:
        yield (fold(entry.written), False) if is_unspaced(entry.surface) else (fold(entry.surface), True)
    if is_unspaced(entry.stem) and not entry.written.lower().startswith(entry.stem):
        yield fold(entry.stem), False  # 引越 for 引っ越し
    if not entry.written[1:].islower():
        joints = _CAMEL_CASE_JOINT.finditer(entry.written)
        yield from ((fold(entry.written[joint.start() :]), False) for joint in joints)


def names_with_symbols(text: str) -> list[str]:
    """Finds names such as £5m, OS/2, g++ and k-means."""
    chunks = " ".join(filter(_SYMBOL.search, filterfalse(str.isalpha, text.split())))
    return list(filter(None, map(_as_name, _NAME.findall(cleaned(chunks)))))


@for_each_form
def _as_name(name: str) -> str:
    is_name = len(name) <= _LONGEST_NAME and _SYMBOL.search(name) and len(_JOINT.split(name)) <= _MOST_PIECES
    return fold(name) if is_name else ""
