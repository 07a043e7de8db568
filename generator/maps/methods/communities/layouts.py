"""Communities, found afresh or grown from earlier ones, named and laid out on a grid."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from generator.arrays import Floats, Ints
from generator.maps.grid import Grid
from generator.maps.labels import Groups
from generator.maps.methods.assembly import cell_keywords, coloured, second_regions
from generator.maps.names.description import describe_regions
from generator.maps.regions.discovery import survey
from generator.maps.regions.growth import fresh_tree, grown_tree
from generator.maps.som import training
from generator.maps.som.pinned import Layout, train_pinned
from generator.maps.som.training import fit_online
from generator.maps.view import Region, View
from generator.maps.warm_start import EarlierTree
from generator.presets import Settings
from generator.text.corpus import Corpus

_FREE_EPOCHS = 4
_FIRST_PINNED_SIGMA = 1 / 8  # of the grid's side
_SMALL_GRID_SIGMA = 1.5  # a grid whose first sigma is no more than this needs fewer epochs
_PINNED_EPOCHS, _SMALL_GRID_EPOCHS = 7, 4
_SHARE_EXPONENT = 0.9  # a small region gets a little more than its share, so that it can be labelled


@dataclass(frozen=True, eq=False)
class CommunityState:
    vectors: Floats  # for each document
    weights: Floats  # for each document; a near copy has none
    hidden: tuple[str, ...]  # keywords that name nothing any more


CommunityView = View[CommunityState]


def new_map(
    corpus: Corpus,
    documents: Ints,
    grid: Grid,
    settings: Settings,
    hidden: tuple[str, ...],
    earlier: EarlierTree | None,
) -> CommunityView:
    distinct, copy_of = np.unique(corpus.originals(documents), return_inverse=True)
    originals = documents[distinct]
    surveyed = survey(corpus, originals, corpus.terms_named(hidden), settings)
    if earlier:
        earlier = replace(earlier.about(originals), lost=earlier.about(documents).lost)
    tree = grown_tree(surveyed, earlier, grid.size) if earlier else fresh_tree(surveyed, originals, grid.size)
    describe = partial(
        describe_regions,
        *(corpus, originals, surveyed.vectors),
        hidden=hidden,
        by_documents=settings.refined,
        earlier=earlier.tree if earlier else None,
        is_settled=bool(earlier and earlier.is_unchanged and earlier.same_texts and not tree.reorganised),
    )
    groups, regions, layout = _named_and_laid_out(
        tree.groups, describe, partial(first_layout, grid, surveyed.vectors, settings=settings)
    )
    weights = np.zeros(len(documents), np.float32)
    weights[distinct] = 1
    layout = replace(layout, document_cell=layout.document_cell[copy_of])
    state = CommunityState(surveyed.vectors[copy_of], weights, hidden)
    view = community_view(corpus, documents, grid, layout, regions, [None] * len(regions), state)
    founders = tree.founders[copy_of]
    return replace(
        view,
        tree=replace(
            tree, documents=documents, groups=groups.take(copy_of), names=view.names, founders=founders
        ),
    )


def _named_and_laid_out(
    groups: Groups,
    describe: Callable[[Groups], tuple[Groups, list[Region]]],
    lay_out: Callable[[Groups], Layout],
) -> tuple[Groups, list[Region], Layout]:
    """Sub-regions that get no cell are given up, and all is done again without them."""
    groups, regions = describe(groups)
    layout = lay_out(groups)
    subregion = layout.cell_subregion[layout.document_cell]
    if np.array_equal(subregion, groups.subregion):
        return groups, regions, layout
    return _named_and_laid_out(replace(groups, subregion=subregion), describe, lay_out)


def first_layout(grid: Grid, vectors: Floats, groups: Groups, settings: Settings) -> Layout:
    once = np.ones(len(vectors), np.float32)
    sigma = max(grid.rows, grid.cols) * _FIRST_PINNED_SIGMA
    if settings.training == "online":
        _, cells = fit_online(grid, vectors, settings.seed, settings.epochs)
    else:
        epochs = settings.epochs or _FREE_EPOCHS
        _, cells = training.fit(grid, vectors, once, settings.seed, epochs, last=max(sigma, 1))
    epochs = _PINNED_EPOCHS if sigma > _SMALL_GRID_SIGMA else _SMALL_GRID_EPOCHS
    sigmas = training.schedule(sigma, training.FINAL_SIGMA, epochs)
    return train_pinned(grid, vectors, once, groups, cells, fair_shares(grid, groups, once), sigmas)


def fair_shares(grid: Grid, groups: Groups, weights: Floats) -> Floats:
    shares: Floats = np.bincount(groups.region, weights) ** _SHARE_EXPONENT
    return shares * grid.size / float(shares.sum())


def community_view(
    corpus: Corpus,
    documents: Ints,
    grid: Grid,
    layout: Layout,
    regions: Sequence[Region],
    colours: Sequence[int | None],
    state: CommunityState,
) -> CommunityView:
    undivided = set(layout.cell_region[layout.cell_subregion < 0].tolist())
    regions = [
        replace(r, subregions=()) if r.subregions and i in undivided else r for i, r in enumerate(regions)
    ]
    return View(
        (),
        corpus,
        grid,
        documents,
        layout.document_cell,
        second_regions(state.vectors, layout.cell_region[layout.document_cell], len(regions)),
        layout.cell_region,
        layout.cell_subregion,
        cell_keywords(corpus, documents, layout, regions, corpus.terms_named(state.hidden)),
        coloured(grid, layout.cell_region, regions, colours),
        state,
    )
