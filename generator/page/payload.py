"""From an atlas to the data of its page, within the size that static hosts accept."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from generator import limits
from generator.atlas import Atlas
from generator.maps.colours import LIKENESS, PALETTE, shown_colour
from generator.maps.feedback.plan import affordable
from generator.maps.methods.checking import LEAST_HOLDERS, LEAST_SHARE
from generator.maps.methods.communities.steps import ENLARGED_WEIGHT
from generator.maps.view import FEATURE_TERMS, MIXED_TERMS, SUBREGION_TERMS, TYPICAL_DOCUMENTS, Variants
from generator.page.data import PageData
from generator.page.facets import facets, skipped_rows
from generator.page.nouns import noun_for
from generator.page.overview import card_of, outline_of
from generator.page.packet import pack
from generator.page.published import PublishedDocuments, listing, member_blocks
from generator.page.related import link_blocks, order_block, related_table
from generator.page.text_data import DOCUMENTS_A_BLOCK, SECONDS_A_TOKEN, EarlyTexts, TextData
from generator.page.view_packets import pack_members, pack_views
from generator.runtime.arithmetic import repeatably
from generator.runtime.forks import NO_FORKS, Forks
from generator.steps import Step

VIEWER_BYTES = 600_000  # the script, styles and outline
_LINKS_SHARE, _ORDERS_SHARE = 0.1, 0.05
_NUMBERS_A_BLOCK = 450_000  # Larger blocks compress better, but a step would take longer to unpack one.
_NUMBERS_A_DOCUMENT, _NUMBERS_A_CELL = 2, 5
_SECONDS_A_BLOCK = 0.02


@repeatably()
def page_data(atlas: Atlas, early: EarlyTexts | None = None, *, draft: bool = False) -> PageData:
    """A draft holds only the first view and no search index, for a server that supplies the rest."""
    spec, first = atlas.spec, atlas.view()
    budget = limits.published_bytes(len(first.documents)) - VIEWER_BYTES
    published = PublishedDocuments(first)
    # The views of a new search add documents as they are packed, so they must be packed in order.
    forks = NO_FORKS if spec.feedback.requery or draft else atlas.forks
    seconds = len(first.corpus.stream.forms) * SECONDS_A_TOKEN
    indexed = spec.feedback.requery or not draft  # A requery's draft cannot borrow the page's index.
    work = partial(TextData.of, atlas, published, early, indexed=indexed)
    with forks.ahead(work, seconds) as text_data:
        variants = Variants((first,), {}, (), tuple(atlas.named_views)) if draft else atlas.variants()
        former_names = atlas.former_names(draft=draft)
        blocks = _map_blocks(variants, published, atlas, former_names, forks)
        links, unlinked = link_blocks(published, budget * _LINKS_SHARE)
        blocks |= links | {"orders": order_block(atlas.method, variants, published, budget * _ORDERS_SHARE)}
        texts, cuts = text_data().blocks(atlas, variants, published, budget - sum(map(len, blocks.values())))
    most, notices = affordable(first), []
    if most < spec.feedback.variants and most <= len(variants.views):
        notices.append(f"chains of steps are precomputed only as for `variants = {most}`")
    return PageData(
        card=replace(card_of(first), new=len(atlas.edition.new), noun=noun_for(spec, published.documents)),
        variants=len(variants.views),
        notices=(*atlas.masked.notes, *notices, *unlinked, *cuts),
        outline=outline_of(first, spec.page.text),
        credits=tuple(atlas.credits),
        blocks=blocks | texts,
        related=related_table(atlas, first) if spec.page.related and not draft else [],
    )


def _map_blocks(
    variants: Variants,
    published: PublishedDocuments,
    atlas: Atlas,
    former_names: Mapping[str, str],
    forks: Forks,
) -> dict[str, str]:
    """The views, and the `core` that the viewer starts from."""
    views, text = variants.views, atlas.spec.page.text
    per_block = max(
        _NUMBERS_A_BLOCK
        // (_NUMBERS_A_DOCUMENT * len(published.documents) + _NUMBERS_A_CELL * views[0].grid.size),
        1,
    )
    # The first view stands alone, since the first draw waits for it.
    groups = [views[:1], *(views[at : at + per_block] for at in range(1, len(views), per_block))]
    packets = forks.each(
        partial(pack_views, published=published, text=text), groups, _SECONDS_A_BLOCK * len(groups)
    )
    blocks = {f"views-{i}": packet for i, packet in enumerate(packets)}
    blocks["focuses"] = pack_members([views[i] for i in variants.focuses], published)
    facet_heads, facet_arrays = facets(published.documents, atlas.edition.new)
    core = {
        "documents": listing(published.documents, text),
        "facets": facet_heads,
        "skipped": skipped_rows(atlas.public_skipped, atlas.spec, published.documents, facet_heads),
        "formerNames": dict(sorted(former_names.items())),
        "palette": PALETTE,
        "mixedPalette": [shown_colour(index, mixed=True) for index in range(len(PALETTE))],
        "strayNames": views[0].stray_names,
        "least": {"share": LEAST_SHARE, "holders": LEAST_HOLDERS},
        "moves": _moves(variants, atlas),
        "focuses": variants.focuses,
        "firstSize": len(views[0].documents),
        "listed": {
            "terms": FEATURE_TERMS,
            "subregionTerms": SUBREGION_TERMS,
            "mixedTerms": MIXED_TERMS,
            "typical": TYPICAL_DOCUMENTS,
        },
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
    return {"core": pack(core, facet_arrays)} | blocks | member_blocks(published.documents, text)


def _moves(variants: Variants, atlas: Atlas) -> list[dict[str, int]]:
    """For each view, where its steps lead. A step of the spec is also listed as the author wrote it."""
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


def live_view(atlas: Atlas, steps: Sequence[Step]) -> bytes:
    """One view as JSON, for a served page. A new search may bring documents that the page lacks."""
    published = PublishedDocuments(atlas.view())
    known = len(published.documents)
    packet = pack_views([atlas.view(steps)], published, atlas.spec.page.text)
    added = listing(published.documents[known:], atlas.spec.page.text)
    return json.dumps({"packet": packet, "known": known, "added": added}).encode()
