"""A query on local documents: which of them match, and how well."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from re import escape, findall, search
from unicodedata import category

import numpy as np

from generator.arrays import Flags, Floats, Ints
from generator.documents import Document
from generator.errors import UsageError
from generator.text.tokens.stream import Stream
from generator.text.weights import saturated

Finder = Callable[[Stream, str], list[tuple[Ints, int]]]  # a word's or phrase's places, and its length

_SATURATION = 1.2


@dataclass(frozen=True)
class Query:
    """Words and "quoted phrases" that a document must hold, and -words that it must not."""

    wanted: tuple[str, ...]
    unwanted: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> "Query":
        parts = [(minus, quoted or word) for minus, quoted, word in findall(r'(-?)(?:"([^"]+)"|(\S+))', text)]
        return cls(*(tuple(part for minus, part in parts if minus == sign) for sign in ("", "-")))


def select(
    documents: tuple[Document, ...], stream: Stream, queries: tuple[str, ...], limit: int, find: Finder
) -> dict[int, Document]:
    """The best `limit` documents for each query, by index. What a search found is taken as it is."""
    searched = np.array([any(query in queries for query in document.queries) for document in documents])
    found_by: dict[int, list[str]] = {}
    for query in queries:
        chosen = [i for i in np.flatnonzero(searched).tolist() if query in documents[i].queries]
        if not searched.all():
            if not any(map(str.isalnum, query)):
                raise UsageError(f"query: {query!r} has no word to search for")
            scores = _scores(documents, stream, Query.parse(query), find) * ~searched
            chosen += np.argsort(-scores, kind="stable")[: min(limit, np.count_nonzero(scores))].tolist()
        for index in chosen:
            found_by.setdefault(index, []).append(query)
    return {index: replace(documents[index], queries=tuple(found)) for index, found in found_by.items()}


def _scores(documents: tuple[Document, ...], stream: Stream, query: Query, find: Finder) -> Floats:
    """BM25, with title words counted twice; 0 where a document does not match."""
    lengths = np.diff(stream.starts)

    def frequency(words: str) -> Floats:
        if not (found := find(stream, words)):
            # A handle, an address or an emoji has no tokens, so the text is searched.
            whole = escape(words.replace("\ufe0f", ""))
            whole = rf"(?ai)(?<![\w@]){whole}(?!\w)" if any(map(str.isalnum, words)) else whole
            return np.array([bool(search(whole, f"{d.title} {d.text}")) for d in documents], float)
        places = np.unique(np.concatenate([np.zeros(0, int), *(places for places, _ in found)]))
        return np.bincount(stream.owners[places], 1.0 + stream.in_title[places], len(lengths)).astype(float)

    scores = np.full(len(lengths), 1e-9)
    matches: Flags = np.ones(len(lengths), bool)
    for words in query.wanted:
        if any(sign.isalnum() or category(sign) == "So" for sign in words):  # A lone "&" asks for nothing.
            counts = frequency(words)
            matches &= counts > 0
            idf = np.log1p(len(lengths) / (np.count_nonzero(counts) + 1 / 2))
            scores += idf * saturated(counts, lengths / lengths.mean(), _SATURATION)
    for words in query.unwanted:
        matches &= frequency(words) == 0
    return np.where(matches, scores, 0.0)
