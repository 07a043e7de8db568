"""The text, title and headings of a PDF."""

import math
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import accumulate, groupby, product
from statistics import median
from typing import Any

import pypdfium2

from generator import limits
from generator.sources.formats.dates import iso_date
from generator.sources.formats.decoding import UnreadableError
from generator.sources.formats.outlines import FOLLOWING_CHARACTERS, Row, letters

Line = tuple[str, int]  # with the height of its type
Entry = tuple[str, int, int]  # a heading's title, level and page

# What word processors put in place of a title.
_NO_TITLE = re.compile(
    r"^untitled|^Microsoft \w+ - |\.(docx?|pptx?|pdf|dvi|tex|indd|rtf|odt)$", re.IGNORECASE
)
_NUMBER = re.compile(r"(?:chapter|kapitel|appendix|part|第)?[a-z]?\d*章?")  # without its dots and spaces
_TITLE_CHARACTERS, _TITLE_LETTERS = 200, 3
_TITLE_WITHIN = 2500  # characters of the first page
_UPRIGHT = 0.8  # the cosine of a letter's angle; italics lean
_HEADING_HEIGHT = 1.15  # times that of the text
_FOLLOWING_LINES = 8
_MARGIN_LINES = 2  # at the top and at the bottom of a page
_RUNNING_SHARE = 0.4  # of the pages: left and right ones may have different heads

_pdfium = threading.Lock()  # It crashes when two threads call it, even for different documents.


def read_pdf(data: bytes) -> dict[str, Any]:
    try:
        with _pdfium, closing(pypdfium2.PdfDocument(data)) as pdf:
            title, created = pdf.get_metadata_value("Title"), pdf.get_metadata_value("CreationDate")
            bookmarks, opening = list(_bookmarks(pdf)), _opening(pdf[0])
            measured = list(_pages(pdf, measures=not bookmarks))
    except (pypdfium2.PdfiumError, UnicodeError):
        raise UnreadableError("a PDF that is damaged or needs a password") from None
    pages = _without_running_lines([[line for line, _ in page] for page in measured], _small_head(opening))
    if not (lines := [line for page in pages for line in page]):
        raise UnreadableError("a PDF without text, perhaps a scan")
    given = [] if not title.strip() or _NO_TITLE.search(title) else [title]
    title, *others = dict.fromkeys([*given, *_large_lines(opening), lines[0][:_TITLE_CHARACTERS]])
    date = iso_date(created.removeprefix("D:")[:8])
    outline = _outline(pages, bookmarks or _large_headings(measured, pages))
    text = "\n".join(lines)
    return {"title": title, "other_titles": others[:1], "text": text, "date": date, "outline": outline}


def _pages(pdf: Any, *, measures: bool) -> Iterator[list[Line]]:
    length = 0
    for page in pdf:
        with closing(page):
            characters = page.get_textpage()
            written = (text := characters.get_text_range()).splitlines(keepends=True)
            lines = zip(map(_unbroken, written), accumulate(map(len, written), initial=0), strict=False)
            yield [(line, _size(characters, start, line) if measures else 0) for line, start in lines if line]
        if (length := length + len(text)) > 2 * limits.DOCUMENT_CHARACTERS:
            break  # Already enough to be refused.


def _size(characters: Any, start: int, line: str) -> int:
    """The size of the type in the middle of a line. A letter's box would differ from font to font."""
    raw, matrix = pypdfium2.raw, pypdfium2.raw.FS_MATRIX()
    middle = next((at for at in range(len(line) // 2, len(line)) if line[at].isalnum()), 0)
    place = raw.FPDFText_GetCharIndexFromTextIndex(characters, start + middle)
    raw.FPDFText_GetMatrix(characters, place, matrix)
    return round(float(raw.FPDFText_GetFontSize(characters, place)) * math.hypot(matrix.c, matrix.d))


def _bookmarks(pdf: Any) -> Iterator[Entry]:
    for bookmark in pdf.get_toc():
        if (target := bookmark.get_dest()) and (page := target.get_index()) is not None:
            with suppress(UnicodeError):
                yield " ".join(bookmark.get_title().split()), bookmark.level + 1, page


def _large_headings(measured: Sequence[list[Line]], pages: Sequence[list[str]]) -> list[Entry]:
    """Without bookmarks, a heading is a run of lines in type larger than the text's."""
    uses: Counter[int] = Counter()
    for line, height in (line for page in measured for line in page):
        uses[height] += len(line)
    least, runs = _HEADING_HEIGHT * uses.most_common(1)[0][0], []
    for number, (page, kept) in enumerate(zip(measured, map(set, pages), strict=True)):
        for height, run in groupby((line for line in page if line[0] in kept), lambda line: line[1]):
            title = " ".join(line for line, _ in run)
            if height > least and len(title) <= _TITLE_CHARACTERS and sum(map(str.isalpha, title)) > 1:
                runs.append((title, height, number))
    heights = sorted({height for _, height, _ in runs}, reverse=True)
    return [(title, 1 + heights.index(height), number) for title, height, number in runs]


def _outline(pages: Sequence[list[str]], headings: Sequence[Entry]) -> list[Row]:
    """The start of each page, and the headings on it. One that its page does not show stands at the top."""
    lines, on_page = [line for page in pages for line in page], defaultdict(list)
    for title, level, number in headings:
        on_page[number].append((title, level))

    def row(title: str, level: int, number: int, line: int) -> Row:
        following = " ".join(lines[line : line + _FOLLOWING_LINES])[:FOLLOWING_CHARACTERS]
        return title, level, f"page={number + 1}", following

    rows = []
    for number, (page, top) in enumerate(zip(pages, accumulate(map(len, pages), initial=0), strict=False)):
        rows += [row("", 0, number, top)] * bool(page)
        keys, after = list(map(letters, page)) if number in on_page else [], 0
        for title, level in on_page[number]:
            if span := _lines_of(letters(title), keys, after):
                title, after = " ".join(page[span.start : span.stop]), span.stop
            rows.append(row(title, level, number, top + after))
    return rows


def _lines_of(title: str, lines: Sequence[str], start: int) -> range | None:
    """Finds the lines that spell the title, perhaps after a number that its bookmark lacks."""
    for end, count in product(range(start + 1, len(lines) + 1), (3, 2, 1)):
        spelt = "".join(lines[end - count : end]) if end - count >= start else ""
        if title and spelt.endswith(title) and _NUMBER.fullmatch(spelt.removesuffix(title)):
            return range(end - count, end)
    return None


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


def _without_running_lines(pages: Sequence[list[str]], heads: set[str]) -> list[list[str]]:
    """Drops headers and footers, which are the same on many pages apart from the page number."""

    def margins(page: list[str]) -> dict[int, str]:
        depth = min(_MARGIN_LINES, (len(page) - 1) // 2)
        places = (*range(depth), *range(len(page) - depth, len(page)))
        return {place: re.sub(r"\d+", "", page[place]).strip() for place in places}

    counts = Counter(line for page in pages for line in set(margins(page).values()))
    running = {line for line, count in counts.items() if count >= max(2, _RUNNING_SHARE * len(pages))}
    kept = []
    for page in pages:
        dropped = {place for place, line in margins(page).items() if line in running or page[place] in heads}
        kept.append([line for place, line in enumerate(page) if place not in dropped])
    return kept
