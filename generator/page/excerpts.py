"""What a reader can read of each document, within its share of bytes."""

from generator.arrays import Ints
from generator.page.catalogue import Catalogue, excerpt
from generator.page.packet import pack

DOCUMENTS_A_BLOCK = 500
EXCERPT_CHARACTERS = {"ja": 130, "zh": 130, "ko": 130}
OTHER_EXCERPT_CHARACTERS = 260
_SHORTEST_EXCERPT = 24
_MARGIN = 0.9  # shorter texts compress less well


def expected_bytes(catalogue: Catalogue, language: str, *, whole: bool = False) -> float:
    """Of the usual excerpts, or the whole texts, judged by a sample."""
    length, documents = EXCERPT_CHARACTERS.get(language, OTHER_EXCERPT_CHARACTERS), catalogue.documents
    sample = documents[:: len(documents) // DOCUMENTS_A_BLOCK + 1]
    texts = [each.text if whole else excerpt(each.text, length) for each in sample]
    return len(pack(texts)) * len(documents) / len(sample)


def excerpt_blocks(
    catalogue: Catalogue, language: str, similar: Ints, needed: float, allowance: float
) -> tuple[dict[str, str], list[str]]:
    """Each document's excerpt and similar documents, and a notice if the excerpts had to be shortened.

    `needed` is what `expected_bytes` gives.
    """
    usual = length = EXCERPT_CHARACTERS.get(language, OTHER_EXCERPT_CHARACTERS)
    bare = text_blocks([""] * len(catalogue.documents), similar)
    room = allowance - _size(bare)
    while True:
        if needed > room:
            length = int(_MARGIN * length * room / needed)
        if length < _SHORTEST_EXCERPT:
            return bare, ["excerpts are left out"]
        blocks = text_blocks([excerpt(document.text, length) for document in catalogue.documents], similar)
        if (needed := _size(blocks) - _size(bare)) <= room:
            return blocks, [f"excerpts are cut to {length} characters"] * (length < usual)


def _size(blocks: dict[str, str]) -> int:
    return sum(map(len, blocks.values()))


def text_blocks(texts: list[str], similar: Ints) -> dict[str, str]:
    spans = (slice(start, start + DOCUMENTS_A_BLOCK) for start in range(0, len(texts), DOCUMENTS_A_BLOCK))
    return {f"texts-{i}": pack(texts[span], [similar[span]]) for i, span in enumerate(spans)}
