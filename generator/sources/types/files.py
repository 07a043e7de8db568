"""The `files` source, which makes one document of each file in a folder."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from typing import Any

from generator import limits
from generator.documents import Collection, Skipped
from generator.errors import SomsiteError
from generator.runtime.cache import digest
from generator.sources.blobs import Blob, read_blobs
from generator.sources.file_documents import file_documents, with_messages
from generator.sources.file_links import FileLinks
from generator.sources.formats.decoding import UnreadableError, file_bytes, kind_of
from generator.sources.formats.extraction import TYPES, read_document
from generator.sources.gitignore import GitIgnore
from generator.sources.job import Job, check_count
from generator.sources.patterns import Patterns
from generator.sources.site_generators import Generators
from generator.sources.table_files import is_export
from generator.sources.types import table
from generator.sources.unpublished import EXCLUDED, file_reasons
from generator.sources.walking import File, walk
from generator.spec.sources import FilesSource, TableSource

_HELD_BYTES = 200_000_000
# Any other text in a built site is a copy of a page's source, or is for machines, as robots.txt is.
_BUILT_KINDS = (".html", ".htm", ".xhtml", ".pdf", ".docx")
_OWN_PAGE_END = re.compile(rb"<!--somsite [\w+/=]+-->\s*\Z")
_KINDS_LISTED = 6  # of the files that are not read


def read(source: FilesSource, job: Job) -> Collection:
    if not source.path.exists():
        raise SomsiteError(f"{source.path}: no such file or folder")
    if is_export(source.path):
        shared = source.model_dump(
            include={"path", "facets", "encoding", "unpublished", "gitignore", "group"}
        )
        return table.read(TableSource.model_construct(type="table", **shared), job)
    top = source.path.resolve()
    folder = top if top.is_dir() else top.parent
    generators = Generators(source.path if top.is_dir() else folder, plain=source.plain)
    files = _published(_listed(top, generators, source, job), folder, generators, source, job)
    files = with_messages(files, job)
    readable = {name: found for name, found in files if "failure" not in found}
    documents = file_documents(readable, FileLinks(source, folder, generators), source)
    skipped = [Skipped(name, found["failure"]) for name, found in files if "failure" in found]
    if documents and not any(document.url for document in documents):
        job.say("The documents have no links; `base_url` under [source] says where readers can open them")
    return Collection(tuple(documents), tuple(skipped))


def _listed(top: Path, generators: Generators, source: FilesSource, job: Job) -> list[Path]:
    """Returns the files to read: those of a known type that neither git nor a site generator withholds."""
    exclude, git = Patterns.typed(source.exclude), GitIgnore(top) if source.gitignore else None
    if git and git.covers_top and generators.builder:
        git = None  # A built site is public as a whole, whatever keeps it out of the repository.
    files = list(walk(top, exclude, job.runtime.root.resolve(), git))
    job.report_unmatched(exclude.unmatched)
    kinds = _BUILT_KINDS if generators.builder and top.is_dir() else TYPES.keys()
    listed = []
    for file in _readable(files, kinds, source, job):
        is_judged = top.is_dir() and not (file.reason or job.maps_unpublished)
        if not job.withholds(EXCLUDED if is_judged and generators.leave_out(file.path) else file.reason):
            listed.append(file.path)
    check_count(len(listed), source.path)
    return listed


def _published(
    paths: Sequence[Path], folder: Path, generators: Generators, source: FilesSource, job: Job
) -> list[tuple[str, dict[str, Any]]]:
    """Returns the name and contents of each file that its front matter does not withhold."""
    found: dict[Path, dict[str, Any]] = {
        path: contents | {"path": path, "front": generators.front_matter(path, contents.get("front", {}))}
        for path, contents in _contents(paths, source, job)
    }
    fronts = {path: contents["front"] for path, contents in found.items()}
    texts = {path: contents.get("text", "") for path, contents in found.items()}
    reasons = file_reasons(fronts, texts, folder, set(filter(generators.has_rules_for, found)))
    return [(_name(path, folder), found[path]) for path in found if not job.withholds(reasons[path])]


def _name(path: Path, folder: Path) -> str:
    name = os.fsencode(path.relative_to(folder).as_posix()).decode("utf-8", "replace")
    return unicodedata.normalize("NFC", name)


def _readable(files: Sequence[File], wanted: Container[str], source: FilesSource, job: Job) -> list[File]:
    readable = [file for file in files if kind_of(file.path) in wanted]
    kinds = (kind_of(file.path) for file in files if not file.reason)
    others = Counter(kind or "no extension" for kind in kinds if kind not in wanted)
    counts = ", ".join(f"{kind} ({count:,})" for kind, count in others.most_common(_KINDS_LISTED))
    if not readable:
        raise SomsiteError(
            f"{source.path}: no HTML, Markdown, text, PDF, Word, EPUB, mail or notebook file"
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
    if _OWN_PAGE_END.search(data):
        raise UnreadableError("a page that somsite made")
    return Blob(data, digest(data), TYPES[kind_of(path)] + (f"; charset={encoding}" if encoding else ""))
