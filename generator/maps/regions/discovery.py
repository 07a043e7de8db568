"""From a set of documents to their vectors, regions and sub-regions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from generator.arrays import Flags, Floats, Ints, unit_rows
from generator.maps.labels import STRAY_LEAF, leaf_of, one_hot, region_of
from generator.maps.regions.features import Features, features_of
from generator.maps.regions.similarity_graph import (
    Eigensolver,
    Graph,
    graph_of,
    latent,
    without_diagonal,
    without_hubs,
)
from generator.maps.regions.small_topics import with_missed_topics, with_small_topics
from generator.maps.regions.tree import (
    MOST_REGIONS,
    exact_regions,
    find_regions,
    find_subregions,
)
from generator.presets import Settings
from generator.text.corpus import Corpus

_SAMPLE = 2000  # the graph is dense, so beyond this many documents it is built on a sample
_PART_SAMPLE = 500  # a part of the corpus holds fewer topics, and there are many parts to map
_TERM_DIRECTIONS = 128
_RIDGE = 0.5
_LIKE_NO_OTHER = 0.2  # of the usual similarity between a document and the one most like it
_FEWEST_TO_COMPARE = 10
_STRAY_SPREAD = 0.5


@dataclass(frozen=True, eq=False)
class Survey:
    """Some distinct documents, and the graph of a sample: all of them, unless they are many."""

    features: Features
    strays: Flags  # those that say nothing, or are like no other
    series: Ints  # the same number for the documents of one thread or author
    sample: Ints  # no stray is in it
    graph: Graph
    settings: Settings
    solve: Eigensolver

    @cached_property
    def vectors(self) -> Floats:
        """What the SOM is trained on."""
        if self.settings.weighting == "graph":
            vectors = unit_rows(self.graph.spectrum)
        else:
            words = self.features.words_only().similarity(self.sample)
            vectors = latent(words, _TERM_DIRECTIONS, self.solve)
        return _with_strays(self.predicted(self.sample, vectors), self.strays, self.settings.seed)

    def most_regions(self, cells: int) -> int:
        return max(cells - int(self.strays.any()), 1)

    def fresh_leaves(self, cells: int) -> Ints:
        room, seed, count = self.most_regions(cells), self.settings.seed, self.settings.region_count
        most = min(room, MOST_REGIONS)
        region = (
            exact_regions(self.graph, min(count, room))
            if count
            else find_regions(self.graph, self.settings.least_regions, most, self.settings.detail, seed)
        )
        if not count:
            similarity = self.features.uncentred().similarity(self.sample)
            region = with_small_topics(region, self.graph, similarity, most, seed)
        leaves = self.assigned(self.sample, leaf_of(region, find_subregions(self.graph, region, seed)))
        leaves = np.where(self.strays & (cells > 1), STRAY_LEAF, leaves)
        if len(leaves) <= max(_SAMPLE, self.solve.corpus_size / 2):  # It costs too much for every focus.
            return leaves
        return with_missed_topics(leaves, self.features.terms, self.series)

    def assigned(self, rows: Ints, leaves: Ints, region: Ints | None = None) -> Ints:
        """A leaf for every document, given those of `rows`: within its `region`, or else its likeliest."""
        known, label = np.unique(leaves, return_inverse=True)
        scores = self.predicted(rows, one_hot(label))
        if region is None:
            regions, parent = np.unique(region_of(known), return_inverse=True)
            region = regions[(scores @ one_hot(parent)).argmax(axis=1)]
        inside = region_of(known) == region[:, None]
        return np.where(
            inside.any(axis=1), known[np.where(inside, scores, -np.inf).argmax(axis=1)], leaf_of(region)
        )

    def predicted(self, rows: Ints, values: Floats) -> Floats:
        """The values of `rows` as they are, and the other documents' by ridge regression."""
        result = np.zeros((len(self.strays), values.shape[1]), np.float32)
        if len(rows) < len(self.sample) or len(rows) + np.count_nonzero(self.strays) < len(result):
            features = self.features if self.features.complete.all() else self.features.words_only()
            kernel = features.similarity(rows) + _RIDGE * np.eye(len(rows), dtype=np.float32)
            dual = linalg.solve(kernel, values, assume_a="pos", check_finite=False)
            result = unit_rows(features.weighted_sums(rows, dual.astype(np.float32)))
        result[rows] = values
        return result


def survey(corpus: Corpus, documents: Ints, hidden: Ints, settings: Settings) -> Survey:
    features = features_of(corpus, documents, hidden, settings)
    seeks_strays = len(documents) >= _FEWEST_TO_COMPARE and settings.sets_strays_apart
    strays = (corpus.non_answers[documents] | _shares_nothing(corpus, documents, features)) & seeks_strays
    if not (features.complete & ~strays).any():
        features, strays = features if features.complete.any() else features.words_only(), strays & False
    size = _SAMPLE if len(documents) > len(corpus.documents) / 2 else _PART_SAMPLE
    order = np.random.default_rng(settings.seed).permutation(len(documents))
    sample = np.sort(order[(features.complete & ~strays)[order]][:size])
    similarity = features.similarity(sample)
    if seeks_strays and (alone := _like_no_other(similarity)).any():
        strays[sample[alone]] = True
        sample, similarity = sample[~alone], similarity[np.ix_(~alone, ~alone)]
    solve = Eigensolver(settings.seed, len(corpus.documents))
    graph = graph_of(without_hubs(similarity) if settings.refined else similarity, solve)
    return Survey(features, strays, corpus.series[documents], sample, graph, settings, solve)


def _shares_nothing(corpus: Corpus, documents: Ints, features: Features) -> Flags:
    """No term with another document, and has no embedding to be compared by."""
    counts = corpus.counts[documents]
    is_shared = np.bincount(counts.indices, minlength=counts.shape[1]) > 1
    return np.asarray((counts @ is_shared == 0) & ~features.meaning.any(axis=1))


def _like_no_other(similarity: Floats) -> Flags:
    """Not a document without features: it has only the words that most others have too."""
    nearest = np.maximum(without_diagonal(similarity).max(axis=1), 0)
    return np.asarray((nearest < _LIKE_NO_OTHER * np.median(nearest)) & (np.diag(similarity) > 0))


def _with_strays(vectors: Floats, strays: Flags, seed: int) -> Floats:
    """They get directions of their own, in which they scatter, so that they do not pile up in one cell."""
    if not strays.any():
        return vectors
    scatter = np.random.default_rng(seed).uniform(-_STRAY_SPREAD, _STRAY_SPREAD, (len(strays), 2))
    own = unit_rows(np.column_stack([np.ones(len(strays)), scatter]))
    return np.hstack([vectors * ~strays[:, None], own * strays[:, None]]).astype(np.float32)
