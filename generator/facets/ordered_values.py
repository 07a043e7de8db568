"""Whether a column holds numbers or dates, as people write them, and what each value then is."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any

from generator.sources.formats.dates import column_dates
from generator.sources.formats.values import NO_VALUE

_ORDERED_SHARE = 0.9  # of the documents with a value; the rest may say "unknown" in any words
_LONGEST_VALUE = 40
_DATE = re.compile(
    r"(?:(?:\d{4}|[令平昭]\w+?)(?:[-/.年月]\d\d?){1,2}[月日]?"
    r"|\d\d?([-/.])\w{1,3}\1\d\d(?:\d\d)?)(?:(?:T|,? )\d\d?:.*)?"
)
_STARS = re.compile("[★⭐]+☆*|☆+")
_GROUPED = re.compile(r"(?<=\d)[ '’](?=\d{3}\b)")
# A value that begins with a zero, or has more digits than a float holds, is a code and not an amount.
_AMOUNT = re.compile(
    r"(?P<sign>[-+]?)(?P<currency>[$€£¥₹₩★]?) ?(?P<digits>(?!0\d)\d[\d.,]*(?<=\d)|\.\d+)"
    r"(?P<exponent>[eE][-+]?\d\d?)? ?(?P<unit>[^\d.,:-].*)?"
)
_DECIMAL_POINT = re.compile(r"(?:\d{0,15}|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"(?:\d{1,15}|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?")
_AS_DECIMAL_POINT = str.maketrans(".,", ",.")

Amount = tuple[float, str]  # with its unit


def in_order(uses: Mapping[str, int]) -> dict[str, list[Any]]:
    """Reads each value under the key `numbers` or `dates`, with None for one that cannot be read.

    The result is empty if the column holds neither numbers nor dates.
    """
    if numbers := _numbers(uses, decimal_comma=False) or _numbers(uses, decimal_comma=True):
        return {"numbers": numbers}
    read = column_dates(filter(_DATE.fullmatch, uses))
    dates = _read(uses, lambda value: read.get(value) or None)
    return {"dates": dates} if dates else {}


def _numbers(uses: Mapping[str, int], *, decimal_comma: bool) -> list[float | None]:
    """Amounts in different units cannot be compared."""
    amounts = _read(uses, lambda value: _amount(value, decimal_comma))
    units = {amount[1] for amount in amounts if amount} - {""}
    return [amount and amount[0] for amount in amounts] if len(units) <= 1 else []


def _read(uses: Mapping[str, int], parse: Callable[[str], Any]) -> list[Any]:
    """Parses each value, but gives up with an empty list as soon as too many have failed."""
    stated = {value: count for value, count in uses.items() if not NO_VALUE.fullmatch(value)}
    spare, parsed = (1 - _ORDERED_SHARE) * sum(stated.values()), {}
    for value, count in stated.items():
        if len(value) <= _LONGEST_VALUE and (result := parse(value)) is not None:
            parsed[value] = result
        elif (spare := spare - count) < 0:
            return []
    return list(map(parsed.get, uses)) if len(set(parsed.values())) > 1 else []


def _amount(value: str, decimal_comma: bool) -> Amount | None:
    text = unicodedata.normalize("NFKC", value).replace("−", "-").replace("\ufe0f", "")
    if _STARS.fullmatch(text):
        return len(text.rstrip("☆")), ""
    match = _AMOUNT.fullmatch(_GROUPED.sub("", text))
    if not match or not (_DECIMAL_COMMA if decimal_comma else _DECIMAL_POINT).fullmatch(match["digits"]):
        return None
    digits = match["digits"].translate(_AS_DECIMAL_POINT) if decimal_comma else match["digits"]
    number = float(match["sign"] + digits.replace(",", "") + (match["exponent"] or ""))
    return number, match["currency"] + (match["unit"] or "").lower().removesuffix("s")
