"""What every way of making a map starts with: the site's runtime, and the map's title."""

from dataclasses import replace
from pathlib import Path

from generator.runtime import Runtime
from generator.runtime.cache import Cache
from generator.runtime.progress import Reporter
from generator.runtime.workers import Workers
from generator.spec.load import load_site
from generator.spec.model import SiteSettings, Spec


def open_site(
    root: Path,
    reporter: Reporter,
    workers: Workers | None = None,
    *,
    offline: bool = False,
    refresh: bool = False,
    remap: bool = False,
) -> Runtime:
    """With the default site settings: `with_settings` reads site.toml, which may change or be broken."""
    cache = Cache(root / ".somsite")
    return Runtime(root, SiteSettings(), cache, reporter, workers or Workers(), offline, refresh, remap)


def with_settings(runtime: Runtime) -> Runtime:
    return replace(runtime, site=load_site(runtime.root))


def title_of(spec: Spec, name: str) -> str:
    return spec.title.strip() or ", ".join(spec.query) or name
