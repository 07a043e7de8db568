"""somsite: interactive document maps as static pages."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from generator.documents import Collection, Credit, Document, Heading, Skipped
from generator.errors import SomsiteError, UsageError

if TYPE_CHECKING:
    from generator.api import DocumentMap, Prediction, Topic, map_spec, map_table, map_texts
    from generator.sources.crawling import fetch_pages
    from generator.sources.formats.decoding import read_text
    from generator.sources.job import Job
    from generator.spec.section import Source, SpecPath

__all__ = [
    "Collection",
    "Credit",
    "Document",
    "DocumentMap",
    "Heading",
    "Job",
    "Prediction",
    "Skipped",
    "SomsiteError",
    "Source",
    "SpecPath",
    "Topic",
    "UsageError",
    "fetch_pages",
    "map_spec",
    "map_table",
    "map_texts",
    "read_text",
]
_MODULES = {
    "Source": "spec.section",
    "SpecPath": "spec.section",
    "Job": "sources.job",
    "fetch_pages": "sources.crawling",
    "read_text": "sources.formats.decoding",
}


def __getattr__(name: str) -> Any:
    """These names are imported on first use, since the command line and its workers need few of them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES.get(name, 'api')}"), name)
