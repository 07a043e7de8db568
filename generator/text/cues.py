"""What the names and words of the author's topics say of each document."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby

import numpy as np

from generator.arrays import Flags, Floats, Ints, unit_rows
from generator.spec.model import Text
from generator.text.corpus import Corpus
from generator.text.pipeline import readings
from generator.text.tokens import Role
from generator.text.tokens.lexicon import read_token
from generator.text.tokens.splitting import Splitter
from generator.text.tokens.stream import Stream
from generator.text.tokens.tokenizing import splitter_for
from generator.text.weights import saturated

_SHORT_WORDS = 60  # In a longer document, a single use of a word may be a passing remark.
_LANGUAGES = 8
_DOCUMENTS_A_BLOCK = 5000


@dataclass(frozen=True, eq=False)
class Cues:
    """Each array has a row for each document, and a column for each topic."""

    says: Flags  # the whole name or one of the words, even in a quotation
    stresses: Flags  # one of the words, and not just in passing
    mentions: Flags  # one of the things that the name or the words list, in any order
    by_words: Floats  # from 0 to 1: how much it says of the name, or of one of the words
    # It is 1 where the topic is as near as the nearest term or heading, and 0 where it is as far as most.
    by_meaning: Floats | None


def cues_of(corpus: Corpus, documents: Ints, phrases: Sequence[Sequence[str]], text: Text) -> Cues:
    """Each topic's `phrases` are its name, and then its words."""
    stream, splitter = corpus.stream, splitter_for(text)
    languages = stream.ranked_languages[:_LANGUAGES]
    says, stresses = said_in(stream, phrases, text)
    mentions, by_words = np.zeros(says.shape, bool), np.zeros(says.shape, np.float32)
    for topic, own in enumerate(phrases):
        for phrase in own:
            for language in languages:
                things = _things(splitter, language, phrase)
                by_words[:, topic] = np.maximum(by_words[:, topic], _share_said(stream, chain(*things)))
                for thing in things:
                    mentions[:, topic] |= np.all([_uses(stream, [stem]) > 0 for stem in thing], axis=0)
    by_meaning = _nearness(corpus, documents, phrases)
    return Cues(says[documents], stresses[documents], mentions[documents], by_words[documents], by_meaning)


def said_in(stream: Stream, phrases: Sequence[Sequence[str]], text: Text) -> tuple[Flags, Flags]:
    """Gives `says` and `stresses`, as `Cues` describes them."""
    splitter, languages = splitter_for(text), stream.ranked_languages[:_LANGUAGES]
    # Synonyms are only in the one stream, and quotations and masked words only in the other.
    written = replace(stream, forms=stream.written_forms, unedited=None)
    says, stresses = np.zeros((2, len(stream.languages), len(phrases)), bool)
    enough = np.where(stream.word_counts > _SHORT_WORDS, 2, 1)
    for topic, (name, *words) in enumerate(phrases):
        for phrase in (name, *words):
            for stems in readings(splitter, languages, phrase):
                uses = _uses(stream, stems)
                says[:, topic] |= uses + _uses(written, stems) > 0
                stresses[:, topic] |= (uses >= enough) & (phrase in words)
    return says, stresses


def _uses(stream: Stream, stems: Sequence[str]) -> Floats:
    """How often each document has the phrase. In a title it counts twice."""
    places = stream.find(stems)
    uses = np.bincount(stream.owners[places], 1.0 + stream.in_title[places], len(stream.languages))
    return uses.astype(float)


def _things(splitter: Splitter, language: str, phrase: str) -> list[list[str]]:
    """The stems that count, of each thing that a phrase such as "lost bags and delays" lists."""
    entries = (read_token(token, language) for token in splitter(phrase, language).split())
    runs = (run for _, run in groupby(entries, lambda entry: entry.role > Role.STOP))
    return list(filter(None, ([entry.stem for entry in run if entry.role > Role.LINK] for run in runs)))


def _share_said(stream: Stream, stems: Iterable[str]) -> Floats:
    """BM25, as a share of the most that a document could score."""
    lengths = stream.word_counts / stream.word_counts.mean()
    scores, most = np.zeros(len(lengths)), 1e-9
    for stem in dict.fromkeys(stems):
        uses = _uses(stream, [stem])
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
