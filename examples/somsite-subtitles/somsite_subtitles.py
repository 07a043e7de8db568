"""A source for somsite: one document for each file of WebVTT or SubRip subtitles."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal
from urllib.parse import quote

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from generator import Collection, Document, Heading, Job, Skipped, SomsiteError, Source, SpecPath, read_text

_PARAGRAPH_SECONDS = 20
_STYLE = re.compile(r"\{\\[^{}]*\}")  # such as {\an8}
_SENTENCE_ENDS = tuple(".!?。！？")


class Subtitles(Source):
    """One document for each .vtt or .srt file."""

    type: Literal["subtitles"]
    path: SpecPath
    """A folder, which is read with its subfolders, or one file."""
    link: str = ""
    """Each recording's address, with `{name}` for its file's name without the extension."""


def read(source: Subtitles, job: Job) -> Collection:
    folder = source.path if source.path.is_dir() else source.path.parent
    documents, skipped = [], []
    for path in sorted(source.path.rglob("*")) if source.path.is_dir() else [source.path]:
        name = path.relative_to(folder)
        if path.suffix.lower() in (".vtt", ".srt") and not any(part.startswith(".") for part in name.parts):
            try:
                documents.append(_document(path, name, source.link))
            except (MalformedFileError, MalformedCaptionError):
                skipped.append(Skipped(name.as_posix(), "not WebVTT or SubRip"))
    if not documents and not skipped:
        raise SomsiteError(f"{source.path}: no .vtt or .srt file")
    return Collection(tuple(documents), tuple(skipped))


def _document(path: Path, name: Path, link: str) -> Document:
    lines = [line.rstrip() for line in read_text(path).replace("\0", "").strip().splitlines()]
    captions = webvtt.WebVTT.from_buffer(lines, format=path.suffix.lower().removeprefix("."))
    paragraphs = list(_paragraphs(captions))
    return Document(
        id=name.as_posix(),
        title=path.stem,
        text="\n\n".join(text for _, text in paragraphs),
        url=link.replace("{name}", quote(path.stem)),
        facets={"folder": (name.parent.as_posix(),)} if name.parent.name else {},
        # With these, a passage links to the moment at which it is said.
        outline=tuple(Heading("", anchor=f"t={second}", following=text) for second, text in paragraphs),
    )


def _paragraphs(captions: webvtt.WebVTT) -> Iterator[tuple[int, str]]:
    """Joins the captions into paragraphs, each with the second at which it starts."""
    start, lines, last = 0, list[str](), ""
    for caption in captions:
        second = int(caption.start_in_seconds)
        # Automatic captions have no full stops, so a paragraph may also end without one.
        if lines and second - start >= _PARAGRAPH_SECONDS * (1 if last.endswith(_SENTENCE_ENDS) else 2):
            yield start, " ".join(lines)
            lines = []
        for line in html.unescape(_STYLE.sub("", caption.text)).splitlines():
            if line.strip() not in ("", last):  # Rolling captions repeat the line before.
                start = start if lines else second
                lines.append(last := line.strip())
    if lines:
        yield start, " ".join(lines)
