"""From the stream of tokens to the corpus: which tokens count, and as which terms."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from generator.arrays import Flags, Ints
from generator.documents import Document
from generator.presets import Settings
from generator.runtime.forks import Forks
from generator.text.asides import asides
from generator.text.corpus import Corpus
from generator.text.repeats import find_boilerplate, find_twins
from generator.text.stream import Stream
from generator.text.terms import find_terms
from generator.text.tokens import Role

_SECONDS_A_TOKEN = 8e-8


def count_terms(
    documents: Sequence[Document], stream: Stream, query_words: Flags, settings: Settings, forks: Forks
) -> Corpus:
    """`query_words` marks the tokens that are query terms."""
    usable = _near(query_words, stream, settings.window)
    if settings.mask_queries:
        usable &= ~query_words
    seconds = _SECONDS_A_TOKEN * len(stream.stems)
    with forks.ahead(partial(_repeats_and_asides, stream, settings), seconds) as repeats_and_asides:
        terms = find_terms(stream, usable, with_phrases=settings.refined)
        twins, repeated, apart = repeats_and_asides()
    uses = terms.uses
    counted = uses.frequent(settings.min_frequency) & uses.widespread(settings.min_documents)
    shared, titled = repeated[uses.places], stream.in_title[uses.places]
    # A title that a whole series shares is all that its documents are called.
    has_own_title = np.bincount(stream.owners[uses.places[titled & ~shared]], minlength=len(documents)) > 0
    weights = (titled & settings.refined) + np.float32(1)
    return Corpus(
        documents=tuple(documents),
        language=stream.ranked_languages[0],
        stream=replace(stream),  # without the arrays that it has cached for every token
        counts=uses.matrix(counted & ~shared, weights),
        asides=uses.matrix(counted & ~shared & apart[uses.places], weights),
        titles=uses.matrix(
            counted & titled & ~(shared & stream.by_token(has_own_title)[uses.places]), weights
        ).sign(),
        names=np.array(terms.names, object),
        merit=terms.merit,
        phrase_stems=terms.phrase_stems,
        twins=twins,
        titles_may_name=settings.min_documents == 1,
    )


def _repeats_and_asides(stream: Stream, settings: Settings) -> tuple[Ints, Flags, Flags]:
    twins = find_twins(stream)
    repeated = find_boilerplate(stream, twins) if settings.refined else np.zeros(len(stream.forms), bool)
    return twins, repeated, asides(stream)


def _near(marked: Flags, stream: Stream, window: int) -> Flags:
    """Tokens within `window` words of a marked one. A document without any is kept whole."""
    if not window or not marked.any():
        return np.ones(len(marked), bool)
    # The gap between documents keeps a window from reaching into the next.
    position = np.cumsum(stream.roles > Role.PAUSE) + stream.owners * np.int64(window + 1)
    marks = position[marked]
    near = np.searchsorted(marks, position + window, "right") > np.searchsorted(marks, position - window)
    result: Flags = near | ~stream.by_token(np.logical_or.reduceat(marked, stream.starts[:-1]))
    return result
