"""Turns dates, as people write them, into YYYY, YYYY-MM or YYYY-MM-DD."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

_YEAR_FIRST = re.compile(
    r"(\d{4})(?! [^\W\d年])(?:\s*[-/.年년]\s*(\d{1,2})(?:\s*[-/.月월]\s*(\d{1,2}))?)?(?!\d)"
)
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_SHORT_YEAR = re.compile(r"(?:\d\d?[ /-][^\W\d]{3,9}\.?[ /-]|[^\W\d]{3,9}\.? \d\d?,? )\d\d(?!\d|:)")
_ALL_NUMBERS = re.compile(r"(?:[^\W\d]{2,9}\.?,? )?(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d?)(?!\d)")
_LAST_CENTURY = "69"  # From here on, a year of two digits is in the 1900s, as in POSIX.
_AGREEING = 0.95  # of a column's dates; the rest are slips
_SCATTERED = 3  # times as many years as in another order
# The year before each Japanese era's first.
_ERAS = {
    "令和": 2018,
    "平成": 1988,
    "昭和": 1925,
    "大正": 1911,
    "明治": 1867,
    "R": 2018,
    "H": 1988,
    "S": 1925,
}
_ERA_YEAR = re.compile(rf"^({'|'.join(_ERAS)})\.? ?(元|\d\d?)(?= ?年|[-/.]\d\d?[-/.]\d)")
_KANJI_NUMBER = re.compile("[〇一二三四五六七八九十]+(?=[年月日])")
_KANJI_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")
_SPREADSHEET_EPOCH = date(1899, 12, 30)  # a date that lost its format is a count of days
_DATE_CHARACTERS = 80
_UNSET = "0001-01-01"  # as Go and .NET write no date


@lru_cache(maxsize=4096)
def iso_date(written: str) -> str:
    """Keeps only the parts that are certain. For 01/02/2024, that is the year."""
    written = _ERA_YEAR.sub(_from_era, _KANJI_NUMBER.sub(_from_kanji, _tidied(written)))
    if written.startswith(_UNSET):
        return ""
    if match := _YEAR_FIRST.match(written) or re.fullmatch(r"([12]\d{3})(\d\d)(\d\d)", written):
        return _valid([int(part) for part in match.groups() if part])
    if serial := re.fullmatch(r"([2-5]\d{4})(\.\d+)?", written):
        return (_SPREADSHEET_EPOCH + timedelta(days=int(serial[1]))).isoformat()
    if stamp := re.fullmatch(
        r"(\d{9}|1\d{9})(?:\d{3}){0,3}(?:\.\d+)?", written
    ):  # seconds since 1970, or finer
        return datetime.fromtimestamp(int(stamp[1]), UTC).date().isoformat()
    if numbers := _ALL_NUMBERS.match(written):
        readings = {_in_order(numbers.groups(), order) for order in ("dmy", "mdy", "ymd")} - {""}
        if readings or len(numbers[3]) < len("YYYY"):
            return next(
                (min(readings)[:n] for n in (10, 7, 4) if len({one[:n] for one in readings}) == 1), ""
            )
    if _SHORT_YEAR.match(written):
        return _agreed(written)
    year = _YEAR.search(written)
    return _agreed(written) or year[0] if year else ""


def column_dates(values: Iterable[str], day_first: bool | None = None) -> dict[str, str]:
    """Reads each value of a column. One date such as 25/03/2024 settles the order of day and month for all.

    Bare numbers are dates only if most of them could be, since a "timestamp" may count a film's seconds.
    """
    dates = {value: iso_date(value) for value in values}
    parts = {value: found.groups() for value in dates if (found := _ALL_NUMBERS.match(_tidied(value)))}
    if order := _order_of(set(parts.values()), day_first):
        dates |= {value: _in_order(numbers, order) or dates[value] for value, numbers in parts.items()}
    bare = [value for value in dates if re.fullmatch(r"[\d.]+", value.strip()) and value not in parts]
    if 2 * sum("1000" <= dates[value] < "2200" for value in bare) < len(bare):
        dates |= dict.fromkeys(bare, "")
    return dates


def lacks_order(written: str) -> bool:
    """Whether this is a date both with the day first and with the month first."""
    found = _ALL_NUMBERS.match(_tidied(written))
    return bool(found and all(_in_order(found.groups(), order) for order in ("dmy", "mdy")))


def _order_of(dates: Collection[Sequence[str]], day_first: bool | None) -> str:
    """The one order in which nearly all of these are dates, if there is one."""
    orders = ("dmy", "mdy", "ymd") if day_first is None else ("dmy" if day_first else "mdy",)
    read = {order: sorted(filter(None, (_in_order(one, order) for one in dates))) for order in orders}
    most = max(map(len, read.values()))
    readable = sum(any(_in_order(one, order) for order in orders) for one in dates)
    best = [order for order in orders if most and len(read[order]) == most >= _AGREEING * readable]
    if "ymd" in best and len(best) > 1:
        # 01/03/24 and 25/03/24 are 24 days apart, or 24 years. A column's dates are seldom so scattered.
        years = {order: int(read[order][-1][:4]) - int(read[order][0][:4]) + 1 for order in best}
        best = [order for order in best if years[order] < _SCATTERED * min(years.values())]
    return best[0] if len(best) == 1 else ""


def _in_order(numbers: Sequence[str], order: str) -> str:
    year, month, day = (numbers[order.index(part)] for part in "ymd")
    if len(year) == 2:
        year = ("19" if year >= _LAST_CENTURY else "20") + year
    whole = _valid([int(year), int(month), int(day)]) if len(year) == 4 else ""
    return whole if len(whole) == len("YYYY-MM-DD") else ""


def _tidied(written: str) -> str:
    return unicodedata.normalize("NFKC", written[:_DATE_CHARACTERS]).strip().removeprefix("@")


def _from_era(match: re.Match[str]) -> str:
    return str(_ERAS[match[1]] + (1 if match[2] == "元" else int(match[2])))


def _from_kanji(match: re.Match[str]) -> str:
    tens, ten, ones = match[0].translate(_KANJI_DIGITS).rpartition("十")
    return f"{tens or 1}{ones or 0}" if ten else ones


def _valid(parts: list[int]) -> str:
    try:
        return date(*[*parts, 1, 1][:3]).isoformat()[: 1 + 3 * len(parts)]
    except ValueError:
        return _valid(parts[:-1]) if len(parts) > 1 else ""


def _agreed(written: str) -> str:
    """Reads the date twice, day first and month first, and keeps the parts on which both agree."""
    from dateutil.parser import parse

    try:
        one = parse(written, default=datetime(2000, 1, 1), dayfirst=True, ignoretz=True)
        other = parse(written, default=datetime(2004, 3, 3), ignoretz=True)
    except (ValueError, OverflowError):
        return ""
    length = 0 if one.year != other.year else 4 if one.month != other.month else 7
    return one.date().isoformat()[: 10 if one.date() == other.date() else length]
