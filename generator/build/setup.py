"""From a site's folder to a runtime, and from a spec to its atlas."""

from pathlib import Path
from typing import TYPE_CHECKING

from generator.documents import Collection
from generator.runtime import Runtime
from generator.runtime.cache import Cache
from generator.runtime.progress import Reporter
from generator.runtime.workers import Workers
from generator.sources import collect
from generator.spec.load import load_site
from generator.spec.model import Spec

if TYPE_CHECKING:
    from generator.atlas import Atlas


def open_site(
    root: Path,
    reporter: Reporter,
    workers: Workers | None = None,
    *,
    offline: bool = False,
    refresh: bool = False,
) -> Runtime:
    return Runtime(
        root, load_site(root), Cache(root / ".somsite"), reporter, workers or Workers(), offline, refresh
    )


def atlas_of(spec: Spec, collection: Collection, runtime: Runtime) -> "Atlas":
    from generator.atlas import Atlas

    return Atlas(spec, collection, runtime, lambda excluded: collect(spec, runtime, excluded))


def title_of(spec: Spec, name: str) -> str:
    return spec.title.strip() or ", ".join(spec.query) or name
