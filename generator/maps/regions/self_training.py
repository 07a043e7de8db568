"""Learns topics from their names, words and examples, with the help of the collection's own structure.

The cues alone place a document badly, but documents that are alike belong together. So the topics and the
found regions compete for the documents in rounds, in each of which a document's score is its own evidence
plus what all the others predict for it. Found regions that turn out to be part of a topic drop out, and
the remaining ones hold what the author has not listed.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from generator.arrays import Flags, Floats, Ints, unit_rows
from generator.maps.labels import Groups, one_hot
from generator.maps.regions.classifier import Ridge, sample_of
from generator.maps.regions.features import Features
from generator.maps.regions.similarity_graph import shares
from generator.maps.view import View
from generator.text.cues import Cues


@dataclass(frozen=True)
class _Balance:
    """Evidence is counted in standard deviations."""

    seed: float  # A document with this much evidence starts in the topic, and not in its found region.
    found: float  # the evidence that any document has for a found region
    others: float  # the weight of what the other documents predict


# Words alone tell less than a model does, so less is asked of them.
_WITH_MEANING, _BY_WORDS = _Balance(1.7, 0.9, 8), _Balance(1.1, 0.6, 5)
_GRAPH_SHARE = 0.15  # Without a model, the map's own vectors have this share of a similarity.
_SAID, _STRESSED = 1.0, 1.5  # what words add to the evidence of a model
_EXAMPLES = 0.85  # what likeness to the examples weighs against the name
_TRUSTED = (0.1, 0.6)  # A name counts not at all, and fully, with this much evidence in its own examples.
_SPREAD = 0.4  # Examples are spread over a region if this share lie outside their commonest sub-region.
_ENOUGH_EXAMPLES = 3
_STAGES, _ROUNDS, _SHARPNESS = 4, 6, 2.5
_NOWHERE = 0.05  # A document for which the others predict less than this belongs nowhere.
# A found region that lacks this many examples that it should have gets more evidence, and never drops out.
_EXPECTED, _APART = 2, 0.5
_FEWEST = 5  # documents that keep a found region in the running
# A found region is part of a topic if it has this much evidence on average, and adds this many times what
# would leave the topic's correlation with its evidence as it is.
_PART_EVIDENCE, _PART_GAIN = 0.5, 1.2
# It is made of several topics' documents if they have this share of their topics' usual evidence.
_SHARED_OUT, _LEAST_USUAL = 0.5, 1.5
# A name is borne out if its documents are this near to it on average, or this share of them mention it.
_NEAR, _OFTEN = 0.15, 0.25
_VERY_NEAR, _NEAR_REGION = 0.8, 0.22  # Without any mention, a document or a found region must be this near.
_MENTIONED = 0.05  # This share is enough where there is no model to ask.
_DOUBT = 2  # A hidden topic takes the documents for which its score is within this of the best.


def learnt(
    view: View, features: Features, cues: Cues, example_of: Ints, wanted: Flags, hidden: Flags
) -> Ints:
    """For each document a `wanted` topic, or else the number of topics plus that of a found region.

    An example gets the topic that the others predict for it, which may not be its own.
    """
    if not features.share:
        vectors = view.state.vectors
        features = replace(features, meaning=unit_rows(vectors - vectors.mean(axis=0)), share=_GRAPH_SHARE)
    count, found = len(wanted), view.document_region
    distinct = np.unique(view.corpus.originals(view.documents))
    # A sample must not miss a small topic, so the documents that mention one are a group of their own.
    groups = np.where(cues.mentions.any(axis=1), cues.by_words.argmax(axis=1), count + found)
    rows = distinct[sample_of(np.where(example_of >= 0, example_of, groups)[distinct])]
    ridge, has_examples = Ridge(features, rows), np.isin(np.arange(count), example_of)
    evidence = _evidence(ridge, cues, example_of, view.groups)
    balance = _BY_WORDS if cues.by_meaning is None else _WITH_MEANING
    running = wanted & evidence.any(axis=0)
    while True:
        scores = _scores(ridge, evidence, example_of, found, running, balance)
        best = scores.argmax(axis=1)
        if not (failed := running & ~has_examples & ~_is_borne_out(cues, best, found)).any():
            break
        running = running & ~failed
    # The found regions are not redrawn. Only the rest of one that is mostly gone may join another.
    is_left = np.bincount(found, best >= count) >= np.bincount(found) / 2
    stays = (best >= count) & (is_left | np.isfinite(scores[0, count:]))[found]
    stays |= scores.max(axis=1) < balance.found + balance.others * _NOWHERE
    labels = np.where(stays | view.corpus.non_answers[view.documents], count + found, best)
    # A topic that is no cluster of these documents still has those that are plainly about it.
    plain = cues.mentions & (cues.by_words >= cues.by_words.max(axis=0) / 2)
    if cues.by_meaning is not None:
        plain |= cues.by_meaning >= 1
    claims = wanted & (cues.stresses | (plain & ~running)) & (labels >= count)[:, None]
    doubts = hidden & running & (scores[:, :count] >= scores.max(axis=1, keepdims=True) - _DOUBT)
    for taking in (claims, doubts):
        labels = np.where(taking.any(axis=1), np.where(taking, evidence, -np.inf).argmax(axis=1), labels)
    return labels


def _standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean(axis=0)) / (values.std(axis=0) + 1e-6), np.float32)


def _evidence(ridge: Ridge, cues: Cues, example_of: Ints, groups: Groups) -> Floats:
    """Documents × topics: how far each stands out by the topic's name, words and examples."""
    evidence: Floats
    said = _SAID * cues.by_words + _STRESSED * cues.stresses
    if cues.by_meaning is None:  # Few documents say a word, so those that are like them count too.
        evidence = _standardised(said) + _standardised(ridge.predicted(_standardised(said)[ridge.rows]))
    else:
        evidence = _standardised(cues.by_meaning) + said
    if not len(examples := np.flatnonzero(example_of >= 0)):
        return _standardised(evidence)
    rows = examples[sample_of(example_of[examples])]
    topics = np.eye(evidence.shape[1], dtype=np.float32)[example_of[rows]]
    like, means = _standardised(Ridge(ridge.features, rows).predicted(topics)), shares(topics.T).T
    # A name such as "Group A" says nothing of its own examples. Their found places then count instead.
    trust = np.interp((_standardised(evidence)[rows] * means).sum(axis=0), _TRUSTED, (0, 1))
    trust = np.where(topics.any(axis=0) & ~cues.stresses.any(axis=0), trust, 1)
    places = _standardised(_shared_places(groups, rows, means))
    return _standardised(trust * evidence + _EXAMPLES * like + (1 - trust) * places)


def _shared_places(groups: Groups, rows: Ints, weights: Floats) -> Floats:
    """The share of a topic's examples in a document's sub-region, and in its region if they are spread."""
    _, leaf = np.unique(groups.leaves, return_inverse=True)
    by_leaf, by_region = (
        np.eye(labels.max() + 1, dtype=np.float32)[labels[rows]].T @ weights
        for labels in (leaf, groups.region)
    )
    # One example cannot show that only its sub-region is meant, and two show it weakly.
    doubt = (_ENOUGH_EXAMPLES - np.count_nonzero(weights, axis=0)) / (_ENOUGH_EXAMPLES - 1)
    spread = np.clip(np.maximum((1 - by_leaf.max(axis=0)) / _SPREAD, doubt), 0, 1)
    return np.asarray(np.maximum(by_leaf[leaf], spread * by_region[groups.region]))


def _scores(
    ridge: Ridge, evidence: Floats, example_of: Ints, found: Ints, topics: Flags, balance: _Balance
) -> Floats:
    """Each document's for each topic and each found region. One that is out scores -inf."""
    rows, regions = ridge.rows, int(found.max()) + 1
    own, examples = evidence[rows], example_of[rows]
    running = np.append(topics, np.ones(regions, bool))
    prior = np.hstack([evidence, np.full((len(found), regions), balance.found, np.float32)])

    def chances(scores: Floats) -> Floats:
        result = special.softmax(_SHARPNESS * np.where(running, scores, -np.inf), axis=1).astype(np.float32)
        result[examples >= 0] = np.eye(len(running), dtype=np.float32)[examples[examples >= 0]]
        return np.asarray(result)

    smooth = np.where(topics, _standardised(evidence + ridge.predicted(own)), -np.inf)
    is_apart = _lacks_examples(smooth, example_of, found)
    prior[:, len(topics) :] += _APART * is_apart * one_hot(found)
    start = np.where(one_hot(found), balance.seed + _APART * is_apart, -np.inf)
    now = chances(np.hstack([smooth[rows], start[rows]]))
    for stage in range(_STAGES):
        dropping = _dropping_out(own, now, topics) if stage and topics.any() else {}
        for group in (group for group in dropping if not is_apart[group - len(topics)]):
            if dropping[group] >= 0:
                now[:, dropping[group]] += now[:, group]
            running[group], now[:, group] = False, 0
        for _ in range(_ROUNDS):
            now = chances(prior[rows] + balance.others * ridge.left_out(now))
    return np.where(running, prior + balance.others * ridge.predicted(now), -np.inf)


def _lacks_examples(evidence: Floats, example_of: Ints, found: Ints) -> Flags:
    """The found regions that have no example, and would have had some if they belonged to the topics."""
    is_example, count = example_of >= 0, evidence.shape[1]
    likeliest = np.where(is_example, example_of, evidence.argmax(axis=1))
    sizes = np.bincount(likeliest, is_example | (evidence.max(axis=1) > 0), count)
    rates = np.bincount(likeliest, is_example, count) / sizes.clip(1)
    return np.asarray(
        (np.bincount(found, rates[likeliest]) >= _EXPECTED) & (np.bincount(found, is_example) == 0)
    )


def _dropping_out(evidence: Floats, chances: Floats, topics: Flags) -> dict[int, int]:
    """The found regions that hold nothing of their own, each with the topic that it is part of, or -1."""
    labels, count = chances.argmax(axis=1), len(topics)
    evidence = evidence * topics
    membership = np.eye(chances.shape[1], dtype=np.float32)[labels]
    sizes, sums = membership.sum(axis=0), membership.T @ evidence
    own = np.diag(sums)
    fit = (evidence / np.maximum(own / (sizes[:count] + 1), _LEAST_USUAL)).max(axis=1)

    def spread(size: Floats) -> Floats:
        return np.sqrt(np.maximum(size * (len(labels) - size), 1))

    dropping = {}
    for group in range(count, len(sizes)):
        # A correlation is the sum of the members' evidence over `spread`.
        needed = own * (spread(sizes[:count] + sizes[group]) / spread(sizes[:count]) - 1)
        gains = np.where(sums[group] > _PART_EVIDENCE * sizes[group], sums[group], 0) / needed.clip(1e-6)
        if sizes[group] >= _FEWEST and gains.max() > _PART_GAIN:
            dropping[group] = int(gains.argmax())
        elif sizes[group] < _FEWEST or fit[labels == group].mean() > _SHARED_OUT:
            dropping[group] = -1
    return dropping


def _is_borne_out(cues: Cues, labels: Ints, found: Ints) -> Flags:
    """Whether each topic's documents are about it. Even a name that fits nothing has its nearest ones."""
    inside = labels[:, None] == np.arange(cues.mentions.shape[1])
    sizes, mentions = inside.sum(axis=0).clip(1), (cues.mentions & inside).sum(axis=0)
    if cues.by_meaning is None:
        return np.asarray(mentions >= _MENTIONED * sizes)
    near = cues.by_meaning * inside
    by_region = one_hot(found).T @ cues.by_meaning / (np.bincount(found)[:, None] + _FEWEST)
    is_anchored = (mentions > 0) | (near.max(axis=0) >= _VERY_NEAR) | (by_region.max(axis=0) >= _NEAR_REGION)
    return np.asarray(is_anchored & ((near.sum(axis=0) >= _NEAR * sizes) | (mentions > _OFTEN * sizes)))
