"""From the tokenizer's texts to the stream, in which each distinct token is a number."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count, starmap

import numpy as np

from generator.arrays import Ints
from generator.runtime.forks import Forks
from generator.text.lexicon import read_token
from generator.text.stream import Stream
from generator.text.tokens import SENTENCE_END

_FEWEST_TOGETHER = 5000  # documents; for fewer, joining their vocabularies costs what forks save
_SECONDS_A_CHARACTER = 3e-8


def stream_of(texts: Sequence[str], languages: Sequence[str], forks: Forks) -> Stream:
    """From each document's tokens, as `split_document` writes them."""
    size = max(len(texts) // forks.count + 1, _FEWEST_TOGETHER)
    spans = [slice(start, start + size) for start in range(0, len(texts), size)]
    seconds = _SECONDS_A_CHARACTER * sum(map(len, texts))
    parts = forks.each(lambda span: _numbered(texts[span], languages[span]), spans, seconds)
    numbers: dict[tuple[str, str], int] = defaultdict(count().__next__)
    forms = [np.fromiter(map(numbers.__getitem__, tokens), np.int32)[own] for tokens, own, _ in parts]
    starts = np.cumsum([0, *chain.from_iterable(lengths for *_, lengths in parts)])
    return Stream(np.concatenate(forms), starts, tuple(starmap(read_token, numbers)), tuple(languages))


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
