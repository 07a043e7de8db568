"""The feed or sitemap that a spec names, by address or as a file."""

from generator.errors import SomsiteError
from generator.runtime.cache import digest
from generator.sources.blobs import Blob, read_blobs
from generator.sources.formats.decoding import read_bytes
from generator.sources.job import Job
from generator.sources.net.contents import Result
from generator.sources.net.retrieval import Kind, Retrieval
from generator.sources.redaction.credentials import without_credentials
from generator.sources.web_links import web_link
from generator.spec.sources import FeedSource, SitemapSource


def is_emptied(now: Result, before: Result) -> bool:
    """Or broken off: a malformed listing is read as far as it goes."""
    lost = len(now["entries"]) < len(before["entries"])
    return lost and (not now["entries"] or now.get("malformed", False))


def read_listing(source: FeedSource | SitemapSource, kind: Kind, job: Job) -> Result:
    if source.path:
        data = read_bytes(source.path)
        [listing] = read_blobs(job, f"Reading {kind.name}", kind.reader, [Blob(data, digest(data))])
    else:
        listing = Retrieval(job, kind).get_essential(web_link(source.url or ""))
    if "failure" in listing:
        raise SomsiteError(
            f"{source.path or without_credentials(web_link(source.url or ''))}: {listing['failure']}"
        )
    return listing
