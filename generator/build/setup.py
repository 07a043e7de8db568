"""From a site's folder to a runtime, and from a spec to its atlas."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from generator.documents import Collection
from generator.runtime import Runtime
from generator.runtime.cache import Cache
from generator.runtime.progress import Reporter
from generator.runtime.workers import Workers
from generator.sources import collect
from generator.spec.load import load_site
from generator.spec.model import SiteSettings, Spec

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
    """With the default site settings: `with_settings` reads site.toml, which may change or be broken."""
    cache = Cache(root / ".somsite")
    return Runtime(root, SiteSettings(), cache, reporter, workers or Workers(), offline, refresh)


def with_settings(runtime: Runtime) -> Runtime:
    return replace(runtime, site=load_site(runtime.root))


def atlas_of(spec: Spec, collection: Collection, runtime: Runtime) -> "Atlas":
    from generator.atlas import Atlas

    return Atlas(spec, collection, runtime, lambda excluded: collect(spec, runtime, excluded))


def title_of(spec: Spec, name: str) -> str:
    return spec.title.strip() or ", ".join(spec.query) or name
