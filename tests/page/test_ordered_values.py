import pytest

from generator.facets.ordered_values import in_order


@pytest.mark.parametrize(
    "numbers",
    [
        {"5": 5, "4.0": 4, "0": 0, "-2": -2, "−3": -3, ".5": 0.5, "1e3": 1000, "N/A": None},
        {"0.14285714285714285": 1 / 7, "12.5%": 12.5},
        {"$1,299.50": 1299.5, "$20": 20},
        {"4,5": 4.5, "1.200": 1200, "3": 3},
        {"1 200 €": 1200, "3,50 €": 3.5},
        {"1 star": 1, "2 Stars": 2},
        {"4.0 out of 5 stars": 4, "1.0 out of 5 stars": 1},
        {"４/5": 4, "2/5": 2},
        {"★★☆☆☆": 2, "★★★★★": 5, "⭐️⭐️⭐️": 3, "★4": 4},
        {"1,000円": 1000, "980円": 980, "不明": None},
    ],
    ids=" ".join,
)
def test_numbers_are_read_as_people_write_them(numbers):
    assert in_order(dict.fromkeys(numbers, 1)) == {"numbers": list(numbers.values())}


def test_dates_are_read():
    dates = {"2024/1/5": "2024-01-05", "2023年4月": "2023-04", "2022-03-01T10:00": "2022-03-01", "-": None}
    assert in_order(dict.fromkeys(dates, 1)) == {"dates": list(dates.values())}


@pytest.mark.parametrize(
    "values",
    [
        ["desk1", "desk2"],
        ["01234", "02345"],
        ["1.2.3", "1.10.0"],
        ["5 kg", "300 g"],
        ["$5", "€7"],
        ["VAST 2019", "VAST 2020"],
        ["18-24", "25-34"],
        ["1234567890123456789", "1234567890123456788"],
        ["3", "3.0"],
        ["1", "2", "many"],
    ],
    ids=" ".join,
)
def test_other_values_stay_categories(values):
    assert in_order(dict.fromkeys(values, 1)) == {}


def test_a_stray_word_among_many_numbers_has_no_place():
    assert in_order({"1": 10, "ask Bo": 1, "2": 10}) == {"numbers": [1, None, 2]}
