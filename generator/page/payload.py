"""From an atlas to the data of its page, within the size that static hosts accept."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from scipy import sparse

from generator import hosting, limits
from generator.atlas import Atlas
from generator.maps.colours import LIKENESS, PALETTE
from generator.maps.feedback.variants import affordable
from generator.maps.methods.communities.steps import ENLARGED_WEIGHT
from generator.maps.view import FEATURE_TERMS, SUBREGION_TERMS, TYPICAL_DOCUMENTS, Variants
from generator.page.catalogue import Catalogue, listing
from generator.page.data import PageData
from generator.page.excerpts import DOCUMENTS_A_BLOCK, excerpt_blocks, expected_bytes, text_blocks
from generator.page.facets import facets
from generator.page.links import link_blocks
from generator.page.overview import card_of, outline_of
from generator.page.packet import pack
from generator.page.search.index import WordIndex, WordIndexer
from generator.page.similar import similar_numbers
from generator.page.term_holders import named_terms, term_block
from generator.page.typical_orders import order_block
from generator.page.view_packets import pack_members, pack_views
from generator.runtime.forks import NO_FORKS
from generator.steps import Step

VIEWER_BYTES = 600_000  # the script, styles and outline
_WORDS_SHARE, _TERMS_SHARE, _LINKS_SHARE, _ORDERS_SHARE = 0.5, 0.1, 0.1, 0.05
_NUMBERS_A_BLOCK = 450_000  # more views together compress better, but a step must never unpack much
_SECONDS_A_TOKEN = 1e-6  # to index
_NUMBERS_A_DOCUMENT, _NUMBERS_A_CELL = 2, 5


def page_data(atlas: Atlas, *, draft: bool = False) -> PageData:
    """A draft holds only the first view, for a server that trains the others."""
    spec, first = atlas.spec, atlas.view()
    budget = hosting.published_bytes(len(first.documents)) - VIEWER_BYTES
    catalogue = Catalogue(first)
    # A new search adds to the catalogue, so then the index must wait for the variants.
    forks = NO_FORKS if spec.feedback.requery else atlas.forks
    indexer = partial(WordIndexer, catalogue, budget, titles_only=spec.page.text == "none")
    with forks.ahead(indexer, len(first.corpus.stream.forms) * _SECONDS_A_TOKEN) as finished_indexer:
        return _page_data(atlas, catalogue, finished_indexer, budget, draft=draft)


def _page_data(
    atlas: Atlas, catalogue: Catalogue, indexer: Callable[[], WordIndexer], budget: int, *, draft: bool
) -> PageData:
    spec, first = atlas.spec, atlas.view()
    variants = Variants((first,), {}, (), tuple(atlas.named_views)) if draft else atlas.variants()
    most, notices = affordable(first), []
    if most < spec.feedback.variants and most <= len(variants.views):
        notices.append(f"chains of steps are precomputed only as for `variants = {most}`")
    former_names = atlas.first_former_names if draft else atlas.recorded.former_names
    blocks = _map_blocks(variants, catalogue, atlas, former_names)
    links, unlinked = link_blocks(catalogue, budget * _LINKS_SHARE)
    blocks |= links | {"orders": order_block(atlas.method, variants, catalogue, budget * _ORDERS_SHARE)}
    reading_blocks, cuts = _reading_blocks(
        atlas, variants, catalogue, indexer, budget - sum(map(len, blocks.values()))
    )
    language = spec.page.language
    if language == "auto":
        language = "ja" if first.corpus.language == "ja" else "en"
    return PageData(
        card=replace(card_of(first, language), new=len(atlas.edition.new)),
        variants=len(variants.views),
        notices=(*notices, *unlinked, *cuts),
        outline=outline_of(first, spec.page.text),
        credits=tuple(atlas.credits),
        blocks=blocks | reading_blocks,
    )


def _map_blocks(
    variants: Variants, catalogue: Catalogue, atlas: Atlas, former_names: Mapping[str, str]
) -> dict[str, str]:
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
    blocks["focuses"] = pack_members([views[i] for i in variants.focuses], catalogue)
    facet_heads, facet_arrays = facets(catalogue.documents, atlas.edition.new)
    core = {
        "catalogue": listing(catalogue.documents, text),
        "facets": facet_heads,
        "formerNames": dict(sorted(former_names.items())),
        "palette": PALETTE,
        "moves": _moves(variants, atlas),
        "focuses": variants.focuses,
        "firstSize": len(views[0].documents),
        "listed": {"terms": FEATURE_TERMS, "subregionTerms": SUBREGION_TERMS, "typical": TYPICAL_DOCUMENTS},
        "refilled": [i for i, view in enumerate(views) if view.corpus is not views[0].corpus],
        "likeness": LIKENESS.round(2).tolist(),
        "enlargedWeight": ENLARGED_WEIGHT,
        "longestChain": limits.CHAIN_STEPS,
        "named": [(title, list(map(str, atlas.as_written(steps)))) for title, steps in variants.named],
        "viewsPerBlock": per_block,
        "textsPerBlock": DOCUMENTS_A_BLOCK,
        "text": text,
        "regionsAreTerms": atlas.method.regions_are_terms,
    }
    return {"core": pack(core, facet_arrays)} | blocks


def _moves(variants: Variants, atlas: Atlas) -> list[dict[str, int]]:
    """For each view, where its steps lead. The spec's own steps also go by the words that it wrote."""
    moves: list[dict[str, int]] = [{} for _ in variants.views]
    for (origin, step), target in variants.moves.items():
        moves[origin][str(step)] = target
    for (_, steps), (_, path) in zip(atlas.written_views, variants.named, strict=True):
        here = 0
        for written, step in zip(steps, path, strict=True):
            if (here, step) not in variants.moves:
                break
            target = variants.moves[here, step]
            moves[here].setdefault(str(written), target)
            here = target
    return moves


def _reading_blocks(
    atlas: Atlas, variants: Variants, catalogue: Catalogue, indexer: Callable[[], WordIndexer], budget: int
) -> tuple[dict[str, str], list[str]]:
    text, similar, size = atlas.spec.page.text, similar_numbers(catalogue), len(catalogue.documents)
    allowance = budget - len(pack(None, [similar]))
    if text == "none":
        # Only what the regions need: who else holds a word is part of the text.
        named = named_terms(variants.views, keywords_only=True) if atlas.method.regions_are_terms else []
        terms = term_block(catalogue, WordIndex("", [], sparse.csr_array((size, 0))), named, allowance)
        words = indexer().within(allowance).block
        return {"words": words, "terms": terms} | text_blocks([""] * size, similar), []
    language = atlas.view().corpus.language
    spare = allowance * (1 - _TERMS_SHARE) - expected_bytes(catalogue, language, whole=text == "full")
    index = indexer().within(max(spare, allowance * _WORDS_SHARE))
    notices = list(index.notices)
    named = named_terms(variants.views, keywords_only=False)
    terms = term_block(catalogue, index, named, allowance * _TERMS_SHARE)
    if text == "full":
        texts = text_blocks([document.text for document in catalogue.documents], similar)
    else:
        texts, cuts = excerpt_blocks(catalogue, language, similar, budget - len(index.block + terms))
        notices += cuts
    return {"words": index.block, "terms": terms} | texts, notices


def live_view(atlas: Atlas, steps: Sequence[Step]) -> bytes:
    """One view as JSON, for a served page. A new search may bring documents that the page lacks."""
    catalogue = Catalogue(atlas.view())
    known = len(catalogue.documents)
    packet = pack_views([atlas.view(steps)], catalogue)
    added = listing(catalogue.documents[known:], atlas.spec.page.text)
    return json.dumps({"packet": packet, "known": known, "added": added}).encode()
