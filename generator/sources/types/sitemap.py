"""`sitemap`: the pages that a sitemap or a sitemap index lists."""

from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from urllib.parse import unquote, urlsplit

from generator import limits
from generator.documents import Collection, Document, Skipped
from generator.errors import SomsiteError
from generator.sources.crawling import fetch_pages, is_emptied, read_listing
from generator.sources.formats.web.sitemaps import read_sitemap
from generator.sources.job import Job, check_count
from generator.sources.net.retrieval import Kind, Retrieval
from generator.sources.net.url_snapshots import Result
from generator.sources.patterns import Patterns
from generator.spec.sources import SitemapSource

_SITEMAPS = Kind("sitemaps", read_sitemap, limits.LISTING_BYTES, is_emptied)
_AT_ONCE = 5  # This many sitemaps are fetched together. Each may list 50,000 pages.
_SPARE = 2  # This many times the limit are listed, since some pages will be skipped.
_REASONS_LISTED = 3


def read(source: SitemapSource, job: Job) -> Collection:
    top = read_listing(source, _SITEMAPS, job)
    named = [url for url, _ in top["entries"]] if source.path else []
    walk = _Walk(source, job, named)
    walk.visit(top, depth=1)
    job.report_unmatched(walk.unmatched)
    if not walk.seeds:
        reasons = "".join(f"; {entry.id}: {entry.reason}" for entry in walk.skipped[:_REASONS_LISTED])
        raise SomsiteError(f"{source.path or source.url}: the sitemap leads to no page{reasons}")
    pages = fetch_pages(job, list(walk.seeds.values()), named, stop_at=job.stop_at)
    return replace(pages, skipped=(*walk.skipped, *pages.skipped))


class _Walk:
    def __init__(self, source: SitemapSource, job: Job, named: Sequence[str]) -> None:
        self.seeds: dict[str, Document] = {}
        self.skipped: list[Skipped] = []
        self._source, self._stop_at = source, job.stop_at
        self._retrieval = Retrieval(job, _SITEMAPS, named)
        self._seen = {source.url}
        self._paths = Patterns.typed(source.exclude)
        self._matched: set[str] = set()

    def visit(self, sitemap: Result, depth: int) -> None:
        entries = {url: date for url, date in sitemap["entries"] if not self._is_excluded(url)}
        if sitemap["index"]:
            self._visit_all([url for url in entries if url not in self._seen], depth + 1)
        else:
            self.seeds.update((url, Document(url, "", "", url, date=date)) for url, date in entries.items())
            check_count(len(self.seeds), "the sitemap")

    @property
    def unmatched(self) -> list[str]:
        return [pattern for pattern in self._paths.unmatched if pattern not in self._matched]

    def _is_excluded(self, url: str) -> bool:
        """A pattern may be of the whole address, or of its path as gitignore would read it."""
        if not self._source.exclude:
            return False
        spellings = {url.lower(), unquote(url).lower()}
        whole = {one for one in self._source.exclude if any(fnmatchcase(s, one.lower()) for s in spellings)}
        self._matched |= whole
        return bool(self._paths.verdict(unquote(urlsplit(url).path).strip("/") + "/") or whole)

    def _visit_all(self, urls: Sequence[str], depth: int) -> None:
        if depth > limits.SITEMAP_DEPTH:
            self.skipped += [
                Skipped(url, f"sitemaps nested more than {limits.SITEMAP_DEPTH} deep") for url in urls
            ]
            return
        self._seen.update(urls)
        for start in range(0, len(urls), _AT_ONCE):
            if self._stop_at and len(self.seeds) >= _SPARE * self._stop_at:
                return
            if len(self._seen) > limits.SITEMAPS:
                raise SomsiteError(
                    f"the index lists more than {limits.SITEMAPS:,} sitemaps; name one of them"
                )
            for url, sitemap in self._retrieval.get(urls[start : start + _AT_ONCE]).items():
                if "failure" in sitemap:
                    self.skipped.append(Skipped(url, sitemap["failure"]))
                else:
                    self.visit(sitemap, depth)
