"""The step `map:,KEY,VALUE`: which documents its filters leave, and which such steps are worth training."""

from itertools import chain, zip_longest
from weakref import WeakKeyDictionary

import numpy as np

from generator.errors import UsageError
from generator.facets import Facet, facets_of
from generator.maps.methods.protocol import Target
from generator.maps.view import View
from generator.steps import Step
from generator.text.corpus import Corpus

_NEARLY_ALL = 0.9  # A value that this share of the documents have would give much the same map again.
_LISTED_VALUES = 12

_facets: WeakKeyDictionary[Corpus, dict[str, Facet]] = WeakKeyDictionary()


def _facets_by_key(corpus: Corpus) -> dict[str, Facet]:
    if corpus not in _facets:
        _facets[corpus] = {facet.key: facet for facet in facets_of(corpus.documents)}
    return _facets[corpus]


def filtered(view: View, step: Step) -> Target:
    """The documents that have one of the chosen values of each facet."""
    facets, passing, words = _facets_by_key(view.corpus), np.ones(len(view.documents), bool), []
    for key in dict(step.filters):
        if key not in facets:
            raise UsageError(f"this map has no facet {key!r}; it has {', '.join(facets) or 'none'}")
        facet, values = facets[key], [value for own, value in step.filters if own == key]
        having = np.any([facet.having(value) for value in values], axis=0)[view.documents]
        if not having.any():
            commonest = facet.choices(view.documents.tolist()) or facet.uses
            some = ", ".join(value for value, _ in commonest.most_common(_LISTED_VALUES))
            raise UsageError(f"no document of this view has that value of {key}; the commonest are {some}")
        passing &= having
        if len(values) == 1:  # Where there are several, they may well tell the regions apart.
            words += [word for written in facet.spellings(values[0]) for word in _words_for(written)]
    return Target("", bound=passing, subject=tuple(dict.fromkeys(words)))


def _words_for(value: str) -> list[str]:
    """Texts may say "Virgin America", or only one of its words, or run them together as in a handle."""
    return [value, *value.split(), "".join(value.split())]


def filter_steps(view: View, least: int) -> list[Step]:
    """A step for each value that at least so many documents have, the most useful first.

    The facets take turns, so that one with many values does not crowd out a rating. Each offers its
    commonest values first, and the columns that the author named go before the built-in facets.
    """
    documents, most = view.documents.tolist(), _NEARLY_ALL * len(view.documents)
    by_facet = [
        [
            Step("map", ("", facet.key, value))
            for value, count in facet.choices(documents).most_common()
            if least <= count < most
        ]
        for facet in sorted(_facets_by_key(view.corpus).values(), key=lambda facet: facet.kind != "column")
    ]
    return list(filter(None, chain(*zip_longest(*by_facet))))
