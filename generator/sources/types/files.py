"""`files`: one document a file."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from generator import limits
from generator.documents import Collection, Skipped
from generator.errors import SomsiteError
from generator.runtime.cache import digest
from generator.sources.blobs import Blob, read_blobs
from generator.sources.file_documents import file_documents
from generator.sources.formats.decoding import UnreadableError, file_bytes, kind_of
from generator.sources.formats.extraction import TYPES, read_document
from generator.sources.job import Job, check_count
from generator.sources.patterns import Patterns
from generator.sources.permalinks.site_pages import SitePages
from generator.sources.table_files import is_export
from generator.sources.types import table
from generator.sources.unpublished.file_marks import file_reasons
from generator.sources.unpublished.folder_rules import EXCLUDED
from generator.sources.walking import File, walk
from generator.spec.sources import FilesSource, TableSource

_HELD_BYTES = 200_000_000
_KINDS_LISTED = 6  # of the files that are not read


def read(source: FilesSource, job: Job) -> Collection:
    if not source.path.exists():
        raise SomsiteError(f"{source.path}: no such file or folder")
    if is_export(source.path):
        shared = source.model_dump(include={"path", "facets", "encoding", "unpublished"})
        return table.read(TableSource.model_construct(type="table", **shared), job)
    top = source.path.resolve()
    folder = top if top.is_dir() else top.parent
    pages = SitePages(folder)
    files = _published(top, folder, pages, source, job)
    documents = file_documents(
        {name: found for name, found in files if "failure" not in found}, pages, source
    )
    skipped = [Skipped(name, found["failure"]) for name, found in files if "failure" in found]
    if documents and not any(document.url for document in documents):
        job.say("The documents have no links; `base_url` under [source] says where readers can open them")
    return Collection(tuple(documents), tuple(skipped))


def _published(
    top: Path, folder: Path, pages: SitePages, source: FilesSource, job: Job
) -> list[tuple[str, dict[str, Any]]]:
    """The name and contents of each file that is not withheld."""
    exclude = Patterns.typed(source.exclude)
    files = list(walk(top, exclude, job.runtime.root.resolve()))
    job.report_unmatched(exclude.unmatched)
    readable = _readable(files, source, job)
    unbuilt = pages.unbuilt(file.path for file in readable)
    inherited = {
        file.path: file.inherited
        for file in readable
        if not job.withholds(file.reason or EXCLUDED * (file.path in unbuilt))
    }
    check_count(len(inherited), source.path)
    found = dict(_contents(list(inherited), source, job))
    for path, contents in found.items():
        contents["front"] = {**inherited[path], **contents.get("front", {})}
    reasons = file_reasons({path: contents["front"] for path, contents in found.items()}, folder)
    return [(_name(path, folder), found[path]) for path in found if not job.withholds(reasons[path])]


def _name(path: Path, folder: Path) -> str:
    name = os.fsencode(path.relative_to(folder).as_posix()).decode("utf-8", "replace")
    return unicodedata.normalize("NFC", name)


def _readable(files: Sequence[File], source: FilesSource, job: Job) -> list[File]:
    readable = [file for file in files if kind_of(file.path) in TYPES]
    kinds = (kind_of(file.path) for file in files if not file.reason)
    others = Counter(kind or "no extension" for kind in kinds if kind not in TYPES)
    counts = ", ".join(f"{kind} ({count:,})" for kind, count in others.most_common(_KINDS_LISTED))
    if not readable:
        raise SomsiteError(
            f"{source.path}: no HTML, Markdown, text, PDF, Word or notebook file"
            + f", only {counts}" * bool(counts)
        )
    if others:
        job.say(f"Files of other types, not read: {counts}")
    return readable


def _contents(paths: Sequence[Path], source: FilesSource, job: Job) -> Iterator[tuple[Path, dict[str, Any]]]:
    blobs: dict[Path, Blob] = {}
    held, wanted = 0, set(paths)
    for path in paths:
        try:
            blobs[path] = _blob(path, wanted, source.encoding)
            held += len(blobs[path].data)
        except UnreadableError as error:
            yield path, {"failure": str(error)}
        if held > _HELD_BYTES or path is paths[-1]:
            contents = read_blobs(job, "Reading files", read_document, list(blobs.values()))
            yield from zip(blobs, contents, strict=True)
            blobs, held = {}, 0


def _blob(path: Path, wanted: set[Path], encoding: str | None) -> Blob:
    if path.is_symlink() and Path(os.path.realpath(path)) not in wanted:
        raise UnreadableError("a link that leads out of the folder, or to a file that is left out")
    data = file_bytes(path, limits.FILE_BYTES)
    return Blob(data, digest(data), TYPES[kind_of(path)] + (f"; charset={encoding}" if encoding else ""))
