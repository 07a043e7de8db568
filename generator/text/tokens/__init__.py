"""The token format that tokenizers write and the lexicon reads.

A text is its tokens joined by spaces. A token is a word as written, or one of the marks below. A
tokenizer that knows more writes `surface|lemma|role|stem|negative`. The last two are mostly empty: the
stem if it is not the lemma, and the word's plain negative form if this use is negated.
"""

from enum import IntEnum
from functools import lru_cache

SENTENCE_END = "."
PAUSE = ","
TITLE_END = "¶"
OWN_WORDS_END = "¶>"  # What a post or mail quotes, and its signature, are moved behind this.
SEPARATOR = "|"

# For what is worked out of every distinct token: under watch, nearly all are as in the last build.
for_each_form = lru_cache(maxsize=2**18)


class Role(IntEnum):
    """What a token can do, from least to most."""

    END = 0  # ends a sentence
    PAUSE = 1  # ends a phrase
    STOP = 2  # a word that never counts
    LINK = 3  # only inside a phrase: "of", a hyphen
    PREFIX = 4  # only at the start of a phrase
    SUFFIX = 5  # only after another word of a phrase: a number, "up", a Japanese suffix
    PART = 6  # anywhere in a phrase, but not alone: a single letter
    PLAIN = 7  # counts, but is no name and joins no phrase: a verb
    WORD = 8


def tagged(surface: str, lemma: str, role: Role, stem: str = "", negative: str = "") -> str:
    return SEPARATOR.join((surface, lemma, str(role.value), stem, negative))
