"""What a page holds of the documents' texts: the search index, the terms of steps, and the excerpts."""

from dataclasses import dataclass

from scipy import sparse

from generator.arrays import Ints
from generator.atlas import Atlas
from generator.maps.view import Variants
from generator.page.catalogue import Catalogue
from generator.page.excerpts import excerpt_blocks, expected_bytes, text_blocks
from generator.page.packet import pack
from generator.page.search.index import WordIndex, WordIndexer
from generator.page.similar import similar_numbers
from generator.page.term_holders import named_terms, term_block

_WORDS_SHARE, _TERMS_SHARE = 0.5, 0.1


@dataclass(frozen=True, eq=False)
class TextData:
    """The part that needs no variant, and so can be worked out beside them."""

    indexer: WordIndexer
    similar: Ints
    text_bytes: float  # expected, if no excerpt is cut

    @classmethod
    def of(cls, atlas: Atlas, catalogue: Catalogue, most_bytes: int) -> "TextData":
        text, similar = atlas.spec.page.text, similar_numbers(catalogue)
        text_bytes = expected_bytes(catalogue, atlas.view().corpus.language, whole=text == "full")
        most = most_bytes if text == "none" else _for_words(most_bytes, text_bytes)
        return cls(WordIndexer(catalogue, most, titles_only=text == "none"), similar, text_bytes)

    def blocks(
        self, atlas: Atlas, variants: Variants, catalogue: Catalogue, budget: int
    ) -> tuple[dict[str, str], list[str]]:
        """With notices of what gave way."""
        allowance = budget - len(pack(None, [self.similar]))
        if atlas.spec.page.text == "none":
            return self._blocks_without_text(atlas, variants, catalogue, allowance), []
        index = self.indexer.within(_for_words(allowance, self.text_bytes))
        named = named_terms(variants.views, keywords_only=False)
        terms = term_block(catalogue, index, named, allowance * _TERMS_SHARE)
        cuts: list[str] = []
        if atlas.spec.page.text == "full":
            texts = text_blocks([document.text for document in catalogue.documents], self.similar)
        else:
            language, room = atlas.view().corpus.language, budget - len(index.block) - len(terms)
            texts, cuts = excerpt_blocks(catalogue, language, self.similar, self.text_bytes, room)
        return {"words": index.block, "terms": terms} | texts, [*index.notices, *cuts]

    def _blocks_without_text(
        self, atlas: Atlas, variants: Variants, catalogue: Catalogue, allowance: float
    ) -> dict[str, str]:
        """Only the terms that the regions need: who else holds a word is part of the text."""
        size = len(catalogue.documents)
        named = named_terms(variants.views, keywords_only=True) if atlas.method.regions_are_terms else []
        terms = term_block(catalogue, WordIndex("", [], sparse.csr_array((size, 0))), named, allowance)
        words = self.indexer.within(allowance).block
        return {"words": words, "terms": terms} | text_blocks([""] * size, self.similar)


def _for_words(allowance: float, text_bytes: float) -> float:
    return max(allowance * (1 - _TERMS_SHARE) - text_bytes, allowance * _WORDS_SHARE)
