"""A source for somsite: one document for each message of a Slack export."""

import html
import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from generator import Document, Job, SomsiteError, Source, SpecPath, read_text

Folder = Path | zipfile.Path

_WRITTEN = (None, "thread_broadcast", "file_share", "me_message")  # Other subtypes are notices, or from bots.
_REFERENCE = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_EMOJI = re.compile(r"(?<![A-Za-z\d]):(?:[a-z][a-z\d_+-]*|[+-]1|100):")
_LARGEST_FILE = 100_000_000  # bytes


class Slack(Source):
    """One document for each message. Its facets are `channel` and `author`."""

    type: Literal["slack"]
    path: SpecPath
    """The export: its zip file, or the folder that holds channels.json."""
    workspace: str = ""
    """The name in NAME.slack.com. With it, each message links to Slack."""
    unpublished: bool = False
    """Also map private channels and direct messages."""


def read(source: Slack, job: Job) -> Iterator[Document]:
    root = zipfile.Path(source.path) if zipfile.is_zipfile(source.path) else source.path
    if not (root / "channels.json").is_file():
        raise SomsiteError(f"{source.path}: no channels.json, so this is not a whole Slack export")
    public = {one["name"]: one for one in _records(root / "channels.json") if not one.get("is_private")}
    users = _records(root / "users.json") if (root / "users.json").is_file() else []
    names = {user["id"]: user.get("real_name") or user.get("name", "") for user in users}
    for folder in sorted((one for one in root.iterdir() if one.is_dir()), key=lambda one: one.name):
        days = (day for day in folder.iterdir() if re.fullmatch(r"\d{4}-\d\d-\d\d\.json", day.name))
        for day in sorted(days, key=lambda day: day.name):
            for message in _records(day):
                is_written = message.get("subtype") in _WRITTEN and message.get("text") and "ts" in message
                if is_written and not job.withholds("" if folder.name in public else "private"):
                    link = _link(source.workspace, public.get(folder.name, {}).get("id"), message["ts"])
                    yield _document(message, folder.name, names, link, source.group == "thread")


def _records(file: Folder) -> list[dict[str, Any]]:
    if isinstance(file, zipfile.Path) and file.root.getinfo(file.at).file_size > _LARGEST_FILE:
        raise SomsiteError(f"{file}: larger than the limit of {_LARGEST_FILE / 1e6:.0f} MB")
    try:
        records = json.loads(read_text(file) if isinstance(file, Path) else file.read_bytes())
    except ValueError as error:
        raise SomsiteError(f"{file}: not JSON ({error})") from None
    if not (isinstance(records, list) and all(isinstance(record, dict) for record in records)):
        raise SomsiteError(f"{file}: not a list of objects, as Slack writes them")
    return records


def _link(workspace: str, channel: str | None, stamp: str) -> str:
    path = f"archives/{channel}/p{stamp.replace('.', '')}"
    return f"https://{workspace}.slack.com/{path}" if workspace and channel else ""


def _document(
    message: Mapping[str, Any], channel: str, names: Mapping[str, str], link: str, names_thread: bool
) -> Document:
    def moment(key: str) -> datetime:
        return datetime.fromtimestamp(float(message.get(key, message["ts"])), UTC)

    def shown(reference: re.Match[str]) -> str:
        """A mention becomes a handle, which somsite keeps out of the terms."""
        target, label = reference.groups()
        if target.startswith("@"):
            return "@" + re.sub(r"\W+", "_", label or names.get(target[1:]) or "someone")
        return label or ("" if target.startswith(("#", "!")) else target)

    facets = {"channel": (channel,), "author": (names.get(message.get("user", ""), ""),)}
    if names_thread:
        facets["thread"] = (f"#{channel}, {moment('thread_ts'):%Y-%m-%d %H:%M:%S}",)
    text = html.unescape(_EMOJI.sub("", _REFERENCE.sub(shown, message["text"])))
    return Document(
        f"{channel}/{message['ts']}", "", text, link, date=f"{moment('ts'):%Y-%m-%d}", facets=facets
    )
