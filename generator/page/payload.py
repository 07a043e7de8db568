"""From an atlas to the data of its page, within the size that static hosts accept."""

import json
from collections.abc import Sequence

from generator.atlas import Atlas
from generator.maps.colours import PALETTE
from generator.maps.view import Variants
from generator.page.catalogue import Catalogue, facets, listing
from generator.page.data import CLOUDFLARE_BYTES, NETLIFY_BYTES, PageData
from generator.page.excerpts import DOCUMENTS_A_BLOCK, excerpts, text_blocks
from generator.page.overview import card_of, outline_of
from generator.page.packet import pack
from generator.page.search_index import word_block
from generator.page.similar import similar_numbers
from generator.page.view_packets import pack_views
from generator.spec.model import Spec
from generator.steps import Step, parse_step

VIEWER_BYTES = 600_000  # the script, styles and outline
_CHAINS_SHARE = 0.4
_BYTES_A_DOCUMENT_A_VIEW, _BYTES_A_CELL_A_VIEW = 1.0, 3
_WORDS_SHARE = 0.5
_NUMBERS_A_BLOCK = 450_000  # more views together compress better, but a step must never unpack much
_NUMBERS_A_DOCUMENT, _NUMBERS_A_CELL = 2, 5
_MOST_FOR_NETLIFY = 20_000  # documents


def size_budget(documents: int) -> int:
    return NETLIFY_BYTES if documents <= _MOST_FOR_NETLIFY else CLOUDFLARE_BYTES


def page_data(atlas: Atlas) -> PageData:
    spec, first = atlas.spec, atlas.view()
    budget = size_budget(len(first.documents)) - VIEWER_BYTES
    affordable = int(
        budget
        * _CHAINS_SHARE
        / (len(first.documents) * _BYTES_A_DOCUMENT_A_VIEW + _BYTES_A_CELL_A_VIEW * first.grid.size)
    )
    variants = atlas.variants(min(spec.feedback.variants, affordable))
    notices = []
    if affordable < spec.feedback.variants and affordable <= len(variants.views):
        notices.append(f"chains of steps are precomputed only up to {affordable} variants")
    catalogue = Catalogue(first)
    blocks = _map_blocks(variants, catalogue, atlas)
    reading_blocks, cuts = _reading_blocks(atlas, catalogue, budget - sum(map(len, blocks.values())))
    language = spec.page.language
    if language == "auto":
        language = "ja" if first.corpus.language == "ja" else "en"
    return PageData(
        card=card_of(first, language),
        variants=len(variants.views),
        notices=(*notices, *cuts),
        outline=outline_of(first, spec.page.text),
        credits=tuple(atlas.credits),
        blocks=blocks | reading_blocks,
    )


def _map_blocks(variants: Variants, catalogue: Catalogue, atlas: Atlas) -> dict[str, str]:
    """The views, and the `core` that the viewer starts from."""
    views, text = variants.views, atlas.spec.page.text
    per_block = max(
        _NUMBERS_A_BLOCK
        // (_NUMBERS_A_DOCUMENT * len(catalogue.documents) + _NUMBERS_A_CELL * views[0].grid.size),
        1,
    )
    # The first view stands alone, since the first draw waits for it.
    groups = [views[:1], *(views[at : at + per_block] for at in range(1, len(views), per_block))]
    blocks = {f"views-{i}": pack_views(group, catalogue) for i, group in enumerate(groups)}
    facet_heads, facet_arrays = facets(catalogue.documents)
    core = {
        "catalogue": listing(catalogue.documents, text),
        "facets": facet_heads,
        "palette": PALETTE,
        "moves": _moves(variants, atlas.spec),
        "named": [(title, [str(step) for step in steps]) for title, steps in variants.named],
        "viewsPerBlock": per_block,
        "textsPerBlock": DOCUMENTS_A_BLOCK,
        "text": text,
        "regionsAreTerms": atlas.method.regions_are_terms,
    }
    return {"core": pack(core, facet_arrays)} | blocks


def _moves(variants: Variants, spec: Spec) -> list[dict[str, int]]:
    """For each view, where its steps lead. The spec's own steps also go by the words that it wrote."""
    moves: list[dict[str, int]] = [{} for _ in variants.views]
    for (origin, step), target in variants.moves.items():
        moves[origin][str(step)] = target
    for view, (_, path) in zip(spec.feedback.views, variants.named, strict=True):
        here = 0
        for written, step in zip(view.steps, path, strict=True):
            target = variants.moves[here, step]
            moves[here][str(parse_step(written))] = target
            here = target
    return moves


def _reading_blocks(atlas: Atlas, catalogue: Catalogue, allowance: int) -> tuple[dict[str, str], list[str]]:
    text, similar = atlas.spec.page.text, similar_numbers(catalogue)
    if text == "none":
        return text_blocks([""] * len(catalogue.documents), similar), []
    allowance -= len(pack(None, [similar]))
    words, notices = word_block(catalogue, allowance * _WORDS_SHARE)
    if text == "full":
        texts = [document.text for document in catalogue.documents]
    else:
        texts, cuts = excerpts(catalogue, atlas.view().corpus.language, allowance - len(words))
        notices += cuts
    return {"words": words} | text_blocks(texts, similar), notices


def live_view(atlas: Atlas, steps: Sequence[Step]) -> bytes:
    """One view as JSON, for a served page. A new search may bring documents that the page lacks."""
    catalogue = Catalogue(atlas.view())
    known = len(catalogue.documents)
    packet = pack_views([atlas.view(steps)], catalogue)
    added = listing(catalogue.documents[known:], atlas.spec.page.text)
    return json.dumps({"packet": packet, "known": known, "added": added}).encode()
