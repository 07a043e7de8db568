"""Sorts a view's documents into the author's topics. Those that fit none stay in their found regions."""

from dataclasses import dataclass

import numpy as np

from generator.arrays import Flags, Floats, Ints
from generator.maps.labels import one_hot
from generator.maps.regions.features import Features
from generator.maps.regions.self_training import learnt
from generator.maps.view import Region, View, places_in
from generator.text.cues import Cues

# The examples that are chosen for a place, and for each sub-region of a region. They are more than it
# takes, since other documents become typical as the collection grows.
_CENTRAL, _OF_A_PART = 10, 3
_MOST_TYPICAL, _MOST_PARTS = 0.8, 2 / 3
_MORE_ALIKE, _LEAST_LIKENESS = 1.15, 0.2  # for a document to follow a correction
_CORRECTIONS, _CORRECTIONS_A_BLOCK = 2000, 64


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
        labels = learnt(view, features, cues, own, is_learnt, guidance.is_hidden)
    hidden = np.flatnonzero(guidance.is_hidden)
    labels = np.where(((owner >= 0) & (labels >= count)) | np.isin(owner, hidden), owner, labels)
    # An example may leave a hidden topic, but it publishes no other document.
    labels = _corrected(features, labels, example_of, guidance.is_listed & ~np.isin(labels, hidden))
    for topic in np.flatnonzero(guidance.is_hidden & is_learnt).tolist():
        labels[originals[cues.says[:, topic]]] = topic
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
        if chosen[rows].sum() > len(rows) * (_MOST_PARTS if part < 0 else 1 / 2):
            vectors = view.state.vectors[rows]
            central = rows[np.argsort(-vectors @ vectors.sum(axis=0), kind="stable")[:_CENTRAL]]
            own = [*place.typical, *view.documents[central].tolist()]
            examples += own[:_OF_A_PART] if region == whole else own
            whole = region if part < 0 else whole
    return [i for i in dict.fromkeys(examples) if chosen[np.searchsorted(view.documents, i)]]


def _corrected(features: Features, labels: Ints, example_of: Ints, is_listed: Flags) -> Ints:
    """An example takes along those of the group that it leaves which are more like it than like the group."""
    moved = np.flatnonzero(is_listed & (example_of >= 0) & (example_of != labels))
    if not len(moved):
        return labels
    result, everyone = labels.copy(), np.arange(len(labels))
    # This is the cosine with the mean of a document's group, from which the document itself is left out.
    sums = features.weighted_sums(everyone, one_hot(labels))[everyone, labels]
    squares = np.bincount(labels, sums)[labels] - 2 * sums + 1
    best = np.maximum(_MORE_ALIKE * (sums - 1) / np.sqrt(np.maximum(squares, 1)), _LEAST_LIKENESS)
    moved = moved[:: len(moved) // _CORRECTIONS + 1]
    for block in np.array_split(moved, len(moved) // _CORRECTIONS_A_BLOCK + 1):
        likeness = features.weighted_sums(block, np.eye(len(block), dtype=np.float32))
        likeness *= labels[:, None] == labels[block]
        follows = likeness.max(axis=1) > best
        result[follows] = example_of[block[likeness.argmax(axis=1)[follows]]]
        best = np.maximum(best, likeness.max(axis=1))
    return result
