"""Finds e-mail addresses, and tells card and phone numbers from years, prices and versions."""

import re
from collections.abc import Iterator
from itertools import pairwise

Span = tuple[int, int]

_SHORTEST_NUMBER = 9  # digits
NUMBER = re.compile(
    r"""(?<![\dA-Za-z])(?<!\d[.,-])(?:
        [A-Z]{2}\d\d(?:\ ?[A-Z\d]{4}){3,7}(?:\ ?\d{1,3})?                # IBAN
      | \d{4}(?:[ .-]\d{4}){2,3}(?:[ -]?\d{1,3}(?![\d/]))? | \d{4}[ -]\d{6}[ -]\d{4,5}   # card
      | \+\d{1,3}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){6,12}                # phone, with its country
      | (?:1[ .-])?(?:\(\d{2,3}\)\ ?|\d{3}[ .-])\d{3,5}[ .-]\d{4}
      | (?<!\d\ )\(?0\d{1,4}\)?(?:[ ./-]?\d){6,9}                        # phone, with a trunk prefix
      | \d{3}-\d\d-\d{4}                                                 # social security
      | \d{9,}
    )(?![.,]?\d)""",
    re.VERBOSE,
)
_YEARS = re.compile(r"(?:(?:1[5-9]|20)\d\d[ .-]){2}(?:1[5-9]|20)\d\d")
YEAR = re.compile(r"(?:1[5-9]|20)\d\d\b")
_DATE = re.compile(r"\d\d([./-])\d\d\1(?:19|20)\d\d(?!\d)")
_ISBN_13 = re.compile(r"97[89]\d{10}")
_PUBLIC_BEFORE = re.compile(
    r"(?:[$€£¥]|\b(?:isbn(?:-1[03])?|usd|eur|version|build|error|status)\b[: ]*)\s?$", re.IGNORECASE
)
_ROUND = "00000"
# Digits without a phone's or a card's punctuation are as often a measurement, a count or an error's code.
_COULD_BE_FIGURES = re.compile(r"[1-9]\d{8,39}|[1-9]\d{3}(?: \d{4}){2,3}")
_CARD = re.compile(r"[2-6]\d{12,18}")
_AMERICAN_PHONE = re.compile(r"1?[2-9][0-8]\d[2-9]\d{6}")
_PRIVATE_BEFORE = re.compile(
    r"(?:\b(?:account|acct|card|visa|ssn|security|passport|licen[cs]e|tax|patient|customer|member|policy"
    r"|routing|contact|whatsapp|id|no)\b|番号)(?:\W{1,3}\w+){0,2}\W{0,4}$",
    re.IGNORECASE,
)
_UNIT = re.compile(
    r" ?(?:[kMGT]i?B|[kcmnµ]?[mg]|[mnµ]?s|[kMG]?Hz|bytes|bits|(?:milli|nano)?seconds|met(?:er|re)s|miles)\b"
)
_PHONE_BEFORE = re.compile(
    r"(?:\b(?:tel|(?:tele)?phone|telefon|fax|mobile|call(?: me| us)?)|電話(?:番号)?)"
    r"(?: number)?(?: is| at| on)?\W{0,4}$",
    re.IGNORECASE,
)

# Only the letters of scripts that put spaces between words: in the others, an address touches its neighbours.
_LETTER = "A-Za-zÀ-ÖØ-öø-\u052f\u1e00-\u1eff"
_NAME_CHARACTERS = 200
# The name is matched backwards from the @. Papers write `{ann, bo}@example.org`.
_REVERSED_NAME = re.compile(rf"\}}[^{{}}@\n]++\{{|[{_LETTER}0-9_.%+'-]*[{_LETTER}0-9_]")
_HOST = re.compile(
    rf"""(?! v?\d+\.\d | \d+x\. )  # a version, or an image's scale
         (?:[{_LETTER}0-9-]{{1,63}}+\.){{1,8}} (?P<ending>[{_LETTER}]{{2,24}}+)
         (?! [0-9_] | \.[{_LETTER}0-9] | :[A-Za-z0-9~/] )""",
    re.VERBOSE,
)
_FILE_ENDING = re.compile(
    r"png|jpe?g|gif|svg|webp|avif|ico|[cm]?js|ts|css|json|html?|txt|pdf|t?gz|service|socket|timer|target",
    re.IGNORECASE,
)


def is_private_number(number: str, before: str, after: str, *, is_title: bool) -> bool:
    """Judges a match of NUMBER by its digits and the text on either side."""
    digits = re.sub(r"\D", "", number)
    is_figure = number.startswith("0.") or (number.isdigit() and number.endswith(_ROUND))
    is_public = _YEARS.match(number) or _DATE.match(number) or _ISBN_13.fullmatch(digits)
    if len(digits) < _SHORTEST_NUMBER or is_figure or is_public or _PUBLIC_BEFORE.search(before):
        return False
    if not _COULD_BE_FIGURES.fullmatch(number) or _is_card(digits) or _PRIVATE_BEFORE.search(before):
        return True
    if _UNIT.match(after) or _are_figures(number.split()):
        return False
    return not is_title or bool(_AMERICAN_PHONE.fullmatch(number))


def _is_card(digits: str) -> bool:
    """A card's number passes the Luhn check."""
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return bool(_CARD.fullmatch(digits)) and sum(sum(divmod(value, 10)) for value in doubled) % 10 == 0


def _are_figures(groups: list[str]) -> bool:
    """True for a rising series, and for a power of two or the number below one, such as 2147483647."""
    if len(groups) > 1:
        return all(one < following for one, following in pairwise(groups))
    number = int(groups[0])
    return 1 in (number.bit_count(), (number + 1).bit_count())


def is_labelled_phone(number: str, before: str) -> bool:
    """Only its label tells a local phone number from a range."""
    return bool(_PHONE_BEFORE.search(before)) and not YEAR.match(number)


def mail_addresses(text: str) -> Iterator[Span]:
    """Where each address starts and ends. `@ann@example.org` is a public handle, and is not found."""
    sign = 0
    while (sign := text.find("@", sign + 1)) > 0:
        host = _HOST.match(text, sign + 1)
        if host and not _FILE_ENDING.fullmatch(host["ending"]):
            before = text[max(sign - _NAME_CHARACTERS, 0) : sign][::-1]
            if (name := _REVERSED_NAME.match(before)) and not _is_handle(before[name.end() :]):
                yield sign - name.end(), host.end()


def _is_handle(before: str) -> bool:
    return before.startswith("@") and not before[1:2].isalnum()


def without_mail_addresses(text: str) -> str:
    """Removes each address, and the brackets around it."""
    pieces, position = [], 0
    for start, end in mail_addresses(text):
        bracket = text[start - 1 : start] + text[end : end + 1] in ("<>", "()")
        pieces.append(text[position : start - bracket])
        position = end + bracket
    return "".join([*pieces, text[position:]])
