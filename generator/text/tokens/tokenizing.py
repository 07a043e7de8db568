"""From documents to the stream of their tokens. Tokenizing runs in workers, and is cached by content."""

import csv
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count, starmap

import numpy as np

from generator.arrays import Ints
from generator.documents import Document
from generator.runtime import Runtime
from generator.runtime.cache import digest
from generator.runtime.forks import Forks
from generator.sources.formats.decoding import decode_plain, read_bytes
from generator.spec.model import Text
from generator.text.tokens import SENTENCE_END
from generator.text.tokens.language import identify
from generator.text.tokens.lexicon import read_token
from generator.text.tokens.splitting import Splitter, split_document
from generator.text.tokens.stream import Stream

_SECONDS_PER_CHARACTER = {"janome": 1.5e-5, "mecab": 6e-7, "other": 4e-8}
_FEWEST_TOGETHER = 5000  # documents; for fewer, joining their vocabularies costs what forks save
_SECONDS_A_CHARACTER = 3e-8


def splitter_for(settings: Text) -> Splitter:
    path = settings.user_dictionary
    if path is None:
        return Splitter(settings.tokenizer)
    rows = decode_plain(read_bytes(path))
    words = (unicodedata.normalize("NFKC", row[0]).strip() for row in csv.reader(rows.splitlines()) if row)
    return Splitter(settings.tokenizer, tuple(sorted({word for word in words if word})))


def tokenize(
    documents: Sequence[Document],
    language: str,
    splitter: Splitter,
    runtime: Runtime,
    known: Sequence[str] = (),
) -> Stream:
    """`known` are the languages of a corpus to go by."""
    languages = [language] * len(documents)
    if language == "auto":
        languages = identify(
            [f"{document.own_title}\n{document.text}" for document in documents], runtime.workers.forks, known
        )
    settings = digest(repr(splitter))
    keys = [digest(settings, code, d.own_title, d.text) for d, code in zip(documents, languages, strict=True)]

    def seconds(i: int) -> float:
        return (
            len(documents[i].text)
            * _SECONDS_PER_CHARACTER[splitter.tokenizer if languages[i] == "ja" else "other"]
        )

    def arguments(i: int) -> tuple[Splitter, str, str, str]:
        return splitter, documents[i].own_title, documents[i].text, languages[i]

    split = runtime.derive("tokenizing", split_document, keys, arguments, seconds, "forks")
    texts, openings = zip(*split, strict=True)
    return _stream_of(texts, languages, openings, runtime.workers.forks)


def _stream_of(
    texts: Sequence[str], languages: Sequence[str], openings: tuple[str, ...], forks: Forks
) -> Stream:
    """From each document's tokens, as `split_document` writes them."""
    size = max(len(texts) // forks.count + 1, _FEWEST_TOGETHER)
    spans = [slice(start, start + size) for start in range(0, len(texts), size)]
    seconds = _SECONDS_A_CHARACTER * sum(map(len, texts))
    parts = forks.each(lambda span: _numbered(texts[span], languages[span]), spans, seconds)
    numbers: dict[tuple[str, str], int] = defaultdict(count().__next__)
    forms = [np.fromiter(map(numbers.__getitem__, tokens), np.int32)[own] for tokens, own, _ in parts]
    starts = np.cumsum([0, *chain.from_iterable(lengths for *_, lengths in parts)])
    entries = tuple(starmap(read_token, numbers))
    return Stream(np.concatenate(forms), starts, entries, tuple(languages), openings)


def _numbered(
    texts: Sequence[str], languages: Sequence[str]
) -> tuple[list[tuple[str, str]], Ints, list[int]]:
    """Each distinct token with its language, all tokens as indexes into those, and each text's length."""
    numbering = count()
    forms_of: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(numbering.__next__))
    documents = [
        np.fromiter(map(forms_of[language].__getitem__, f"{text} {SENTENCE_END}".split()), np.int32)
        for text, language in zip(texts, languages, strict=True)
    ]
    tokens = {form: (token, code) for code, known in forms_of.items() for token, form in known.items()}
    return [tokens[form] for form in range(len(tokens))], np.concatenate(documents), list(map(len, documents))
