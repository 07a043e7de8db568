import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generator.sources.formats.dates import column_dates, iso_date


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2024-03-05T23:00:00-08:00", "2024-03-05"),
        ("2024-03-05 10:00:00", "2024-03-05"),
        ("2024-03-05 Tue", "2024-03-05"),
        ("2024-03-05 at 10:00", "2024-03-05"),
        ("2024 年 3 月 5 日", "2024-03-05"),
        ("0001-01-01T00:00:00Z", ""),
        ("2024/3/5", "2024-03-05"),
        ("２０２４年３月", "2024-03"),
        ("20240305", "2024-03-05"),
        ("2024-00-00", "2024"),
        ("5 March 2024", "2024-03-05"),
        ("2024 Mar 5", "2024-03-05"),
        ("March 2024", "2024-03"),
        ("25/03/2024", "2024-03-25"),
        ("01/02/2024", "2024"),
        ("Spring 2024", "2024"),
        ("45356", "2024-03-05"),
        ("01/Mar/24 9:15 AM", "2024-03-01"),
        ("Mon 25/03/2024", "2024-03-25"),
        ("31/02/2024", "2024"),
        ("1709283600", "2024-03-01"),
        ("1709283600.000200", "2024-03-01"),
        ("1709283600000000000", "2024-03-01"),
        ("令和6年3月1日", "2024-03-01"),
        ("令和元年五月二十一日", "2019-05-21"),
        ("平成31年4月", "2019-04"),
        ("R6.3.1", "2024-03-01"),
        ("2024년 3월 1일", "2024-03-01"),
        ("soon", ""),
    ],
)
def test_only_what_is_certain(written, expected):
    assert iso_date(written) == expected


@pytest.mark.parametrize(
    ("column", "day_first", "first"),
    [
        (["01/03/2024", "25/03/2024"], None, "2024-03-01"),
        (["1/3/2024 2:00 PM", "3/25/2024 9:00 AM", "soon"], None, "2024-01-03"),
        (["01.03.24", "25.03.24"], None, "2024-03-01"),
        (["24/03/01", "24/03/25"], None, "2024-03-01"),
        (["01/03/2024", "02/03/2024"], None, "2024"),
        (["01/03/2024", "02/03/2024"], True, "2024-03-01"),
        (["01/03/24", "02/03/24"], False, "2024-01-03"),
        (["01/03/2024", "25/03/2024", "03/25/2024"], None, "2024"),
        (["01/03/2024", "03/25/2024", *(f"{day}/03/2024" for day in range(10, 32))], None, "2024-03-01"),
        (["1950", "12", "340", "7.5"], None, ""),
    ],
)
def test_the_whole_column_settles_a_date(column, day_first, first):
    assert column_dates(column, day_first)[column[0]] == first


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789-/.: TMarch年令和十R", max_size=24))
def test_any_text_gives_a_date_or_nothing(written):
    assert re.fullmatch(r"(\d{4}(-\d\d){0,2})?", iso_date(written))
