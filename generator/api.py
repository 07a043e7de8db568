"""The Python API: map texts, a table or a spec, apply steps, read regions, save the page."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from itertools import compress, islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from narwhals.stable.v2.dependencies import is_polars_lazyframe

from generator import limits
from generator.build.computed import Inputs, compute, inputs_of
from generator.build.map_page import counted
from generator.build.setup import open_site, title_of, with_settings
from generator.documents import Collection, Document, Skipped
from generator.errors import UsageError
from generator.export import exported_documents
from generator.frames import Shape, result_frame
from generator.maps.view import Region, View
from generator.page.nouns import noun_for
from generator.page.render import render_map
from generator.runtime import Runtime
from generator.runtime.atomic import write_atomically
from generator.runtime.cache import Cache
from generator.runtime.progress import Reporter
from generator.sources import collect
from generator.sources.formats.dates import iso_date
from generator.sources.formats.values import cell_text
from generator.sources.formats.vectors import packed_vectors
from generator.spec.load import load_spec, validated
from generator.spec.model import Spec
from generator.spec.sources import TableSource
from generator.steps import Step, parse_step
from generator.text.meaning.supplied import CheckedEmbedder, Embedder

if TYPE_CHECKING:
    from generator.notebook.explorer import Explorer


@dataclass(frozen=True)
class Topic:
    """A region or a sub-region, with its documents."""

    keyword: str
    companion: str
    terms: tuple[str, ...]
    documents: tuple[Document, ...] = field(repr=False)
    subregions: tuple["Topic", ...] = field(default=(), repr=False)
    coverage: float = 1.0  # the share of its documents that the keyword fits
    mixed: bool = False  # No name is true of it, so the keyword only serves to address it.


@dataclass(frozen=True)
class Prediction:
    """Where a text belongs on a map. Where no region fits, both keywords are None and the confidence is 0."""

    region: str | None
    subregion: str | None
    confidence: float


class DocumentMap:
    """One view of a map. A step returns a new one and leaves this one as it is."""

    def __init__(
        self, inputs: Inputs, title: str, steps: tuple[Step, ...] = (), shape: Shape | None = None
    ) -> None:
        self._inputs, self._steps, self._shape = inputs, steps, shape
        self.title = title
        self.view: View = inputs.atlas.authored_view(steps)

    @property
    def steps(self) -> tuple[str, ...]:
        """The steps that were applied after the spec's `start`."""
        return tuple(map(str, self._steps))

    @property
    def regions(self) -> tuple[Topic, ...]:
        return tuple(self._topic(number, region) for number, region in enumerate(self.view.regions))

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        return tuple(self._inputs.atlas.skipped)

    def rows(self) -> list[dict[str, Any]]:
        """Gives each document with its cell and region, as `somsite export` prints them."""
        return exported_documents(self._inputs.atlas, self.view)

    def to_frame(self) -> Any:
        """Gives the region, sub-region, cell and confidence of every row of the input, in its order.

        The frame has the input's library and index. `skipped` says why a row is not on the map.
        """
        return result_frame(self._inputs.atlas, self.view, self._inputs.collection.documents, self._shape)

    def predict(self, texts: Iterable[str | Document], *, embeddings: Any = None) -> list[Prediction]:
        """Sorts new texts into the regions, and leaves the map as it is.

        A map of ready vectors takes those of the texts as `embeddings`. Without them, it goes by words.
        """
        documents = [_document(item, row, "predict") for row, item in enumerate(_listed(texts, "predict"))]
        if embeddings is not None:
            if (own := self.view.corpus.embeddings) is None:
                raise UsageError("predict: this map goes by words, so it takes no embeddings")
            documents = _with_vectors(documents, embeddings, own.shape[1])
        if not documents:
            return []
        places, confidence = self._inputs.atlas.predict(self.view, documents)

        def prediction(number: int, part: int, sure: float) -> Prediction:
            if number < 0:
                return Prediction(None, None, 0.0)
            region = self.view.regions[number]
            return Prediction(
                region.keyword, region.subregions[part].keyword if part >= 0 else None, round(sure, 4)
            )

        return list(map(prediction, places.region.tolist(), places.subregion.tolist(), confidence.tolist()))

    def apply(self, *steps: str) -> Self:
        """Applies steps as a spec writes them, such as `merge:hosts=france,korea`."""
        return type(self)(self._inputs, self.title, (*self._steps, *map(parse_step, steps)), self._shape)

    def enlarge(self, keyword: str) -> "DocumentMap":
        return self.apply(str(Step("enlarge", (keyword,))))

    def delete(self, keyword: str) -> "DocumentMap":
        return self.apply(str(Step("delete", (keyword,))))

    def focus(self, keyword: str) -> "DocumentMap":
        return self.apply(str(Step("focus", (keyword,))))

    def merge(self, *keywords: str, name: str = "") -> "DocumentMap":
        """Merges regions. With one keyword and a name, it renames that region."""
        return self.apply(str(Step("merge", keywords, name)))

    def save(self, path: str | PathLike[str]) -> Path:
        """Writes a self-contained page that opens at this view."""
        target, inputs = Path(path), self._inputs
        if self._steps:
            # The spec's named views were made for its own first view, not for this one.
            kept = {
                "start": (*inputs.spec.feedback.start, *map(str, inputs.atlas.as_written(self._steps))),
                "views": (),
            }
            feedback = inputs.spec.feedback.model_copy(update=kept)
            inputs = replace(inputs, spec=inputs.spec.model_copy(update={"feedback": feedback}))
        html = render_map(
            compute(inputs).data,
            title=self.title,
            description=inputs.spec.description,
            file_name=target.name,
            site=inputs.runtime.site,
            root=inputs.runtime.root,
            look=inputs.spec.page,
        )
        write_atomically(target, html.encode("utf-8", "replace"))
        return target

    def widget(self) -> "Explorer[DocumentMap]":
        """Gives a scene for Jupyter whose clicks and steps run in Python."""
        if not find_spec("pythreejs"):
            raise UsageError("the notebook view needs somsite's `notebook` extra")
        from generator.notebook.explorer import Explorer

        return Explorer(self, self._noun)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        scene = self.widget()._repr_mimebundle_(**options) if find_spec("pythreejs") else {}
        return {**scene, "text/plain": repr(self)}

    def __repr__(self) -> str:
        keywords = ", ".join(map(self.view.title, self.view.regions))
        return f"<{self.title}: {counted(len(self.view.documents), *self._noun)} in {keywords}>"

    @property
    def _noun(self) -> tuple[str, ...]:
        return noun_for(self._inputs.spec, self.view.corpus.documents)

    def _topic(self, number: int, region: Region) -> Topic:
        inside = self.view.document_region == number
        subregion = self.view.document_subregion

        def topic(of: Region, chosen: Iterable[object], parts: tuple[Topic, ...] = ()) -> Topic:
            documents = tuple(
                self.view.corpus.documents[index] for index in compress(self.view.documents, chosen)
            )
            return Topic(of.keyword, of.companion, of.terms, documents, parts, of.coverage, of.mixed)

        parts = tuple(topic(part, inside & (subregion == i)) for i, part in enumerate(region.subregions))
        return topic(region, inside, parts)


def map_spec(
    path: str | PathLike[str],
    *,
    offline: bool = False,
    refresh: bool = False,
    remap: bool = False,
    embedder: Embedder | None = None,
    progress: bool = False,
) -> DocumentMap:
    """Maps a spec file. It shares its site's snapshots and cache, and reads the map's record."""
    file = Path(path).absolute()
    root = next((folder.parent for folder in file.parents[:2] if folder.name == "queries"), file.parent)
    spec = load_spec(file)
    reporter = Reporter(sys.stderr if progress else None)
    runtime = with_settings(open_site(root, reporter, offline=offline, refresh=refresh, remap=remap))
    return DocumentMap(_with_embedder(inputs_of(file, spec, runtime), embedder), title_of(spec, file.stem))


def map_texts(
    texts: Iterable[str | Document],
    *,
    embedder: Embedder | None = None,
    embeddings: Any = None,
    progress: bool = False,
    **settings: Any,
) -> DocumentMap:
    """Maps texts. `settings` are any of a spec's keys but `source`, such as `map={"rows": 12}`.

    In place of a sentence model, `embedder` turns a list of texts into their vectors, or `embeddings` holds a
    ready vector for each text.
    """
    if "source" in settings or isinstance(texts, str | bytes | PathLike):
        raise UsageError("map_texts takes a list of texts and no source; for files, use map_spec")
    items = _listed(texts, "map_texts")
    # The texts stand in for a table's rows, so `query` and `limit` act as on any local source.
    spec = validated(Spec, {**settings, "source": {"type": "table", "path": "."}}, "map_texts", Path.cwd())
    documents = [_document(item, row, "map_texts") for row, item in enumerate(items)]
    if repeated := [name for name, uses in Counter(one.id for one in documents).items() if uses > 1]:
        raise UsageError(f"map_texts: two documents have the id {repeated[0]!r}")
    if embeddings is not None:
        documents = _with_vectors(documents, embeddings)
    runtime = Runtime(Path.cwd(), reporter=Reporter(sys.stderr if progress else None))
    inputs = _with_embedder(Inputs(spec, Collection(tuple(documents)), runtime), embedder)
    return DocumentMap(inputs, title_of(spec, "Map"), shape=Shape.of(texts if _is_series(texts) else items))


def map_table(
    frame: Any,
    *,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    facets: str | Iterable[str] | None = None,
    embeddings: Any = None,
    embedder: Embedder | None = None,
    progress: bool = False,
    **settings: Any,
) -> DocumentMap:
    """Maps the rows of a pandas or Polars frame, whose columns are read as those of a table source.

    `embeddings` holds a vector for each row, or names a column or a `.npy` file that does. `settings` are any
    other keys of a spec or of its table source, such as `title="Complaints"` or `unpublished=True`.
    """
    if settings.keys() & {"source", "path", "type"} or isinstance(frame, str | PathLike):
        raise UsageError("map_table takes a data frame and no source; for files, use map_spec")
    if not isinstance(columns, Mapping | None) or isinstance(settings.get("text"), str):
        raise UsageError('map_table: name each column by its role, as in columns={"text": "Comment"}')
    own = {key: settings.pop(key) for key in TableSource.model_fields if key in settings}
    roles = {role: _names(names) for role, names in (columns or {}).items()}
    source = {"type": "table", "path": ".", "columns": roles, **own}
    source["facets"] = () if facets is None else _names(facets)
    if isinstance(embeddings, str) and not embeddings.lower().endswith(".npy"):
        source["columns"]["embedding"], embeddings = embeddings, None
    elif isinstance(embeddings, str | PathLike):
        source["embeddings"], embeddings = embeddings, None
    if embeddings is not None and source["columns"].get("embedding"):
        raise UsageError("map_table takes either `embeddings` or a column of them, and not both")
    spec = validated(Spec, {**settings, "source": source}, "map_table", Path.cwd())
    if is_polars_lazyframe(frame):
        frame = frame.collect()
    runtime = Runtime(Path.cwd(), reporter=Reporter(sys.stderr if progress else None))
    collection = collect(spec, replace(runtime, frame=(frame, embeddings)))
    inputs = _with_embedder(Inputs(spec, collection, runtime), embedder)
    return DocumentMap(inputs, title_of(spec, "Map"), shape=Shape.of(frame))


def _names(names: Any) -> Any:
    """pandas numbers the columns of a table that has no header."""
    if isinstance(names, Iterable) and not isinstance(names, str):
        return list(map(str, names))
    return None if names is None else str(names)


def _with_embedder(inputs: Inputs, embedder: Embedder | None) -> Inputs:
    if embedder is None:
        return inputs
    checked = CheckedEmbedder(embedder, max((d.vector for d in inputs.collection.documents), default=b""))
    # The site's cached pages and its recorded regions were made with other vectors, so neither may be used.
    return replace(inputs, runtime=replace(inputs.runtime, embedder=checked, cache=Cache(), remap=True))


def _is_series(texts: object) -> bool:
    return hasattr(texts, "to_frame") and hasattr(texts, "to_list")


def _listed(texts: Any, caller: str) -> list[str | Document]:
    """Refuses what would be iterated over its names, or in no fixed order. A series may lack some texts."""
    if hasattr(texts, "columns") or isinstance(texts, Mapping):
        raise UsageError(
            f'{caller} takes texts, not a {type(texts).__name__}; pass one column, as in table["text"]'
            + ", or use map_table" * (caller == "map_texts")
        )
    if isinstance(texts, str | bytes | set | frozenset) or not isinstance(texts, Iterable):
        raise UsageError(f"{caller} takes a list of texts, and not a {type(texts).__name__}")
    items = list(islice(texts, limits.DOCUMENTS + 1))
    if _is_series(texts):
        items = [item if cell_text(item) else "" for item in items]
    for number, item in enumerate(items):
        if not isinstance(item, str | Document):
            advice = "; for rows, use map_table" * (isinstance(item, Mapping) and caller == "map_texts")
            raise UsageError(f"{caller}: item {number} is {item!r:.60}, not a text or a Document{advice}")
    return items


def _document(item: str | Document, row: int, caller: str) -> Document:
    document = (
        _as_text(item, row) if isinstance(item, Document) else Document(str(row), "", str(item), row=row)
    )
    if row >= limits.DOCUMENTS or len(document.text) > limits.DOCUMENT_CHARACTERS:
        most = f"{limits.DOCUMENTS:,} documents of {limits.DOCUMENT_CHARACTERS:,} characters"
        raise UsageError(f"{caller}: item {row} is past the limit of {most}")
    return document


def _with_vectors(documents: Sequence[Document], embeddings: Any, width: int = 0) -> list[Document]:
    vectors = packed_vectors(embeddings, [document.id for document in documents], "embeddings", width)
    return [replace(one, vector=vector) for one, vector in zip(documents, vectors, strict=True)]


def _as_text(given: Document, number: int) -> Document:
    """A program's documents come from its own data, so they may hold numbers, times and missing values."""

    def several(values: Any) -> tuple[str, ...]:
        is_list = isinstance(values, Iterable) and not isinstance(values, str | bytes | dict)
        texts = filter(None, map(cell_text, values if is_list else [values]))
        return tuple(sorted(texts) if isinstance(values, Set) else texts)

    if not isinstance(given.facets, Mapping):
        raise UsageError(f'the facets of item {number} must be a dictionary, such as {{"stars": 5}}')
    if not (date := iso_date(cell_text(given.date))) and cell_text(given.date):
        raise UsageError(
            f"the date of item {number} is {given.date!r:.60}, which is unclear; write 2024-03-25"
        )
    return replace(
        given,
        id=cell_text(given.id) or str(number),
        title=cell_text(given.title),
        text=cell_text(given.text),
        url=cell_text(given.url),
        queries=several(given.queries),
        date=date,
        facets={str(name): several(values) for name, values in given.facets.items()},
        links=several(given.links),
        row=number,
    )
