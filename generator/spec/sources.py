"""The `[source]` tables of the built-in types, and the `[fetch]` table."""

import re
from datetime import timedelta
from typing import Annotated, Any, Literal, Self
from urllib.parse import quote, urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from generator.spec.section import Section, Source, SpecPath, listed

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def _web_address(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be an address that starts with https:// or http://")
    return url.strip()


def _base_address(url: str) -> str:
    if re.match(r"\.\.?(/|$)", url.strip()):
        return quote(url.strip(), safe="/%")
    try:
        return _web_address(url)
    except ValueError as error:
        raise ValueError(f"{error}, or a path from output/ that starts with ../ or ./") from None


def _duration(value: Any) -> timedelta:
    match = re.fullmatch(
        r"(\d{1,6}(?:\.\d+)?) ?(s|m|h|d|w|(?:second|minute|hour|day|week)s?)", str(value).strip().lower()
    )
    if match:
        return timedelta(seconds=float(match[1]) * _SECONDS[match[2][0]])
    if isinstance(value, timedelta):
        return value
    raise ValueError('must be a number with its unit, such as "30m", "12h", "7d" or "2 weeks"')


def _encoding(name: str) -> str:
    try:
        b"a".decode(name, "replace")
    except (LookupError, ValueError):
        raise ValueError('must name an encoding, such as "utf-8", "windows-1252" or "cp932"') from None
    return name


WebAddress = Annotated[str, AfterValidator(_web_address)]
Names = Annotated[tuple[str, ...], BeforeValidator(listed)]
PackageName = Annotated[str, StringConstraints(pattern=r"^[^\W\d]\w*(\.[^\W\d]\w*)*$")]


class Columns(Section):
    """Columns that do not have one of the usual names. An empty name reads no column."""

    text: Names | None = None
    """One column, or several that are joined."""
    title: str | None = None
    """Published."""
    id: str | None = None
    """Comes through unchanged."""
    url: str | None = None
    """Web addresses or DOIs, or links relative to `base_url`."""
    query: str | None = None
    """The search that found each row."""
    date: str | None = None
    """A date or a year."""
    references: str | None = None
    """The ids, DOIs or addresses of the rows that each one cites or links to."""
    authors: str | None = None
    """Published as a facet, as are `venue`, `keywords` and `citations`. A table of papers needs no names."""
    venue: str | None = None
    """The journal or conference."""
    keywords: str | None = None
    """Separated by semicolons, or else by commas."""
    citations: str | None = None
    """How often the paper is cited."""
    embedding: str | None = None
    """Your own vector for each row, as a list of numbers. It is never published."""
    topic: str | None = None
    """Labels on some of the rows. Each label becomes a topic, with its rows as examples."""


class _Withholding(Source):
    unpublished: bool = False
    """Also map drafts, hidden rows, `noindex` pages and all else that is left out as unpublished."""


class _Local(_Withholding):
    encoding: Annotated[str, AfterValidator(_encoding)] | None = None
    """Of the text files, such as `utf-8` or `cp932`; by default it is detected."""
    gitignore: bool = True
    """Leave out the files of a folder that git ignores."""


class TableSource(_Local):
    """One document a row, or a reference."""

    type: Literal["table"]
    path: SpecPath
    """CSV, TSV, JSON, a workbook or an export of references; or a folder or pattern of them."""
    columns: Columns = Columns()
    facets: Names = ()
    """Columns to publish, by which readers colour and filter the map."""
    sheet: str | None = None
    """Of a workbook; by default the first that has a title or text column."""
    base_url: WebAddress | None = None
    """What relative links in the url column start from."""
    day_first: bool | None = None
    """Whether 01/02/2024 is in February. By default the column's other dates settle it."""
    embeddings: SpecPath | None = None
    """A `.npy` file with your own vector for each row."""

    @model_validator(mode="after")
    def _has_one_kind_of_vectors(self) -> Self:
        if self.embeddings and self.embeddings.suffix.lower() != ".npy":
            raise ValueError('`embeddings` must be a .npy file; name a column as columns.embedding = "NAME"')
        if self.embeddings and self.columns.embedding:
            raise ValueError("takes either `embeddings` or `columns.embedding`, and not both")
        if self.split and (self.embeddings or self.columns.embedding):
            raise ValueError(
                "a row's own vector says nothing of its parts, so it cannot be used with `split`"
            )
        return self


class FilesSource(_Local):
    """One document a file (HTML, Markdown, text, PDF, Word, EPUB or a notebook), or a mail message."""

    type: Literal["files"]
    path: SpecPath
    """A folder, which is read with its subfolders, or one file."""
    exclude: Names = ()
    """Files or folders to leave out, by gitignore's rules, such as `changelog*` or `archive/2019`."""
    facets: Names = ()
    """Front matter keys to publish, by which readers colour and filter the map."""
    base_url: Annotated[str, AfterValidator(_base_address)] | None = None
    """Where the folder is published, or the way to it from output/, such as `../docs`."""
    link_suffix: str | None = None
    """Replaces each file's extension in its link, such as `.html` or `/`."""
    link: str | None = None
    """A pattern for each file's link, such as `{year}/{slug}.html`: whole, or from `base_url`."""
    plain: bool = False
    """These are plain files: do not look for a site generator, nor follow its settings."""

    @model_validator(mode="after")
    def _link_has_a_start(self) -> Self:
        if self.link and not (self.base_url or re.match("https?://", self.link)):
            raise ValueError("`link` needs `base_url`, unless it starts with https:// or http://")
        return self


class PythonSource(Source):
    """One document for each public class and function of installed packages."""

    type: Literal["python"]
    packages: Annotated[tuple[PackageName, ...], BeforeValidator(listed), Field(min_length=1)]
    """Import names. They are imported, so name only packages that you trust."""
    exclude: Names = ()
    """Patterns of dotted names to leave out, such as `sklearn.utils`."""
    link: WebAddress | None = None
    """Each entry's public page, with `{name}` for its dotted name."""


class UrlsSource(_Withholding):
    """The pages of a list."""

    type: Literal["urls"]
    path: SpecPath
    """One URL a line, or a browser's bookmarks export."""
    facets: Annotated[tuple[Literal["folder"], ...], BeforeValidator(listed)] = ()
    """`folder` publishes the name of each bookmark's folder, by which readers colour and filter the map."""


class _Listing(_Withholding):
    url: WebAddress | None = None
    """Where to fetch it."""
    path: SpecPath | None = None
    """A local file, in place of `url`."""

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if (self.url is None) == (self.path is None):
            raise ValueError("needs either `url` or `path`, and not both")
        return self


class FeedSource(_Listing):
    """The entries of an RSS, Atom or JSON feed, or of a WordPress export."""

    type: Literal["feed"]
    pages: bool = False
    """Fetch each entry's page, for feeds that carry only teasers."""
    post_types: Names = ("post", "page")
    """The types that are read from a WordPress export."""


class SitemapSource(_Listing):
    """The pages of a sitemap or sitemap index."""

    type: Literal["sitemap"]
    exclude: Names = ()
    """Patterns of addresses to leave out, such as `*/tag/*`."""


class WikipediaSource(_Withholding):
    """A search of Wikipedia or any other MediaWiki."""

    is_search = True
    type: Literal["wikipedia"]
    url: WebAddress | None = None
    """The wiki's `api.php`; by default Wikipedia in the spec's language."""
    articles: Literal["lead", "whole"] = "lead"
    """Whole articles cost one request each."""


class OpenalexSource(Source):
    """A search of scholarly works. A key is read from OPENALEX_API_KEY."""

    is_search = True
    type: Literal["openalex"]
    url: WebAddress = "https://api.openalex.org"
    """Of the API."""
    filter: str = ""
    """An OpenAlex filter, such as `publication_year:>2019`."""


class _WebSearch(_Withholding):
    is_search = True
    snippets: bool = False
    """Map the results' snippets, without fetching their pages."""


class SearxngSource(_WebSearch):
    """A web search through a SearXNG instance."""

    type: Literal["searxng"]
    url: WebAddress
    """Of an instance that has the JSON format turned on."""


class WebSource(_WebSearch):
    """A keyless web search through ddgs. Needs the `web` extra."""

    type: Literal["web"]
    region: Annotated[str, StringConstraints(pattern=r"^[a-z]{2}-[a-z]{2,3}$")] | None = None
    """Country and language, such as `uk-en`; by default it follows the language."""


class Fetch(Section):
    """How pages and search results are fetched."""

    delay: float = Field(0.5, ge=0, le=600)
    """Seconds between requests to one host."""
    timeout: float = Field(20, gt=0, le=600)
    """Seconds that one request may take in all."""
    retries: int = Field(2, ge=0, le=10)
    """Further tries when a server is busy or failing."""
    max_age: Annotated[timedelta | None, BeforeValidator(_duration, json_schema_input_type=str)] = None
    """Snapshots older than this, such as `7d`, are fetched again. By default they are kept."""
    hosts: Names = ()
    """Private hosts that bookmarks, feeds, sitemaps, search results and redirects may lead to."""
