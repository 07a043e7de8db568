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

Blocks = tuple[dict[str, str], list[str]]  # by name; and notices of what gave way

_WORDS_SHARE, _TERMS_SHARE = 0.5, 0.1


@dataclass(frozen=True, eq=False)
class TextData:
    """The part that needs no variant, and so can be worked out beside them."""

    indexer: WordIndexer | None
    similar: Ints
    text_bytes: float  # expected, if no excerpt is cut

    @classmethod
    def of(cls, atlas: Atlas, catalogue: Catalogue, most_bytes: int, *, indexed: bool) -> "TextData":
        text, similar = atlas.spec.page.text, similar_numbers(catalogue)
        text_bytes = expected_bytes(catalogue, atlas.view().corpus.language, whole=text == "full")
        most = most_bytes if text == "none" else _for_words(most_bytes, text_bytes)
        indexer = WordIndexer(catalogue, most, titles_only=text == "none") if indexed else None
        return cls(indexer, similar, text_bytes)

    def blocks(self, atlas: Atlas, variants: Variants, catalogue: Catalogue, budget: int) -> Blocks:
        allowance = budget - len(pack(None, [self.similar]))
        search, thinned = self._search_blocks(atlas, variants, catalogue, allowance)
        texts, cuts = self._text_blocks(atlas, catalogue, budget - sum(map(len, search.values())))
        return search | texts, [*thinned, *cuts]

    def _search_blocks(
        self, atlas: Atlas, variants: Variants, catalogue: Catalogue, allowance: float
    ) -> Blocks:
        if not self.indexer:
            return {}, []
        if atlas.spec.page.text == "none":
            # Only the terms that the regions need: who else holds a word is part of the text.
            named = named_terms(variants.views, keywords_only=True) if atlas.method.regions_are_terms else []
            no_words = WordIndex("", [], sparse.csr_array((len(catalogue.documents), 0)))
            terms = term_block(catalogue, no_words, named, allowance)
            return {"words": self.indexer.within(allowance).block, "terms": terms}, []
        index = self.indexer.within(_for_words(allowance, self.text_bytes))
        named = named_terms(variants.views, keywords_only=False)
        terms = term_block(catalogue, index, named, allowance * _TERMS_SHARE)
        return {"words": index.block, "terms": terms}, list(index.notices)

    def _text_blocks(self, atlas: Atlas, catalogue: Catalogue, allowance: float) -> Blocks:
        match atlas.spec.page.text:
            case "none":
                return text_blocks([""] * len(catalogue.documents), self.similar), []
            case "full":
                return text_blocks([document.text for document in catalogue.documents], self.similar), []
        return excerpt_blocks(
            catalogue, atlas.view().corpus.language, self.similar, self.text_bytes, allowance
        )


def _for_words(allowance: float, text_bytes: float) -> float:
    return max(allowance * (1 - _TERMS_SHARE) - text_bytes, allowance * _WORDS_SHARE)
