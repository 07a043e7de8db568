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
from generator.sources.blobs import Blob, Reader, read_blobs
from generator.sources.built_sites import BuiltSite, is_built_site
from generator.sources.file_documents import Files, file_documents, with_messages
from generator.sources.file_links import FileLinks
from generator.sources.formats.decoding import UnreadableError, file_bytes, kind_of
from generator.sources.formats.extraction import HTML, MAIL, TYPES, read_document
from generator.sources.formats.web.page_blocks import OWN_PAGE, read_blocks
from generator.sources.gitignore import GitIgnore
from generator.sources.job import Job, check_count
from generator.sources.patterns import Patterns
from generator.sources.site_generators import Generators
from generator.sources.table_files import is_export
from generator.sources.types import table
from generator.sources.unpublished import EXCLUDED, file_reasons, reason_in
from generator.sources.walking import File, walk
from generator.spec.sources import FilesSource, TableSource

_HELD_BYTES = 200_000_000
# Any other file of a built site is an attachment, a copy of a page's source, or for machines.
_BUILT_KINDS = [kind for kind in TYPES if TYPES[kind] == HTML]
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
    paths, is_built = _listed(top, generators, source, job)
    if is_built:
        files, home = _built_pages(paths, folder, generators, source, job)
    else:
        published = _published(paths, folder, generators, source, job)
        files, home = with_messages(published, job, is_folder=top.is_dir()), ""
    readable = {name: found for name, found in files if "failure" not in found}
    documents = file_documents(
        readable, FileLinks(source, folder, generators, home), source, is_built=is_built
    )
    skipped = [Skipped(name, found["failure"]) for name, found in files if "failure" in found]
    if documents and not any(document.url for document in documents):
        job.say("The documents have no links; `base_url` under [source] says where readers can open them")
    return Collection(tuple(documents), tuple(skipped))


def _listed(top: Path, generators: Generators, source: FilesSource, job: Job) -> tuple[list[Path], bool]:
    """Returns the files that neither git nor a generator withholds, and whether they are a built site."""
    exclude, git = Patterns.typed(source.exclude), GitIgnore(top) if source.gitignore else None
    if git and git.covers_top and generators.builder:
        git = None  # A built site is public as a whole, whatever keeps it out of the repository.
    files = list(walk(top, exclude, job.runtime.root.resolve(), git))
    job.report_unmatched(exclude.unmatched)
    is_built = not source.plain and is_built_site(top, generators, files)
    kinds = _BUILT_KINDS if is_built else TYPES.keys()
    listed = []
    for file in _without_stray_mail(_readable(files, kinds, source, job), job):
        is_judged = top.is_dir() and not (file.reason or job.maps_unpublished)
        if not job.withholds(EXCLUDED if is_judged and generators.leave_out(file.path) else file.reason):
            listed.append(file.path)
    check_count(len(listed), source.path)
    return listed, is_built


def _built_pages(
    paths: Sequence[Path], folder: Path, generators: Generators, source: FilesSource, job: Job
) -> tuple[Files, str]:
    """Returns the pages of a built site, and its address. Only its documents are read in full."""
    named = {_name(path, folder): path for path in paths}
    blocks = _contents(paths, source, job, read_blocks, "Comparing pages")
    pages = {_name(path, folder): found for path, found in blocks}
    site = BuiltSite(pages, folder)
    documents = [named[name] for name in pages if name not in site.others]
    files = [
        (name, found if "failure" in found else site.completed(name, found))
        for name, found in _published(documents, folder, generators, source, job)
    ]
    # A withheld page is never named. Nor is the map's own copy, or publishing it would change the next build.
    files += [
        (name, {"failure": reason})
        for name, reason in site.others.items()
        if reason != OWN_PAGE and not reason_in(pages[name].get("front", {}))
    ]
    into = job.runtime.into
    if into and into.is_relative_to(folder) and not site.addresses.home:
        return files, "../" * len(into.relative_to(folder).parts) or "./"
    return files, site.addresses.home


def _published(
    paths: Sequence[Path], folder: Path, generators: Generators, source: FilesSource, job: Job
) -> Files:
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


def _without_stray_mail(files: list[File], job: Job) -> list[File]:
    """Mail is private, so it is mapped only where the source can be meant for nothing else."""
    others = [file for file in files if TYPES[kind_of(file.path)] != MAIL]
    if len(others) == len(files) or all(file.path.stem.lower() == "readme" for file in others):
        return files
    job.say(
        f"Mail files among other documents, not read: {len(files) - len(others):,}. "
        "To map mail, give it a source of its own, or `exclude` the other documents"
    )
    return others


def _contents(
    paths: Sequence[Path],
    source: FilesSource,
    job: Job,
    reader: Reader = read_document,
    label: str = "Reading files",
) -> Iterator[tuple[Path, dict[str, Any]]]:
    blobs: dict[Path, Blob] = {}
    held, wanted = 0, set(paths)
    for path in paths:
        try:
            blobs[path] = _blob(path, wanted, source.encoding)
            held += len(blobs[path].data)
        except UnreadableError as error:
            yield path, {"failure": str(error)}
        if held > _HELD_BYTES or path is paths[-1]:
            contents = read_blobs(job, label, reader, list(blobs.values()))
            yield from zip(blobs, contents, strict=True)
            blobs, held = {}, 0


def _blob(path: Path, wanted: set[Path], encoding: str | None) -> Blob:
    if path.is_symlink() and Path(os.path.realpath(path)) not in wanted:
        raise UnreadableError("a link that leads out of the folder, or to a file that is left out")
    data = file_bytes(path, limits.FILE_BYTES)
    if _OWN_PAGE_END.search(data):
        raise UnreadableError(OWN_PAGE)
    return Blob(data, digest(data), TYPES[kind_of(path)] + (f"; charset={encoding}" if encoding else ""))
