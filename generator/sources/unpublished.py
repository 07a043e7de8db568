"""The marks by which an author says that a document is not for publishing: in front matter, or in a row.

Each function returns the reason, or an empty string for a published document. Dates are compared with the
present, so no answer may be cached.
"""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any

from generator.sources.formats.dates import iso_date
from generator.sources.formats.markup.front_matter import shown_properties
from generator.sources.formats.tables.hidden_cells import HiddenRow
from generator.sources.formats.values import cell_text, folded

Fields = Mapping[str, str]

DRAFT, PRIVATE, UNLISTED, NOINDEX = "draft", "private", "unlisted", "noindex"
FUTURE, EXPIRED = "dated in the future", "expired"
GIT_IGNORED, EXCLUDED = "ignored by .gitignore", "excluded by its site's settings"

YES, NO = frozenset({"true", "yes", "on", "1"}), frozenset({"false", "no", "off", "0"})
STATUS_KEYS = ("status", "poststatus", "visibility", "ステータス", "公開状態")
STATUSES = {
    **dict.fromkeys(("draft", "auto-draft", "unpublished", "trash", "下書き"), DRAFT),
    **dict.fromkeys(("private", "非公開"), PRIVATE),
    **dict.fromkeys(("hidden", "unlisted", "限定公開"), UNLISTED),
}
# These statuses mean that a post is unpublished, but not that a ticket or a paper is.
POST_STATUSES = {**STATUSES, "pending": DRAFT, "skip": DRAFT, "future": FUTURE, "scheduled": FUTURE}
IF_YES = {
    **dict.fromkeys(("draft", "isdraft", "unpublished", "下書き"), DRAFT),
    **dict.fromkeys(("private", "isprivate", "非公開"), PRIVATE),
    **dict.fromkeys(("hidden", "unlisted"), UNLISTED),
}
IF_NO = {"published": DRAFT, "ispublished": DRAFT, "publish": DRAFT, "public": PRIVATE}


def _meaning(values: frozenset[str], reason: str) -> dict[str, str]:
    return dict.fromkeys(values, reason)


# This gives the reason for each key and value of front matter.
_MARKS: dict[str, Mapping[str, str]] = {
    **dict.fromkeys(STATUS_KEYS, POST_STATUSES),
    **{key: _meaning(YES, reason) for key, reason in IF_YES.items()},
    **{key: _meaning(NO, reason) for key, reason in IF_NO.items()},
    **dict.fromkeys(("dgpublish", "permalink", "render"), _meaning(NO, DRAFT)),
    **dict.fromkeys(("headless", "eleventyexcludefromcollections"), _meaning(YES, UNLISTED)),
    **dict.fromkeys(("build.render", "build.list"), _meaning(NO | {"never", "link"}, UNLISTED)),
    **dict.fromkeys(("noindex", "robotsnoindex", "search.exclude"), _meaning(YES, NOINDEX)),
    **dict.fromkeys(("insearchindex", "search"), _meaning(NO, NOINDEX)),
    "nosearch": _meaning(YES | {""}, NOINDEX),
}
_TAGS = {"draft": DRAFT, "private": PRIVATE}
_TAGGED_DRAFT = "tagged as a draft, which `draft: false` overrides"
_UNFINISHED = {*_TAGS, "wip", "todo"}
# Beside these tags a draft is a league's choice of players. Beside the others it is that, a beer or
# conscription only if the post also speaks of one.
_LEAGUES = {"afl", "cfl", "kbo", "mlb", "mls", "nba", "nfl", "nhl", "npb", "nwsl", "pwhl", "wnba"}
_FIELDS_WITH_DRAFTS = {
    *("sport", "sports", "baseball", "basketball", "football", "hockey", "soccer"),
    *("beer", "brewing", "conscription", "military"),
}
# A site generator that chooses these dates in its own way gives them under these keys.
START, END = ":start", ":end"
_PUBLISHING_DATES = (START, "publishdate", "pubdate", "published", "date")  # in Hugo's order
_EXPIRY_DATES = (END, "expirydate", "unpublishdate")
_CRAWLER = re.compile(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:(.*)")

_NOTE_TOOLS = (".obsidian", "logseq", ".foam", ".zk", "dendron.yml")
# Some tools publish only the notes that have a key. Each key stands with the sign of its tool.
_OPT_IN = {
    "dgpublish": ".obsidian",
    "publish": ".obsidian",
    "share": ".obsidian/plugins/obsidian-mkdocs-publisher",
    "public": "logseq/config.edn",
}
_DIGITAL_GARDEN_NOTES = 3  # No other tool uses `dg-publish`, so this many notes with it are a sign too.
_ALL_PAGES_PUBLIC = re.compile(rb"^[^;\n]*all-pages-public\?\s+true", re.MULTILINE)

_PASSWORD_COLUMN = "postpassword"
_COLUMNS = {*STATUS_KEYS, *IF_YES, *IF_NO, _PASSWORD_COLUMN}


def word(value: str) -> str:
    return value.partition("#")[0].strip().casefold()


def reason_in(fields: Fields, subjects: Collection[str] = ()) -> str:
    """Follows the common site generators and note tools. The tags in `subjects` may be mere subjects."""
    for key, value in fields.items():
        if key in _MARKS and (reason := _MARKS[key].get(word(value))):
            return reason
    if fields.get("password") and word(fields["password"]) not in (*NO, "null", "~"):
        return PRIVATE
    if is_noindex(fields.get("robots", "")):
        return NOINDEX
    return _by_tags(fields, subjects) or _by_dates(fields)


def is_noindex(robots: str) -> bool:
    """Reads a robots meta tag or an X-Robots-Tag header, in which `name:` addresses one crawler."""
    crawler = "somsite"
    for directive in re.split(r"[,;]", robots.lower()):
        if addressed := _CRAWLER.match(directive):
            crawler, directive = addressed.groups()
        if crawler == "somsite" and {"noindex", "none"} & set(directive.split()):
            return True
    return False


def _tags(fields: Fields) -> set[str]:
    """`:tags` are those of the text. The nested tags `status/draft` and `private/diary` count as marks."""
    written = ",".join(fields.get(key, "") for key in ("tags", "tag", ":tags")).lower()
    tags = (tag.strip(" #[]\"'") for tag in re.split(r"[;,]| #", written))
    return {re.sub(r"^(?:status/(draft|private)|(draft|private)/.*)$", r"\1\2", tag) for tag in tags} - {""}


def _by_tags(fields: Fields, subjects: Collection[str]) -> str:
    """A tag can be a subject only beside other subjects. `draft: false` always overrides its tag."""
    tags = _tags(fields)
    has_subjects = bool(tags - _UNFINISHED)
    marks = tags - set(subjects) if has_subjects else tags
    reasons = {**_TAGS, "draft": _TAGGED_DRAFT} if has_subjects else _TAGS
    return next((reasons[tag] for tag in _TAGS if tag in marks and word(fields.get(tag, "")) not in NO), "")


def _is_about_a_draft(fields: Fields, text: str) -> bool:
    """`[nfl, draft]` names a subject and `[essay, draft]` a state. In doubt it is the state."""
    tags = _tags(fields)
    words = {part for tag in tags for part in re.split(r"\W+", tag)}
    is_subject = words & _LEAGUES or (words & _FIELDS_WITH_DRAFTS and re.search(r"(?i)(?<![\w#])draft", text))
    return bool(is_subject) and tags & _UNFINISHED == {"draft"}


def _by_dates(fields: Fields) -> str:
    start, end = _first_date(fields, _PUBLISHING_DATES), _first_date(fields, _EXPIRY_DATES)
    if start and _is_ahead(start) and word(fields.get("buildfuture", "")) not in YES:
        return FUTURE
    return EXPIRED if end and not _is_ahead(end) else ""


def _first_date(fields: Fields, keys: tuple[str, ...]) -> str:
    return next((fields[key] for key in keys if key in fields and iso_date(fields[key])), "")


def _is_ahead(written: str) -> bool:
    """A time without a zone is taken to be in this computer's zone."""
    try:
        moment = datetime.fromisoformat(re.sub(r" (?=[+-]\d)", "", written.strip()))
    except ValueError:
        return iso_date(written) > date.today().isoformat()
    return moment > (datetime.now().astimezone() if moment.tzinfo else datetime.now())


def file_reasons(
    fronts: Mapping[Path, Fields], texts: Mapping[Path, str], folder: Path, generated: Collection[Path]
) -> dict[Path, str]:
    """Judges each file by its front matter. A known site generator builds those in `generated`."""
    above = {parent for path in fronts for parent in path.parents}
    vaults = {one for one in above if any(os.path.lexists(one / sign) for sign in _NOTE_TOOLS)}
    reasons = {}
    for path, front in fronts.items():
        is_subject = _is_about_a_draft(
            shown_properties(front) | dict(front), texts[path]
        ) and vaults.isdisjoint(path.parents)
        subjects = set(_TAGS) if path in generated else {"draft"} if is_subject else set()
        # Jekyll dates a post by its name.
        dated = {"date": path.name[: len("YYYY-MM-DD")]} if "_posts" in path.parts else {}
        reasons[path] = reason_in({**dated, **front}, subjects)
        if not reasons[path] and path not in generated:
            reasons[path] = _by_properties(shown_properties(front), subjects)
    if marked := {path for key in _OPT_IN for path in _opted_in(key, fronts, folder)}:
        reasons |= {path: reasons[path] or "not marked for publishing" for path in fronts.keys() - marked}
    return reasons


def _by_properties(properties: Fields, subjects: Collection[str]) -> str:
    """The lines under a note's heading were a row of a database, so they are judged as a row is."""
    values = {key: value.casefold() for key, value in properties.items() if key in _COLUMNS and value}
    marks = (_meanings(key, {value}).get(value, "") for key, value in values.items())
    return next(filter(None, marks), "") or _by_tags(properties, subjects)


def _opted_in(key: str, fronts: Mapping[Path, Fields], folder: Path) -> list[Path]:
    """Returns the notes that have the key, if the folder belongs to a tool that publishes only those."""
    marked = [path for path, front in fronts.items() if word(front.get(key, "")) in YES]
    if not marked or (key == "dgpublish" and len(marked) >= _DIGITAL_GARDEN_NOTES):
        return marked
    sign = next(filter(Path.exists, (above / _OPT_IN[key] for above in (folder, *folder.parents))), None)
    return marked if sign and not (sign.is_file() and _ALL_PAGES_PUBLIC.search(sign.read_bytes())) else []


class RowMarks:
    """Judges the rows of a table. Its columns may be about anything, so fewer marks count than in a file.

    It sees every row before it judges any, since the meaning of a column shows in all its values.
    """

    def __init__(self, header: Sequence[str]) -> None:
        self.columns = {place: key for place, name in enumerate(header) if (key := folded(name)) in _COLUMNS}
        self._values: dict[int, list[str]] = {place: [] for place in self.columns}
        self._hidden: list[str] = []

    def add(self, row: Sequence[Any]) -> None:
        self._hidden.append("hidden row" if isinstance(row, HiddenRow) else "")
        for place, values in self._values.items():
            values.append(cell_text(row[place]).strip().casefold() if place < len(row) else "")

    def reasons(self) -> list[str]:
        """Returns the reason for each row, in the order in which they were added."""
        reasons = self._hidden
        for place, values in self._values.items():
            meanings = _meanings(self.columns[place], set(values) - {""})
            reasons = [old or meanings.get(value, "") for old, value in zip(reasons, values, strict=True)]
        return reasons


def _meanings(key: str, values: set[str]) -> Mapping[str, str]:
    if key == _PASSWORD_COLUMN:
        return dict.fromkeys(values, PRIVATE)
    if key in STATUS_KEYS:
        is_wordpress = key == "poststatus" or "publish" in values
        return POST_STATUSES if is_wordpress else STATUSES
    # Among other numbers, a 1 under `draft` is a count and not a yes.
    counts = {"0", "1"} if any(value.isdigit() for value in values - {"0", "1"}) else set()
    if key in IF_YES:
        return dict.fromkeys((YES | {"x", "y", "✓", key}) - counts, IF_YES[key])
    return dict.fromkeys((NO | {"n"}) - counts, IF_NO[key])
