"""Learns groups of documents by kernel ridge regression, and says where each document belongs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import linalg, special
from scipy.sparse.linalg import LinearOperator, cg

from generator.arrays import Floats, Ints
from generator.maps.labels import members, one_hot
from generator.maps.regions.features import Features, features_of
from generator.maps.view import View
from generator.presets import Settings
from generator.text.corpus import Corpus

SAMPLE = 2000  # The kernel is dense, so no more documents than this are learnt from.
_TOLERANCE = 0.003
_SUMMARY_MEANING = 0.3  # the share of a similarity for the vector of a long text's title and keywords
_SHARPNESS = 4.0  # This turns scores, on which a usual document has 1 for its region, into odds.
_FITS = 0.25  # of a usual document's score for its region


def sorting_features(corpus: Corpus, documents: Ints, settings: Settings) -> Features:
    """Documents are sorted by all their terms, whatever the map is trained on, and by any meaning."""
    settings, nothing = replace(settings, weighting="graph"), np.zeros(0, int)
    if not corpus.name_vectors or corpus.is_embedded.all():
        return features_of(corpus, documents, nothing, settings)
    # These vectors are also there for long texts, and for documents that the model has not read.
    features = features_of(
        replace(corpus, embeddings=corpus.name_vectors.documents), documents, nothing, settings
    )
    return replace(features, share=_SUMMARY_MEANING) if corpus.embeddings is None else features


@dataclass(frozen=True, eq=False)
class Ridge:
    """It has no intercept, so a document that is like none of `rows` scores zero."""

    features: Features
    rows: Ints  # the documents that it learns from
    penalty: float = 1.0

    @cached_property
    def _usable(self) -> Features:
        return self.features if self.features.complete.all() else self.features.words_only()

    @cached_property
    def _inverse(self) -> Floats:
        kernel = self._usable.similarity(self.rows) + self.penalty * np.eye(len(self.rows), dtype=np.float32)
        return np.asarray(linalg.inv(kernel, assume_a="pos", check_finite=False))

    def left_out(self, values: Floats) -> Floats:
        """The values of each of `rows`, as all the others predict them."""
        return np.asarray(values - self._inverse @ values / np.diag(self._inverse)[:, None])

    def predicted(self, values: Floats) -> Floats:
        """Every document's values, from those of `rows`. None is predicted from its own."""
        result = self._usable.weighted_sums(self.rows, self._inverse @ values)
        result[self.rows] = self.left_out(values)
        return result

    def iterated(self, values: Floats) -> tuple[Floats, Floats]:
        """The weights of `rows`, and roughly what `left_out` gives, by conjugate gradients.

        This needs no dense kernel, so it serves for many rows. Only a large penalty is solved in few steps.
        """

        def product(flat: Floats) -> Floats:
            weights = flat.reshape(values.shape)
            return (
                self._usable.weighted_sums(self.rows, weights)[self.rows] + self.penalty * weights
            ).ravel()

        kernel = LinearOperator((values.size, values.size), product, dtype=np.float32)
        weights = cg(kernel, values.ravel(), rtol=_TOLERANCE)[0].reshape(values.shape)
        return weights, values - (self.penalty + 1) * weights


def sample_of(labels: Ints, size: int = SAMPLE) -> Ints:
    """About so many rows. Large groups are thinned out evenly, and small ones are kept whole."""
    groups = [rows for rows in members(labels) if len(rows)]
    sizes = np.array(list(map(len, groups)))
    caps = np.arange(1, size + 1)
    cap = max(int(np.count_nonzero(np.minimum(sizes, caps[:, None]).sum(axis=1) <= size)), 1)
    thinned = (rows[np.linspace(0, len(rows) - 1, min(cap, len(rows))).astype(int)] for rows in groups)
    return np.sort(np.concatenate(list(thinned)))


def chances_of(scores: Floats) -> Floats:
    """Turns documents × regions of scores, on which a usual document has 1, into probabilities.

    Belonging nowhere is one more possibility, so a document that is like no other is never certain.
    """
    odds = np.column_stack([scores, np.full(len(scores), _FITS)])
    return np.asarray(special.softmax(_SHARPNESS * odds, axis=1)[:, :-1])


def confidence_in(view: View, settings: Settings) -> Floats:
    """From 0 to 1: how clearly the other documents predict each one's region. A near copy does not count."""
    originals, region = view.corpus.originals(view.documents), view.document_region
    distinct = np.flatnonzero(originals == np.arange(len(originals)))
    rows = distinct[sample_of(region[distinct])]
    features = sorting_features(view.corpus, view.documents, settings)
    scores = Ridge(features, rows).predicted(one_hot(region)[rows])
    usual = max(float(np.median(scores[rows, region[rows]])), _FITS)
    return chances_of(scores / usual)[np.arange(len(region)), region][originals]
