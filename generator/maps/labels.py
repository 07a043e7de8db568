"""Labels: for each item, the number of its group."""

from dataclasses import dataclass

import numpy as np

from generator.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Groups:
    """For each document, its region, and its sub-region within that or -1. Both are numbered without gaps."""

    region: Ints
    subregion: Ints
    strays: int = -1  # the region of the documents that belong to no other


def members(labels: Ints, count: int = 1) -> list[Ints]:
    """The indexes that bear each label, for at least `count` labels."""
    order = np.argsort(labels, kind="stable")
    ends = np.cumsum(np.bincount(labels, minlength=count)).tolist()
    return [order[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def one_hot(labels: Ints) -> Floats:
    return np.eye(labels.max() + 1, dtype=np.float32)[labels]


def by_size(labels: Ints) -> Ints:
    """Renumber without gaps, the largest first."""
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]
