"""Tokenizes documents, in workers where that pays, and cached by content."""

import csv
import unicodedata
from collections.abc import Sequence

from generator.documents import Document
from generator.runtime import Runtime
from generator.runtime.cache import digest
from generator.sources.formats.decoding import decode_plain, read_bytes
from generator.spec.model import Text
from generator.text.language import identify
from generator.text.split import Splitter, split_document

_SECONDS_PER_CHARACTER = {"janome": 1.5e-5, "mecab": 6e-7, "other": 4e-8}


def splitter_for(settings: Text) -> Splitter:
    path = settings.user_dictionary
    if path is None:
        return Splitter(settings.tokenizer)
    rows = decode_plain(read_bytes(path))
    words = (unicodedata.normalize("NFKC", row[0]).strip() for row in csv.reader(rows.splitlines()) if row)
    return Splitter(settings.tokenizer, tuple(sorted({word for word in words if word})))


def tokenize(
    documents: Sequence[Document], language: str, splitter: Splitter, runtime: Runtime
) -> tuple[list[str], list[str]]:
    """Each document's tokens, and its language."""
    languages = [language] * len(documents)
    if language == "auto":
        languages = identify(
            [f"{document.title}\n{document.text}" for document in documents], runtime.workers.forks
        )
    settings = digest(repr(splitter))
    keys = [digest(settings, code, d.title, d.text) for d, code in zip(documents, languages, strict=True)]

    def seconds(i: int) -> float:
        return (
            len(documents[i].text)
            * _SECONDS_PER_CHARACTER[splitter.tokenizer if languages[i] == "ja" else "other"]
        )

    def arguments(i: int) -> tuple[Splitter, str, str, str]:
        return splitter, documents[i].title, documents[i].text, languages[i]

    return runtime.derive("tokenizing", split_document, keys, arguments, seconds, "forks"), languages
