"""Where documents come from. `types/` has a module for each built-in source, and they share the rest.

Libraries are imported where they are first needed, so that a build with nothing to do stays light.
"""

import traceback
from dataclasses import replace
from itertools import islice
from pathlib import Path

from generator import limits
from generator.documents import Collection, Document, Heading, Skipped
from generator.errors import SomsiteError
from generator.runtime import Runtime
from generator.sources.gitignore import ignore_files_above
from generator.sources.guess import guess_source
from generator.sources.job import Job, check_count
from generator.sources.pooling import pooled
from generator.sources.table_files import fixed_part
from generator.sources.units import as_units
from generator.sources.unpublished import GIT_IGNORED
from generator.spec.model import Spec
from generator.spec.section import Source
from generator.spec.source_types import source_type

__all__ = ["collect", "guess_source", "local_paths"]


def collect(spec: Spec, runtime: Runtime, excluded: tuple[str, ...] = ()) -> Collection:
    """Reads the documents of all the spec's sources. Searches leave out what contains an `excluded` term."""
    collection, sources = pooled([_read(source, spec, runtime, excluded) for source in spec.source])
    return replace(collection, documents=as_units(collection.documents, sources, Job(spec, runtime)))


def _read(source: Source, spec: Spec, runtime: Runtime, excluded: tuple[str, ...]) -> Collection:
    job = Job(spec, runtime, excluded, getattr(source, "unpublished", False))
    collection = _delivered(source, job)
    if counts := ", ".join(f"{reason} ({count:,})" for reason, count in job.withheld.most_common()):
        job.say(f"Left out as unpublished: {counts}. `unpublished = true` under [source] maps them")
    if job.withheld[GIT_IGNORED] and not collection.documents:
        job.say(
            "If git ignores these files only for their size, `gitignore = false` under [source] maps them"
        )
    withheld = (Skipped("", reason, withheld=True) for reason in job.withheld.elements())
    return replace(collection, skipped=(*collection.skipped, *withheld))


def _delivered(source: Source, job: Job) -> Collection:
    """Calls the source's `read`, and blames its package for whatever goes wrong unforeseen."""
    kind = source_type(source.type)
    try:
        found = kind.read(source, job)
        collection = (
            found if isinstance(found, Collection) else Collection(tuple(islice(found, limits.DOCUMENTS + 1)))
        )
        check_count(len(collection.documents), f"the {source.type} source")
        if kind.package != "somsite":  # mypy has checked the built-in sources.
            for document in collection.documents:
                _check_types(document)
        return collection
    except (SomsiteError, OSError, MemoryError):
        raise
    except Exception as error:
        report = "".join(traceback.format_exception(error))
        raise SomsiteError(
            f"{kind.package} has a bug in its {source.type} source; please report this:\n{report}"
        ) from error


def _check_types(document: object) -> None:
    """A wrong type would otherwise fail much later, or be published letter by letter."""
    if not isinstance(document, Document):
        raise TypeError(f"it gave {document!r:.60}, which is not a Document")
    for name in ("id", "title", "text", "url", "date"):
        if not isinstance(value := getattr(document, name), str):
            raise TypeError(f"a document's {name} must be a str, not {value!r:.60}")
    for values in (document.queries, document.links, *document.facets.values()):
        if not isinstance(values, tuple) or (values and not all(isinstance(value, str) for value in values)):
            raise TypeError(
                f"a document's queries, links and facets must hold tuples of str, not {values!r:.60}"
            )
    if not all(isinstance(heading, Heading) for heading in document.outline):
        raise TypeError(f"a document's outline must be a tuple of Heading, not {document.outline!r:.60}")


def local_paths(spec: Spec) -> list[Path]:
    """Lists the files and folders that the sources' keys name, and the .gitignore files above the folders."""
    values = (value for source in spec.source for _, value in source)
    items = (item for value in values for item in (value if isinstance(value, tuple | list) else [value]))
    paths = [fixed_part(item) for item in items if isinstance(item, Path)]
    ignores = (file for path in paths if path.is_dir() for _, file in ignore_files_above(path.resolve()))
    return [*paths, *filter(Path.is_file, ignores)]
