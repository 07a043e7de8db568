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


def excerpts(catalogue: Catalogue, language: str, allowance: float) -> tuple[list[str], list[str]]:
    """Each document's excerpt, and a notice if they had to be shortened."""
    usual = length = EXCERPT_CHARACTERS.get(language, OTHER_EXCERPT_CHARACTERS)
    documents = catalogue.documents
    expected = expected_bytes(catalogue, language)
    if expected > allowance:
        length = int(_MARGIN * usual * allowance / expected)
    if length < _SHORTEST_EXCERPT:
        return [""] * len(documents), ["excerpts are left out"]
    notices = [f"excerpts are cut to {length} characters"] * (length < usual)
    return [excerpt(document.text, length) for document in documents], notices


def text_blocks(texts: list[str], similar: Ints) -> dict[str, str]:
    spans = (slice(start, start + DOCUMENTS_A_BLOCK) for start in range(0, len(texts), DOCUMENTS_A_BLOCK))
    return {f"texts-{i}": pack(texts[span], [similar[span]]) for i, span in enumerate(spans)}
