"""A trained SOM as a view: a region is the cells with one first keyword, a sub-region with one second."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from generator.arrays import Floats, Ints, Sparse, Strings, best_in_rows, row_of_entries
from generator.maps.grid import Grid
from generator.maps.labels import members
from generator.maps.methods.assembly import coloured_like, padded, second_regions
from generator.maps.methods.keywords.components import KeywordState
from generator.maps.regions.feature_terms import g
from generator.maps.view import CELL_KEYWORDS, FEATURE_TERMS, TYPICAL_DOCUMENTS, Region, View
from generator.text.corpus import Corpus

KeywordView = View[KeywordState]


def view_of(
    corpus: Corpus,
    documents: Ints,
    grid: Grid,
    state: KeywordState,
    vectors: Floats,
    trained: tuple[Floats, Ints],
    earlier: Sequence[Region] = (),
    leading: Sequence[tuple[str, ...]] = (),
) -> KeywordView:
    """`vectors` are the state's as a dense array; `trained` is the prototypes and each document's cell.

    A cell's `leading` keywords come before those of its prototype, as far as they are components.
    """
    names = np.append(state.names(corpus), "")
    best = _largest_components(trained[0])
    component = {name: i for i, name in enumerate(names[:-1])}
    for cell, keywords in enumerate(leading):
        kept = [component[keyword] for keyword in keywords if keyword in component]
        best[cell] = [*dict.fromkeys([*kept, *best[cell].tolist()]), -1, -1][:CELL_KEYWORDS]
    undivided = {keywords[0] for keywords in leading if len(keywords) == 1}
    cells = trained[1][corpus.originals(documents)]
    first, cell_region = np.unique(best[:, 0], return_inverse=True)
    document_region = cell_region[cells]
    cell_subregion = np.full(grid.size, -1)
    feature_terms = _feature_terms(state.vectors, document_region, len(first))
    regions = []
    for j, (patch, inside) in enumerate(
        zip(members(cell_region), members(document_region, len(first)), strict=True)
    ):
        seconds = () if names[first[j]] in undivided else best[patch, 1].tolist()
        second = {term: i for i, term in enumerate(dict.fromkeys(seconds))}
        if len(second) > 1:
            cell_subregion[patch] = [second[term] for term in seconds]
        typical = documents[inside[np.argsort(-vectors[inside, first[j]], kind="stable")[:TYPICAL_DOCUMENTS]]]
        terms = tuple(filter(None, names[feature_terms[j]]))
        parts = tuple(Region(names[term]) for term in second) if len(second) > 1 else ()
        regions.append(Region(names[first[j]], "", terms, tuple(typical.tolist()), subregions=parts))
    painted = coloured_like(earlier, grid, cell_region, regions)
    also = second_regions(vectors, document_region, len(regions))
    view = View(
        (), corpus, grid, documents, cells, also, cell_region, cell_subregion, names[best], painted, state
    )
    return replace(view, sums=state.vocabulary.merged)


def led_by_regions(view: View) -> Strings:
    """The cells' keywords, with that of the region first and that of the sub-region second."""
    rows = []
    for region, part, own in zip(view.cell_region, view.cell_subregion, view.cell_keywords, strict=True):
        places = (view.regions[region], *view.regions[region].subregions[part : part + 1])
        rows.append(padded([*(place.keyword for place in places), *own]))
    return np.array(rows, object)


def _largest_components(prototypes: Floats) -> Ints:
    """Of each prototype, one for each of a cell's keywords; -1 where it has fewer."""
    left, cells = prototypes.copy(), np.arange(len(prototypes))
    best = np.full((len(left), CELL_KEYWORDS), -1)
    for place in range(min(CELL_KEYWORDS, left.shape[1])):
        best[:, place] = left.argmax(axis=1)
        left[cells, best[:, place]] = -1
    return best


def _feature_terms(vectors: Sparse, document_region: Ints, regions: int) -> Ints:
    """By G on the vectors' own terms, among those that two of a region's documents hold."""
    slots = document_region[row_of_entries(vectors)] * vectors.shape[1] + vectors.indices
    uses, holders = (
        np.bincount(slots, w, regions * vectors.shape[1]).reshape(regions, -1) for w in (vectors.data, None)
    )
    scores = sparse.csr_array(g(uses / (uses.sum(axis=1, keepdims=True) + 1e-12)) * (holders > 1))
    return best_in_rows(scores, scores.data, FEATURE_TERMS)[0]
