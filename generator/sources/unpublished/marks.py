"""Why a document's own fields say that it is unpublished. Dates depend on today, so no answer is cached."""

import re
from collections.abc import Mapping
from datetime import date, datetime

from generator.sources.formats.dates import iso_date

DRAFT, PRIVATE, UNLISTED, NOINDEX = "draft", "private", "unlisted", "noindex"
FUTURE, EXPIRED = "dated in the future", "expired"

YES, NO = frozenset({"true", "yes", "on", "1"}), frozenset({"false", "no", "off", "0"})
STATUS_KEYS = ("status", "poststatus", "visibility", "ステータス", "公開状態")
STATUSES = {
    **dict.fromkeys(("draft", "auto-draft", "unpublished", "trash", "下書き"), DRAFT),
    **dict.fromkeys(("private", "非公開"), PRIVATE),
    **dict.fromkeys(("hidden", "unlisted", "限定公開"), UNLISTED),
}
# Of a post these mean unpublished. Of a ticket or a paper they do not.
POST_STATUSES = {**STATUSES, "pending": DRAFT, "skip": DRAFT, "future": FUTURE, "scheduled": FUTURE}
IF_YES = {
    **dict.fromkeys(("draft", "isdraft", "unpublished", "下書き"), DRAFT),
    **dict.fromkeys(("private", "isprivate", "非公開"), PRIVATE),
    **dict.fromkeys(("hidden", "unlisted"), UNLISTED),
}
IF_NO = {"published": DRAFT, "ispublished": DRAFT, "publish": DRAFT, "public": PRIVATE}


def _meaning(values: frozenset[str], reason: str) -> dict[str, str]:
    return dict.fromkeys(values, reason)


# For each key, the reason that each value gives.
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
_PUBLISHING_DATES = ("publishdate", "pubdate", "published", "date")  # in Hugo's order
_EXPIRY_DATES = ("expirydate", "unpublishdate")
_CRAWLER = re.compile(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:(.*)")


def word(value: str) -> str:
    return value.partition("#")[0].strip().casefold()


def reason_in(fields: Mapping[str, str]) -> str:
    """By the conventions of the common site generators and note tools; empty for a published document."""
    for key, value in fields.items():
        if key in _MARKS and (reason := _MARKS[key].get(word(value))):
            return reason
    if fields.get("password") and word(fields["password"]) not in (*NO, "null", "~"):
        return PRIVATE
    return NOINDEX if is_noindex(fields.get("robots", "")) else _by_tags(fields) or _by_dates(fields)


def is_noindex(robots: str) -> bool:
    """Of a robots meta tag or an X-Robots-Tag header, in which `name:` addresses one crawler."""
    crawler = "somsite"
    for directive in re.split(r"[,;]", robots.lower()):
        if addressed := _CRAWLER.match(directive):
            crawler, directive = addressed.groups()
        if crawler == "somsite" and {"noindex", "none"} & set(directive.split()):
            return True
    return False


def _by_tags(fields: Mapping[str, str]) -> str:
    tags = (tag.strip(" #[]\"'") for tag in re.split(r"[;,]", fields.get("tags", "").lower()))
    return next((_TAGS[tag] for tag in tags if tag in _TAGS), "")


def _by_dates(fields: Mapping[str, str]) -> str:
    start, end = _first_date(fields, _PUBLISHING_DATES), _first_date(fields, _EXPIRY_DATES)
    if start and _is_ahead(start) and word(fields.get("buildfuture", "")) not in YES:
        return FUTURE
    return EXPIRED if end and not _is_ahead(end) else ""


def _first_date(fields: Mapping[str, str], keys: tuple[str, ...]) -> str:
    return next((fields[key] for key in keys if key in fields and iso_date(fields[key])), "")


def _is_ahead(written: str) -> bool:
    """A time without a zone is this computer's."""
    try:
        moment = datetime.fromisoformat(re.sub(r" (?=[+-]\d)", "", written.strip()))
    except ValueError:
        return iso_date(written) > date.today().isoformat()
    return moment > (datetime.now().astimezone() if moment.tzinfo else datetime.now())
