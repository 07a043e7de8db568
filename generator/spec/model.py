"""A map's spec and the site's shared settings. Each bound stands beside its default."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import quote, urlsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StringConstraints,
    ValidationInfo,
    model_validator,
)

from generator import limits
from generator.errors import UsageError
from generator.spec.section import Section, SpecPath, beside_spec, listed
from generator.spec.source_types import AnySource
from generator.spec.sources import Fetch, TableSource, WebAddress
from generator.steps import fold, parse_step


def _checked_step(text: str) -> str:
    try:
        parse_step(text)
    except UsageError as error:
        raise ValueError(str(error)) from None
    return text


def _model_or_folder(model: bool | str, info: ValidationInfo) -> bool | str:
    """A folder beside the spec becomes its absolute path; anything else is a hub name."""
    if isinstance(model, str) and (folder := beside_spec(Path(model), info)).is_dir():
        return str(folder.absolute())
    return model


def _site_address(url: str) -> str:
    """The result needs no escaping in a style sheet, and its host none in the page's policy."""
    parts = urlsplit(url := url.strip())
    is_web = parts.scheme in ("http", "https") and re.fullmatch(
        r"[a-zA-Z\d.-]+(:\d+)?", parts.netloc, re.ASCII
    )
    if not (is_web or (url and not parts.scheme and not url.startswith("//") and "\\" not in url)):
        raise ValueError("must be a path on your site, such as /site.css, or a whole http(s) address")
    return quote(url, safe="/:?#=&%+,;@~!$*")


SiteAddress = Annotated[str, AfterValidator(_site_address)]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Chain = Annotated[
    tuple[Annotated[str, AfterValidator(_checked_step)], ...],
    BeforeValidator(listed),
    Field(max_length=limits.CHAIN_STEPS),
]


class Text(Section):
    """How texts become terms. A key left unset takes the method's value."""

    stop_words: Annotated[tuple[Words, ...], BeforeValidator(listed)] = ()
    """Words and phrases that never count."""
    synonyms: dict[Words, Annotated[tuple[Words, ...], BeforeValidator(listed)]] = Field(default_factory=dict)
    """Each name, with the words and phrases that count as it."""
    mask: Annotated[tuple[Words, ...], BeforeValidator(listed)] = ()
    """Facets whose values must not shape the map, nor name its regions."""
    tokenizer: Literal["janome", "mecab"] = "janome"
    """For Japanese. `mecab` is faster and needs the extra of that name."""
    user_dictionary: SpecPath | None = None
    """A janome user dictionary: rows of surface, part of speech and reading, or full IPADIC rows."""
    semantic: Annotated[bool | Words, AfterValidator(_model_or_folder)] | None = None
    """Sentence embeddings: true, false, or a model's hub name or folder. By default, where they pay."""
    weighting: Literal["graph", "frequency", "tfidf"] | None = None
    """What the map is trained on."""
    vocabulary: int | None = Field(None, ge=2, le=20_000)
    """How many of the most frequent terms `frequency` and `tfidf` vectors have."""
    min_frequency: int | None = Field(None, ge=1)
    """Terms that occur less often than this in all are dropped."""
    window: int | None = Field(None, ge=0)
    """Only words this near to a query term count; 0 counts all."""
    mask_queries: bool | None = None
    """Hide the query terms, so that pages group by concept and not by query."""


class Map(Section):
    """The grid and its training. A key left unset takes the method's value."""

    rows: int | None = Field(None, ge=1, le=limits.GRID_SIDE)
    """By default the grid has about one cell a document, up to 40 by 40."""
    cols: int | None = Field(None, ge=1, le=limits.GRID_SIDE)
    """Cells in a row."""
    seed: int = Field(0, ge=0, lt=2**31)
    """The same input and seed give the same bytes."""
    training: Literal["batch", "online"] = "batch"
    """`online` is the first paper's rule, from zero weights."""
    epochs: int | None = Field(None, ge=1, le=1000)
    """Passes over the documents."""
    regions: Literal["communities", "keyword"] | None = None
    """Regions are communities of similar pages, or cells that share a first keyword."""
    region_count: int | None = Field(None, ge=1, le=limits.REGIONS)
    """How many regions the first view has; by default as many as are clear."""


def _ids(value: object) -> object:
    """An id that is a number may be written without quotes."""
    ids = value.tolist() if hasattr(value, "tolist") else value  # A program may pass an array or a column.
    ids = [ids] if isinstance(ids, str | int) else ids
    return [str(id_) if type(id_) is int else id_ for id_ in ids] if isinstance(ids, list | tuple) else ids


class Topic(Section):
    """A region of the author's own."""

    name: Words
    """The region's keyword. What it says and means also helps to find the documents."""
    words: Annotated[tuple[Words, ...], BeforeValidator(listed)] = Field((), max_length=limits.TOPIC_WORDS)
    """Words and phrases that its documents tend to say."""
    examples: Annotated[tuple[Words, ...], BeforeValidator(_ids)] = ()
    """The ids of documents that are always in it."""
    labels: Annotated[tuple[Words, ...], BeforeValidator(_ids)] = ()
    """The values of `columns.topic` that stand for it, besides its name."""
    hide: bool = False
    """Keep the topic and its documents off the site."""


class NamedView(Section):
    title: Words
    """Shown in the page's list of views."""
    steps: Chain
    """Applied after `start`."""


class Feedback(Section):
    """Which reshaped maps the page holds."""

    variants: int = Field(200, ge=0, le=limits.VARIANTS)
    """Views are precomputed up to this total; single steps on regions and large focuses may exceed it."""
    start: Chain = ()
    """The author's own steps, applied before the reader's first view."""
    views: tuple[NamedView, ...] = Field((), max_length=100)
    """Chains that the page offers by title."""
    pins: dict[Words, Words] = Field(default_factory=dict, max_length=limits.PINS)
    """Each document's id, with the region of the first view that it is put in."""
    requery: bool = False
    """Delete searches again with NOT and refills the map."""
    focus_weighting: Literal["frequency", "tfidf"] | None = None
    """The vectors that focus rebuilds, where the map is trained on terms."""


class Link(Section):
    title: Words
    """The link's text."""
    url: SiteAddress
    """Where it leads."""


class Page(Section):
    """What is published."""

    text: Literal["excerpt", "full", "none"] = "excerpt"
    """How much of each document the page holds."""
    language: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, max_length=35)] = "auto"
    """The interface's language: `en`, `ja`, or one that the site adds. `auto` follows the documents."""
    documents: Annotated[
        tuple[Annotated[Words, StringConstraints(max_length=40)], ...], BeforeValidator(listed)
    ] = Field((), max_length=3)
    """What the documents are called: a plural such as `reviews`, or `["recipe", "recipes"]`."""
    related: bool = False
    """Also write each document's similar ones as JSON, and a script that shows them on your site's pages."""
    stylesheets: Annotated[tuple[SiteAddress, ...], BeforeValidator(listed)] = ()
    """The addresses of your site's style sheets, from which the page takes its fonts and colours."""
    icon: SiteAddress | None = None
    """The address of your site's icon."""
    navigation: tuple[Link, ...] = ()
    """Links to the rest of your site, which stand above the title."""


class Naming(Section):
    """A language model that names the first view's regions and sub-regions."""

    url: WebAddress
    """Of an OpenAI-compatible API, such as `http://localhost:11434/v1`."""
    model: Words
    """As that server calls it."""
    timeout: float = Field(120, gt=0, le=600)
    """Seconds that one name may take."""


class Spec(Section):
    """One map."""

    title: str = ""
    """By default the query, or else the spec's name."""
    description: str = ""
    """Shown on the page, in the gallery and in link previews."""
    query: Annotated[tuple[Words, ...], BeforeValidator(listed)] = Field((), max_length=limits.QUERIES)
    """One search, or several pooled on one map. On a local source it selects and ranks."""
    limit: int | None = Field(None, ge=1, le=limits.DOCUMENTS)
    """Documents per query: 400 by default. Without a query, everything."""
    language: Annotated[str, StringConstraints(to_lower=True, pattern=r"^(?i:auto|[a-z]{2,3})$")] = "auto"
    """A code such as `en` or `ja`; `auto` identifies each document's."""
    method: Literal["auto", "sano", "yasukawa"] = "auto"
    """A preset, which single keys override."""
    source: Annotated[tuple[AnySource, ...], BeforeValidator(listed)] = Field(min_length=1)
    """Where the documents are: one `[source]`, or several `[[source]]`."""
    fetch: Fetch = Fetch()
    text: Text = Text()
    map: Map = Map()
    topics: Annotated[tuple[Topic, ...], BeforeValidator(listed)] = Field((), max_length=limits.TOPICS)
    """The author's own regions. Documents that fit none form found regions beside them."""
    feedback: Feedback = Feedback()
    page: Page = Page()
    naming: Naming | None = None

    @property
    def per_query(self) -> int:
        return self.limit or 400

    @model_validator(mode="after")
    def _searches_have_a_query(self) -> Self:
        searches = [source.type for source in self.source if source.is_search]
        if searches and not self.query:
            raise ValueError(f"query: a {searches[0]} source needs one")
        return self

    @model_validator(mode="after")
    def _topics_have_their_own_names(self) -> Self:
        names = [fold(topic.name) for topic in self.topics]
        if repeated := [topic.name for i, topic in enumerate(self.topics) if names[i] in names[:i]]:
            raise ValueError(f"topics: two are called {repeated[0]!r}; join them, or rename one")
        return self

    @model_validator(mode="after")
    def _keyword_regions_have_terms(self) -> Self:
        regions = self.map.regions or ("keyword" if self.method == "sano" else "communities")
        if self.text.weighting == "graph" and regions == "keyword":
            raise ValueError(
                'text.weighting: "graph" holds no terms, so it needs map.regions = "communities"'
            )
        if self.naming and regions == "keyword":
            raise ValueError(
                'naming: keyword regions are named by their terms; set map.regions = "communities"'
            )
        if self.feedback.pins and regions == "keyword":
            raise ValueError(
                'feedback.pins: a document\'s terms decide its region; set map.regions = "communities"'
            )
        labelled = any(isinstance(source, TableSource) and source.columns.topic for source in self.source)
        if (self.topics or labelled) and regions == "keyword":
            raise ValueError(
                'topics: its terms decide a document\'s keyword region; set map.regions = "communities"'
            )
        if self.map.region_count and regions == "keyword":
            raise ValueError(
                'map.region_count: first keywords cannot be counted out; set map.regions = "communities"'
            )
        return self


class SiteSettings(Section):
    """`site.toml`: what all maps share."""

    title: str = ""
    """Of the gallery."""
    description: str = ""
    """Shown in the gallery and in link previews."""
    contact: str = ""
    """Your e-mail address or URL. It is sent in the User-Agent, and never published."""
    url: WebAddress = ""
    """Where `output/` is published."""
