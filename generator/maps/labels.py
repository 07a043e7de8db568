"""Labels: for each item, the number of its group."""

from dataclasses import dataclass

import numpy as np

from generator.arrays import Flags, Floats, Ints

_LEAVES_A_REGION = 1024
STRAY_LEAF = _LEAVES_A_REGION**2


@dataclass(frozen=True, eq=False)
class Groups:
    """For each document, its region, and its sub-region within that or -1. Both are numbered without gaps."""

    region: Ints
    subregion: Ints
    strays: int = -1  # the region of the documents that belong to no other

    @property
    def leaves(self) -> Ints:
        """Region and sub-region as one number, which is negative where the region is."""
        return np.where(
            (self.region == self.strays) & (self.strays >= 0),
            STRAY_LEAF,
            leaf_of(self.region, self.subregion),
        )

    @classmethod
    def of_leaves(cls, leaves: Ints) -> "Groups":
        """Numbered anew, in the same order. A lone sub-region is none."""
        present, leaf = np.unique(leaves, return_inverse=True)
        _, first, region, parts = np.unique(region_of(present), True, True, True)
        subregion = np.where(parts[region] > 1, np.arange(len(present)) - first[region], -1)
        return cls(region[leaf], subregion[leaf], int(region[-1]) if present[-1] == STRAY_LEAF else -1)

    def take(self, rows: Ints | Flags) -> "Groups":
        return Groups(self.region[rows], self.subregion[rows], self.strays)


def leaf_of(region: Ints | int, subregion: Ints | int = -1) -> Ints:
    return np.asarray(region * np.int64(_LEAVES_A_REGION) + subregion + 1)


def region_of(leaves: Ints) -> Ints:
    return leaves // _LEAVES_A_REGION


def members(labels: Ints, count: int = 1) -> list[Ints]:
    """The indexes that bear each label, for at least `count` labels."""
    ends = np.cumsum(np.bincount(labels, minlength=count)).tolist()
    order = np.argsort(labels.astype(np.min_scalar_type(len(ends))), kind="stable")  # so it sorts by radix
    return [order[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def one_hot(labels: Ints) -> Floats:
    return np.eye(labels.max() + 1, dtype=np.float32)[labels]


def by_size(labels: Ints) -> Ints:
    """Renumber without gaps, the largest first."""
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]
