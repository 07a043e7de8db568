"""What tells a card or phone number from a year, a price or a version."""

import re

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
    r"(?:[$€£¥]|\b(?:isbn(?:-1[03])?|usd|eur|version|build)\b[: ]*)\s?$", re.IGNORECASE
)
_ROUND = "00000"
_PHONE_BEFORE = re.compile(
    r"(?:\b(?:tel|(?:tele)?phone|telefon|fax|mobile|call(?: me| us)?)|電話(?:番号)?)"
    r"(?: number)?(?: is| at| on)?\W{0,4}$",
    re.IGNORECASE,
)


def is_private_number(number: str, before: str) -> bool:
    digits = re.sub(r"\D", "", number)
    is_figure = number.startswith("0.") or (number.isdigit() and number.endswith(_ROUND))
    is_public = _YEARS.match(number) or _DATE.match(number) or _ISBN_13.fullmatch(digits)
    return len(digits) >= _SHORTEST_NUMBER and not (is_figure or is_public or _PUBLIC_BEFORE.search(before))


def is_labelled_phone(number: str, before: str) -> bool:
    """A local number, which only its label tells from a range."""
    return bool(_PHONE_BEFORE.search(before)) and not YEAR.match(number)
