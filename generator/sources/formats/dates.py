"""Turns dates, as people write them, into YYYY, YYYY-MM or YYYY-MM-DD."""

import re
import unicodedata
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

_YEAR_FIRST = re.compile(r"(\d{4})(?! [^\W\d年])(?:\s*[-/.年]\s*(\d{1,2})(?:\s*[-/.月]\s*(\d{1,2}))?)?(?!\d)")
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_SHORT_YEAR = re.compile(r"(?:\d\d?[ -][^\W\d]{3,9}\.?[ -]|[^\W\d]{3,9}\.? \d\d?,? )\d\d(?!\d|:)")
_ALL_NUMBERS = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d\d(?!\d)")
_SPREADSHEET_EPOCH = date(1899, 12, 30)  # a date that lost its format is a count of days
_DATE_CHARACTERS = 80
_UNSET = "0001-01-01"  # as Go and .NET write no date


@lru_cache(maxsize=4096)
def iso_date(written: str) -> str:
    """Keeps only the parts that are certain. For 01/02/2024, that is the year."""
    written = unicodedata.normalize("NFKC", written[:_DATE_CHARACTERS]).strip()
    if written.startswith(_UNSET):
        return ""
    if match := _YEAR_FIRST.match(written) or re.fullmatch(r"([12]\d{3})(\d\d)(\d\d)", written):
        return _valid([int(part) for part in match.groups() if part])
    if serial := re.fullmatch(r"([2-5]\d{4})(\.\d+)?", written):
        return (_SPREADSHEET_EPOCH + timedelta(days=int(serial[1]))).isoformat()
    if stamp := re.fullmatch(r"(\d{9}|1\d{9})(\d{3})?", written):  # seconds or milliseconds since 1970
        return datetime.fromtimestamp(int(stamp[1]), UTC).date().isoformat()
    if _SHORT_YEAR.match(written) or _ALL_NUMBERS.match(written):
        return _agreed(written, year_may_lead=bool(_ALL_NUMBERS.match(written)))
    year = _YEAR.search(written)
    return _agreed(written) or year[0] if year else ""


def _valid(parts: list[int]) -> str:
    try:
        return date(*[*parts, 1, 1][:3]).isoformat()[: 1 + 3 * len(parts)]
    except ValueError:
        return _valid(parts[:-1]) if len(parts) > 1 else ""


def _agreed(written: str, *, year_may_lead: bool = False) -> str:
    """Reads the date twice, day first and month first, and keeps the parts on which both agree."""
    from dateutil.parser import parse

    try:
        one = parse(written, default=datetime(2000, 1, 1), dayfirst=True, ignoretz=True)
        other = parse(written, default=datetime(2004, 3, 3), yearfirst=year_may_lead, ignoretz=True)
    except (ValueError, OverflowError):
        return ""
    length = 0 if one.year != other.year else 4 if one.month != other.month else 7
    return one.date().isoformat()[: 10 if one.date() == other.date() else length]
