"""Masks passwords, keys, e-mail addresses, and card and phone numbers.

Few texts hold any, so each kind is first looked for in a simplified copy of the text, one byte a character,
by searches that start at a fixed string. That is many times quicker than a pattern that finds nothing.
"""

import re
import string
from collections.abc import Iterator
from itertools import chain

from generator.sources.redaction.keys import PRIVATE_KEY, SHORTEST_KEY, is_key
from generator.sources.redaction.passwords import passwords
from generator.sources.redaction.personal_data import (
    NUMBER,
    Span,
    is_labelled_phone,
    is_private_number,
    mail_addresses,
)

MASK = "[…]"
_KEY_CHARACTERS = (string.ascii_letters + string.digits + "_-+/=").encode()
_KEY_RUNS = bytes(ord("x") if byte in _KEY_CHARACTERS else ord(" ") for byte in range(256))
_DIGITS_AS_ZERO = bytes.maketrans(string.digits.encode(), b"0" * 10)
_DIGIT_RUN = re.compile(rb"0(?:[ ./()-]{0,2}+0){6,}+")  # of seven digits or more
_NUMBER_MARGIN = 12  # characters around a run, which may hold a bracket or the letters of an IBAN
_WIDE = re.compile("[０-９＠-Ｚａ-ｚ\xa0\u2010-\u2013\u2212\u202f]")
_NARROWED = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2212"), ord("-")),
    **dict.fromkeys(map(ord, "\xa0\u202f\u3000"), ord(" ")),
}
_DOI_BEFORE = re.compile(r"\b10\.\d{4,9}(?:/\S*)?$")
_CONTEXT_CHARACTERS = 60


def masked(text: str, *, is_title: bool = False) -> str:
    """A title is written to be shown and is how readers know a document, so it takes more to mask one."""
    narrow = text if text.isascii() or not _WIDE.search(text) else text.translate(_NARROWED)
    simple = narrow.encode("ascii", "replace")
    secrets = chain(_keys(narrow, simple), passwords(narrow, is_title=is_title))
    spans = sorted(chain(secrets, _numbers(narrow, simple, is_title=is_title), mail_addresses(narrow)))
    if not spans:
        return text
    pieces, position = [], 0
    for start, end in spans:
        if start >= position:
            pieces += [text[position:start], MASK]
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def _keys(text: str, simple: bytes) -> Iterator[Span]:
    runs, end = simple.translate(_KEY_RUNS) + b" ", 0
    while (start := runs.find(b"x" * SHORTEST_KEY, end)) >= 0:
        end = runs.index(b" ", start)
        if is_key(text[start:end]) and not _DOI_BEFORE.search(_before(text, start)):
            yield start, end
    if b"PRIVATE KEY" in simple:
        yield from (block.span() for block in PRIVATE_KEY.finditer(text))


def _numbers(text: str, simple: bytes, *, is_title: bool) -> Iterator[Span]:
    for run in _DIGIT_RUN.finditer(simple.translate(_DIGITS_AS_ZERO)):
        start, end = run.span()
        if is_labelled_phone(text[start:end], _before(text, start)):
            yield start, end
        for number in NUMBER.finditer(text, max(start - _NUMBER_MARGIN, 0), end + _NUMBER_MARGIN):
            before = _before(text, number.start())
            if (
                number.start() < end
                and is_private_number(
                    number[0], before, text[number.end() : number.end() + _NUMBER_MARGIN], is_title=is_title
                )
                and not _DOI_BEFORE.search(before)
            ):
                yield number.span()


def _before(text: str, position: int) -> str:
    return text[max(position - _CONTEXT_CHARACTERS, 0) : position]
