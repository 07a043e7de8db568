"""Sorts a view's documents into the author's topics. Those that fit none stay in their found regions."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from generator.arrays import Flags, Floats, Ints
from generator.maps.labels import one_hot
from generator.maps.regions.classifier import Ridge, sample_of
from generator.maps.regions.features import Features
from generator.maps.view import Region, View, places_in
from generator.text.cues import Cues

_WORDS, _EXAMPLES = 1.7, 0.7  # what these weigh as evidence, against the meaning of a name
_ROUNDS, _NEIGHBOURS, _SHARPNESS = 5, 10, 2
_STANDS_OUT = 1.4
_CLAIMED = 0.5
_FEWEST = 5
_DOUBT = 0.1
# The examples that are chosen for a place, and for each sub-region of a region. They are more than it
# takes, since other documents become typical as the collection grows.
_CENTRAL, _OF_A_PART = 10, 3
_MOST_TYPICAL, _MOST_PARTS = 0.8, 2 / 3


@dataclass(frozen=True, eq=False)
class Guidance:
    """What the author says of a view's documents. The rows are those of `view.documents`."""

    cues: Cues
    example_of: Ints  # a topic, or -1
    is_listed: Flags  # It is an example by the spec, and not just by a table's column.
    has_words: Flags  # for each topic
    is_hidden: Flags  # for each topic


def sorted_into_topics(view: View, features: Features, guidance: Guidance) -> Ints:
    """For each document its topic, or else the number of topics plus that of a found region."""
    count, example_of, cues = len(guidance.has_words), guidance.example_of, guidance.cues
    originals = view.corpus.originals(view.documents)
    # An example speaks for its near copies too.
    shared = np.full(len(originals), -1)
    np.maximum.at(shared, originals, example_of)
    example_of = np.where(example_of >= 0, example_of, shared[originals])
    owner = _owners(view, np.where(guidance.is_listed, example_of, -1), count)
    is_learnt = guidance.has_words | ~np.isin(np.arange(count), owner)
    labels = count + view.document_region
    if is_learnt.any():
        own = np.where(np.append(is_learnt, False)[example_of], example_of, -1)
        labels = _learnt(view, features, guidance, own, is_learnt)
    labels = np.where((owner >= 0) & (labels >= count), owner, labels)
    labels = _corrected(features, labels, example_of, guidance.is_listed)
    for topic in np.flatnonzero(guidance.is_hidden & is_learnt).tolist():
        says = cues.says_words[:, topic] | cues.says_name[:, topic]
        labels[originals[says]] = topic
    return np.where(example_of >= 0, example_of, labels[originals])


def _owners(view: View, example_of: Ints, count: int) -> Ints:
    """For each document, the topic that stands for its found place, or -1.

    A topic stands for a place if it has the typical documents among its examples, and for a region also
    some of most sub-regions'. So a region that the author renames or merges is not learnt anew.
    """
    owner = np.full(len(example_of), -1)

    def shares(place: Region) -> Floats:
        topics = example_of[np.searchsorted(view.documents, place.typical)]
        return np.bincount(topics[topics >= 0], minlength=count) / max(len(topics), 1)

    for _, place, rows in places_in(view.regions, view.groups):
        topic = int((typical := shares(place)).argmax())
        reached = [j for j, part in enumerate(place.subregions) if shares(part)[topic]]
        is_spread = not place.subregions or np.isin(view.groups.subregion[rows], reached).mean() > _MOST_PARTS
        if typical[topic] >= _MOST_TYPICAL and is_spread:
            owner[rows] = topic
    return owner


def standing_for(view: View, chosen: Flags) -> list[int]:
    """Examples by which a topic stands for the places that these rows of the view mostly fill."""
    examples: list[int] = []
    whole = -1
    for (region, part), place, rows in places_in(view.regions, view.groups):
        if chosen[rows].mean() > (_MOST_PARTS if part < 0 else 1 / 2):
            vectors = view.state.vectors[rows]
            central = rows[np.argsort(-vectors @ vectors.sum(axis=0), kind="stable")[:_CENTRAL]]
            own = [*place.typical, *view.documents[central].tolist()]
            examples += own[:_OF_A_PART] if region == whole else own
            whole = region if part < 0 else whole
    return [i for i in dict.fromkeys(examples) if chosen[np.searchsorted(view.documents, i)]]


def _standardised(values: Floats, among: Flags) -> Floats:
    usual = values[among] if among.sum() > 1 else values
    return np.asarray((values - usual.mean(axis=0)) / (usual.std(axis=0) + 1e-6))


def _evidence(features: Features, cues: Cues, example_of: Ints) -> Floats:
    """Documents × topics: how far each stands out by the topic's name, words and examples."""
    others = example_of < 0
    evidence = _WORDS * cues.by_words
    if cues.by_meaning is not None:
        evidence = evidence + _standardised(cues.by_meaning, others)
    if not others.all():
        rows = np.flatnonzero(~others)[sample_of(example_of[~others])]
        like = Ridge(features, rows).predicted(np.eye(evidence.shape[1], dtype=np.float32)[example_of[rows]])
        evidence = evidence + _EXAMPLES * _standardised(like, others)
    return _standardised(evidence, others).astype(np.float32)


def _learnt(view: View, features: Features, guidance: Guidance, example_of: Ints, is_learnt: Flags) -> Ints:
    count, found = len(is_learnt), view.document_region
    evidence = _evidence(features, guidance.cues, example_of)
    distinct = np.unique(view.corpus.originals(view.documents))
    rows = distinct[sample_of(np.where(example_of >= 0, example_of, count + found)[distinct])]
    ridge, fixed = Ridge(features, rows), example_of[rows] >= 0
    alive = np.append(is_learnt & evidence.any(axis=0), np.ones(found.max() + 1, bool))
    prior = np.hstack([evidence, np.full((len(found), found.max() + 1), _STANDS_OUT / 2, np.float32)])
    smooth = _standardised(evidence[rows] + ridge.left_out(evidence[rows]), ~fixed)
    scores = np.hstack([smooth, np.where(one_hot(found)[rows] > 0, _STANDS_OUT, -9)])

    def chances(scores: Floats) -> Floats:
        result = special.softmax(_SHARPNESS * np.where(alive, scores, -99), axis=1).astype(np.float32)
        result[fixed] = np.eye(len(alive), dtype=np.float32)[example_of[rows][fixed]]
        return np.asarray(result)

    for last in (False, False, True):
        for _ in range(_ROUNDS):
            scores = prior[rows] + _NEIGHBOURS * ridge.left_out(chances(scores))
        if not last:
            labels = chances(scores).argmax(axis=1)
            usual = np.array(
                [
                    evidence[rows[(labels == t) & ~fixed], t].mean() if ((labels == t) & ~fixed).any() else 9
                    for t in range(count)
                ]
            )
            fit = (evidence[rows] / usual).max(axis=1)
            for group in range(count, len(alive)):
                inside = labels == group
                alive[group] &= inside.sum() >= _FEWEST and fit[inside].mean() <= _CLAIMED
    if not alive.any():
        return count + found
    final = special.softmax(
        _SHARPNESS * np.where(alive, prior + _NEIGHBOURS * ridge.predicted(chances(scores)), -99), axis=1
    )
    labels = final.argmax(axis=1)
    labels = np.where((labels >= count) & alive[count + found], count + found, labels)
    hidden = final[:, :count] * guidance.is_hidden
    labels = np.where(hidden.max(axis=1) > _DOUBT, hidden.argmax(axis=1), labels)
    return np.where(view.corpus.non_answers[view.documents], count + found, labels)


def _corrected(features: Features, labels: Ints, example_of: Ints, is_listed: Flags) -> Ints:
    """An example that would have gone elsewhere takes the documents that are more like it than their own."""
    moved = np.flatnonzero(is_listed & (example_of >= 0) & (example_of != labels))
    if not len(moved):
        return labels
    labels, everyone = labels.copy(), np.arange(len(labels))
    labels[moved] = example_of[moved]
    # The cosine with the mean of its group, from which the document itself is left out.
    sums = features.weighted_sums(everyone, one_hot(labels))[everyone, labels]
    squares = np.bincount(labels, sums)[labels] - 2 * sums + 1
    best = np.maximum((sums - 1) / np.sqrt(np.maximum(squares, 1)), _LEAST_LIKENESS)
    for block in np.array_split(moved, len(moved) // 64 + 1):
        likeness = features.weighted_sums(block, np.eye(len(block), dtype=np.float32))
        follows = likeness.max(axis=1) > best
        labels[follows] = example_of[block[likeness.argmax(axis=1)[follows]]]
        best = np.maximum(best, likeness.max(axis=1))
    return labels


_LEAST_LIKENESS = 0.2
