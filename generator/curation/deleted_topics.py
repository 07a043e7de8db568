"""Which new documents clearly belong to a topic that the author deleted.

While the deleted documents are there, a classifier learns the topic from them. They may all leave the
source, so the record also keeps a *profile* of the topic: its telling words, hashed into a short vector.
"""

import base64
import zlib

import numpy as np
from scipy import sparse

from generator.arrays import Flags, Floats, Ints, Sparse, keep_columns, unit_sparse_rows
from generator.maps.regions.classifier import Ridge
from generator.maps.regions.features import Features, features_of
from generator.presets import Settings
from generator.records.reading import Binding
from generator.text.corpus import Corpus

_EXAMPLES = 700  # at most, of the deleted documents and of the published ones
_RIDGE = 0.5
_LEAST_SCORE = 0.2  # on the classifier's scale from 0 for the published documents to 1 for the deleted
_NEIGHBOURS = 5
_CLEARLY = 0.47  # of what a usual deleted document scores
# Stored profiles depend on these. So many words share each bucket that none can be read back.
_BUCKETS, _WORDS = 4096, 100
_ITEM = np.dtype([("bucket", "<u2"), ("weight", "i1")])
_WEIGHT_UNIT = 1 / 16


def has_examples(binding: Binding) -> bool:
    """Whether most of the documents that defined the topic are still there."""
    size = int(binding.profile.split()[0]) if binding.profile else binding.bound.sum() + binding.absent
    return bool(2 * binding.bound.sum() > size)


def newcomers(corpus: Corpus, binding: Binding, settings: Settings) -> Flags:
    """The undecided documents that belong to the topic."""
    joining = np.zeros_like(binding.bound)
    if binding.undecided.any():
        features = features_of(corpus, np.arange(len(joining)), np.zeros(0, int), settings)
        features = features if features.complete.all() else features.words_only()
        published = ~binding.bound & ~binding.undecided
        if has_examples(binding) and (published.sum() >= _NEIGHBOURS or not binding.profile):
            joining = _classified(features, _sample(binding.bound), _sample(published))
        elif binding.profile:
            joining = _like_profile(corpus, features, binding.profile)
    return joining & binding.undecided


def _sample(chosen: Flags) -> Ints:
    rows = np.flatnonzero(chosen)
    return rows[:: len(rows) // _EXAMPLES + 1]


def _classified(features: Features, deleted: Ints, published: Ints) -> Flags:
    """A document that is like neither side scores zero."""
    rows = np.concatenate([deleted, published])
    is_deleted = np.isin(rows, deleted)[:, None].astype(np.float32)
    scores = Ridge(features, rows, _RIDGE).predicted(is_deleted)[:, 0]
    return np.asarray(scores >= max(_CLEARLY * float(np.median(scores[deleted])), _LEAST_SCORE))


def _like_profile(corpus: Corpus, features: Features, profile: str) -> Flags:
    """A short document has few of the profile's words, so its nearest neighbours have a say too."""
    items = np.frombuffer(base64.b64decode(profile.split(" ")[1]), _ITEM)
    weights = np.bincount(items["bucket"] % _BUCKETS, items["weight"] * _WEIGHT_UNIT, _BUCKETS)
    scores = _hashed_words(corpus) @ weights
    rows = np.sort(np.argsort(-scores, kind="stable")[: 3 * _EXAMPLES])
    nearest = np.argsort(-features.similarity(rows), axis=1, kind="stable")[:, : 1 + _NEIGHBOURS]
    blended = np.zeros(len(scores))
    blended[rows] = (scores[rows] + np.median(scores[rows][nearest], axis=1)) / 2
    return np.asarray(blended >= _CLEARLY)


def profile_of(corpus: Corpus, deleted: Flags, earlier: str) -> str:
    """The number of examples, and weights by which a usual deleted document scores 1 and another about 0.

    A topic that dwindles keeps the profile from when it had most documents.
    """
    count = int(deleted.sum())
    if not count or (earlier and count <= int(earlier.split()[0])):
        return earlier
    vectors = _hashed_words(corpus)
    inside = vectors[np.flatnonzero(deleted)]
    others = vectors[np.flatnonzero(~deleted)].sum(axis=0) / max(len(deleted) - count, 1)
    own = inside.sum(axis=0) / count
    lead = np.sign(own) * np.maximum(abs(own) - 2 * abs(others), 0)
    buckets = np.sort(np.argsort(-abs(lead), kind="stable")[:_WORDS])
    held = keep_columns(inside, buckets)
    # A document's own share of the mean is taken out, or a small topic would seem tighter than it is.
    usual = np.mean(held @ lead[buckets] - (held * held).sum(axis=1) / count * (count > 1))
    items = np.zeros(len(buckets), _ITEM)
    items["bucket"] = buckets
    items["weight"] = np.clip(np.round(lead[buckets] / max(usual, 1e-3) / _WEIGHT_UNIT), -127, 127)
    return f"{count} {base64.b64encode(items[items['weight'] != 0].tobytes()).decode()}"


def _hashed_words(corpus: Corpus) -> Sparse:
    """Each document's words as a unit vector, by the hashing trick (Weinberger et al. 2009)."""
    stems = list(corpus.stream.stem_index)
    words = keep_columns(corpus.counts, np.arange(len(stems)))
    words.data = np.sqrt(words.data)
    hashes = np.array([zlib.crc32(stem.encode("utf-8", "replace")) for stem in stems])
    signs: Floats = np.where(hashes // _BUCKETS % 2, 1, -1).astype(np.float32)
    buckets = sparse.csr_array((signs, (np.arange(len(stems)), hashes % _BUCKETS)), (len(stems), _BUCKETS))
    return unit_sparse_rows(words) @ buckets
