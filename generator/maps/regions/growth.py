"""An earlier tree with today's documents: they join its regions, until those no longer fit."""

from dataclasses import replace
from functools import cache

import numpy as np

from generator.arrays import Flags, Ints
from generator.maps.labels import STRAY_LEAF, Groups, leaf_of, members, region_of
from generator.maps.regions.discovery import Survey
from generator.maps.regions.similarity_graph import without_diagonal
from generator.maps.regions.tree import MOST_REGIONS, clarity, find_subregions, smallest_region
from generator.maps.warm_start import EarlierTree, Tree

# Documents that came and went, as a share of those that the regions were found with; and at each of those
# shares, how much clearer fresh regions must be to take the place of those that readers know.
_CHANGE, _CLEARER = (0.3, 0.9), (1.04, 1.0)
_REDIVIDE_AFTER = 1.0
_NEW_TOPIC = 0.8  # the share of newcomers that makes a group a topic of their own
_SMALLEST_TOPIC = 5
_TOPIC_COST = 0.98  # of the clarity must be left beside a new topic


def fresh_tree(survey: Survey, documents: Ints, cells: int) -> Tree:
    return _founded(documents, survey.fresh_leaves(cells))


def grown_tree(survey: Survey, earlier: EarlierTree, cells: int) -> Tree:
    """`earlier` is about the survey's documents."""
    tree = earlier.tree
    before, deleted_by = tree.groups.leaves, earlier.deleted_by[tree.documents]
    fits = not earlier.outdated and len(np.unique(tree.groups.region[before >= 0])) <= cells
    if fits and earlier.is_unchanged:
        return replace(tree, groups=Groups.of_leaves(before))
    fresh = cache(lambda: _with_deleted_apart(survey, survey.fresh_leaves(cells), deleted_by, cells))
    if fits and (placed := _placed(survey, before, deleted_by >= 0, cells)) is not None:
        newcomers = ~tree.founders & (deleted_by < 0)
        may_hold_a_topic = _keep_together(survey, newcomers)
        kept = _with_new_topics(survey, placed, fresh(), newcomers, cells) if may_hold_a_topic else placed
        change = (len(before) + tree.founded_with - 2 * tree.founders.sum()) / tree.founded_with
        margin = np.interp(change, _CHANGE, _CLEARER)
        if change < _CHANGE[0] or _clarity(survey, fresh()) <= margin * _clarity(survey, kept):
            is_undivided = Groups.of_leaves(kept).subregion < 0
            if change < _REDIVIDE_AFTER:
                has_changed = np.isin(region_of(kept), region_of(kept[kept != before])) | bool(earlier.lost)
                divided = _divided(survey, kept, has_changed & is_undivided)
                return replace(tree, groups=Groups.of_leaves(divided))
            # What the author deleted is a sub-region that must stay whole.
            whole = np.isin(region_of(kept), region_of(kept[deleted_by >= 0]))
            return replace(
                _founded(tree.documents, _divided(survey, kept, ~whole | is_undivided)), key=tree.key
            )
    return replace(_founded(tree.documents, fresh()), key=tree.key, reorganised=True)


def _founded(documents: Ints, leaves: Ints) -> Tree:
    return Tree(documents, Groups.of_leaves(leaves), (), np.ones(len(documents), bool), len(documents))


def _clarity(survey: Survey, leaves: Ints) -> float:
    return clarity(survey.graph, Groups.of_leaves(leaves[survey.sample]).region, survey.settings.detail)


def _placed(survey: Survey, before: Ints, deleted: Flags, cells: int) -> Ints | None:
    """Old documents stay where they were, and the others go where those predict. None if too few are old."""
    # A stray may have found documents like it.
    unplaced = (before < 0) | ((before == STRAY_LEAF) & ~survey.strays & ~deleted)
    has_room = STRAY_LEAF in before or len(np.unique(region_of(before[~unplaced]))) < cells
    is_example, leaves = ~unplaced & (before != STRAY_LEAF), before.copy()
    # Deleted documents join only each other, and so do published ones.
    for side in (~deleted, deleted):
        rows = survey.sample[(is_example & side)[survey.sample]]
        if len(rows) and (side & unplaced).any():
            leaves = np.where(side & unplaced, survey.assigned(rows, before[rows]), leaves)
    leaves[unplaced & survey.strays & has_room & ~deleted] = STRAY_LEAF
    if len(np.unique(region_of(leaves[leaves >= 0]))) < cells:
        leaves[deleted & (leaves < 0)] = leaf_of(region_of(leaves[leaves != STRAY_LEAF]).max(initial=-1) + 1)
    return leaves if (leaves >= 0).all() else None


def _keep_together(survey: Survey, newcomers: Flags) -> bool:
    """Whether a few of them are mostly each other's neighbours. If not, no fresh map need be made."""
    new = np.flatnonzero(newcomers & ~survey.strays)
    if not _SMALLEST_TOPIC <= len(new) <= len(survey.sample):
        return len(new) >= _SMALLEST_TOPIC
    rows = np.concatenate([new, survey.sample[~newcomers[survey.sample]]])
    features = survey.features if survey.features.complete[rows].all() else survey.features.words_only()
    others = without_diagonal(features.similarity(rows)[: len(new)])
    nearest = np.argpartition(-others, _SMALLEST_TOPIC - 2, axis=1)[:, : _SMALLEST_TOPIC - 1]
    return bool(np.count_nonzero((nearest < len(new)).mean(axis=1) > 1 / 2) >= _NEW_TOPIC * _SMALLEST_TOPIC)


def _with_new_topics(survey: Survey, leaves: Ints, fresh: Ints, newcomers: Flags, cells: int) -> Ints:
    """Newcomers that a fresh map would have together, and with hardly anyone else, get a region."""
    most = survey.settings.region_count or min(survey.most_regions(cells), MOST_REGIONS)
    for labels in (region_of(fresh), fresh):
        for group in members(np.unique(labels, return_inverse=True)[1]):
            movers = group[newcomers[group] & ~survey.strays[group]]
            regions = np.unique(region_of(leaves[leaves != STRAY_LEAF]))
            if len(regions) >= most or len(movers) < max(_NEW_TOPIC * len(group), _SMALLEST_TOPIC):
                continue
            home = region_of(leaves) == np.bincount(region_of(leaves[movers])).argmax()
            if newcomers[home].mean() >= _NEW_TOPIC and home.sum() < 2 * len(group):
                continue  # They have their region.
            carved = leaves.copy()
            carved[movers] = leaf_of(regions.max(initial=-1) + 1)
            if _clarity(survey, carved) >= _TOPIC_COST * _clarity(survey, leaves):
                leaves = carved
    return leaves


def _divided(survey: Survey, leaves: Ints, afresh: Flags) -> Ints:
    """With sub-regions found for the documents marked `afresh`."""
    groups = Groups.of_leaves(leaves)
    waiting = afresh & (groups.region != groups.strays)
    if not waiting.any():
        return leaves
    sampled = groups.region[survey.sample]
    parts = find_subregions(survey.graph, sampled, survey.settings.seed)
    return np.where(
        waiting, survey.assigned(survey.sample, leaf_of(sampled, parts), groups.region), groups.leaves
    )


def _with_deleted_apart(survey: Survey, leaves: Ints, deleted_by: Ints, cells: int) -> Ints:
    """What each step deleted is a region of its own, so that no published one is named after it."""
    deleted, spare = deleted_by >= 0, region_of(leaves[leaves != STRAY_LEAF]).max(initial=-1) + 1
    apart = np.where(deleted, leaf_of(spare + deleted_by), leaves)
    region = Groups.of_leaves(apart).region
    if not deleted.any() or region.max() >= cells:
        return leaves
    was_mixed = np.isin(region_of(leaves), region_of(leaves[deleted])) & ~deleted & (leaves != STRAY_LEAF)
    remnants = was_mixed & (np.bincount(region)[region] < smallest_region(len(leaves)))
    rows = survey.sample[(~remnants & ~deleted)[survey.sample]]
    return (
        np.where(remnants, survey.assigned(rows, apart[rows]), apart)
        if remnants.any() and len(rows)
        else apart
    )
