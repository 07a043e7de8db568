"""The method of `sano`, the first paper: steps change the vectors, and the regions follow from training."""

from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from scipy import sparse

from generator.arrays import Flags, Floats, Ints
from generator.errors import SomsiteError, UsageError
from generator.maps.grid import Grid
from generator.maps.methods.communities import steps
from generator.maps.methods.communities.layouts import CommunityState
from generator.maps.methods.keywords.components import KeywordState, Vocabulary, summed, vectorize
from generator.maps.methods.keywords.first_keywords import KeywordView, led_by_regions, view_of
from generator.maps.methods.keywords.fitting import (
    cold_trained,
    prototypes_of,
    warm_trained,
    with_stable_layout,
)
from generator.maps.methods.protocol import Target, region_named
from generator.maps.som.training import som_errors
from generator.maps.view import JOINED, View
from generator.maps.warm_start import EarlierLayout, EarlierTree
from generator.presets import Settings
from generator.steps import Step, fold, is_quoted
from generator.text.corpus import Corpus

_CENTRE_WEIGHT = 5


def w(r: Ints) -> Floats:
    """w(0) = 5 and w(r) = (w(r − 1) + 1) / 2, in closed form."""
    return 1 + (_CENTRE_WEIGHT - 1) / 2.0**r


@dataclass(frozen=True)
class KeywordMethod:
    settings: Settings
    regions_are_terms = True

    def is_term(self, keyword: str, names: Container[str] = ()) -> bool:
        return True

    def takes_holders(self, step: Step, names: Container[str]) -> bool:
        return step.kind == "delete" or is_quoted(step.keyword, names)

    def written(self, target: Target, names: Container[str]) -> str:
        return target.keyword

    def new_map(
        self,
        corpus: Corpus,
        documents: Ints,
        grid: Grid,
        hidden: tuple[str, ...],
        earlier: EarlierTree | None,
    ) -> KeywordView:
        if not corpus.counts.nnz:
            raise SomsiteError("there is nothing to map: every word is a stop word or too rare")
        vocabulary = Vocabulary(self.settings.vocabulary, self.settings.weighting == "tfidf", hidden)
        return self._trained(corpus, documents, grid, vocabulary)

    def with_stable_layout(self, view: KeywordView, earlier: EarlierLayout) -> KeywordView:
        return with_stable_layout(view, earlier, self.settings)

    def target(self, view: KeywordView, key: str, *, in_quotes: bool) -> Target | None:
        """Sub-regions are second keywords, which recur, so there a keyword is a plain term."""
        return region_named(view, key) or next(
            (Target(name) for name, _ in view.sums if fold(name) == key), None
        )

    def enlarge(self, view: KeywordView, target: Target) -> KeywordView:
        vectors = view.state.vectors.copy()
        component = _component(view, target)
        entries = np.flatnonzero(vectors.indices == component)
        cells = view.document_cell[np.searchsorted(vectors.indptr, entries, "right") - 1]
        centre = cells[vectors.data[entries].argmax()]
        vectors.data[entries] *= w(view.grid.distance(cells, centre))
        state = replace(view.state, vectors=vectors, prototypes=None)
        return _retrained(view, slice(None), state, view.state.holders([component]))

    def delete(self, view: KeywordView, target: Target, going: Flags) -> KeywordView:
        vocabulary = view.state.vocabulary
        merged = tuple((name, terms) for name, terms in vocabulary.merged if name != target.keyword)
        state = vectorize(view.corpus, view.documents[~going], replace(vocabulary, merged=merged))
        return _retrained(view, ~going, state, going)

    def merge(self, view: KeywordView, targets: Sequence[Target], name: str) -> KeywordView:
        components = [_component(view, target) for target in targets]
        # A term that already has the new name joins in, since keywords are unique.
        components += [
            i for i, known in enumerate(view.state.names(view.corpus)) if fold(known) == fold(name)
        ]
        state = summed(view.state, name, list(dict.fromkeys(components)))
        return _retrained(view, slice(None), state, view.state.holders(components))

    def focus(
        self, view: KeywordView, target: Target, documents: Ints, grid: Grid, earlier: EarlierTree | None
    ) -> KeywordView:
        """The keyword is left out, since it would lead every cell, unless the documents hold nothing else."""
        vocabulary = replace(view.state.vocabulary, idf=self.settings.for_focus().weighting == "tfidf")
        hidden = (*vocabulary.hidden, *target.subject, *view.corpus.names[target.terms(view)])
        with suppress(UsageError):
            return self._trained(view.corpus, documents, grid, replace(vocabulary, hidden=hidden))
        return self._trained(view.corpus, documents, grid, vocabulary)

    def keeping_regions(self, view: KeywordView, step: Callable[[View], View]) -> KeywordView:
        state = view.state
        pinned = CommunityState(state.vectors.toarray(), state.weights, state.vocabulary.hidden)
        after = step(replace(cast("View", view), state=pinned))
        if after.state is pinned and after.document_cell is view.document_cell:  # a rename
            return replace(after, state=state)
        vocabulary = replace(state.vocabulary, hidden=after.state.hidden)
        state = KeywordState(
            vocabulary, sparse.csr_array(after.state.vectors), after.state.weights, state.terms
        )
        return replace(after, state=state, cell_keywords=led_by_regions(after))

    def merge_keeping_regions(self, view: KeywordView, targets: Sequence[Target], name: str) -> KeywordView:
        merged = self.keeping_regions(view, lambda pinned: steps.merge(pinned, targets, name))
        terms = tuple(sorted({term for target in targets for term in target.terms(view).tolist()}))
        others = (each for each in view.sums if fold(each[0]) != fold(name))
        unnamed = JOINED.join(target.keyword for target in targets)
        keywords = np.where(merged.cell_keywords == unnamed, name, merged.cell_keywords)
        return replace(merged, sums=(*others, (name, terms)), cell_keywords=keywords)

    def typicality(self, view: KeywordView, rows: Ints, keyword: str) -> Floats:
        is_keyword = view.state.names(view.corpus) == keyword
        return np.asarray(view.state.vectors[rows] @ is_keyword.astype(np.float32))

    def errors(self, view: KeywordView) -> tuple[float, float]:
        prototypes = view.state.prototypes
        if prototypes is None:
            prototypes = prototypes_of(view.grid, view.state, view.document_cell)
        return som_errors(view.grid, view.state.vectors.toarray(), prototypes)

    def _trained(self, corpus: Corpus, documents: Ints, grid: Grid, vocabulary: Vocabulary) -> KeywordView:
        state = vectorize(corpus, documents, vocabulary)
        trained = cold_trained(grid, state, self.settings)
        if self.settings.training == "online":
            state = replace(state, prototypes=trained[0])
        return view_of(corpus, documents, grid, state, trained)


def _component(view: KeywordView, target: Target) -> int:
    terms = view.state.terms
    found = np.flatnonzero(np.isin(terms, target.terms(view)))
    if not len(found):
        raise UsageError(
            f"{target.keyword!r} is not among the {len(terms)} terms of this map's vectors, "
            "which leave out rare terms and the subject that most of its documents share"
        )
    return int(found[0])


def _retrained(
    parent: KeywordView, staying: Flags | slice, state: KeywordState, changed: Flags
) -> KeywordView:
    trained = warm_trained(parent.grid, state, parent.document_cell[staying], changed[staying])
    return view_of(parent.corpus, parent.documents[staying], parent.grid, state, trained, parent.regions)
