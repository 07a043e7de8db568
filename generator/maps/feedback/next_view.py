"""The first view, and the one function that takes a view and a step to the next."""

from dataclasses import replace

import numpy as np

from generator.arrays import Flags, Ints
from generator.errors import UsageError
from generator.maps.feedback.targets import find_target
from generator.maps.grid import grid_for
from generator.maps.methods.assembly import coloured_like
from generator.maps.methods.protocol import Method, Target
from generator.maps.view import View
from generator.steps import Step
from generator.text.corpus import Corpus

_ENOUGH_KNOWN = 0.2  # of a new search's documents, for their old cells to guide the layout
_NOTHING_LEFT = "that would leave no page on the map"


def first_view(method: Method, corpus: Corpus) -> View:
    documents = np.arange(len(corpus.documents))
    grid = grid_for(len(documents), method.settings.rows, method.settings.cols)
    return method.new_map(corpus, documents, grid, (), None)


def refilled_view(method: Method, parent: View, corpus: Corpus, without: tuple[str, ...]) -> View:
    """A new search's documents that hold none of these keywords. Old ones start in their cells."""
    documents: Ints = np.flatnonzero(~corpus.holders(corpus.terms_named(without)))
    if not len(documents):
        raise UsageError(_NOTHING_LEFT)
    cell_of = {
        parent.corpus.documents[document].id: cell
        for document, cell in zip(parent.documents, parent.document_cell, strict=True)
    }
    cells = np.array([cell_of.get(corpus.documents[document].id, -1) for document in documents])
    known = cells if np.mean(cells[corpus.originals(documents)] >= 0) > _ENOUGH_KNOWN else None
    view = method.new_map(corpus, documents, parent.grid, without, known)
    return replace(view, regions=coloured_like(parent.regions, view.grid, view.cell_region, view.regions))


def next_view(method: Method, view: View, step: Step) -> View:
    targets = [find_target(method, view, keyword) for keyword in step.keywords]
    match step.kind:
        case "enlarge":
            result = method.enlarge(view, targets[0])
        case "merge":
            result = method.merge(view, targets, merged_name(step))
        case "delete":
            result = method.delete(view, targets[0], deleted_documents(method, view, targets[0]))
        case "focus":
            result = _focus(method, view, targets[0])
    return replace(result, steps=(*view.steps, step))


def merged_name(step: Step) -> str:
    return step.name or " + ".join(step.keywords)


def deleted_documents(method: Method, view: View, target: Target) -> Flags:
    going = target.holders(view) if method.regions_are_terms else target.documents(view)
    if going.all():
        raise UsageError(_NOTHING_LEFT)
    if not going.any():
        raise UsageError(f"no page of this view contains {target.keyword!r}")
    return going


def focused_documents(view: View, target: Target) -> Ints:
    # A first keyword can rule cells that no document falls on; then the documents that hold it stand in.
    chosen = target.documents(view)
    if not len(documents := view.documents[chosen if chosen.any() else target.holders(view)]):
        raise UsageError(_NOTHING_LEFT)
    return documents


def _focus(method: Method, view: View, target: Target) -> View:
    """Every trained focus view is made here."""
    documents = focused_documents(view, target)
    return method.focus(view, target, documents, grid_for(len(documents)))
