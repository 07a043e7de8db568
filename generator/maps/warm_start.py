"""What a rebuild starts from: the earlier tree of regions, and where its documents stood."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from generator.arrays import Flags, Floats, Ints
from generator.maps.grid import Grid, grid_of
from generator.maps.labels import Groups
from generator.presets import Settings

Place = tuple[int, int]  # a region, and one of its sub-regions or -1

TOPICS = "topics"  # the key of the tree that has the author's topics

_SAME_PLACE = 0.4  # the Jaccard overlap from which two sets of documents are one place
_LAG = 1  # rows and columns by which a grid may differ from the best, so that it changes by one at a time
_ENOUGH_KNOWN = 0.02  # of the documents, for their old cells to guide the layout


@dataclass(frozen=True, slots=True)
class Names:
    """Of a region. Those of a deleted one are empty."""

    keyword: str
    companion: str = ""
    subregions: tuple[str, ...] = ()

    def of(self, subregion: int) -> str:
        return self.keyword if subregion < 0 else self.subregions[subregion]


@dataclass(frozen=True, eq=False)
class Tree:
    """Arrays have an item for each of `documents`."""

    documents: Ints  # ascending indexes into the corpus
    groups: Groups  # the region is -1 for a document that is new to it
    names: tuple[Names, ...]
    founders: Flags  # those that were there when the regions were found
    founded_with: int  # how many there were then
    key: str = ""  # in the record
    reorganised: bool = False  # by the build that made it


@dataclass(frozen=True, eq=False)
class EarlierTree:
    """A tree of the last build, and what has happened since."""

    tree: Tree
    deleted_by: Ints  # for each document of the corpus, the number of the author's step, or -1
    lost: int = 0  # documents that have left it
    outdated: bool = False  # by a setting
    same_texts: bool = False  # Its documents read as they did when its names were chosen.

    @property
    def is_unchanged(self) -> bool:
        return not (self.outdated or self.lost) and bool((self.tree.groups.region >= 0).all())

    def about(self, documents: Ints) -> "EarlierTree":
        """The same, told of just these documents."""
        tree = self.tree
        rows, known = positions(tree.documents, documents)
        region, subregion, founders = (
            np.append(values, missing)[rows]
            for values, missing in (
                (tree.groups.region, -1),
                (tree.groups.subregion, -1),
                (tree.founders, False),
            )
        )
        groups = Groups(region, subregion, tree.groups.strays)
        lost = self.lost + len(tree.documents) - int(known.sum())
        return replace(
            self, tree=replace(tree, documents=documents, groups=groups, founders=founders), lost=lost
        )


@dataclass(frozen=True, eq=False)
class EarlierLayout:
    """The first view of the last build."""

    grid: Grid
    document_cell: Ints  # for each document of the corpus, or -1
    cells: Groups
    names: tuple[Names, ...]
    colours: tuple[int, ...]
    changed: bool  # documents have been edited, or have left the corpus
    reshaped: bool = False  # by other steps or pins
    colours_only: bool = False  # the author has asked for another layout

    def groups_of(self, documents: Ints) -> Groups:
        """The region is -1 for a document that was not there."""
        cells = self.document_cell[documents]
        return Groups(np.where(cells < 0, -1, self.cells.region[cells]), self.cells.subregion[cells])


def positions(among: Ints, documents: Ints) -> tuple[Ints, Flags]:
    """Of each document in an ascending array, or -1, and whether it is there."""
    rows = np.searchsorted(among, documents)
    known = np.append(among, -1)[rows] == documents
    return np.where(known, rows, -1), known


def most_like(earlier: Sequence[EarlierTree], documents: Ints) -> EarlierTree | None:
    """The focus that was on much the same documents."""
    wanted = np.zeros(len(earlier[0].deleted_by) if earlier else documents.max() + 1, bool)
    wanted[documents] = True

    def overlap(other: EarlierTree) -> float:
        sizes = len(other.tree.documents), len(documents)
        if min(sizes) < _SAME_PLACE * max(sizes):
            return 0
        common = np.count_nonzero(wanted[other.tree.documents])
        return float(common / (sum(sizes) - common))

    best = max(earlier, key=overlap, default=None)
    return best if best and overlap(best) > (1 + _SAME_PLACE) / 2 else None


def places_of(groups: Groups) -> tuple[list[Place], sparse.csr_array]:
    """All regions and then all sub-regions, and for each of them which documents it holds."""
    placed = np.flatnonzero(groups.region >= 0)
    divided = placed[groups.subregion[placed] >= 0]
    documents = np.concatenate([placed, divided])
    subregions = np.concatenate([np.full(len(placed), -1), groups.subregion[divided]])
    rows = np.array([subregions >= 0, groups.region[documents], subregions + 1])
    keys = np.ravel_multi_index(tuple(rows), rows.max(axis=1, initial=0) + 1)
    _, places, place = np.unique(keys, return_index=True, return_inverse=True)
    holding = sparse.csr_array(
        (np.ones(len(documents)), (place, documents)), (len(places), len(groups.region))
    )
    return [(region, part - 1) for _, region, part in rows.T[places].tolist()], holding


def overlaps(a: sparse.csr_array, b: sparse.csr_array) -> Floats:
    """Jaccard's, between each row of one and each of the other."""
    common = (a @ b.T).toarray()
    return np.asarray(common / np.maximum(a.sum(axis=1)[:, None] + b.sum(axis=1) - common, 1))


def successors(before: Groups, now: Groups) -> dict[Place, Place]:
    """For each present place that has much the same documents as an earlier one, that one."""
    known = before.region >= 0
    (old, old_holding), (new, new_holding) = places_of(before.take(known)), places_of(now.take(known))
    overlap = overlaps(new_holding, old_holding)
    pairs = np.argwhere(overlap >= _SAME_PLACE)
    found: dict[Place, Place] = {}
    for i, j in pairs[np.argsort(-overlap[*pairs.T], kind="stable")].tolist():
        if new[i] not in found and old[j] not in found.values():
            found[new[i]] = old[j]
    return found


def steady_grid(earlier: Grid, best: Grid, settings: Settings, least_cells: int) -> Grid:
    rows, cols = (
        int(np.clip(a, b - _LAG, b + _LAG)) for a, b in ((earlier.rows, best.rows), (earlier.cols, best.cols))
    )
    return best if settings.rows or settings.cols or rows * cols < least_cells else grid_of(rows, cols)


def known_cells(earlier: EarlierLayout, documents: Ints, grid: Grid) -> Ints | None:
    """Each document's old cell, in the same part of this grid, or -1. None if they are no guide."""
    cells = earlier.document_cell[documents]
    if earlier.colours_only or np.mean(cells >= 0) < _ENOUGH_KNOWN:
        return None
    row, col = np.divmod(cells, earlier.grid.cols)
    row, col = (
        (2 * row + 1) * grid.rows // (2 * earlier.grid.rows),
        (2 * col + 1) * grid.cols // (2 * earlier.grid.cols),
    )
    return np.where(cells < 0, -1, row * grid.cols + col)
