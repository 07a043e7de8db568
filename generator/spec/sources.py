"""The `[source]` and `[fetch]` tables."""

from typing import Annotated, Literal

from pydantic import Field

from generator.spec.section import Section, SpecPath


class TableSource(Section):
    type: Literal["table"]
    path: SpecPath


class WikipediaSource(Section):
    type: Literal["wikipedia"]


Source = Annotated[TableSource | WikipediaSource, Field(discriminator="type")]
SEARCH_TYPES = frozenset({"wikipedia"})


class Fetch(Section):
    delay: float = Field(0.5, ge=0, le=600)
    """Seconds between requests to one host."""
