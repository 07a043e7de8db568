"""The text and title of a PDF."""

import math
import re
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby
from statistics import median
from typing import Any

import pypdfium2

from generator import limits
from generator.sources.formats.dates import iso_date
from generator.sources.formats.decoding import UnreadableError

Line = tuple[str, int]  # with the height of its type

# What word processors put in place of a title.
_NO_TITLE = re.compile(
    r"^untitled|^Microsoft \w+ - |\.(docx?|pptx?|pdf|dvi|tex|indd|rtf|odt)$", re.IGNORECASE
)
_TITLE_CHARACTERS, _TITLE_LETTERS = 200, 3
_TITLE_WITHIN = 2500  # characters of the first page
_UPRIGHT = 0.8  # the cosine of a letter's angle; italics lean
_MARGIN_LINES = 2  # at the top and at the bottom of a page
_RUNNING_SHARE = 0.4  # of the pages: left and right ones may have different heads

_pdfium = threading.Lock()  # It crashes when two threads call it, even for different documents.


def read_pdf(data: bytes) -> dict[str, Any]:
    try:
        with _pdfium, closing(pypdfium2.PdfDocument(data)) as pdf:
            title, created = pdf.get_metadata_value("Title"), pdf.get_metadata_value("CreationDate")
            pages, opening = list(_pages(pdf)), _opening(pdf[0])
    except (pypdfium2.PdfiumError, UnicodeError):
        raise UnreadableError("a PDF that is damaged or needs a password") from None
    if not (lines := _without_running_lines(pages, _small_head(opening))):
        raise UnreadableError("a PDF without text, perhaps a scan")
    given = [] if not title.strip() or _NO_TITLE.search(title) else [title]
    title, *others = dict.fromkeys([*given, *_large_lines(opening), lines[0][:_TITLE_CHARACTERS]])
    date = iso_date(created.removeprefix("D:")[:8])
    return {"title": title, "other_titles": others[:1], "text": "\n".join(lines), "date": date}


def _pages(pdf: Any) -> Iterator[list[str]]:
    length = 0
    for page in pdf:
        with closing(page):
            text = page.get_textpage().get_text_range()
        yield list(filter(None, map(_unbroken, text.splitlines())))
        if (length := length + len(text)) > 2 * limits.DOCUMENT_CHARACTERS:
            break  # Already enough to be refused.


def _unbroken(line: str) -> str:
    """Removes the characters with which PDFium marks a word that was hyphenated at the end of a line."""
    return re.sub("[\x02\ufffe]", "", line).strip()


def _opening(page: Any) -> list[Line]:
    """The page's first upright lines. A rotated stamp in the margin would pass for the title."""
    text, raw = page.get_textpage(), pypdfium2.raw
    places = range(min(text.count_chars(), _TITLE_WITHIN))
    characters = [(chr(raw.FPDFText_GetUnicode(text, place)), place) for place in places]
    lines = []
    for _, run in groupby(characters, key=lambda character: character[0] in "\r\n"):
        letters = list(run)
        place = next((place for letter, place in letters[len(letters) // 2 :] if letter.isalnum()), None)
        if place is not None and math.cos(raw.FPDFText_GetCharAngle(text, place)) > _UPRIGHT:
            _, bottom, _, top = text.get_charbox(place, loose=True)
            line = "".join(letter for letter, _ in letters).encode("utf-16", "surrogatepass")
            lines.append((_unbroken(line.decode("utf-16", "replace")), round(top - bottom)))
    return lines


def _body_height(lines: Sequence[Line]) -> float:
    return median([height for line, height in lines for _ in line] or [0])


def _large_lines(lines: Sequence[Line]) -> list[str]:
    """Runs of lines in type larger than the text's, the largest first."""
    runs = [(" ".join(line for line, _ in run), height) for height, run in groupby(lines, lambda one: one[1])]
    body = _body_height(lines)
    large = [run for run in runs if run[1] > body and sum(map(str.isalpha, run[0])) >= _TITLE_LETTERS]
    return [line for line, _ in sorted(large, key=lambda run: -run[1]) if len(line) <= _TITLE_CHARACTERS]


def _small_head(lines: Sequence[Line]) -> set[str]:
    """The lines in small type above the title. Only this gives away the running head of a single page."""
    body, top = _body_height(lines), lines[: _MARGIN_LINES + 1]
    title = next((place for place, (_, height) in enumerate(top) if height > body), 0)
    return {line for line, height in top[:title] if height < body}


def _without_running_lines(pages: Sequence[list[str]], heads: set[str]) -> list[str]:
    """Drops headers and footers, which are the same on many pages apart from the page number."""

    def margins(page: list[str]) -> dict[int, str]:
        depth = min(_MARGIN_LINES, (len(page) - 1) // 2)
        places = (*range(depth), *range(len(page) - depth, len(page)))
        return {place: re.sub(r"\d+", "", page[place]).strip() for place in places}

    counts = Counter(line for page in pages for line in set(margins(page).values()))
    running = {line for line, count in counts.items() if count >= max(2, _RUNNING_SHARE * len(pages))}
    lines = []
    for page in pages:
        dropped = {place for place, line in margins(page).items() if line in running or page[place] in heads}
        lines += [line for place, line in enumerate(page) if place not in dropped]
    return lines
