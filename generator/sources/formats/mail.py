"""Mail: the messages of an mbox file, or the one of an .eml file. Attachments are never read."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import parseaddr, parsedate_tz
from typing import Any

from generator.runtime.cache import digest
from generator.sources.formats.dates import iso_date
from generator.sources.formats.decoding import UnreadableError, decode, decode_plain
from generator.sources.formats.web.fragments import shown_tree, text_of_tree
from generator.sources.redaction import shown_name

# Some programs do not escape a "From " in a body, so the line must also have a time, and a header under it.
_SEPARATOR = re.compile(rb"^From (?:.{0,300}\d:\d\d.*|\S*[ \t]*)\n(?=[!-9;-~]+:)", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_MESSAGE_ID = re.compile(r"<[^<>\s]+>")
_REPLY = re.compile(r"(?i)^(\[[^]]{1,40}\]\s*)?(?:(?:re|aw|sv|回复)(?:\[\d+\])?\s?[:：]\s*)+")
_UUENCODED = re.compile(r"^begin [0-7]{3,4} .+\n(?:[ -`]*+\n)*+(?:end$)?", re.MULTILINE)  # an attachment
_DRAFT, _DELETED, _SPAM = "draft", "deleted mail", "spam"
# What mail programs call their folders, labels and keywords for such messages.
_MAILBOXES = {
    **dict.fromkeys(("draft", "drafts", "outbox", "unsent messages", "下書き", "entwürfe"), _DRAFT),
    **dict.fromkeys(("trash", "bin", "deleted items", "deleted messages"), _DELETED),
    **dict.fromkeys(("ゴミ箱", "ごみ箱", "削除済みアイテム", "papierkorb", "gelöschte elemente"), _DELETED),
    **dict.fromkeys(("spam", "junk", "junk email", "junk e-mail", "junk-e-mail", "迷惑メール"), _SPAM),
}
_EXPUNGED = re.compile(r"(?i)[\da-f]{3}[89a-f]")  # Thunderbird keeps a deleted message, and sets this bit.
_ID_DIGITS, _HEADER_CHARACTERS = 12, 2000


def read_mail(data: bytes) -> dict[str, Any]:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16", "replace").encode()
    data = re.sub(rb"\r\n?", b"\n", data.removeprefix(b"\xef\xbb\xbf")).lstrip()
    first, *others = _SEPARATOR.split(data) if data.startswith(b"From ") else [data]
    raws = [_ESCAPED_FROM.sub(rb"\1", one) for one in others] or [first]
    if not re.match(rb"[!-9;-~]+:", raws[0]):
        raise UnreadableError("no mail message")
    return {"messages": list(map(_message, raws))}


def _message(raw: bytes) -> dict[str, Any]:
    try:
        message = message_from_bytes(raw, policy=policy.default)
        return _read(message)
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError, UnreadableError):
        return {"key": digest(raw)[:_ID_DIGITS], "failure": "a mail message that is too malformed to read"}


def _read(message: EmailMessage) -> dict[str, Any]:
    headers = {name.lower(): value for name, value in message.raw_items()}

    def header(name: str) -> str:
        """The standard parsers of dates and addresses raise on what real programs write, so none is used."""
        written = " ".join(headers.get(name, "").split()).encode("utf-8", "surrogateescape")
        return decode_plain(written, "iso2022_jp_ext" if b"\x1b$" in written else None)

    def words(encoded: str) -> str:
        return str(policy.default.header_factory("subject", encoded[:_HEADER_CHARACTERS]))

    date, text, own = parsedate_tz(header("date")), _body(message), _MESSAGE_ID.findall(header("message-id"))
    name, address = parseaddr(header("from"))
    labels = [
        label.strip(' "') for label in words(header("x-gmail-labels") or header("x-keywords")).split(",")
    ]
    key = digest(*own[:1] or (header("subject"), header("date"), text))[:_ID_DIGITS]
    parents = _MESSAGE_ID.findall(f"{header('references')} {header('in-reply-to')}")
    is_draft = header("x-mozilla-draft-info") or header("x-uniform-type-identifier").endswith("mail-draft")
    marks = {
        _DELETED: _EXPUNGED.fullmatch(header("x-mozilla-status")) or "D" in header("x-status"),
        _DRAFT: is_draft or header("x-unsent") == "1" or "T" in header("x-status"),
        _SPAM: any(header(name).lower().startswith("yes") for name in ("x-spam-flag", "x-spam-status")),
        "private": header("sensitivity").lower() not in ("", "normal"),
    }
    reason = next((reason for reason, is_set in marks.items() if is_set), "")
    return {
        "key": key,
        "parents": [digest(parent)[:_ID_DIGITS] for parent in parents],
        "withheld": reason or mailbox_reason([*labels, *header("x-keywords").split()]),
        "title": words(header("subject")),
        "text": text,
        "date": iso_date("{}-{}-{}".format(*date) if date else header("date")),
        # A facet is published, so a sender is known by name, and never by a whole address.
        "front": {"from": words(name or address).partition("@")[0], "labels": "; ".join(labels)},
    }


def mailbox_reason(names: Iterable[str]) -> str:
    """Why a message in these folders, or with these labels, is withheld. It is empty if it is not."""
    keys = (name.lower().lstrip("$\\").removesuffix(".mbox") for name in names)
    return next(filter(None, map(_MAILBOXES.get, keys)), "")


def _body(part: Any) -> str:
    """Gives what a mail program shows. A part with a file name is an attachment, even if it is inline."""
    if part.is_attachment() or part.get_filename():
        return ""
    if part.get_content_type() in ("text/plain", "text/html"):
        return _text(part)
    parts = list(part.iter_parts()) if part.get_content_maintype() == "multipart" else []
    if part.get_content_subtype() == "alternative":
        parts.sort(key=lambda one: one.get_content_type() != "text/plain")
    texts = filter(str.strip, map(_body, parts))
    return next(texts, "") if part.get_content_subtype() in ("alternative", "related") else "\n\n".join(texts)


def _text(part: Any) -> str:
    data, charset = part.get_payload(decode=True), part.get_content_charset()
    if not charset and b"\x1b$" in data:
        charset = "iso-2022-jp"
    is_declared = charset not in (None, "us-ascii", "unknown-8bit")
    text = decode(data, f"text/plain; charset={charset}") if is_declared else decode_plain(data)
    if part.get_content_subtype() == "html":
        tree = shown_tree(text)
        for quotation in tree.xpath(
            "//title | //blockquote[@type='cite'] | //*[contains(@class, 'gmail_quote')]"
        ):
            quotation.clear(keep_tail=True)
        return text_of_tree(tree)
    if str(part.get_param("delsp")).lower() == "yes":  # These lines were wrapped inside their words.
        text = re.sub(r"(?<!^--) \r?\n", "", text, flags=re.MULTILINE)
    return _UUENCODED.sub("", text)


def thread_names(messages: Sequence[Mapping[str, Any]]) -> list[str]:
    """Names each message's thread by its first subject. A reply without references goes by its subject."""
    roots: dict[str, str] = {}

    def root(key: str) -> str:
        while (parent := roots.setdefault(key, key)) != key:
            roots[key] = key = roots[parent]
        return key

    def subject(message: Mapping[str, Any]) -> str:
        return _REPLY.sub(r"\1", message["title"]).strip()

    in_order = sorted(messages, key=lambda one: (one["date"], subject(one) != one["title"], one["key"]))
    latest: dict[str, str] = {}
    for message in in_order:
        earlier = latest.get(subject(message)) if subject(message) != message["title"] else None
        for parent in message["parents"] or filter(None, [earlier]):
            roots[root(message["key"])] = root(parent)
        latest[subject(message)] = message["key"]
    names: dict[str, str] = {}
    uses: Counter[str] = Counter()
    for message in in_order:
        if (thread := root(message["key"])) not in names:
            uses[name := shown_name(subject(message)).replace(";", ",") or "…"] += 1
            names[thread] = name if uses[name] == 1 else f"{name} ({uses[name]})"
    return [names[root(message["key"])] for message in messages]
