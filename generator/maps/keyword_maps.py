"""The first paper's maps: components are terms, and a region is the cells with one first keyword."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from generator.arrays import Flags, Floats, Ints, Sparse, Strings, best_in_rows, row_of_entries
from generator.errors import UsageError
from generator.maps import som
from generator.maps.assembly import coloured_like, second_regions
from generator.maps.features import g
from generator.maps.grid import Grid
from generator.maps.naming import FEATURE_TERMS, TYPICAL_PAGES
from generator.maps.pinned import members
from generator.maps.targets import Target
from generator.maps.view import Basis, Region, View
from generator.method import Method
from generator.steps import fold
from generator.text.corpus import Corpus
from generator.text.weights import most_frequent, term_frequencies

Merged = tuple[tuple[str, tuple[int, ...]], ...]


def new_map(
    corpus: Corpus,
    pages: Ints,
    grid: Grid,
    method: Method,
    hidden: tuple[str, ...],
    merged: Merged = (),
    known: Ints | None = None,
) -> View:
    basis = _basis(corpus, pages, method, hidden, merged)
    vectors = basis.vectors.toarray()
    if known is not None:
        prototypes, cells = _warm(grid, vectors, basis, som.place_beside(grid, vectors, known))
    elif method.training == "online":
        prototypes, _ = som.fit_online(grid, vectors[basis.weights > 0], method.seed, method.epochs)
        basis, cells = replace(basis, prototypes=prototypes), som.winners(vectors, prototypes)
    else:
        last = som.final_sigma(grid, len(pages))
        prototypes, cells = som.fit(grid, vectors, basis.weights, method.seed, method.epochs, last)
    return _view(corpus, pages, grid, basis, vectors, prototypes, cells, ())


def w(r: Ints) -> Floats:
    """w(0) = 5 and w(r) = (w(r − 1) + 1) / 2, in closed form."""
    return 1 + 4 * 0.5**r


def enlarge(view: View, target: Target) -> View:
    vectors = view.basis.vectors.copy()
    entries = np.flatnonzero(vectors.indices == _component(view, target))
    cells = view.page_cell[np.searchsorted(vectors.indptr, entries, "right") - 1]
    centre = cells[vectors.data[entries].argmax()]
    vectors.data[entries] *= w(view.grid.distance(cells, centre))
    return _retrained(view, np.arange(len(view.pages)), replace(view.basis, vectors=vectors))


def delete(view: View, target: Target, going: Flags) -> View:
    merged = tuple((name, terms) for name, terms in view.basis.merged if name != target.keyword)
    basis = _basis(view.corpus, view.pages[~going], view.basis.method, view.basis.hidden, merged)
    return _retrained(view, np.flatnonzero(~going), basis)


def merge(view: View, targets: Sequence[Target], name: str) -> View:
    components = [_component(view, target) for target in targets]
    names = list(map(fold, _names(view.corpus, view.basis)))
    # A term that already has the new name joins in, since keywords are unique.
    components = list(dict.fromkeys(components + [i for i, known in enumerate(names) if known == fold(name)]))
    basis = _summed(view.basis, name, components)
    return _retrained(view, np.arange(len(view.pages)), basis)


def _terms(basis: Basis) -> Ints:
    assert basis.terms is not None
    return basis.terms


def _component(view: View, target: Target) -> int:
    found = np.flatnonzero(np.isin(_terms(view.basis), target.terms(view)))
    if not len(found):
        raise UsageError(
            f"{target.keyword!r} is not among the {len(_terms(view.basis))} terms of this map's vectors"
        )
    return int(found[0])


def _names(corpus: Corpus, basis: Basis) -> Strings:
    names: Strings = corpus.names[_terms(basis)]
    for name, terms in basis.merged:
        names[np.isin(_terms(basis), terms)] = name
    return names


def _basis(corpus: Corpus, pages: Ints, method: Method, hidden: tuple[str, ...], merged: Merged) -> Basis:
    terms = most_frequent(corpus.counts[pages], method.vocabulary, corpus.terms_named(hidden))
    if not len(terms):
        raise UsageError("these pages hold no term to map: all their words are stop words or too rare")
    vectors = term_frequencies(corpus, pages, terms, idf=method.weighting == "tfidf")
    weights = (corpus.originals(pages) == np.arange(len(pages))).astype(np.float32)
    basis = Basis(method, vectors, weights, hidden, terms)
    for name, parts in merged:
        if components := np.flatnonzero(np.isin(_terms(basis), parts)).tolist():
            basis = _summed(basis, name, components)
    return basis


def _summed(basis: Basis, name: str, components: list[int]) -> Basis:
    """Sum these components into the first of them."""
    terms = _terms(basis)
    stays = np.ones(len(terms), bool)
    stays[components[1:]] = False
    target = np.cumsum(stays) - 1
    target[components] = target[components[0]]
    old: Sparse = basis.vectors
    vectors = sparse.csr_array(
        (old.data, target[old.indices], old.indptr), (old.shape[0], stays.sum()), copy=True
    )
    vectors.sum_duplicates()
    parts = set(terms[components].tolist())
    others = tuple((known, summed) for known, summed in basis.merged if parts.isdisjoint(summed))
    parts.update(*(summed for _, summed in basis.merged if not parts.isdisjoint(summed)))
    return replace(basis, vectors=vectors, terms=terms[stays], merged=(*others, (name, tuple(sorted(parts)))))


def _warm(grid: Grid, vectors: Floats, basis: Basis, cells: Ints) -> tuple[Floats, Ints]:
    last = som.final_sigma(grid, len(cells))
    sigmas = som.schedule(1.5, last, 3 if last < 0.75 else 2)
    return som.train(grid, vectors, basis.weights, cells, sigmas)


def _retrained(parent: View, staying: Ints, basis: Basis) -> View:
    basis, vectors = replace(basis, prototypes=None), basis.vectors.toarray()
    prototypes, cells = _warm(parent.grid, vectors, basis, parent.page_cell[staying])
    return _view(
        parent.corpus, parent.pages[staying], parent.grid, basis, vectors, prototypes, cells, parent.regions
    )


def _view(
    corpus: Corpus,
    pages: Ints,
    grid: Grid,
    basis: Basis,
    vectors: Floats,
    prototypes: Floats,
    cells: Ints,
    earlier: Sequence[Region],
) -> View:
    names = np.append(_names(corpus, basis), "")
    best = _three_largest(prototypes)
    cells = cells[corpus.originals(pages)]
    first, cell_region = np.unique(best[:, 0], return_inverse=True)
    page_region = cell_region[cells]
    cell_subregion = np.full(grid.size, -1)
    feature_terms = _feature_terms(basis.vectors, page_region, len(first))
    regions = []
    for j, (patch, inside) in enumerate(
        zip(members(cell_region, 1), members(page_region, len(first)), strict=True)
    ):
        second = {term: i for i, term in enumerate(dict.fromkeys(best[patch, 1].tolist()))}
        if len(second) > 1:
            cell_subregion[patch] = [second[term] for term in best[patch, 1].tolist()]
        typical = pages[inside[np.argsort(-vectors[inside, first[j]], kind="stable")[:TYPICAL_PAGES]]]
        terms = tuple(filter(None, names[feature_terms[j]]))
        parts = tuple(Region(names[term]) for term in second) if len(second) > 1 else ()
        regions.append(Region(names[first[j]], "", terms, tuple(typical.tolist()), subregions=parts))
    painted = coloured_like(earlier, grid, cell_region, regions)
    also = second_regions(vectors, page_region, len(regions))
    return View(
        (), corpus, grid, pages, cells, also, cell_region, cell_subregion, names[best], painted, basis
    )


def _three_largest(prototypes: Floats) -> Ints:
    """Each prototype's three largest components; -1 where it has fewer."""
    left, cells = prototypes.copy(), np.arange(len(prototypes))
    best = np.full((len(left), 3), -1)
    for place in range(min(3, left.shape[1])):
        best[:, place] = left.argmax(axis=1)
        left[cells, best[:, place]] = -1
    return best


def _feature_terms(vectors: Sparse, page_region: Ints, regions: int) -> Ints:
    """By G on the vectors' own terms, among those that two of a region's pages hold."""
    slots = page_region[row_of_entries(vectors)] * vectors.shape[1] + vectors.indices
    uses, holders = (
        np.bincount(slots, w, regions * vectors.shape[1]).reshape(regions, -1) for w in (vectors.data, None)
    )
    scores = sparse.csr_array(g(uses / (uses.sum(axis=1, keepdims=True) + 1e-12)) * (holders > 1))
    return best_in_rows(scores, scores.data, FEATURE_TERMS)[0]
