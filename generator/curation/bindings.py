"""Which documents a keyword of the spec stands for, given those that it stood for in the last build."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from generator.arrays import Flags, Ints
from generator.errors import UsageError
from generator.maps.feedback.next_view import focused_documents
from generator.maps.feedback.targets import find_target, suggestions
from generator.maps.memory import overlaps, places_of
from generator.maps.methods.protocol import Method, Target
from generator.maps.view import View
from generator.records.identities import short_digest
from generator.records.recall import Recall
from generator.steps import Step, fold, is_quoted, quoted, unquoted
from generator.text.corpus import Corpus


def binding_keys(steps: Iterable[Step], scope: str = "") -> list[list[str]]:
    """For each keyword of each step. They outlast changes to the other steps."""
    seen: Counter[tuple[str, str]] = Counter()

    def key(kind: str, keyword: str) -> str:
        seen[kind, keyword] += 1
        return f"{'view' if scope else kind}-{short_digest(scope, kind, keyword, seen[kind, keyword])}"

    return [[key(step.kind, fold(keyword)) for keyword in step.keywords] for step in steps]


def deleted_by(steps: Sequence[Step], recall: Recall) -> Ints:
    """For each document, which step deleted its region in the last build, or -1."""
    numbers = np.full(len(recall.known), -1)
    for number, (step, keys) in enumerate(zip(steps, binding_keys(steps), strict=True)):
        if (
            step.kind == "delete"
            and not is_quoted(step.keyword)
            and (bound := recall.bound(keys[0])) is not None
        ):
            numbers[bound] = number
    return numbers


def named_place(method: Method, view: View, keyword: str) -> Target:
    """A region or sub-region. A plain term would act on other documents than the author has seen."""
    problem = f"no region is called {keyword!r}; {suggestions(view, keyword)}"
    try:
        target = find_target(method, view, keyword)
    except UsageError:
        raise UsageError(problem) from None
    if target.region < 0:
        raise UsageError(
            f"{problem}. For the pages that contain the word, write it in quotes: {quoted(keyword)}"
        )
    return target


def place_most_like(view: View, bound: Flags, known: Flags) -> Target:
    """The flags are for the view's documents; new ones say nothing of which place it was."""
    places, holding = places_of(view.groups.take(known))
    region, part = places[int(overlaps(sparse.csr_array(bound[known][None].astype(float)), holding).argmax())]
    return Target(view.names[region].of(part), region, part)


def selection(method: Method, view: View, step: Step, bound: Flags | None, known: Flags) -> Flags:
    """What a delete or focus takes: what it is bound to and what has joined that, or else what it names."""
    by_word = is_quoted(step.keyword) or (method.regions_are_terms and step.kind == "delete")
    if bound is not None:
        return bound | (
            Target(unquoted(step.keyword)).holders(view) if by_word else _landed_among(view, bound, known)
        )
    find = find_target if by_word or method.regions_are_terms else named_place
    target = find(method, view, step.keyword)
    return target.holders(view) if by_word else np.isin(view.documents, focused_documents(view, target))


def _landed_among(view: View, chosen: Flags, known: Flags) -> Flags:
    """The new documents of sub-regions whose old ones are mostly chosen."""
    _, leaf = np.unique(view.groups.leaves, return_inverse=True)
    return np.asarray(~known & (2 * np.bincount(leaf, chosen) > np.bincount(leaf, known))[leaf])


def ids_of(corpus: Corpus, documents: Ints) -> frozenset[str]:
    return frozenset(corpus.documents[document].id for document in documents.tolist())
