"""The text stage as a whole: a spec's documents in, their corpus out."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from generator.arrays import Flags, Ints
from generator.documents import NO_WORDS, Collection, Document, Skipped
from generator.errors import SomsiteError
from generator.languages import language_for
from generator.presets import Settings
from generator.runtime import Runtime
from generator.spec.model import Spec
from generator.text.corpus import Corpus
from generator.text.masking import facets_named, mask_of
from generator.text.meaning import with_meaning
from generator.text.queries import Query, select
from generator.text.terms.counting import count_terms
from generator.text.tokens import Role
from generator.text.tokens.lexicon import Entry, read_token
from generator.text.tokens.short_names import with_short_names
from generator.text.tokens.splitting import Splitter
from generator.text.tokens.stream import Stream
from generator.text.tokens.tokenizing import splitter_for, tokenize

OnRead = Callable[[Sequence[Document], Stream], None]

_REASONS_SHOWN = 3
_QUERY_LANGUAGES = 8


def read_corpus(
    collection: Collection, spec: Spec, settings: Settings, runtime: Runtime, on_read: OnRead | None = None
) -> tuple[Corpus, tuple[Skipped, ...]]:
    """`on_read` gets the documents and their tokens early, so that other work on them can start."""
    documents = _in_order(collection, None if spec.query else spec.limit)
    facets = facets_named(spec.text.mask, collection.documents, has_query=bool(spec.query))
    splitter = splitter_for(spec.text)
    stream = tokenize(documents, spec.language, splitter, runtime)
    stream = with_authors_words(with_short_names(stream), spec, splitter, stream.ranked_languages[0])
    chosen = _matching(documents, stream, spec, splitter) if spec.query else dict(enumerate(documents))
    worded = stream.word_counts > 0
    skipped = tuple(Skipped(one.id, NO_WORDS, document=one) for i, one in chosen.items() if not worded[i])
    kept = sorted(i for i in chosen if worded[i])
    if not kept:
        raise SomsiteError("there is nothing to map: no document holds a word")
    mapped = [chosen[i] for i in kept]
    if len(kept) < len(documents):
        stream = stream.select(np.array(kept))
    queries = dict.fromkeys([*spec.query, *(query for document in mapped for query in document.queries)])
    query_words = _query_words(stream, list(queries), splitter)
    mask = mask_of(mapped, facets, stream, partial(readings, splitter, stream.ranked_languages))
    stream = stream.without(mask.tokens | stream.quoted_or_signed())
    if on_read:
        on_read(mapped, stream)
    corpus = count_terms(mapped, stream, query_words, settings)
    interface = language_for(runtime.root, spec.page.language, corpus.language)
    corpus = replace(corpus, masked=mask.groups, interface=interface)
    return with_meaning(corpus, mask, settings, runtime), skipped


def _in_order(collection: Collection, limit: int | None) -> tuple[Document, ...]:
    """By id, so that the map does not depend on the order of the input."""
    if not collection.documents:
        reasons = Counter(skip.reason for skip in collection.skipped).most_common(_REASONS_SHOWN)
        why = "; ".join(f"{count:,} skipped: {reason}" for reason, count in reasons)
        raise SomsiteError(f"there is nothing to map: the source gave no documents{why and f' ({why})'}")
    return tuple(sorted(collection.documents[:limit], key=lambda document: (len(document.id), document.id)))


def _matching(
    documents: tuple[Document, ...], stream: Stream, spec: Spec, splitter: Splitter
) -> dict[int, Document]:
    if chosen := select(documents, stream, spec.query, spec.per_query, partial(_find, splitter)):
        return chosen
    asked = " or ".join(map(repr, spec.query))
    raise SomsiteError(f"there is nothing to map: none of the {len(documents):,} documents matches {asked}")


def _find(splitter: Splitter, stream: Stream, words: str) -> list[tuple[Ints, int]]:
    """The places and length of a word or phrase."""
    return [(stream.find(stems), len(stems)) for stems in readings(splitter, stream.ranked_languages, words)]


def readings(splitter: Splitter, languages: Sequence[str], words: str) -> list[tuple[str, ...]]:
    """The stems of a word or phrase, as each of the documents' languages would split it."""
    readings: dict[tuple[str, ...], None] = {}
    for language in languages[:_QUERY_LANGUAGES]:
        entries = [read_token(token, language) for token in splitter(words, language).split()]
        if any(entry.role > Role.PAUSE for entry in entries):
            readings[tuple(entry.stem for entry in entries if entry.role > Role.PAUSE)] = None
    return list(readings)


def with_authors_words(stream: Stream, spec: Spec, splitter: Splitter, language: str) -> Stream:
    """Apply the spec's stop words and synonyms."""
    wanted = [(words, Role.STOP, words) for words in spec.text.stop_words]
    wanted += [
        (words, Role.WORD, name) for name, others in spec.text.synonyms.items() for words in (name, *others)
    ]
    changes = []
    for words, role, name in wanted:
        stem = " ".join(read_token(token, language).stem for token in splitter(name, language).split())
        changes += [
            (places, length, Entry(name, stem, role)) for places, length in _find(splitter, stream, words)
        ]
    return stream.rewrite(changes)


def _query_words(stream: Stream, queries: Sequence[str], splitter: Splitter) -> Flags:
    marked = np.zeros(len(stream.forms), bool)
    for words in dict.fromkeys(words for query in queries for words in Query.parse(query).wanted):
        for places, length in _find(splitter, stream, words):
            marked[(places[:, None] + np.arange(length)).ravel()] = True
    return marked & (stream.roles > Role.LINK)
