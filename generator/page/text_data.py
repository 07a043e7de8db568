"""What a page holds of the documents' texts: the search index, the terms of steps, and the excerpts."""

from dataclasses import dataclass

from scipy import sparse

from generator.arrays import Ints
from generator.atlas import Atlas
from generator.documents import excerpt
from generator.maps.view import Variants
from generator.page.name_fits import NO_FITS, fit_block
from generator.page.packet import pack
from generator.page.published import PublishedDocuments, own_excerpt
from generator.page.related import similar_numbers
from generator.page.search.index import WordIndex, WordIndexer
from generator.page.term_holders import named_terms, term_block

Blocks = tuple[dict[str, str], list[str]]  # the packets by name, and notices of what was left out

_WORDS_SHARE, _TERMS_SHARE, _FITS_SHARE = 0.5, 0.1, 0.1
DOCUMENTS_A_BLOCK = 500
_EXCERPT_CHARACTERS = {"ja": 130, "zh": 130, "ko": 130}
_OTHER_EXCERPT_CHARACTERS = 260
_SHORTEST_EXCERPT = 24
_MARGIN = 0.9  # shorter texts compress less well


@dataclass(frozen=True, eq=False)
class TextData:
    """The work that needs no variant, and so can be done while they are trained."""

    indexer: WordIndexer | None
    similar: Ints
    texts: list[str]  # as they are published if there is room
    text_bytes: float  # expected, if no excerpt is cut

    @classmethod
    def of(cls, atlas: Atlas, published: PublishedDocuments, most_bytes: int, *, indexed: bool) -> "TextData":
        text, similar = atlas.spec.page.text, similar_numbers(published)
        length = _usual_length(atlas)
        texts = [
            "" if text == "none" else each.text if text == "full" else own_excerpt(each, length)
            for each in published.documents
        ]
        sample = texts[:: len(texts) // DOCUMENTS_A_BLOCK + 1]
        text_bytes = len(pack(sample)) * len(texts) / len(sample)
        most = most_bytes if text == "none" else _for_words(most_bytes, text_bytes)
        indexer = WordIndexer(published, most, titles_only=text == "none") if indexed else None
        return cls(indexer, similar, texts, text_bytes)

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
        usual = length = _usual_length(atlas)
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


def _usual_length(atlas: Atlas) -> int:
    return _EXCERPT_CHARACTERS.get(atlas.view().corpus.language, _OTHER_EXCERPT_CHARACTERS)


def _for_words(allowance: float, text_bytes: float) -> float:
    return max(allowance * (1 - _TERMS_SHARE) - text_bytes, allowance * _WORDS_SHARE)


def _size(blocks: dict[str, str]) -> int:
    return sum(map(len, blocks.values()))


def _blocks_of(texts: list[str], similar: Ints) -> dict[str, str]:
    spans = (slice(start, start + DOCUMENTS_A_BLOCK) for start in range(0, len(texts), DOCUMENTS_A_BLOCK))
    return {f"texts-{i}": pack(texts[span], [similar[span]]) for i, span in enumerate(spans)}
