"""`urls`: the pages of a list, or of a browser's bookmarks."""

import csv
import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from urllib.parse import urlsplit

from generator import limits
from generator.documents import Collection, Document, Skipped
from generator.errors import SomsiteError
from generator.sources.crawling import fetch_pages
from generator.sources.formats.decoding import decode, kind_of, read_bytes
from generator.sources.formats.values import facet_values
from generator.sources.job import Job, check_count
from generator.sources.net.fetch_errors import PrivateError
from generator.sources.net.guard import looks_private
from generator.sources.unpublished import PRIVATE
from generator.sources.web_links import typed_link, web_link
from generator.spec.sources import UrlsSource

_BOOKMARKS_FILE = re.compile(r"netscape-bookmark|<html|<a\s[^<>]*href", re.IGNORECASE)
_BOOKMARK = re.compile(
    r"""<a\s[^<>]*?\bhref\s*=\s*(["'])([^"<>]*?)\1[^<>]*>([^<]*)|<h3[^<>]*>(?P<folder>[^<]*)|(?P<end></dl>)""",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"""https?://[^\s<>"]+""", re.IGNORECASE)
_BARE_HOST = re.compile(r"([a-z0-9-]+\.)+[a-z]{2,}(:\d+)?(/\S*)?", re.IGNORECASE)
_FILE_NAME = re.compile(r"[^/]+\.(html?|txt|md|pdf|docx?|csv)", re.IGNORECASE)
_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_HEADING = re.compile(r"(?:page |web )?(?:urls?|links?|address)|リンク", re.IGNORECASE)
_SNIFFED_CHARACTERS, _SNIFFED_LINES = 4000, 50
_LINE_CHARACTERS = 100_000


def read(source: UrlsSource, job: Job) -> Collection:
    text = decode(read_bytes(source.path))
    if _BOOKMARKS_FILE.search(text[:_SNIFFED_CHARACTERS]):
        return _read_bookmarks(text, source, job)
    entries = list(islice(_lines(text, kind_of(source.path)), limits.DOCUMENTS + 1))
    seeds = [entry for entry in entries if isinstance(entry, Document)]
    _check(len(entries), seeds, source)
    pages = fetch_pages(job, seeds, [seed.url for seed in seeds], stop_at=job.stop_at)
    return replace(
        pages, skipped=(*(entry for entry in entries if isinstance(entry, Skipped)), *pages.skipped)
    )


def _check(count: int, seeds: Sequence[Document], source: UrlsSource) -> None:
    check_count(count, source.path)
    if not seeds:
        raise SomsiteError(f"{source.path}: no http(s) address; write one a line")


def _read_bookmarks(text: str, source: UrlsSource, job: Job) -> Collection:
    """A browser collects addresses over years, so unlike a typed list its export names no host."""
    named = job.hosts_named_with()
    seeds = list(islice(_bookmarks(text, source, job), limits.DOCUMENTS + 1))
    _check(len(seeds), seeds, source)
    hosts = (urlsplit(seed.url).hostname or "" for seed in seeds)
    public = [
        seed for seed, host in zip(seeds, hosts, strict=True) if host in named or not looks_private(host)
    ]
    pages = fetch_pages(job, public, stop_at=job.stop_at)
    skipped = tuple(entry for entry in pages.skipped if entry.reason != PrivateError.REASON)
    if private := len(seeds) - len(public) + len(pages.skipped) - len(skipped):
        job.say(f"Bookmarks of private addresses, skipped unless `fetch.hosts` names their host: {private:,}")
    return replace(pages, skipped=skipped)


def _bookmarks(text: str, source: UrlsSource, job: Job) -> Iterator[Document]:
    """Bookmarklets, `place:` queries and local files are no pages, and are passed over."""
    folders: list[str] = []
    for match in _BOOKMARK.finditer(text):
        if match["folder"] is not None:
            folders.append(html.unescape(match["folder"]))
        elif match["end"]:
            del folders[-1:]
        elif not job.withholds(PRIVATE if re.search(r'\bprivate="1"', match[0], re.IGNORECASE) else ""):
            url = web_link(re.sub("&amp;", "&", match[2], flags=re.IGNORECASE))
            facets = facet_values(dict.fromkeys({"folder"} & {*source.facets, source.group}, folders[-1:]))
            yield from [Document(url, html.unescape(match[3]), "", url, facets=facets)] * bool(url)


def _lines(text: str, kind: str) -> Iterator[Document | Skipped]:
    lines = text.splitlines()
    mark = _delimiter(lines, kind)
    for number, written in enumerate(lines, 1):
        cells = next(csv.reader([written[:_LINE_CHARACTERS]], delimiter=mark), []) if mark else [written]
        cells = [cell.strip().strip("\ufeff\u200b\"',; \t") for cell in cells]
        if not any(cells) or cells[0].startswith("#"):
            continue
        # A title such as "Node.js" may pass for a host.
        url = next(filter(None, map(_address, sorted(cells, key=lambda cell: "://" not in cell))), "")
        if not url and any(map(_HEADING.fullmatch, cells)):
            continue
        # The line itself may be a local path, so only its number is reported.
        yield Document(url, "", "", url) if url else Skipped(f"line {number}", "not an http(s) address")


def _delimiter(lines: Sequence[str], kind: str) -> str:
    """Finds the delimiter of a list with columns. In any other list a comma is part of the address."""
    start = [line for line in lines[:_SNIFFED_LINES] if line.strip() and not line.startswith("#")]
    mark = max("\t,;|", key=lambda mark: sum(mark in line for line in start))
    if not start or 2 * sum(mark in line for line in start) <= len(start):
        return ""
    is_headed = any(_HEADING.fullmatch(cell.strip('" ')) for cell in start[0].split(mark))
    has_words = any(re.search(rf"://[^\s{mark}]*[{mark}](?:\S* |\S*[^\0-~])", line) for line in start)
    return mark if kind in (".csv", ".tsv") or is_headed or has_words else ""


def _address(line: str) -> str:
    """Finds the address, even in a list item, a Markdown link or a line with a note."""
    if unicodedata.normalize("NFKC", line[:4]).lower() == "http" and not line[:8].isascii():
        line = line.translate(_ASCII)
    if found := _ADDRESS.search(line):
        opened = line[: found.start()].endswith("(")
        return web_link(found[0].rpartition(")")[0] or found[0] if opened else found[0])
    if _BARE_HOST.fullmatch(line) and not _FILE_NAME.fullmatch(line):
        return web_link(f"https://{line}")
    return typed_link(line)
