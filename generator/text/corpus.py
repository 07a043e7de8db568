"""The documents as counts of terms."""

from dataclasses import dataclass

from generator.documents import Document


@dataclass(frozen=True, eq=False)
class Corpus:
    documents: tuple[Document, ...]
    language: str  # of most documents
