"""Aozora Bunko's text format: a title and an author, a legend, the annotated text, and a colophon.

The `aozora` package has no wheels for ARM Linux or Intel Macs, and takes quadratic time on a long book.
"""

import re
from contextlib import suppress
from typing import Any

from generator.sources.formats.markup.front_matter import split_front_matter
from generator.sources.formats.outlines import FOLLOWING_CHARACTERS

_LEGEND_TITLE = "テキスト中に現れる記号について"
_LEGEND = re.compile(rf"^-{{10,}}\n+[【《]{_LEGEND_TITLE}.*?^-{{10,}}$", re.MULTILINE | re.DOTALL)
_COLOPHON = re.compile(r"^(?:底本[：:]|［＃本文終わり］)", re.MULTILINE)
_NOTE = re.compile(r"［＃(?:[^［］\n]|［[^［］\n]*+］)*+］")
_RUBY = re.compile(r"《[^《》\n]*+》|｜(?=[^｜《\n]*+《)")
_RARE_CHARACTER = re.compile(r"※(［＃[^［］\n]*+］)")
_HEADING = re.compile(
    r"［＃「(?P<named>[^\n]{1,200}?)」は(?:同行|窓)?(?P<size>[大中小])見出し］"
    r"|［＃(?:ここから|同行|窓)?(?P<opened>[大中小])見出し］(?P<enclosed>(?s:.{1,400}?))［＃[^］\n]{0,6}見出し終わり］"
)
_HEADER_LINES = 6
_HELPER = re.compile(r"(?:訳|編|校訂)$")


def is_aozora(text: str) -> bool:
    """A text with front matter is left to the reader that can tell whether it is a draft."""
    has_marks = _NOTE.search(text) or _LEGEND_TITLE in text or ("底本：" in text and "入力：" in text)
    return bool(has_marks) and not split_front_matter(text, is_markup=False)[0]


def read_aozora(text: str) -> dict[str, Any]:
    """The header is the title, any subtitles, the author, and then any translator or editor."""
    text = "\n".join(map(str.rstrip, text.strip().splitlines()))
    header, _, body = _LEGEND.sub("\n", text, count=1).partition("\n\n")
    lines = [line.strip() for line in _plain(header).split("\n")]
    if len(lines) > _HEADER_LINES or not body or _HEADING.search(header) or header.endswith(("。", "」")):
        lines, body = [], f"{header}\n\n{body}"
    while len(lines) > 2 and _HELPER.search(lines[-1]):
        lines.pop()
    body = _COLOPHON.split(body)[0]
    outline = [
        (
            " ".join(_plain(match["named"] or match["enclosed"]).split()),
            1 + "大中小".index(match["size"] or match["opened"]),
            "",
            _plain(body[match.end() : match.end() + 2 * FOLLOWING_CHARACTERS]),
        )
        for match in _HEADING.finditer(body)
    ]
    author = lines.pop() if len(lines) > 1 else ""
    return {"title": " ".join(lines), "text": _plain(body), "front": {"author": author}, "outline": outline}


def _plain(text: str) -> str:
    return _RUBY.sub("", _NOTE.sub("", _RARE_CHARACTER.sub(_rare_character, text)))


def _rare_character(note: re.Match[str]) -> str:
    """A character that Shift_JIS lacks is described, with its code in Unicode or JIS X 0213 if it has one."""
    with suppress(ValueError):
        if code := re.search(r"U\+([\dA-F]{4,5})", note[1]):
            return chr(int(code[1], 16)).encode().decode()
        if code := re.search(r"(?<!\d)([12])-(\d\d?)-(\d\d?)", note[1]):
            row_and_cell = bytes(0xA0 + int(number) for number in code.groups()[1:])
            return (b"\x8f" * (code[1] == "2") + row_and_cell).decode("euc_jis_2004")
    return "〓"
