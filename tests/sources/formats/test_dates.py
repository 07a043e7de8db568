import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generator.sources.formats.dates import iso_date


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
        ("soon", ""),
    ],
)
def test_only_what_is_certain(written, expected):
    assert iso_date(written) == expected


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789-/.: TMarch年", max_size=24))
def test_any_text_gives_a_date_or_nothing(written):
    assert re.fullmatch(r"(\d{4}(-\d\d){0,2})?", iso_date(written))
