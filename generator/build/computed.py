"""A map's page data and its export: from the cache when nothing that they depend on has changed."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from generator.documents import Collection, Document, Skipped
from generator.errors import SomsiteError
from generator.languages import catalogue_files
from generator.page.data import PageData
from generator.records.storage import NO_RECORD, RecordFile, orphaned_records, read_record
from generator.runtime import Runtime
from generator.runtime.cache import code_digest, digest
from generator.sources import collect
from generator.sources.sentence_models import default_model, folder_files
from generator.spec.model import Spec
from generator.steps import Step, parse_step

if TYPE_CHECKING:
    from generator.atlas import Atlas
    from generator.text.pipeline import OnRead

_SECONDS_A_ROW = 3e-4


@dataclass(frozen=True)
class Computed:
    data: PageData
    skipped: tuple[Skipped, ...]
    record: bytes
    edition: int
    changes: tuple[str, ...]  # since the last build, in words
    cached: bool = False


class Export(NamedTuple):
    table: bytes
    skipped: tuple[Skipped, ...]
    notes: tuple[str, ...]


class _Stored(NamedTuple):
    """What the cache holds about a build, beside its page, its export and its record."""

    name: str  # of the page and the export
    changes: Sequence[str]
    notes: Sequence[str]  # for `export`, which repeats what the build said
    skipped: Sequence[tuple[str, str]]
    missing_model: str
    edition: int


@dataclass(frozen=True, eq=False)
class Inputs:
    """All that a map is computed from."""

    spec: Spec
    collection: Collection
    runtime: Runtime
    record: RecordFile = NO_RECORD

    @cached_property
    def atlas(self) -> "Atlas":
        return self._new_atlas(None)

    def atlas_calling(self, on_read: "OnRead | None") -> "Atlas":
        """The same as `atlas`. If the documents have still to be read, `on_read` is told when they are."""
        if "atlas" not in vars(self):
            vars(self)["atlas"] = self._new_atlas(on_read)
        return self.atlas

    def with_record(self, record: RecordFile) -> "Inputs":
        """Those of a later build. Documents that have been read are not read again."""
        runtime = replace(self.runtime, refresh=False, remap=False)
        later = Inputs(self.spec, self.collection, runtime, record)
        if "atlas" in vars(self) and not (self.runtime.refresh or self.runtime.remap):
            vars(later)["atlas"] = self.atlas.with_spec(self.spec, record)
        return later

    def _new_atlas(self, on_read: "OnRead | None", /) -> "Atlas":
        from generator.atlas import Atlas

        search_again = partial(collect, self.spec, self.runtime)
        return Atlas(self.spec, self.collection, self.runtime, search_again, self.record, on_read)

    @property
    def key(self) -> str:
        own = self.key_with(self.record.content)
        return digest(own, "remap") if self.runtime.remap else own

    def key_with(self, record: bytes | None) -> str:
        return digest(self._key_without_record, repr(record is None), record or b"")

    @cached_property
    def _key_without_record(self) -> str:
        return digest(
            code_digest(),
            repr(self.spec.model_dump(exclude={"title", "description", "fetch"})),
            *(path.read_bytes() if path.is_file() else b"" for path in language_files(self.spec)),
            *(digest(path.name, path.read_bytes()) for path in catalogue_files(self.runtime.root)),
            *map(Path.read_bytes, self._stored_names),
            repr((self.collection.skipped, self.collection.credits)),
            *(_digest_of(one.document) for one in self.collection.skipped if one.document),
            *map(_digest_of, self.collection.documents),
        )

    @property
    def _stored_names(self) -> list[Path]:
        return sorted(self.runtime.root.glob("snapshots/names/*.snapshot")) if self.spec.naming else []


def _digest_of(one: Document) -> str:
    described = one.id, one.title, one.url, one.queries, one.date, dict(one.facets), one.links
    return digest(one.text, one.vector, one.topic, repr(described), repr((one.heading, one.members)))


def inputs_of(path: Path, spec: Spec, runtime: Runtime) -> Inputs:
    """Of the spec at this path."""
    record = record_for(path, spec, runtime.root)
    return Inputs(spec, collect(spec, runtime), runtime, record)


def record_for(path: Path, spec: Spec, root: Path) -> RecordFile:
    """A spec that was renamed without its record would publish what its steps have hidden, so it stops."""
    record = read_record(root, path)
    hiding = [step for step in map(parse_step, spec.feedback.start) if step.kind in ("delete", "focus")]
    hidden = [topic for topic in spec.topics if topic.hide]
    if record.content is None and (hiding or hidden):
        from generator.records.identity import binding_keys, hidden_key

        keys = [*(key for (key,) in binding_keys(hiding)), *map(hidden_key, hidden)]
        for orphan in orphaned_records(root):
            if any(key.encode() in (orphan.content or b"") for key in keys):
                raise SomsiteError(
                    f"{orphan.name} has no spec, and holds the documents of this one's steps. If the spec "
                    f"was renamed, rename that file to {record.name}; if not, delete it"
                )
    return record


def language_files(spec: Spec) -> list[Path]:
    """What a map reads beside its documents: a user dictionary, and a model in a local folder."""
    files = [spec.text.user_dictionary] if spec.text.user_dictionary else []
    if isinstance(spec.text.semantic, str) and (model := Path(spec.text.semantic)).is_absolute():
        files += folder_files(model)
    return files


def compute(inputs: Inputs) -> Computed:
    if computed := cached(inputs):
        return computed
    from generator.export import as_json, table_of
    from generator.page.payload import page_data
    from generator.page.text_data import EarlyTexts

    forks = inputs.runtime.workers.forks
    with EarlyTexts(inputs.spec, forks) as early:
        atlas = inputs.atlas_calling(early.start)
        first = atlas.view()
        atlas.similar(first)  # The export and the page both need them, and are made in different forks.
        seconds = _SECONDS_A_ROW * len(first.documents) * inputs.runtime.cache.keeps
        with forks.ahead(lambda: as_json(table_of(atlas, first)), seconds) as exported:
            data = page_data(atlas, early)
            notes = tuple(atlas.changes)
            computed = Computed(data, tuple(atlas.skipped), atlas.record, atlas.edition.number, notes)
            # Without every answer, the next build must ask again.
            if atlas.is_complete and inputs.runtime.cache.keeps:
                _store(computed, exported(), inputs)
    return computed


def _store(computed: Computed, exported: bytes, inputs: Inputs) -> None:
    """Also for the next build, which starts from the new record and would come to the same."""
    page = computed.data.to_bytes()
    name, atlas = digest(page, exported), inputs.atlas
    skipped = [(one.id, one.reason) for one in computed.skipped]
    notes = (*computed.changes, *atlas.masked.notes)
    stored = _Stored(name, (), notes, skipped, atlas.missing_model, computed.edition)
    entries = {f"page:{name}": page, f"export:{name}": exported}
    for key, changes in ((inputs.key_with(computed.record), ()), (inputs.key, computed.changes)):
        entries[f"about:{key}"] = json.dumps(stored._replace(changes=changes)).encode()
        entries[f"record:{key}"] = computed.record
    inputs.runtime.cache.write(entries)


def cached(inputs: Inputs) -> Computed | None:
    if not (stored := _stored(inputs)):
        return None
    keys = f"page:{stored.name}", f"record:{inputs.key}"
    page, record = map(inputs.runtime.cache.read(keys).get, keys)
    if not (page and record):
        return None
    skipped = tuple(starmap(Skipped, stored.skipped))
    return Computed(PageData.from_bytes(page), skipped, record, stored.edition, tuple(stored.changes), True)


def export(inputs: Inputs, steps: Sequence[Step], form: str) -> Export:
    """`form` is `json` or `csv`. A build leaves the export of its first view in the cache."""
    stored = None if steps or inputs.spec.feedback.requery else _stored(inputs)
    if stored and (found := inputs.runtime.cache.read([f"export:{stored.name}"])):
        (table,) = found.values()
        if form == "csv":
            from generator.export import as_csv
            from generator.sources.redaction import redacted

            clean, _ = redacted(inputs.collection, inputs.spec, inputs.runtime.workers.forks)
            table = as_csv(json.loads(table), clean.documents)
        return Export(table, tuple(starmap(Skipped, stored.skipped)), tuple(stored.notes))
    from generator.export import as_csv, as_json, table_of

    atlas = inputs.atlas
    view = atlas.view(steps)
    rows = table_of(atlas, view)
    table = as_csv(rows, view.corpus.documents) if form == "csv" else as_json(rows)
    return Export(table, atlas.skipped, (*atlas.changes, *atlas.masked.notes))


def _stored(inputs: Inputs) -> _Stored | None:
    if inputs.runtime.refresh and inputs.spec.feedback.requery:
        return None  # The searches that delete repeats are not in the key.
    for about in inputs.runtime.cache.read([f"about:{inputs.key}"]).values():
        stored = _Stored(*json.loads(about))
        if not (stored.missing_model and default_model(stored.missing_model, inputs.runtime)):
            return stored
    return None
