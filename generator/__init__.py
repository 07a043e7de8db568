"""somsite: interactive document maps as static pages."""

from typing import TYPE_CHECKING, Any

from generator.documents import Document
from generator.errors import SomsiteError, UsageError

if TYPE_CHECKING:
    from generator.api import DocumentMap, Topic, map_spec, map_texts

__all__ = ["Document", "DocumentMap", "SomsiteError", "Topic", "UsageError", "map_spec", "map_texts"]


def __getattr__(name: str) -> Any:
    """The API is imported on first use, since the command line and its workers need none of it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from generator import api

    return getattr(api, name)
