"""Texts to tokens, in any language. This runs in worker processes, so it imports little."""

import re
import unicodedata
from dataclasses import dataclass

from generator.text.tokens import OWN_WORDS_END, PAUSE, SENTENCE_END, TITLE_END, for_each_form
from generator.text.tokens.replies import divided

OPENING = 1200  # characters; more than an excerpt shows or a sentence model reads
# Python's \w misses the vowel signs of these scripts, or they are written without spaces.
_NEEDS_ICU = re.compile(r"[\u0591-\u05c7\u064b-\u065f\u0900-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]+|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+\.[\w.-]+", re.ASCII)
# Without its scheme, an address shows by its ending, and where that could end a name (Node.js) by a path.
_HOST_END = r"(?:com|org|edu|gov|mil|(?:co|ac|or|ne|go)\.[a-z]{2}|(?:net|info|dev|app|(?!js)[a-z]{2})(?=/))"
_MAY_HOLD_HOST = re.compile(rf"\.{_HOST_END}\b", re.ASCII)
_BARE_ADDRESS = re.compile(
    rf"(?<![\w.-])(?:[a-z0-9-]{{1,63}}\.){{1,6}}{_HOST_END}(?:\.[a-z]{{2}})?\b(?!\.\w)(?:[/?]\w[!-~]*)?",
    re.ASCII,
)
# In code, the same sign opens a decorator or a package's scope. What follows it, or a backtick, shows that.
_HANDLE = re.compile(
    r"""(?<![\w`@+-]) (?<!\w\.) @[A-Za-z_] \w*+ (?:[.@-]\w++)*+
        (?! [(`] | /\w
          | (?:\s++@\w++){0,5}+ \s++(?:def|class|async|public|private|protected|static|func?)\b )""",
    re.ASCII | re.VERBOSE,
)
_ABOUT_ANNOTATIONS = ("nnotat", "ecorator", "アノテーション", "デコレータ")  # with or without a capital
_ENTITY = re.compile(r"&(?:#?\w{2,6};){1,3}")
_INVISIBLE = re.compile(r"[\x00\xad\u200b\u2060\ufeff\ud800-\udfff¶]")
_TOKEN = re.compile(
    r"""(?:[A-Z]\.){2,} | [A-Z](?:\+\+|\#) | (?<![\w.])\.(?:NET|Net|net)\b   # U.S., C++, .NET
      | \w+ (?: (?:['’&] | \.(?=[a-z0-9]) | (?<=\d),(?=\d)) \w+ )*   # AT&T, os.path, 1,000
      | (?<=\w)-(?=\w) | [^\w\s]""",
    re.VERBOSE,
)
_WORD = re.compile(r"\w")
_BLANK_LINE = re.compile(r"\n\s*\n")
_LINE_END = re.compile(r"\n(?=[^\S\n]*[^\sa-z])")
_MARKS = {
    "-": "-",
    ".": SENTENCE_END,
    "!": SENTENCE_END,
    "?": SENTENCE_END,
    "。": SENTENCE_END,
    "|": SENTENCE_END,
    "【": SENTENCE_END,
    "】": SENTENCE_END,
}
_ABBREVIATION_DOT = re.compile(r"\.(?<=\b(?:St|Mt|Mr|Ms|Dr)\.)(?= )")
_IDENTIFIER = re.compile(r"\w+", re.ASCII)  # a title such as LinearRegression also counts as its words
_WORD_BREAK = re.compile(r"_|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_DASH = re.compile(r" [-–—·:]+ ")


@dataclass(frozen=True)
class Splitter:
    tokenizer: str = "janome"
    user_words: tuple[str, ...] = ()

    def __call__(self, text: str, language: str) -> str:
        text = cleaned(text)
        if language == "ja":
            from generator.text.tokens.japanese import split_japanese

            return " ".join(split_japanese(text, self.tokenizer, self.user_words, split_words))
        return " ".join(
            _split_by_dictionary(text, language) if _NEEDS_ICU.search(text) else split_words(text)
        )


def cleaned(text: str, gap: str = PAUSE) -> str:
    """Normalized, and without addresses, @handles and leftover character references, which hold no words."""
    text = with_whole_vowels(_INVISIBLE.sub("", unicodedata.normalize("NFKC", text)))
    if "@" in text and not any(word in text for word in _ABOUT_ANNOTATIONS):
        text = _HANDLE.sub(gap, text)
    if "://" in text or "@" in text or "www." in text:
        text = _ADDRESS.sub(gap, text)
    if _MAY_HOLD_HOST.search(text):
        text = _BARE_ADDRESS.sub(gap, text)
    return _ENTITY.sub(gap, text)


def with_whole_vowels(text: str) -> str:
    """NFKC takes the Thai and Lao vowel "am" apart, after which no dictionary knows its word."""
    return text.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")


def split_document(splitter: Splitter, title: str, text: str, language: str) -> tuple[str, str]:
    """Gives its tokens, and the opening of its author's own words if the text has others too."""
    own, rest = divided(title, text)
    if _IDENTIFIER.fullmatch(title) and _WORD_BREAK.search(title):
        title += f" , {_WORD_BREAK.sub(' ', title)}"
    tokens = f"{splitter(_DASH.sub('. ', title), language)} {TITLE_END} {splitter(own, language)}"
    tokens += f" {OWN_WORDS_END} {splitter(rest, language)}" if rest else ""
    return tokens, "" if own == text else own.lstrip()[:OPENING]


def split_words(text: str) -> list[str]:
    """An item may hold several tokens, with spaces between them."""
    # A line that goes on in lower case was only wrapped.
    text = _BLANK_LINE.sub(" . ", _LINE_END.sub(" . ", _DASH.sub(" , ", text)))
    text = _ABBREVIATION_DOT.sub("", text)
    return [chunk if chunk.isalpha() else _tokens_in(chunk) for chunk in text.split()]


@for_each_form
def _tokens_in(chunk: str) -> str:
    tokens = _TOKEN.findall(chunk)
    return " ".join(
        [token if token[0].isalnum() or token[-1].isalpha() else _mark(token) for token in tokens]
    )


def _mark(token: str) -> str:
    return SENTENCE_END if token[0] == "\n" else _MARKS.get(token, PAUSE)


def _split_by_dictionary(text: str, language: str) -> list[str]:
    from icu4py.breakers import WordBreaker

    pieces = (piece for piece in WordBreaker(text, language) if piece == "\n" or not piece.isspace())
    return ["".join(piece.split()) if _WORD.match(piece) else _mark(piece) for piece in pieces]
