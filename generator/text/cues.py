"""What the names and words of the author's topics say of each document."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

import numpy as np

from generator.arrays import Flags, Floats, Ints, unit_rows
from generator.spec.model import Text
from generator.text.corpus import Corpus
from generator.text.pipeline import readings
from generator.text.tokens import Role
from generator.text.tokens.stream import Stream
from generator.text.tokens.tokenizing import splitter_for
from generator.text.weights import saturated

Stems = tuple[str, ...]

_SHORT_WORDS = 60  # In a longer document, a single use of a word may be a passing remark.
_LISTING = re.compile(r"[,/&+;、・]")
_DOCUMENTS_A_BLOCK = 5000


@dataclass(frozen=True, eq=False)
class Cues:
    """Each array has a row for each document, and a column for each topic."""

    says: Flags  # the whole name or one of the words, even in a quotation
    stresses: Flags  # one of the words, and not just in passing
    mentions: Flags  # one of the words, or one of the things that the name lists
    by_words: Floats  # from 0 to 1: how much it says of the name, or of one of the words
    # It is 1 where the topic is as near as the nearest term or heading, and 0 where it is as far as most.
    by_meaning: Floats | None


def cues_of(corpus: Corpus, documents: Ints, phrases: Sequence[Sequence[str]], text: Text) -> Cues:
    """Each topic's `phrases` are its name, and then its words."""
    stream = corpus.stream
    read = partial(readings, splitter_for(text), stream.ranked_languages)
    # Synonyms are only in the one stream, and quotations and masked words only in the other.
    written = replace(stream, forms=stream.written_forms, unedited=None)
    shape = len(corpus.documents), len(phrases)
    says, stresses, mentions = (np.zeros(shape, bool) for _ in range(3))
    by_words, enough = np.zeros(shape, np.float32), np.where(stream.word_counts > _SHORT_WORDS, 2, 1)
    for topic, (name, *words) in enumerate(phrases):
        mentions[:, topic] = _mentions(stream, name, read)
        for phrase in (name, *words):
            for stems in read(phrase):
                uses = _uses(stream, stems)
                says[:, topic] |= uses + _uses(written, stems) > 0
                mentions[:, topic] |= uses > 0
                stresses[:, topic] |= (uses >= enough) & (phrase in words)
                by_words[:, topic] = np.maximum(by_words[:, topic], _share_said(stream, stems))
    by_meaning = _nearness(corpus, documents, phrases)
    return Cues(says[documents], stresses[documents], mentions[documents], by_words[documents], by_meaning)


def _uses(stream: Stream, stems: Stems) -> Floats:
    """How often each document has the phrase. In a title it counts twice."""
    places = stream.find(stems)
    uses = np.bincount(stream.owners[places], 1.0 + stream.in_title[places], len(stream.languages))
    return uses.astype(float)


def _counts(stream: Stream, stem: str) -> bool:
    """False for a stop word. A word that no document has may be any."""
    roles = stream.form_role[stream.form_stem == stream.stem_index.get(stem, -1)]
    return not len(roles) or bool((roles > Role.LINK).any())


def _mentions(stream: Stream, name: str, read: Callable[[str], list[Stems]]) -> Flags:
    """The documents that have, in any order, the words of "lost bags" or of "delays" in a name of both."""
    flags = np.zeros(len(stream.languages), bool)
    for stems in (stems for part in _LISTING.split(name) for stems in read(part)):
        for counts, run in groupby(stems, partial(_counts, stream)):
            if counts:
                flags |= np.all([_uses(stream, (stem,)) > 0 for stem in run], axis=0)
    return flags


def _share_said(stream: Stream, stems: Stems) -> Floats:
    """BM25, as a share of the most that a document could score."""
    lengths = stream.word_counts / stream.word_counts.mean()
    scores, most = np.zeros(len(lengths)), 1e-9
    for stem in filter(partial(_counts, stream), dict.fromkeys(stems)):
        uses = _uses(stream, (stem,))
        rarity = np.log1p(len(lengths) / max(int(np.count_nonzero(uses)), 1))
        scores, most = scores + rarity * saturated(uses, lengths), most + rarity
    return scores / most


def _nearness(corpus: Corpus, documents: Ints, phrases: Sequence[Sequence[str]]) -> Floats | None:
    """Some documents are near to everything, so each is measured against all the names that it might have."""
    if not (corpus.name_vectors and corpus.embed):
        return None
    starts = np.cumsum([0, *map(len, phrases[:-1])])
    topics = unit_rows(np.add.reduceat(corpus.embed([phrase for own in phrases for phrase in own]), starts))
    blocks = []
    for block in np.array_split(documents, len(documents) // _DOCUMENTS_A_BLOCK + 1):
        vectors = corpus.name_vectors.documents[block]
        others = vectors @ corpus.name_vectors.vectors.T
        usual, nearest = others.mean(axis=1, keepdims=True), others.max(axis=1, keepdims=True)
        blocks.append((vectors @ topics.T - usual) / (nearest - usual + 1e-6))
    return np.vstack(blocks)
