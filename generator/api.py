"""The Python API: map texts or a spec, apply steps, read regions, save the page."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from generator import limits
from generator.build.computed import Inputs, compute, inputs_of
from generator.build.map_page import counted
from generator.build.setup import open_site, title_of, with_settings
from generator.documents import Collection, Document, Skipped
from generator.errors import UsageError
from generator.export import placed_documents
from generator.maps.view import Region, View
from generator.page.render import render_map
from generator.presets import settings_of
from generator.runtime import Runtime
from generator.runtime.atomic import write_atomically
from generator.runtime.cache import Cache
from generator.runtime.progress import Reporter
from generator.spec.load import load_spec, validated
from generator.spec.model import Spec
from generator.steps import Step, parse_step
from generator.text.meaning.supplied import CheckedEmbedder, Embedder, checked_vectors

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


class DocumentMap:
    """One view of a map. A step returns a new one and leaves this one as it is."""

    def __init__(self, inputs: Inputs, title: str, steps: tuple[Step, ...] = ()) -> None:
        self._inputs, self._steps = inputs, steps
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
        return list(placed_documents(self.view, self._inputs.atlas.edition.new))

    def apply(self, *steps: str) -> Self:
        """Applies steps as a spec writes them, such as `merge:hosts=france,korea`."""
        return type(self)(self._inputs, self.title, (*self._steps, *map(parse_step, steps)))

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
        )
        write_atomically(target, html.encode("utf-8", "replace"))
        return target

    def widget(self) -> "Explorer[DocumentMap]":
        """Gives a scene for Jupyter whose clicks and steps run in Python."""
        if not find_spec("pythreejs"):
            raise UsageError("the notebook view needs somsite's `notebook` extra")
        from generator.notebook.explorer import Explorer

        return Explorer(self)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        scene = self.widget()._repr_mimebundle_(**options) if find_spec("pythreejs") else {}
        return {**scene, "text/plain": repr(self)}

    def __repr__(self) -> str:
        keywords = ", ".join(map(self.view.title, self.view.regions))
        return f"<{self.title}: {counted(len(self.view.documents), 'page')} in {keywords}>"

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
    return DocumentMap(_with_own_vectors(inputs_of(file, spec, runtime), embedder), title_of(spec, file.stem))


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
    if isinstance(texts, str) or "source" in settings:
        raise UsageError("map_texts takes a list of texts and no source; for files, use map_spec")
    # The texts stand in for a table's rows, so `query` and `limit` act as on any local source.
    spec = validated(Spec, {**settings, "source": {"type": "table", "path": "."}}, "map_texts", Path.cwd())
    runtime = Runtime(Path.cwd(), reporter=Reporter(sys.stderr if progress else None))
    inputs = _with_own_vectors(Inputs(spec, _collection(texts), runtime), embedder, embeddings)
    return DocumentMap(inputs, title_of(spec, "Map"))


def _with_own_vectors(inputs: Inputs, embedder: Embedder | None, embeddings: Any = None) -> Inputs:
    if embedder is None and embeddings is None:
        return inputs
    if settings_of(inputs.spec).regions == "keyword":
        raise UsageError('keyword regions take no embeddings; set map.regions = "communities"')
    by_id, width = {}, 0
    if embeddings is not None:
        ids = [document.id for document in inputs.collection.documents]
        vectors = checked_vectors(embeddings, ids, "embeddings")
        by_id, width = dict(zip(ids, vectors, strict=True)), vectors.shape[1]
    checked = None if embedder is None else CheckedEmbedder(embedder, width)
    # The site's cached pages and its recorded regions were made with other vectors, so neither may be used.
    runtime = replace(inputs.runtime, embedder=checked, embeddings=by_id, cache=Cache(), remap=True)
    return replace(inputs, runtime=runtime)


def _collection(texts: Iterable[str | Document]) -> Collection:
    documents: dict[str, Document] = {}
    for number, text in enumerate(texts):
        if not isinstance(text, str | Document):
            raise UsageError(f"map_texts: item {number} is {text!r:.60}, not a text or a Document")
        document = text if isinstance(text, Document) else Document(str(number), "", text)
        if document.id in documents:
            raise UsageError(f"map_texts: two documents have the id {document.id!r}")
        if number >= limits.DOCUMENTS or len(document.text) > limits.DOCUMENT_CHARACTERS:
            most = f"{limits.DOCUMENTS:,} documents of {limits.DOCUMENT_CHARACTERS:,} characters"
            raise UsageError(f"map_texts: item {number} is past the limit of {most}")
        documents[document.id] = document
    return Collection(tuple(documents.values()))
