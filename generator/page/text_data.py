"""What a page holds of the documents' texts: the search index, the terms of steps, and the excerpts."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np
from scipy import sparse

from generator import limits
from generator.arrays import Ints
from generator.atlas import Atlas
from generator.documents import Document, excerpt
from generator.maps.view import Variants
from generator.page.name_fits import NO_FITS, fit_block
from generator.page.packet import pack
from generator.page.published import PublishedDocuments
from generator.page.related import similar_numbers
from generator.page.search.index import WordIndex, WordIndexer
from generator.page.search.published_tokens import published_tokens
from generator.page.term_holders import named_terms, term_block
from generator.runtime.forks import Forks
from generator.spec.model import Spec
from generator.steps import parse_step
from generator.text.tokens.stream import Stream

Blocks = tuple[dict[str, str], list[str]]  # the packets by name, and notices of what was left out

SECONDS_A_TOKEN = 1e-6
_SECONDS_A_DOCUMENT = 5e-4  # Even short texts wait for a dictionary of word forms to load.
_WORDS_SHARE, _TERMS_SHARE, _FITS_SHARE = 0.5, 0.1, 0.1
DOCUMENTS_A_BLOCK = 500
_EXCERPT_CHARACTERS = {"ja": 130, "zh": 130, "ko": 130}
_OTHER_EXCERPT_CHARACTERS = 260
_SHORTEST_EXCERPT = 24
_MARGIN = 0.9  # shorter texts compress less well


@dataclass(frozen=True, eq=False)
class Texts:
    """The work that needs only some documents and their tokens."""

    indexer: WordIndexer | None
    shown: list[str]  # as they are published if there is room
    length: int  # of an excerpt that is not cut
    size: float  # in bytes, as expected if no excerpt is cut

    @classmethod
    def of(
        cls, documents: Sequence[Document], streams: Sequence[Stream], text: str, *, indexed: bool
    ) -> "Texts":
        """`text` is the spec's `page.text`."""
        length = _EXCERPT_CHARACTERS.get(streams[0].ranked_languages[0], _OTHER_EXCERPT_CHARACTERS)
        # A reply opens with its author's words, and not with what it quotes.
        shown = [
            "" if text == "none" else each.text if text == "full" else excerpt(own or each.text, length)
            for each, own in zip(documents, chain(*(stream.openings for stream in streams)), strict=True)
        ]
        sample = shown[:: len(shown) // DOCUMENTS_A_BLOCK + 1]
        size = len(pack(sample)) * len(shown) / len(sample)
        if not indexed:
            return cls(None, shown, length, size)
        titles_only, budget = text == "none", limits.published_bytes(len(documents))
        indexer = WordIndexer.of(
            published_tokens(streams, titles_only=titles_only),
            (each.title if titles_only else f"{each.title}\n{each.text}" for each in documents),
            budget if titles_only else _for_words(budget, size),
        )
        return cls(indexer, shown, length, size)


class EarlyTexts(ExitStack):
    """Prepares the texts in a fork while the map is found, if the spec will publish every document."""

    def __init__(self, spec: Spec, forks: Forks) -> None:
        super().__init__()
        self._spec, self._forks = spec, forks
        self._documents: Sequence[Document] = ()
        self._result: Callable[[], Texts] | None = None

    def start(self, documents: Sequence[Document], stream: Stream) -> None:
        spec = self._spec
        keeps_all = all(parse_step(step).kind in ("enlarge", "merge") for step in spec.feedback.start)
        if keeps_all and not (spec.feedback.requery or any(topic.hide for topic in spec.topics)):
            work = partial(Texts.of, documents, [replace(stream)], spec.page.text, indexed=True)
            self._documents = documents
            seconds = len(stream.forms) * SECONDS_A_TOKEN + len(documents) * _SECONDS_A_DOCUMENT
            self._result = self.enter_context(self._forks.ahead(work, seconds))

    def of(self, documents: Sequence[Document]) -> Texts | None:
        """Gives nothing unless just these documents were prepared."""
        return self._result() if self._result and documents == self._documents else None


@dataclass(frozen=True, eq=False)
class TextData:
    """The work that needs no variant, and so can be done while they are trained."""

    indexer: WordIndexer | None
    similar: Ints
    texts: list[str]
    length: int
    text_bytes: float

    @classmethod
    def of(
        cls, atlas: Atlas, published: PublishedDocuments, early: EarlyTexts | None, *, indexed: bool
    ) -> "TextData":
        similar, text = similar_numbers(atlas, published), atlas.spec.page.text
        parts = [
            (view.corpus, view.documents[np.sort(positions)]) for view, positions in published.introduced
        ]
        documents = [corpus.documents[i] for corpus, own in parts for i in own.tolist()]
        texts = (early and early.of(documents)) or Texts.of(
            documents, [corpus.stream.select(own) for corpus, own in parts], text, indexed=indexed
        )
        row_of = {document.id: row for row, document in enumerate(documents)}
        rows = [row_of[document.id] for document in published.documents]
        indexer = texts.indexer and texts.indexer.in_order(np.array(rows))
        return cls(indexer, similar, [texts.shown[row] for row in rows], texts.length, texts.size)

    def blocks(self, atlas: Atlas, variants: Variants, published: PublishedDocuments, budget: int) -> Blocks:
        allowance = budget - len(pack(None, [self.similar]))
        search, thinned = self._search_blocks(atlas, variants, published, allowance)
        texts, cuts = self._text_blocks(atlas, budget - _size(search))
        return search | texts, [*thinned, *cuts]

    def _search_blocks(
        self, atlas: Atlas, variants: Variants, published: PublishedDocuments, allowance: float
    ) -> Blocks:
        if not self.indexer:
            return {}, []
        if atlas.spec.page.text == "none":
            # Which documents hold a word reveals their text, so only the regions' own terms are listed.
            named = named_terms(variants.views, keywords_only=True) if atlas.method.regions_are_terms else []
            no_words = WordIndex("", [], sparse.csr_array((len(published.documents), 0)))
            terms = term_block(published, no_words, named, allowance)
            return {"words": self.indexer.within(allowance).block, "terms": terms, "fits": NO_FITS}, []
        has_fits = not atlas.method.regions_are_terms  # Otherwise the table of terms says it all.
        fits = fit_block(variants, published, allowance * _FITS_SHARE) if has_fits else NO_FITS
        allowance -= len(fits)
        index = self.indexer.within(_for_words(allowance, self.text_bytes))
        named = named_terms(variants.views, keywords_only=False)
        terms = term_block(published, index, named, allowance * _TERMS_SHARE)
        return {"words": index.block, "terms": terms, "fits": fits}, list(index.notices)

    def _text_blocks(self, atlas: Atlas, allowance: float) -> Blocks:
        """Each document's text and similar documents, and a notice if the excerpts had to be shortened."""
        if atlas.spec.page.text != "excerpt":
            return _blocks_of(self.texts, self.similar), []
        usual = length = self.length
        bare, needed = _blocks_of([""] * len(self.texts), self.similar), self.text_bytes
        room = allowance - _size(bare)
        while True:
            if needed > room:
                length = int(_MARGIN * length * room / needed)
            if length < _SHORTEST_EXCERPT:
                return bare, ["excerpts are left out"]
            cut = [excerpt(text, length) for text in self.texts] if length < usual else self.texts
            blocks = _blocks_of(cut, self.similar)
            if (needed := _size(blocks) - _size(bare)) <= room:
                return blocks, [f"excerpts are cut to {length} characters"] * (length < usual)


def _for_words(allowance: float, text_bytes: float) -> float:
    return max(allowance * (1 - _TERMS_SHARE) - text_bytes, allowance * _WORDS_SHARE)


def _size(blocks: dict[str, str]) -> int:
    return sum(map(len, blocks.values()))


def _blocks_of(texts: list[str], similar: Ints) -> dict[str, str]:
    spans = (slice(start, start + DOCUMENTS_A_BLOCK) for start in range(0, len(texts), DOCUMENTS_A_BLOCK))
    return {f"texts-{i}": pack(texts[span], [similar[span]]) for i, span in enumerate(spans)}
