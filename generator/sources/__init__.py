"""Where documents come from. `types/` has a module for each type of source; the rest is what they share.

Libraries are imported where they are first needed, so that a build with nothing to do stays light.
"""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from generator.documents import Collection, Skipped
from generator.runtime import Runtime
from generator.sources.guess import guess_source
from generator.sources.job import Job
from generator.sources.pooling import pooled
from generator.sources.table_files import fixed_part
from generator.spec.model import Spec
from generator.spec.sources import Source

__all__ = ["collect", "guess_source", "local_paths"]


def collect(spec: Spec, runtime: Runtime, excluded: tuple[str, ...] = ()) -> Collection:
    """The documents of all the spec's sources. Searches leave out what contains an `excluded` term."""
    return pooled([_read(source, spec, runtime, excluded) for source in spec.source])


def _read(source: Source, spec: Spec, runtime: Runtime, excluded: tuple[str, ...]) -> Collection:
    job = Job(spec, runtime, excluded, getattr(source, "unpublished", False))
    collection: Collection = import_module(f"{__name__}.types.{source.type}").read(source, job)
    if counts := ", ".join(f"{reason} ({count:,})" for reason, count in job.withheld.most_common()):
        job.say(f"Left out as unpublished: {counts}. `unpublished = true` under [source] maps them")
    withheld = (Skipped("", reason, withheld=True) for reason in job.withheld.elements())
    return replace(collection, skipped=(*collection.skipped, *withheld))


def local_paths(spec: Spec) -> list[Path]:
    """The files and folders that the sources read."""
    return [fixed_part(path) for source in spec.source if (path := getattr(source, "path", None))]
