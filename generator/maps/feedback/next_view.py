"""The first view, and the one function that takes a view and a step to the next."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from generator.arrays import Flags, Ints
from generator.errors import UsageError
from generator.maps.feedback.targets import targets_of
from generator.maps.grid import grid_for
from generator.maps.methods.protocol import Method, Target
from generator.maps.view import JOINED, View
from generator.maps.warm_start import EarlierTree, most_like
from generator.steps import Step
from generator.text.corpus import Corpus

_NOTHING_LEFT = "that would leave no document on the map"


def first_view(method: Method, corpus: Corpus, earlier: EarlierTree | None = None) -> View:
    documents = np.arange(len(corpus.documents))
    grid = grid_for(len(documents), method.settings.rows, method.settings.cols)
    return method.new_map(corpus, documents, grid, (), earlier)


def refilled_view(
    method: Method,
    parent: View,
    corpus: Corpus,
    without: tuple[str, ...],
    with_topics: Callable[[View], View],
) -> View:
    """A new search's documents that hold none of these keywords. The parent is to it as an earlier build."""
    documents: Ints = np.flatnonzero(~corpus.holders(corpus.terms_named(without)))
    if not len(documents):
        raise UsageError(_NOTHING_LEFT)
    ids = (parent.corpus.documents[document].id for document in parent.documents)
    cell_of = dict(zip(ids, parent.document_cell.tolist(), strict=True))
    cells = np.array([cell_of.get(document.id, -1) for document in corpus.documents])
    earlier = replace(parent.layout, document_cell=cells, changed=True, reshaped=True)
    found = method.new_map(corpus, documents, parent.grid, without, None)
    return method.with_stable_layout(with_topics(found), earlier)


def next_view(
    method: Method,
    view: View,
    step: Step,
    focuses: Sequence[EarlierTree] = (),
    targets: Sequence[Target] = (),
) -> View:
    """A focus grows the tree of one of the earlier `focuses`. `targets` stand in for the step's keywords."""
    targets = targets or targets_of(method, view, step)
    match step.kind:
        case "enlarge":
            result = method.enlarge(view, targets[0])
        case "merge":
            result = method.merge(view, targets, merged_name(step, targets))
        case "delete":
            result = method.delete(view, targets[0], deleted_documents(method, view, step, targets[0]))
        case "focus" | "map":
            documents = focused_documents(view, targets[0])
            result = method.focus(
                view, targets[0], documents, grid_for(len(documents)), most_like(focuses, documents)
            )
    return replace(result, steps=(*view.steps, step))


def merged_name(step: Step, targets: Sequence[Target]) -> str:
    return step.name or JOINED.join(target.keyword for target in targets)


def deleted_documents(method: Method, view: View, step: Step, target: Target) -> Flags:
    by_word = method.takes_holders(step, view.folded_names)
    going = target.holders(view) if by_word else target.documents(view)
    if going.all():
        raise UsageError(_NOTHING_LEFT)
    if not going.any():
        raise UsageError(f"no document of this view contains {target.keyword!r}")
    return going


def focused_documents(view: View, target: Target) -> Ints:
    if not len(documents := view.documents[target.documents(view)]):
        raise UsageError(_NOTHING_LEFT)
    return documents
