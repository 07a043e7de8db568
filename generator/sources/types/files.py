"""`files`: one document a file."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from generator import limits
from generator.documents import Collection, Document, Skipped
from generator.errors import SomsiteError
from generator.runtime.cache import digest
from generator.sources.blobs import Blob, read_blobs
from generator.sources.formats.columns import folded
from generator.sources.formats.decoding import UnreadableError, file_bytes, kind_of
from generator.sources.formats.extraction import HTML, MARKDOWN, PDF, PLAIN, read_document
from generator.sources.formats.metadata import facet_values
from generator.sources.job import Job, check_count
from generator.sources.web_links import web_link
from generator.spec.sources import FilesSource

_TYPES = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), HTML),
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd"), MARKDOWN),
    **dict.fromkeys((".txt", ".text", ".rst"), PLAIN),
    ".pdf": PDF,
}
_NOT_DOCUMENTS = ("_drafts", "drafts", "node_modules", "__pycache__", "__MACOSX", "404.html")
# Sphinx writes these beside its pages: a second copy of each, and lists of all their words.
_SPHINX_EXTRAS = re.compile(r"_(sources|static|modules)|(genindex(-.+)?|\w+-modindex|search)(\.html)?")
_HELD_BYTES = 200_000_000
_LOCAL_PATH = re.compile(r"file:/|\b[A-Za-z]:\\|^\\\\|^~?/\S+/")
_KINDS_LISTED = 6  # of the files that are not read


def read(source: FilesSource, job: Job) -> Collection:
    if not source.path.exists():
        raise SomsiteError(f"{source.path}: no such file or folder")
    top = source.path.resolve()
    folder = top if top.is_dir() else top.parent
    paths = _readable(list(_walk(top, source.exclude, job.runtime.root.resolve())), source, job)
    documents, skipped, drafts = [], [], 0
    for path, found in _contents(paths, folder, job):
        name = _name(path, folder)
        if found.get("draft"):
            drafts += 1  # Not even its name is published.
        elif "failure" in found:
            skipped.append(Skipped(name, found["failure"]))
        else:
            documents.append(_document(name, found, source))
    if documents and not any(document.url for document in documents):
        job.say("The documents have no links; `base_url` under [source] says where readers can open them")
    if drafts:
        job.say(f"Drafts and private files left out: {drafts:,}")
    return Collection(tuple(documents), tuple(skipped))


def _name(path: Path, folder: Path) -> str:
    name = os.fsencode(path.relative_to(folder).as_posix()).decode("utf-8", "replace")
    return unicodedata.normalize("NFC", name)


def _walk(top: Path, exclude: Sequence[str], site: Path) -> Iterator[Path]:
    """Links to folders are not followed: they lead out, or to files that are read anyway."""
    own = {site / "output", site / "snapshots", site / "site_templates", top / "output"}

    def is_wanted(path: Path) -> bool:
        names = (path.name, _name(path, top)) if exclude else ()
        excluded = any(fnmatchcase(name, pattern.rstrip("/")) for pattern in exclude for name in names)
        return not (path.name.startswith(".") or path.name in _NOT_DOCUMENTS or path in own or excluded)

    def fail(error: OSError) -> None:
        raise SomsiteError(f"{error.filename}: cannot be read ({error.strerror}); mend or `exclude` it")

    if not top.is_dir():
        yield top
        return
    for folder, subfolders, names in os.walk(top, onerror=fail):
        extras = set(
            filter(_SPHINX_EXTRAS.fullmatch, subfolders + names) if "searchindex.js" in names else ()
        )
        subfolders[:] = sorted(name for name in set(subfolders) - extras if is_wanted(Path(folder, name)))
        yield from filter(is_wanted, (Path(folder, name) for name in sorted(set(names) - extras)))


def _readable(paths: Sequence[Path], source: FilesSource, job: Job) -> list[Path]:
    readable = [path for path in paths if kind_of(path) in _TYPES]
    others = Counter(kind_of(path) or "no extension" for path in paths if kind_of(path) not in _TYPES)
    counts = ", ".join(f"{kind} ({count:,})" for kind, count in others.most_common(_KINDS_LISTED))
    if not readable:
        raise SomsiteError(
            f"{source.path}: no HTML, Markdown, text or PDF file" + f", only {counts}" * bool(counts)
        )
    if others:
        job.say(f"Files of other types, not read: {counts}")
    check_count(len(readable), source.path)
    return readable


def _contents(paths: Sequence[Path], folder: Path, job: Job) -> Iterator[tuple[Path, dict[str, Any]]]:
    blobs: dict[Path, Blob] = {}
    held = 0
    for path in paths:
        try:
            blobs[path] = _blob(path, folder)
            held += len(blobs[path].data)
        except UnreadableError as error:
            yield path, {"failure": str(error)}
        if held > _HELD_BYTES or path is paths[-1]:
            contents = read_blobs(job, "Reading files", read_document, list(blobs.values()))
            yield from zip(blobs, contents, strict=True)
            blobs, held = {}, 0


def _blob(path: Path, folder: Path) -> Blob:
    if path.is_symlink():
        target = Path(os.path.realpath(path))
        if not target.is_relative_to(folder) or any(
            part[0] == "." for part in target.relative_to(folder).parts
        ):
            raise UnreadableError("a link that leads out of the folder, or to a hidden file")
    data = file_bytes(path, limits.FILE_BYTES)
    return Blob(data, digest(data), _TYPES[kind_of(path)])


def _document(name: str, found: dict[str, Any], source: FilesSource) -> Document:
    front = {"folder": name.rpartition("/")[0], **found.get("front", {})}
    title = "" if _LOCAL_PATH.search(found["title"]) else found["title"]
    return Document(
        id=name,
        title=title or (PurePosixPath(name).stem if found["text"].strip() else ""),
        text=found["text"],
        url=_link(name, front, source),
        date=found.get("date", ""),
        facets=facet_values({facet: front.get(folded(facet)) for facet in source.facets}),
    )


def _link(name: str, front: dict[str, str], source: FilesSource) -> str:
    base = source.base_url.rstrip("/") + "/" if source.base_url else ""
    if own := web_link((front.get("permalink") or front.get("url", "")).lstrip("/"), base):
        return own
    if source.link_suffix is not None:
        name = name.rpartition(".")[0] + source.link_suffix
        name = re.sub(r"(^|/)_?index/$", r"\1", name)
    if base.startswith("."):
        return base + quote(name)
    return web_link(base + quote(name)) if base else ""
