"""Which source reads a given file, folder or address."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from generator.errors import UsageError
from generator.sources.formats.decoding import decode, kind_of, read_bytes
from generator.sources.formats.rows import TABLE_KINDS
from generator.sources.web_links import typed_link, web_link

_SNIFFED_CHARACTERS = 4000


def guess_source(path_or_url: str) -> dict[str, str]:
    """A `[source]` table. Nothing is fetched: an address is judged by its spelling."""
    if web_link(path_or_url):
        return _remote(path_or_url)
    path = Path(path_or_url).expanduser()
    if not path.exists():
        raise UsageError(f"{path_or_url}: no such file or folder, and not an http(s) address")
    return {"type": "files" if path.is_dir() else _file_type(path), "path": path_or_url}


def _remote(url: str) -> dict[str, str]:
    parts = urlsplit(url)
    host, origin = parts.hostname or "", f"{parts.scheme}://{parts.netloc}"
    if parts.path.endswith("api.php"):
        return {"type": "wikipedia", "url": origin + parts.path}
    if host.endswith(".wikipedia.org"):
        return {"type": "wikipedia", "url": f"{origin}/w/api.php"}
    if host in ("openalex.org", "api.openalex.org"):
        return {"type": "openalex"}
    if "sitemap" in parts.path.lower():
        return {"type": "sitemap", "url": url}
    if re.search(r"feed|rss|atom|\.(xml|rdf|json)$", url.lower()):
        return {"type": "feed", "url": url}
    if "searx" in host:
        return {"type": "searxng", "url": url}
    return {"type": "sitemap", "url": url.rstrip("/") + "/sitemap.xml"}


def _file_type(path: Path) -> str:
    kind = kind_of(path)
    if kind in TABLE_KINDS and kind != ".json":
        return "table"
    start = decode(read_bytes(path))[:_SNIFFED_CHARACTERS].lower()
    if kind == ".json":
        return "feed" if "jsonfeed.org" in start else "table"
    if re.search(r"<(urlset|sitemapindex)\b", start):
        return "sitemap"
    if re.search(r"<(rss|feed|rdf:rdf)\b", start):
        return "feed"
    lines = [line.strip() for line in start.splitlines() if line.strip() and not line.startswith("#")]
    links = sum(bool(typed_link(line)) for line in lines)
    return "urls" if "netscape-bookmark" in start or 2 * links > len(lines) else "files"
