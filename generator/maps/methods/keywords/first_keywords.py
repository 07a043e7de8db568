"""A trained SOM as a view: a region is the cells with one first keyword, a sub-region with one second."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy import sparse

from generator.arrays import Floats, Ints, Sparse, Strings, best_in_rows, row_of_entries
from generator.maps.grid import Grid
from generator.maps.labels import members
from generator.maps.methods.assembly import coloured_like, padded, second_regions
from generator.maps.methods.checking import LEAST_SHARE, is_mixed
from generator.maps.methods.keywords.components import KeywordState
from generator.maps.names.feature_terms import g
from generator.maps.view import CELL_KEYWORDS, FEATURE_TERMS, JOINED, TYPICAL_DOCUMENTS, Region, View
from generator.text.corpus import Corpus

KeywordView = View[KeywordState]


def view_of(
    corpus: Corpus,
    documents: Ints,
    grid: Grid,
    state: KeywordState,
    trained: tuple[Floats, Ints],
    earlier: Sequence[Region] = (),
    leading: Sequence[tuple[str, ...]] = (),
) -> KeywordView:
    """`trained` is the prototypes and each document's cell.

    A cell's `leading` keywords come before those of its prototype, as far as they are components.
    """
    names = np.append(state.names(corpus), "")
    best = _largest_components(trained[0])
    component = {name: i for i, name in enumerate(names[:-1])} if leading else {}
    for cell, keywords in enumerate(leading):
        kept = [component[keyword] for keyword in keywords if keyword in component]
        best[cell] = [*dict.fromkeys([*kept, *best[cell].tolist()]), -1, -1][:CELL_KEYWORDS]
    undivided = {keywords[0] for keywords in leading if len(keywords) == 1}
    cells = trained[1][corpus.originals(documents)]
    _join_empty_regions(best, trained[0], cells)
    first, cell_region = np.unique(best[:, 0], return_inverse=True)
    document_region = cell_region[cells]
    cell_subregion = np.full(grid.size, -1)
    feature_terms = names[_feature_terms(state.vectors, document_region, len(first))].tolist()
    typical = _typical(state.vectors, first, document_region, documents)
    second_keywords = names[best[:, 1]]
    given = {name for name, _ in state.vocabulary.merged if JOINED not in name}
    sizes, holders = np.bincount(cells, minlength=grid.size), _holders(state.vectors, cells, best)
    regions = []
    for j, patch in enumerate(members(cell_region)):
        seconds = () if names[first[j]] in undivided else second_keywords[patch].tolist()
        second = {keyword: i for i, keyword in enumerate(dict.fromkeys(seconds))}
        parts: tuple[Region, ...] = ()
        if len(second) > 1:
            cell_subregion[patch] = [second[keyword] for keyword in seconds]
            held, size = (
                np.bincount(cell_subregion[patch], of[patch]).tolist() for of in (holders[1], sizes)
            )
            parts = tuple(map(_place, second, held, size, map(given.__contains__, second)))
        keyword = names[first[j]]
        whole = _place(keyword, holders[0][patch].sum(), sizes[patch].sum(), keyword in given)
        terms = tuple(filter(None, feature_terms[j]))
        regions.append(replace(whole, terms=terms, typical=typical[j], subregions=parts))
    painted = coloured_like(earlier, grid, cell_region, regions)
    also = second_regions(state.vectors, document_region, len(regions))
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


def _join_empty_regions(best: Ints, prototypes: Floats, cells: Ints) -> None:
    """A cell whose region would hold no document puts first its strongest keyword of another region."""
    peopled = np.unique(best[cells, 0])
    for cell in np.flatnonzero(~np.isin(best[:, 0], peopled)).tolist():
        first = peopled[prototypes[cell, peopled].argmax()]
        best[cell] = [first, *best[cell][best[cell] != first]][:CELL_KEYWORDS]


def _largest_components(prototypes: Floats) -> Ints:
    """Of each prototype, one for each of a cell's keywords; -1 where it has fewer."""
    left, cells = prototypes.copy(), np.arange(len(prototypes))
    best = np.full((len(left), CELL_KEYWORDS), -1)
    for place in range(min(CELL_KEYWORDS, left.shape[1])):
        best[:, place] = left.argmax(axis=1)
        left[cells, best[:, place]] = -1
    return best


def _holders(vectors: Sparse, cells: Ints, best: Ints) -> list[Ints]:
    """For each cell, how many of its documents hold its first keyword, and how many its second."""
    at = cells[row_of_entries(vectors)]
    return [np.bincount(at[vectors.indices == best[at, rank]], minlength=len(best)) for rank in range(2)]


@lru_cache(maxsize=16_384)
def _place(keyword: str, holders: float, size: float, is_given: bool) -> Region:
    """A sub-region has no more than this, so views can share it. A place without documents misnames none."""
    if is_given:
        return Region(keyword, basis="given")
    share = float(holders / max(size, 1))
    return Region(keyword, coverage=share, mixed=bool(size) and is_mixed(share, LEAST_SHARE), basis="word")


def _typical(vectors: Sparse, first: Ints, document_region: Ints, documents: Ints) -> list[tuple[int, ...]]:
    """For each region, its documents that are strongest in its keyword."""
    rows = row_of_entries(vectors)
    is_keyword = vectors.indices == first[document_region][rows]
    strength = np.bincount(rows[is_keyword], vectors.data[is_keyword], len(documents))
    order = np.argsort(-strength, kind="stable")
    places = members(document_region[order], len(first))
    return [tuple(documents[order[own[:TYPICAL_DOCUMENTS]]].tolist()) for own in places]


def _feature_terms(vectors: Sparse, document_region: Ints, regions: int) -> Ints:
    """By G on the vectors' own terms, among those that two of a region's documents hold."""
    slots = document_region[row_of_entries(vectors)] * vectors.shape[1] + vectors.indices
    uses, holders = (
        np.bincount(slots, w, regions * vectors.shape[1]).reshape(regions, -1) for w in (vectors.data, None)
    )
    shares = uses / (uses.sum(axis=1, keepdims=True) + 1e-12)
    scores = sparse.csr_array(g(shares, shares.sum(axis=0)) * (holders > 1))
    return best_in_rows(scores, scores.data, FEATURE_TERMS)[0]
