"""Learns groups of documents by kernel ridge regression, and says where each document belongs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import linalg, special

from generator.arrays import Flags, Floats, Ints
from generator.maps.labels import Groups, members, one_hot
from generator.maps.regions.features import Features, features_of
from generator.maps.view import View
from generator.presets import Settings
from generator.text.corpus import Corpus

SAMPLE = 2000  # The kernel is dense, so no more documents than this are learnt from.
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


def sample_of(labels: Ints, size: int = SAMPLE) -> Ints:
    """About so many rows. Large groups are thinned out evenly, and small ones are kept whole."""
    groups = [rows for rows in members(labels) if len(rows)]
    sizes = np.array(list(map(len, groups)))
    caps = np.arange(1, size + 1)
    cap = max(int(np.count_nonzero(np.minimum(sizes, caps[:, None]).sum(axis=1) <= size)), 1)
    thinned = (rows[np.linspace(0, len(rows) - 1, min(cap, len(rows))).astype(int)] for rows in groups)
    return np.sort(np.concatenate(list(thinned)))


@dataclass(frozen=True, eq=False)
class Verdict:
    """For each document. Region and sub-region are -1 where there is none."""

    region: Ints
    subregion: Ints
    confidence: Floats  # from 0 to 1: how clearly the other documents predict this region for it


def classify(features: Features, groups: Groups, distinct: Flags | None = None) -> Verdict:
    """The first rows of `features` have these `groups`, and stay in them. Any further rows are sorted.

    Only the `distinct` ones are learnt from, since a near copy would vouch for its original.
    """
    known = len(groups.region)
    _, first, leaf = np.unique(groups.leaves, return_index=True, return_inverse=True)
    candidates = np.arange(known) if distinct is None else np.flatnonzero(distinct)
    rows = candidates[sample_of(groups.region[candidates])]
    by_leaf = Ridge(features, rows).predicted(np.eye(len(first), dtype=np.float32)[leaf[rows]])
    scores = by_leaf @ one_hot(groups.region[first])
    usual = max(float(np.median(scores[rows, groups.region[rows]])), _FITS)
    region = np.append(groups.region, scores[known:].argmax(axis=1))
    # Belonging nowhere is one more possibility, so a document that is like no other is never certain.
    odds = np.column_stack([scores / usual, np.full(len(scores), _FITS)])
    chances = special.softmax(_SHARPNESS * odds, axis=1)
    own_leaves = np.where(groups.region[first] == region[known:, None], by_leaf[known:], -np.inf)
    subregion = np.append(groups.subregion, groups.subregion[first][own_leaves.argmax(axis=1)])
    everyone = np.arange(len(scores))
    fits_none = (everyone >= known) & (odds[everyone, region] < _FITS)
    region[fits_none] = subregion[fits_none] = -1
    return Verdict(region, subregion, chances[everyone, region])


def confidence_in(view: View, settings: Settings) -> Floats:
    originals = view.corpus.originals(view.documents)
    features = sorting_features(view.corpus, view.documents, settings)
    return classify(features, view.groups, originals == np.arange(len(originals))).confidence[originals]
