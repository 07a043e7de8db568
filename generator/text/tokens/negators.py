"""The words with which each language negates."""

import re
from dataclasses import dataclass

CONTRACTED_NOT = re.compile(r"\w*n't|(?:do|does|did|is|was|are|were|has|have|had|could|would|should|ca|wo)nt")


@dataclass(frozen=True)
class Grammar:
    negators: str
    between: str = ""  # the words that may stand between a negator and what it negates
    trailing: str = ""  # the negator that also follows its verb, as in "funktioniert nicht"
    of_nouns: str = ""  # the words, of either list, which show that a noun is negated, as in "no sound"


# Stop word lists hold these words, but do not say which they are. The Japanese tagger does.
GRAMMARS = {
    "en": Grammar(
        "not no never without cannot unable",
        "a an any have has had get got be been being able to very really so too that quite even yet ever "
        "always at all longer particularly especially exactly fully properly",
        of_nouns="no without a an any have",
    ),
    "de": Grammar(
        "nicht nie ohne kein keine keinen keinem keiner keines",
        "sehr so ganz mehr gar auch noch immer richtig wirklich besonders leider einfach überhaupt",
        "nicht",
        "ohne kein keine keinen keinem keiner keines",
    ),
    "nl": Grammar("niet nooit geen zonder", "erg zo heel meer echt nog", "niet", "geen zonder"),
    "fr": Grammar(
        "pas jamais sans aucun aucune", "de du très si assez vraiment tout", "pas", "sans aucun aucune de du"
    ),
    "es": Grammar("no nunca sin", "muy tan se me es era está estaba ha"),
    "pt": Grammar("não nunca sem", "muito tão se me é era está estava"),
    "it": Grammar("non senza", "molto si mi è era ha"),
    "ru": Grammar("не нет без", "очень был была было были"),
    "zh": Grammar("不 没 沒 没有 沒有 未 不能 无法 無法", "太 很"),
    "ko": Grammar("안 못"),
    "th": Grammar("ไม่", "ได้ ค่อย"),
}


def is_contracted_not(word: str) -> bool:
    """Such as "didn't", also as it is typed without the apostrophe."""
    return word.endswith(("t", "T")) and bool(CONTRACTED_NOT.fullmatch(word.lower()))


def as_in_name(negator: str, last: str, language: str) -> str:
    """How a name words a negator. `last` is the word just before the negated one, and may be the negator."""
    if language != "en":
        return f"pas {last}" if negator == "pas" and last in ("de", "du") else negator
    if last in ("a", "an", "any", "have") and negator != "without":  # "Didn't get a refund" is "no refund".
        return "no"
    if negator in ("cannot", "can't", "cant", "unable"):
        return "cannot get" if last == "get" else "cannot"
    return "not" if is_contracted_not(negator) or last == "longer" else negator
