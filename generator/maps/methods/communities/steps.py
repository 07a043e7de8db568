"""The steps that keep the regions: documents change weight, go or regroup, and names are inherited."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from generator.arrays import Flags
from generator.maps.grid import grid_for
from generator.maps.labels import Groups
from generator.maps.methods.communities import region_edits
from generator.maps.methods.communities.layouts import CommunityView
from generator.maps.methods.communities.retraining import retrained
from generator.maps.methods.protocol import Target

ENLARGED_WEIGHT = 2.2


def enlarge(view: CommunityView, target: Target) -> CommunityView:
    chosen, weights = target.documents(view), view.state.weights
    state = replace(view.state, weights=np.where(chosen, weights * np.float32(ENLARGED_WEIGHT), weights))
    regions = region_edits.enlarged(view.regions, target)
    return retrained(view, np.ones_like(chosen), chosen, view.groups, regions, state)


def delete(view: CommunityView, target: Target, going: Flags) -> CommunityView:
    state = replace(view.state, hidden=(*view.state.hidden, target.keyword))
    regions = region_edits.without(view.regions, target.keyword, view.documents[going])
    return retrained(view, ~going, going, view.groups, region_edits.retiring(target.keyword, regions), state)


def merge(view: CommunityView, targets: Sequence[Target], name: str) -> CommunityView:
    """The parts become the new region's sub-regions."""
    region_edits.check_name(view.regions, targets, name)
    if len(targets) == 1 and targets[0].region >= 0:
        return region_edits.with_regions(view, region_edits.renamed(view.regions, targets[0], name))
    part_of = np.full(len(view.documents), -1)
    for j, target in reversed(list(enumerate(targets))):
        part_of[target.documents(view)] = j
    chosen = part_of >= 0
    place = min((target.region for target in targets if target.is_region), default=len(view.regions))
    region = np.where(chosen, place, view.document_region + (view.document_region >= place))
    regions = list(region_edits.without(view.regions, "", view.documents[chosen]))
    regions.insert(place, region_edits.combined(view, targets, name, part_of))
    groups = Groups(region, np.where(chosen, part_of, view.document_subregion))
    freed = region_edits.freeing(name, regions)
    return retrained(view, np.ones_like(chosen), chosen, groups, freed, view.state)


def moved(view: CommunityView, moves: Sequence[tuple[Flags, Target]]) -> CommunityView:
    """Documents put into regions, and there into the sub-region that they are most like."""
    region, subregion, vectors = view.document_region, view.document_subregion, view.state.vectors
    touched = np.zeros(len(region), bool)
    for chosen, target in moves:
        inside = target.documents(view)
        if (chosen := chosen & ~inside).any():
            nearest = np.flatnonzero(inside)[(vectors[inside] @ vectors[chosen][0]).argmax()]
            region[chosen], subregion[chosen] = target.region, view.document_subregion[nearest]
            touched |= chosen
    if not touched.any():
        return view
    regions = region_edits.without(view.regions, "", view.documents[touched])
    return retrained(view, np.ones_like(touched), touched, Groups(region, subregion), regions, view.state)


def narrow(view: CommunityView, staying: Flags) -> CommunityView:
    """Some documents on a grid that fits them. If they share a region, its sub-regions become the regions."""
    regions, groups = region_edits.without(view.regions, "", view.documents[~staying]), view.groups
    only, *others = np.unique(groups.region[staying]).tolist()
    if not others and regions[only].subregions:
        regions = [replace(part, colour=-1) for part in regions[only].subregions]
        groups = Groups(groups.subregion, np.full(len(staying), -1))
    regions = [replace(region, enlarged=False) for region in regions]
    # A filter may keep a near copy without its original.
    weights, rows = np.zeros_like(view.state.weights), np.flatnonzero(staying)
    weights[rows[view.corpus.originals(view.documents[rows])]] = 1
    state = replace(view.state, weights=weights)
    return retrained(view, staying, ~staying, groups, regions, state, grid_for(int(staying.sum())))
