"""What the names and words of the author's topics say of each document."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from generator.arrays import Flags, Floats, Ints, unit_rows
from generator.spec.model import Text
from generator.text.corpus import Corpus
from generator.text.pipeline import readings
from generator.text.tokens import Role
from generator.text.tokens.stream import Stream
from generator.text.tokens.tokenizing import splitter_for
from generator.text.weights import saturated

Reading = tuple[str, ...]  # the stems of a phrase


@dataclass(frozen=True, eq=False)
class Cues:
    """Each array has a row for each document, and a column for each topic."""

    says_name: Flags
    says_words: Flags  # any of them
    by_words: Floats  # from 0 to 1: how much it says of the name or of one of the words
    by_meaning: Floats | None  # Cosines, or None without a model. They are 0 for an unread document.


def cues_of(corpus: Corpus, documents: Ints, phrases: Sequence[Sequence[str]], text: Text) -> Cues:
    """Each topic's `phrases` are its name, and then its words."""
    stream, splitter = corpus.stream, splitter_for(text)
    written = replace(stream, forms=stream.written_forms, unedited=None)
    shape = len(corpus.documents), len(phrases)
    says, by_words = np.zeros((2, *shape), bool), np.zeros(shape, np.float32)
    for topic, own in enumerate(phrases):
        for number, phrase in enumerate(own):
            for stems in readings(splitter, stream.ranked_languages, phrase):
                # Synonyms are only in the one, and quotations and masked words only in the other.
                for each in (stream, written):
                    says[min(number, 1), stream.owners[each.find(stems)], topic] = True
                by_words[:, topic] = np.maximum(by_words[:, topic], _share_said(stream, stems))
    return Cues(
        says[0, documents], says[1, documents], by_words[documents], _cosines(corpus, documents, phrases)
    )


def _share_said(stream: Stream, stems: Reading) -> Floats:
    """BM25, as a share of the most that a document could score. Title words count twice."""
    lengths = stream.word_counts / stream.word_counts.mean()
    scores, most = np.zeros(len(lengths)), 1e-9
    for stem in dict.fromkeys(stems):
        places: Ints = stream.find([stem])
        if len(places := places[stream.roles[places] > Role.LINK]):
            counts = np.bincount(stream.owners[places], 1.0 + stream.in_title[places], len(lengths))
            rarity = np.log1p(len(lengths) / np.count_nonzero(counts))
            scores, most = scores + rarity * saturated(counts.astype(float), lengths), most + rarity
    return scores / most


def _cosines(corpus: Corpus, documents: Ints, phrases: Sequence[Sequence[str]]) -> Floats | None:
    read = corpus.name_vectors.documents if corpus.name_vectors else corpus.embeddings
    if read is None or not corpus.embed:
        return None
    vectors = corpus.embed([phrase for own in phrases for phrase in own])
    starts = np.cumsum([0, *map(len, phrases)])
    return np.asarray(read @ unit_rows(np.add.reduceat(vectors, starts[:-1])).T)[documents]
