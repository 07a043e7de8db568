"""What a cluster is about, by the sentence model: its subject headings, and how near any name is to it.

Documents about sport seldom say "sport". So each document votes for its nearest heading, and a vote also
counts for the wider headings above that one. A cluster takes the narrowest that gets most of its votes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from generator.arrays import Floats, Ints
from generator.maps.names.feature_terms import OUTSIDE_SHARE
from generator.steps import fold
from generator.text.corpus import NameVectors

_VOTERS = 60
_CONTRAST = 0.5  # So much of what the neighbouring clusters are about is taken out of a cluster's meaning.


@dataclass(frozen=True, eq=False)
class Subject:
    vectors: NameVectors
    cosines: Floats  # of the cluster with every name
    headings: tuple[str, ...]  # those that most of its documents lie under, the narrowest first
    share: float  # of the votes, that the first heading has
    misleads: bool = False  # Beside its neighbours' names, a heading alone would not lead a reader to it.

    def nearness(self, name: str) -> float | None:
        """1 for the nearest of all names, and None for one that the model has not read.

        A wide heading is seldom very near itself, so the nearest heading under it stands in.
        """
        row, under = self.vectors.rows.get(fold(name)), self.vectors.under
        if row is None:
            return None
        own = self.cosines[: len(under)][under[:, row] > 0].max() if row < len(under) else self.cosines[row]
        return float(own / max(self.cosines.max(), 1e-6))


def subjects_of(vectors: NameVectors, clusters: Sequence[Ints]) -> Iterator[Subject]:
    """For clusters of documents that lie side by side. A heading that fits them all names none of them."""
    under, sizes = vectors.under, np.array([len(documents) for documents in clusters])
    voters = [_voters(vectors, documents) for documents in clusters]
    means = np.array([rows.mean(axis=0) for rows in voters])
    meanings = means - _CONTRAST * (means.sum(axis=0) - means) / max(len(means) - 1, 1)
    cosines, headings = meanings @ vectors.vectors.T, vectors.vectors[: len(under)].T
    # One document alone is a noisy voter, so each votes together with its cluster.
    votes = (rows @ headings + own[: len(under)] for rows, own in zip(voters, cosines, strict=True))
    shares = np.array([under[each.argmax(axis=1)].mean(axis=0) for each in votes])
    outside = (sizes @ shares - sizes[:, None] * shares) / np.maximum(sizes.sum() - sizes, 1)[:, None]
    for own, others, nearness in zip(shares, outside, cosines, strict=True):
        rows = np.flatnonzero((own > 1 / 2) & (others < OUTSIDE_SHARE * own))
        narrowest_first = rows[np.argsort(-under[rows].sum(axis=1))].tolist()
        names = tuple(vectors.names[row] for row in narrowest_first)
        yield Subject(vectors, nearness, names, float(own[narrowest_first[:1]].sum()))


def misleading(
    vectors: NameVectors, clusters: Sequence[Ints], names: Sequence[str], least: float
) -> Iterator[int]:
    """The clusters of whose documents under `least` are nearer to their own name than to its neighbours."""
    rows = {i: vectors.rows[fold(name)] for i, name in enumerate(names) if fold(name) in vectors.rows}
    shown = vectors.vectors[list(rows.values())].T
    for place, i in enumerate(rows):
        if np.mean((_voters(vectors, clusters[i]) @ shown).argmax(axis=1) == place) < least:
            yield i


def _voters(vectors: NameVectors, documents: Ints) -> Floats:
    return vectors.documents[documents[:: len(documents) // _VOTERS + 1]]
