"""Finds the rows of a table that are no data: further headers under the first, and totals."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import zip_longest
from typing import Any

from generator.sources.formats.values import NO_VALUE, cell_text, folded

Rows = Sequence[Sequence[Any]]

_FURTHER_HEADERS = 3
_SAMPLED_ROWS = 200
_USUAL = 0.9  # of a column's cells
_FIGURE_CHARACTERS, _LABEL_CHARACTERS = 40, 60
_ENOUGH_SIGNS = 2
_FULL_STOPS = (".", "。", "!")
_UNIT = re.compile(r"\W+|[(\[].{1,20}[)\]]")
_TOTAL = re.compile(
    r"(?:(?:grand|overall) )?totals?(?: (?:count|rows|records|responses|results?|general))?"
    r"|(?P<part>sub[ -]?total|小計)"
    r"|合計|総計|総合計|gesamt(?:summe|ergebnis)?|summe"
    r"|(?P<word>sum|count|average|mean|median|計|平均|件数|durchschnitt)"
)
_LABEL = re.compile(r"\W*+([^\d(:*]*+)(?:[\W\d]*+(?<=[\d ])[^\d\s]{0,12})?\W*")  # as in "Total (16 rows):"


def further_headers(header: Sequence[str], rows: Rows) -> int:
    """How many of the first rows describe the columns, as the questions and codes of a survey's export do.

    Such a row has no cell like those under it, and several that could only be labels.
    """
    count = max(min(_FURTHER_HEADERS, len(rows) - 2), 0)
    texts = [list(map(_text, row)) for row in rows[:_SAMPLED_ROWS]]
    columns = list(zip_longest(*texts[count:], fillvalue=""))
    return next((i for i, row in enumerate(texts[:count]) if not _is_header(row, header, columns)), count)


def _is_header(row: Sequence[str], header: Sequence[str], columns: Sequence[Sequence[str]]) -> bool:
    signs, gaps, units, over_figures = 0, [], 0, set()
    for place, (cell, name, column) in enumerate(zip(row, header, columns, strict=False)):
        filled = Counter(value for value in column if value and not NO_VALUE.fullmatch(value))
        has_figures = (
            filled.total() > 1 and sum(map(_is_figure, filled.elements())) >= _USUAL * filled.total()
        )
        is_option = len(filled) == 1 and filled.total() < len(column)  # Those who chose it repeat its label.
        if not cell:
            gaps += [place] * (has_figures and filled.total() == len(column))
        elif (cell in filled and not is_option) or (has_figures and _is_figure(cell)):
            return False
        elif has_figures and _UNIT.fullmatch(cell):
            units += 1
        elif not NO_VALUE.fullmatch(cell):
            is_closed = has_figures or 0 < 2 * len(filled) <= filled.total()
            is_code = cell.startswith('{"') and bool(filled) and not any(one[0] == "{" for one in filled)
            is_question = is_closed and cell.endswith("?")
            signs += is_code + is_question + (folded(cell) == folded(name))
            over_figures |= {cell} if has_figures else set()
    # A sentence is more likely somebody's answer than a label, so its row needs one more sign.
    has_sentence = any(cell.endswith(_FULL_STOPS) for cell in row)
    # Where a second header labels only the questions, it leaves the ids and times before them empty.
    if gaps[:1] == [0] and not has_sentence and 0 < max(map(len, row)) <= _LABEL_CHARACTERS:
        signs += len(gaps) // 2 + len(over_figures)
    elif not _has_own_text(row, columns):
        signs += len(over_figures)  # A word such as "pending" in several columns labels none of them.
    return signs >= _ENOUGH_SIGNS + has_sentence or 0 < units == sum(map(bool, row))


def _has_own_text(row: Sequence[str], columns: Sequence[Sequence[str]]) -> bool:
    """Whether the row's cell in the wordiest column reads like the others there, and not like their label."""
    cell, column = max(
        zip(row, columns, strict=False),
        key=lambda pair: sum(map(str.isalpha, "".join(pair[1]))),
        default=("", ()),
    )
    lengths = sorted(map(len, filter(None, column))) or [0]
    is_long = len(cell) >= min(lengths[len(lengths) // 4], _LABEL_CHARACTERS // 2)
    return cell.endswith(_FULL_STOPS) or (is_long and not cell.endswith(("?", ":")))


def totals(rows: Rows, worded: Collection[int]) -> set[int]:
    """The rows that hold a word such as "Total", and then only figures.

    In the `worded` columns, those of the title and the text, that may be all that somebody wrote. So a row
    that fills one counts only at the table's end, and a word such as "Average" only under a total.
    """
    found: set[int] = set()
    doubtful: dict[int, bool] = {}  # for each such row, whether its word can only mean a total
    for number, row in enumerate(rows):
        place, label = next(((i, text) for i, cell in enumerate(row) if (text := _text(cell))), (0, ""))
        words = len(label) <= _LABEL_CHARACTERS and _LABEL.fullmatch(label.casefold())
        word = words and _TOTAL.fullmatch(words[1].strip())
        if word and all(map(_is_amount, map(_text, row[place + 1 :]))):
            if word["part"] or not any(_text(row[at]) for at in worded if at < len(row)):
                found.add(number)
            elif len(row) > 1:
                doubtful[number] = not word["word"]
    end = len(rows)
    while end - 1 in doubtful or end - 1 in found:
        end -= 1
    first = next((number for number in range(end, len(rows)) if doubtful.get(number, True)), len(rows))
    return found | set(range(first, len(rows))) if end else set()


def _text(cell: Any) -> str:
    """Only the ends of a long cell are needed, and a list is no label."""
    text = "[]" if not isinstance(cell, str) and hasattr(cell, "__len__") else cell_text(cell)
    ends = (
        text if len(text) <= 2 * _LABEL_CHARACTERS else text[:_LABEL_CHARACTERS] + text[-_LABEL_CHARACTERS:]
    )
    return unicodedata.normalize("NFKC", ends).strip()


def _is_figure(text: str) -> bool:
    """A number, a date or a code such as "R_17"."""
    digits, letters = sum(map(str.isdigit, text)), sum(map(str.isalpha, text))
    return len(text) <= _FIGURE_CHARACTERS and digits >= max(letters, 1)


def _is_amount(text: str) -> bool:
    """A total has no date, so that tells it from a row of data."""
    return not text or bool(NO_VALUE.fullmatch(text) or re.fullmatch(r"\W{0,3}\d[\d,.' ]*\D{0,12}|=.*", text))
