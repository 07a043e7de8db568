"""A map's page data: from the cache when nothing that it depends on has changed."""

import json
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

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
from generator.steps import parse_step

if TYPE_CHECKING:
    from generator.atlas import Atlas


@dataclass(frozen=True)
class Computed:
    data: PageData
    skipped: tuple[Skipped, ...]
    record: bytes
    edition: int
    changes: tuple[str, ...]  # since the last build, in words
    cached: bool = False


@dataclass(frozen=True, eq=False)
class Inputs:
    """All that a map is computed from."""

    spec: Spec
    collection: Collection
    runtime: Runtime
    record: RecordFile = NO_RECORD

    @cached_property
    def atlas(self) -> "Atlas":
        from generator.atlas import Atlas

        return Atlas(
            self.spec, self.collection, self.runtime, partial(collect, self.spec, self.runtime), self.record
        )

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
                    f"{orphan.name} has no spec, and holds the pages of this one's steps. If the spec was "
                    f"renamed, rename that file to {record.name}; if not, delete it"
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
    from generator.page.payload import page_data

    atlas = inputs.atlas
    data = page_data(atlas)
    computed = Computed(data, tuple(atlas.skipped), atlas.record, atlas.edition.number, tuple(atlas.changes))
    if atlas.is_complete:  # or the next build would not ask again
        _store(computed, inputs)
    return computed


def _store(computed: Computed, inputs: Inputs) -> None:
    """Also for the next build, which starts from the new record and would come to the same."""
    page = computed.data.to_bytes()
    about = [
        [(one.id, one.reason) for one in computed.skipped],
        inputs.atlas.missing_model,
        computed.record.decode(),
        computed.edition,
    ]
    entries = {f"page:{digest(page)}": page}
    for key, changes in ((inputs.key_with(computed.record), ()), (inputs.key, computed.changes)):
        entries[f"about:{key}"] = json.dumps([f"page:{digest(page)}", changes, *about]).encode()
    inputs.runtime.cache.write(entries)


def cached(inputs: Inputs) -> Computed | None:
    if inputs.runtime.refresh and inputs.spec.feedback.requery:
        return None  # The searches that delete repeats are not in the key.
    cache = inputs.runtime.cache
    for about in cache.read([f"about:{inputs.key}"]).values():
        page_key, changes, rows, missing_model, record, edition = json.loads(about)
        page = cache.read([page_key]).get(page_key)
        if page and not (missing_model and default_model(missing_model, inputs.runtime)):
            skipped = tuple(Skipped(*row) for row in rows)
            return Computed(
                PageData.from_bytes(page), skipped, record.encode(), edition, tuple(changes), cached=True
            )
    return None
