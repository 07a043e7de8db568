"""From an atlas to the data of its page, within the size that static hosts accept."""

import json
from collections.abc import Sequence

from generator.atlas import Atlas
from generator.maps.colours import PALETTE
from generator.maps.view import Variants
from generator.site import reading
from generator.site.data import PageData
from generator.site.packet import pack
from generator.site.shelf import Shelf, catalogue, facets
from generator.site.summary import card_of, outline_of
from generator.site.views import pack_views
from generator.spec.model import Spec
from generator.steps import Step, parse_step

VIEWER_BYTES = 600_000  # the script, styles and outline
_CHAINS_SHARE = 0.4
_BYTES_A_PAGE_A_VIEW = 1.0
_WORDS_SHARE = 0.5
_NUMBERS_A_BLOCK = 450_000  # more views together compress better, but a step must never unpack much


def size_budget(pages: int) -> int:
    """Netlify takes files of 10 MB, and Cloudflare Pages of 25 MiB."""
    return 10_000_000 if pages <= 20_000 else 25 * 2**20


def page_data(atlas: Atlas) -> PageData:
    spec, first = atlas.spec, atlas.view()
    budget = size_budget(len(first.pages)) - VIEWER_BYTES
    affordable = int(budget * _CHAINS_SHARE / (len(first.pages) * _BYTES_A_PAGE_A_VIEW + 3 * first.grid.size))
    variants = atlas.variants(min(spec.feedback.variants, affordable))
    notices = []
    if affordable < spec.feedback.variants and affordable <= len(variants.views):
        notices.append(f"chains of steps are precomputed only up to {affordable} variants")
    shelf = Shelf(first)
    blocks = _map_blocks(variants, shelf, spec)
    reading_blocks, cuts = _reading_blocks(atlas, shelf, budget - sum(map(len, blocks.values())))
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


def _map_blocks(variants: Variants, shelf: Shelf, spec: Spec) -> dict[str, str]:
    """The views, and the `core` that the viewer starts from."""
    views, text = variants.views, spec.page.text
    per_block = max(_NUMBERS_A_BLOCK // (2 * len(shelf.documents) + 5 * views[0].grid.size), 1)
    # The first view stands alone, since the first draw waits for it.
    groups = [views[:1], *(views[at : at + per_block] for at in range(1, len(views), per_block))]
    blocks = {f"views-{i}": pack_views(group, shelf) for i, group in enumerate(groups)}
    facet_heads, facet_arrays = facets(shelf.documents)
    core = {
        "catalogue": catalogue(shelf.documents, text),
        "facets": facet_heads,
        "palette": PALETTE,
        "moves": _moves(variants, spec),
        "named": [(title, [str(step) for step in steps]) for title, steps in variants.named],
        "viewsPerBlock": per_block,
        "textsPerBlock": reading.DOCUMENTS_A_BLOCK,
        "text": text,
        "regionsAreTerms": views[0].basis.method.regions == "keyword",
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


def _reading_blocks(atlas: Atlas, shelf: Shelf, allowance: int) -> tuple[dict[str, str], list[str]]:
    text, similar = atlas.spec.page.text, reading.similar_numbers(shelf)
    if text == "none":
        return reading.text_blocks([""] * len(shelf.documents), similar), []
    allowance -= len(pack(None, [similar]))
    words, notices = reading.word_block(shelf, allowance * _WORDS_SHARE)
    if text == "full":
        texts = [document.text for document in shelf.documents]
    else:
        texts, cuts = reading.excerpts(shelf, atlas.view().corpus.language, allowance - len(words))
        notices += cuts
    return {"words": words} | reading.text_blocks(texts, similar), notices


def live_view(atlas: Atlas, steps: Sequence[Step]) -> bytes:
    """One view as JSON, for a served page. A new search may bring documents that the page lacks."""
    shelf = Shelf(atlas.view())
    known = len(shelf.documents)
    packet = pack_views([atlas.view(steps)], shelf)
    added = catalogue(shelf.documents[known:], atlas.spec.page.text)
    return json.dumps({"packet": packet, "known": known, "added": added}).encode()
