"""The first view, and the one function that takes a view and a step to the next."""

from dataclasses import replace
from types import ModuleType

import numpy as np

from generator.arrays import Ints
from generator.errors import UsageError
from generator.maps import community_maps, community_steps, keyword_maps
from generator.maps.assembly import coloured_like
from generator.maps.grid import grid_for
from generator.maps.targets import Target, find_target
from generator.maps.view import View
from generator.method import Method
from generator.steps import Step, fold
from generator.text.corpus import Corpus


def first_view(corpus: Corpus, method: Method) -> View:
    pages = np.arange(len(corpus.documents))
    grid = grid_for(len(pages), method.rows, method.cols)
    view: View = _maps(method).new_map(corpus, pages, grid, method, ())
    return view


def refilled_view(parent: View, corpus: Corpus, without: tuple[str, ...]) -> View:
    """A new search's documents that hold none of these keywords. Old ones start in their cells."""
    pages: Ints = np.flatnonzero(~corpus.holders(corpus.terms_named(without)))
    if not len(pages):
        raise UsageError("that would leave no page on the map")
    cell_of = {
        parent.corpus.documents[page].id: cell
        for page, cell in zip(parent.pages, parent.page_cell, strict=True)
    }
    cells = np.array([cell_of.get(corpus.documents[page].id, -1) for page in pages])
    known = cells if np.mean(cells[corpus.originals(pages)] >= 0) > 0.2 else None
    method = parent.basis.method
    view: View = _maps(method).new_map(corpus, pages, parent.grid, method, without, known=known)
    return replace(view, regions=coloured_like(parent.regions, view.grid, view.cell_region, view.regions))


def _maps(method: Method) -> ModuleType:
    return keyword_maps if method.regions == "keyword" else community_maps


def spelt_as_in(view: View, step: Step) -> Step:
    """One spelling for all the ways to write a step."""
    keywords = {find_target(view, keyword).keyword for keyword in step.keywords}
    if step.kind == "merge" and len(keywords) == 1 and not step.name:
        raise UsageError(f"these are all spellings of {keywords.pop()!r}, so there is nothing to merge")
    return replace(step, keywords=tuple(sorted(keywords, key=fold)))


def next_view(view: View, step: Step) -> View:
    targets = [find_target(view, keyword) for keyword in step.keywords]
    by_keyword = view.basis.method.regions == "keyword"
    steps = keyword_maps if by_keyword else community_steps
    result: View
    if step.kind == "enlarge":
        result = steps.enlarge(view, targets[0])
    elif step.kind == "merge":
        result = steps.merge(view, targets, step.name or " + ".join(target.keyword for target in targets))
    elif step.kind == "delete":
        going = targets[0].holders(view) if by_keyword else targets[0].pages(view)
        if going.all():
            raise UsageError("that would leave no page on the map")
        result = steps.delete(view, targets[0], going)
    else:
        result = _focus(view, targets[0])
    return replace(result, steps=(*view.steps, step))


def _focus(view: View, target: Target) -> View:
    # A first keyword can rule cells that no page falls on; then the pages that hold it stand in.
    chosen = target.pages(view)
    pages = view.pages[chosen if chosen.any() else target.holders(view)]
    basis, grid = view.basis, grid_for(len(pages))
    method = basis.method
    if method.weighting != "graph" and method.focus_weighting:
        method = replace(method, weighting=method.focus_weighting)
    if method.regions == "keyword":
        return keyword_maps.new_map(view.corpus, pages, grid, method, basis.hidden, basis.merged)
    # The keyword is now the whole map's subject, as a query is.
    return community_maps.new_map(view.corpus, pages, grid, method, (*basis.hidden, target.keyword))
