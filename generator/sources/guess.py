"""Guesses which type of source reads a given file, folder or address."""

import re
from itertools import islice
from pathlib import Path
from urllib.parse import urlsplit

from generator.errors import UsageError
from generator.sources.built_sites import is_built_site
from generator.sources.formats.decoding import decode, kind_of, read_bytes
from generator.sources.formats.extraction import TYPES
from generator.sources.formats.tables.reading import JSON
from generator.sources.patterns import Patterns
from generator.sources.site_generators import Generators
from generator.sources.table_files import fixed_part, is_table, table_files
from generator.sources.walking import walk
from generator.sources.web_links import typed_link, web_link

_SNIFFED_CHARACTERS = 4000
_SAMPLED_FILES = 500


def guess_source(path_or_url: str) -> dict[str, str]:
    """Gives a `[source]` table. Nothing is fetched: an address is judged by its spelling."""
    if web_link(path_or_url):
        return _remote(path_or_url)
    path = Path(path_or_url).expanduser()
    if fixed_part(path) != path and any(table_files(path, Path())):
        return {"type": "table", "path": path_or_url}
    if not path.exists():
        raise UsageError(f"{path_or_url}: no such file or folder, and not an http(s) address")
    return {"type": _folder_type(path) if path.is_dir() else _file_type(path), "path": path_or_url}


def holds_built_site(folder: Path) -> bool:
    top = folder.resolve()
    return top.is_dir() and is_built_site(top, Generators(top), list(walk(top, Patterns([]), Path.cwd())))


def _folder_type(folder: Path) -> str:
    """Judges a folder by what it mostly holds. JSON beside documents is usually some tool's settings."""
    if holds_built_site(folder):
        return "files"
    files = [file.path for file in islice(walk(folder.resolve(), Patterns([]), Path.cwd()), _SAMPLED_FILES)]
    tables = set(filter(is_table, files))
    others = (path for path in files if path not in tables and path.stem.lower() != "readme")
    documents = [path for path in others if kind_of(path) in TYPES]
    counted = [path for path in tables if not documents or kind_of(path) not in JSON]
    return "table" if len(counted) > len(documents) else "files"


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
    if is_table(path) and kind != ".json":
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
    if "netscape-bookmark" in start or 2 * links > len(lines):
        return "urls"
    if kind not in TYPES:
        raise UsageError(f"{path.name}: not a kind of file that somsite reads; save it as CSV, RIS or text")
    return "files"
