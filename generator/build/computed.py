"""A map's page data: from the cache when nothing that it depends on has changed."""

import json
from dataclasses import astuple, dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from generator.documents import Collection, Skipped
from generator.page.data import PageData
from generator.runtime import Runtime
from generator.runtime.cache import code_digest, digest
from generator.sources import collect
from generator.sources.sentence_models import default_model, folder_files
from generator.spec.model import Spec

if TYPE_CHECKING:
    from generator.atlas import Atlas


@dataclass(frozen=True)
class Computed:
    data: PageData
    skipped: tuple[Skipped, ...]
    cached: bool


@dataclass(frozen=True, eq=False)
class Inputs:
    """All that a map is computed from."""

    spec: Spec
    collection: Collection
    runtime: Runtime

    @cached_property
    def atlas(self) -> "Atlas":
        from generator.atlas import Atlas

        return Atlas(self.spec, self.collection, self.runtime, partial(collect, self.spec, self.runtime))

    @cached_property
    def key(self) -> str:
        return digest(
            code_digest(),
            repr(self.spec.model_dump(exclude={"title", "description", "fetch"})),
            *(path.read_bytes() if path.is_file() else b"" for path in language_files(self.spec)),
            *map(Path.read_bytes, self._stored_names),
            repr((self.collection.skipped, self.collection.credits)),
            *(
                digest(
                    one.text,
                    repr((one.id, one.title, one.url, one.queries, one.date, dict(one.facets), one.links)),
                )
                for one in self.collection.documents
            ),
        )

    @property
    def _stored_names(self) -> list[Path]:
        return sorted(self.runtime.root.glob("snapshots/names/*.snapshot")) if self.spec.naming else []


def language_files(spec: Spec) -> list[Path]:
    """What a map reads beside its documents: a user dictionary, and a model in a local folder."""
    files = [spec.text.user_dictionary] if spec.text.user_dictionary else []
    if isinstance(spec.text.semantic, str) and (model := Path(spec.text.semantic)).is_absolute():
        files += folder_files(model)
    return files


def compute(inputs: Inputs) -> Computed:
    cache, keys = inputs.runtime.cache, [f"page:{inputs.key}", f"about:{inputs.key}"]
    # The searches that delete repeats are not in the key, so a refresh must run them.
    found = {} if inputs.runtime.refresh and inputs.spec.feedback.requery else cache.read(keys)
    if len(found) == len(keys):
        rows, missing_model = json.loads(found[keys[1]])
        if not (missing_model and default_model(missing_model, inputs.runtime)):
            return Computed(
                PageData.from_bytes(found[keys[0]]), tuple(Skipped(*row) for row in rows), cached=True
            )
    from generator.page.payload import page_data

    data, skipped = page_data(inputs.atlas), tuple(inputs.atlas.skipped)
    if inputs.atlas.is_complete:  # or the next build would not ask again
        about = json.dumps([list(map(astuple, skipped)), inputs.atlas.missing_model])
        cache.write({keys[0]: data.to_bytes(), keys[1]: about.encode()})
    return Computed(data, skipped, cached=False)
