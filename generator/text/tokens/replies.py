"""Divides a post or a mail into its author's own words and the rest: quotations, and the signature.

The libraries for this expect a reply above one quotation. Posts and mailing lists answer between the lines.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import compress, groupby
from operator import itemgetter
from typing import NamedTuple

from generator.documents import MEMBER_BREAK

_REPLY_TITLE = re.compile(r"(?i)\s*(?:\[[^]]{1,40}\]\s*)?(?:re|aw|sv|回复)(?:\[\d+\])?\s?[:：]")
_QUOTED = re.compile(r"[ \t]{0,8}(?:[A-Za-z]{1,4}|[|:#] ?)?[>＞](?!= ?\d|[_.]<)|:(?:\s|$)")
_OTHER_QUOTE_MARKS = tuple(":|#%})]=+*$")  # They count only under an attribution.
_OMISSION = re.compile(r"\s*(?:[\[<][^]>]{0,60}[]>]|[. …]+)")  # such as "[snip]"
_MARKS = re.compile(r"^[ \t>＞|:]+", re.MULTILINE)
_ALPHANUMERIC = re.compile(r"[^\W_]")
_PROMPT = ">>> "
_WROTE = re.compile(
    r"(?:\b(?:writes|wrote|said|says|schrieb|schreef|skrev|a écrit|escribió|escreveu|ha scritto|пишет"
    r"|написал)|写道|書きました|작성|\d:\d\d\b.*@).{0,80}[:：]$|\b(?:writes|wrote)\W{0,4}$"
)
_ATTRIBUTION_START = re.compile(r"In (?:article|message|<)|(?:On|Am|Le|El|Il|Em|Op|Den) ")
_SENDER = re.compile(r"\w@\w|\d:\d\d\b|^\s*In (?:article |message )?<")
_DIVIDER = re.compile(
    r"(?i)\s*-{2,} ?(?:original message|reply message|ursprüngliche nachricht|message d'origine"
    r"|mensaje original|messaggio originale|mensagem original|元のメッセージ|原始邮件) ?-{2,}"
)
_FROM = re.compile(r"\*?(?:From|Von|De|Da|Van|差出人|发件人) ?[:：]")
_HEADER = re.compile(
    r"\*?(?:Sent|Date|To|Cc|Subject|Gesendet|An|Betreff|Envoyé|À|Objet|Enviado|Para|Asunto"
    r"|送信日時|宛先|件名|发送时间|收件人|主题) ?[:：]"
)
_MAY_START_HISTORY = re.compile(rf"\s*+--|On |{_FROM.pattern}")
_FORWARDED = re.compile(r"(?i)forwarded|weitergeleitet|transféré|reenviado|転送")
_DASHES = r"-- ?|Sent from my [\w ]{1,30}|Get Outlook for \w+"
_FAREWELL = (
    r"(?i:(?:best |kind |warm |many |with |yours ){0,2}(?:regards|wishes|thanks|sincerely|cheers|best,)"
    r"|thank you|thanks in advance|(?:mit freundlichen|viele|beste) grüßen?|cordialement|saludos)[,.!]?"
)
_SIGNATURE_START, _CLOSING = re.compile(_DASHES), re.compile(_FAREWELL)
_DELIMITER = "-- "
_POSTSCRIPT = re.compile(r"\s*P\.?S\b")
_CAPITALISED = r"[^\W\da-z][\w.'’-]*+"
_NAME = re.compile(rf"[-\s]*+{_CAPITALISED}(?: {_CAPITALISED}){{0,3}}(?:[,|].*)?(?<![a-z]{{3}}\.)(?<![?!])")
_RULE = re.compile(r"---|.{0,3}[-=*_~#+]{10}[-=*_~#+ ]*+.{0,3}")
_SIGNATURE_LINES, _FEW_LINES, _SHORT_LINE = 20, 10, 100
_LONGEST_ATTRIBUTION = 250
# A quick test, which spares other documents the work on each line.
_MAY_BE_MESSAGE = re.compile(
    rf"\n(?:[^\n>＞]{{0,12}}+[>＞]|[ \t]*+(?:[:|]|--|{_FROM.pattern}|{_ATTRIBUTION_START.pattern}"
    rf"|(?:{_DASHES}|{_FAREWELL})[ \t\r]*+$))|wr(?:ites|ote):",
    re.MULTILINE,
)


class Message(NamedTuple):
    own: str
    rest: str = ""


class _Part(Enum):
    OWN = auto()
    QUOTED = auto()
    FRAME = auto()  # attribution lines, the headers of a quoted mail, and the signature


def divided(title: str, text: str) -> Message:
    """Other prose is all its author's own, and so is a quotation that stands alone."""
    if not _MAY_BE_MESSAGE.search(f"\n{text}"):
        return Message(text)
    if MEMBER_BREAK in text:  # One member's signature does not end a group.
        messages = [divided(member.partition("\n")[0], member) for member in text.split(MEMBER_BREAK)]
        return Message(*("\n\n".join(filter(None, parts)) for parts in zip(*messages, strict=True)))
    lines = [line if line == _DELIMITER else line.rstrip() for line in text.splitlines()]
    parts = [_Part.OWN] * len(lines)
    is_reply = bool(_REPLY_TITLE.match(title))
    end = _history_start(lines, is_reply=is_reply)
    is_reply |= end < len(lines)
    for i in range(end, len(lines)):
        is_frame = i == end or _FROM.match(lines[i]) or _HEADER.match(lines[i])
        parts[i] = _Part.FRAME if is_frame else _Part.QUOTED
    quotes = _quotations(lines[:end], is_reply=is_reply)
    for i, part in quotes.items():
        parts[i] = part
    written = [i for i in range(end) if lines[i] and i not in quotes]
    for i in written[_signature_start([lines[i] for i in written], is_message=is_reply or bool(quotes)) :]:
        parts[i] = _Part.FRAME
    return _joined(lines, parts) or Message(text)


def _joined(lines: list[str], parts: list[_Part]) -> Message | None:
    """Gives nothing where no words would be set aside, or none would be left."""
    runs = groupby(zip(lines, parts, strict=True), key=itemgetter(1))
    passages = [(part, "\n".join(map(itemgetter(0), run)).strip("\n")) for part, run in runs]
    has_words = {part for part, passage in passages if _ALPHANUMERIC.search(passage)}
    if not has_words or has_words in ({_Part.OWN}, {_Part.FRAME}):
        return None
    kept = _Part.OWN if _Part.OWN in has_words else _Part.QUOTED
    own, rest = list[str](), list[str]()
    # An empty line stands for what is left out, so that no sentence runs across it.
    for part, passage in passages:
        own_or_rest = own if part is kept else rest
        own_or_rest.append(_MARKS.sub("", passage) if part is _Part.QUOTED else passage)
    return Message(*("\n\n".join(filter(None, each)) for each in (own, rest)))


def _history_start(lines: list[str], *, is_reply: bool) -> int:
    """Finds the line from which on a mail repeats earlier ones without marking each of their lines."""
    for i, line in compress(enumerate(lines), map(_MAY_START_HISTORY.match, lines)):
        if _DIVIDER.match(line) and not _is_marked(lines, i):
            return i
        if i and _FROM.match(line) and sum(bool(_HEADER.match(each)) for each in lines[i + 1 : i + 5]) > 1:
            # What is forwarded is the message itself.
            return len(lines) if _FORWARDED.search(" ".join(lines[max(i - 2, 0) : i])) else i
        is_dated = i and line.startswith("On ") and _is_attribution(line)
        if is_dated and (is_reply or _SENDER.search(line)) and not _is_marked(lines, i):
            return i
    return len(lines)


def _is_marked(lines: list[str], introduction: int) -> bool:
    following = next(filter(None, lines[introduction + 1 : introduction + 4]), "")
    return bool(_QUOTED.match(following)) or following.startswith(_OTHER_QUOTE_MARKS)


def _is_attribution(line: str) -> bool:
    # The patterns are slow, and nearly all lines can be ruled out by their end.
    may_be = line.endswith((":", "：")) or "wr" in line[-10:] or "--" in line
    return may_be and len(line) <= _LONGEST_ATTRIBUTION and bool(_WROTE.search(line) or _DIVIDER.match(line))


def _quotations(lines: list[str], *, is_reply: bool) -> dict[int, _Part]:
    """Gives the quoted lines and their attributions, or none if they are only block quotes in prose."""
    found: dict[int, _Part] = {}
    filled = [i for i, line in enumerate(lines) if line]
    marks: set[str] = set()
    for i, after in zip(filled, [*filled[1:], *filled[-1:]], strict=True):
        if not _is_attribution(lines[i]) or _QUOTED.match(lines[i]):
            continue
        first = _attribution_start(lines, i)
        opens, has_sender = first == filled[0], bool(_SENDER.search(" ".join(lines[first : i + 1])))
        if _is_marked(lines, i) or (opens and (is_reply or has_sender)):
            found |= dict.fromkeys(range(first, i + 1), _Part.FRAME)
            marks |= {lines[after][0]} & set(_OTHER_QUOTE_MARKS)
            is_reply |= has_sender
            if _QUOTED.match(lines[after]):
                is_reply |= opens or after == i + 1 or lines[first].startswith("On ")
    for run in _marked_runs(lines, marks):
        is_introduced = run[0] - 1 in found or run[0] - 2 in found
        if is_introduced or not all(lines[i].startswith(_PROMPT) for i in run):
            found |= dict.fromkeys(run, _Part.QUOTED)
    if not (found and (is_reply or found.get(filled[0]) is _Part.QUOTED)):
        return {}
    return {i: _Part.FRAME for i in filled if i not in found and _OMISSION.fullmatch(lines[i])} | found


def _attribution_start(lines: list[str], last: int) -> int:
    """A long attribution is wrapped over up to three lines."""
    for i in range(last, max(last - 3, -1), -1):
        if not lines[i] or (i < last and _is_attribution(lines[i])):
            break
        if _ATTRIBUTION_START.match(lines[i].lstrip()) and (
            i == last or not lines[i].endswith((".", "!", "?"))
        ):
            return i
    return last


def _marked_runs(lines: list[str], marks: set[str]) -> Iterator[list[int]]:
    """Gives each run of lines that open with a quotation's mark, outside fenced code."""
    marked, in_code = [], False
    for line, quoted in zip(lines, map(_QUOTED.match, lines), strict=True):
        in_code ^= line[:3] == "```"
        marked.append(not in_code and (quoted is not None or line[:1] in marks))
    return (list(run) for is_marked, run in groupby(range(len(lines)), marked.__getitem__) if is_marked)


def _signature_start(lines: list[str], *, is_message: bool) -> int:
    """A signature is the last few lines: from dashes on, or from a farewell that a name follows."""
    last = range(max(len(lines) - _SIGNATURE_LINES, 0), len(lines))
    for i in range(max([last.start, *(i for i in last if _POSTSCRIPT.match(lines[i]))]), len(lines)):
        line, rest = lines[i].strip(), lines[i + 1 :]
        if lines[i] == _DELIMITER or (i and _CLOSING.fullmatch(line) and all(map(_NAME.fullmatch, rest[:1]))):
            return i
        # Other dashes also divide prose, so they count only before very little.
        is_little = len(rest) <= _FEW_LINES and all(len(each) <= _SHORT_LINE for each in rest)
        if is_little and (_SIGNATURE_START.fullmatch(line) or (i and is_message and _RULE.fullmatch(line))):
            return i
    return len(lines)
