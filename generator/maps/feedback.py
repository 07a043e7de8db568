"""The first view, and the one function that takes a view and a step to the next."""

from dataclasses import replace

import numpy as np

from generator.arrays import Ints
from generator.errors import UsageError
from generator.maps import community_maps, community_steps, keyword_maps
from generator.maps.grid import grid_for
from generator.maps.targets import Target, find_target
from generator.maps.view import View
from generator.method import Method
from generator.steps import Step, fold
from generator.text.corpus import Corpus


def first_view(corpus: Corpus, method: Method, without: tuple[str, ...] = ()) -> View:
    """The map of all documents that hold none of the keywords in `without`."""
    pages: Ints = np.flatnonzero(~corpus.holders(corpus.terms_named(without)))
    if not len(pages):
        raise UsageError(f"no page is left without {' and '.join(map(repr, without))}")
    maps = keyword_maps if method.regions == "keyword" else community_maps
    view: View = maps.new_map(corpus, pages, grid_for(len(pages), method.rows, method.cols), method, without)
    return view


def spelt_as_in(view: View, step: Step) -> Step:
    """One spelling for all the ways to write a step."""
    keywords = {find_target(view, keyword).keyword for keyword in step.keywords}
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
