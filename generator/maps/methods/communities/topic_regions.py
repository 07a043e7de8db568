"""The author's topics as regions, laid over a found map. All else stays as it was, as far as it can."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from generator.arrays import Flags, Floats, Ints, unit_rows
from generator.maps.labels import STRAY_LEAF, Groups, leaf_of, members, one_hot, region_of
from generator.maps.methods.communities import region_edits
from generator.maps.methods.communities.layouts import CommunityView
from generator.maps.methods.communities.retraining import retrained
from generator.maps.methods.communities.stable_layout import with_stable_layout
from generator.maps.methods.protocol import Target
from generator.maps.names.description import describe_regions
from generator.maps.regions.discovery import survey
from generator.maps.regions.tree import MOST_SUBREGIONS, find_subregions, smallest_region, smallest_subregion
from generator.maps.warm_start import Tree
from generator.presets import Settings

_ONE_SIDED = 0.8  # A topic with this share of its documents from one found region is divided as that was.


def with_topics(
    found: CommunityView, labels: Ints, names: Sequence[str], hidden: Flags, settings: Settings
) -> CommunityView:
    """`labels` are as `sorted_into_topics` gives them. The documents of `hidden` topics leave the map."""
    corpus, count = found.corpus, len(names)
    staying = ~np.isin(labels, np.flatnonzero(hidden))
    if (labels >= count).all() and not hidden.any():
        return found
    originals = corpus.originals(found.documents)
    rows = np.unique(originals[staying])
    before = replace(found.groups, strays=found.tree.groups.strays if found.tree else -1)
    leaves = _leaves(found, before, rows, labels[rows], count, settings)
    unspoken = (*found.state.hidden, *(names[topic] for topic in np.flatnonzero(hidden).tolist()))
    # Names and terms are chosen again, so that none comes from a document that has left its region.
    groups, described = describe_regions(
        *(corpus, found.documents[rows], found.state.vectors[rows], Groups.of_leaves(leaves), unspoken),
        by_documents=settings.refined,
        earlier=Tree(found.documents[rows], before.take(rows), found.names, np.ones(len(rows), bool), 1),
    )
    regions = tuple(replace(region, colour=-1) for region in described)
    present = [names[topic] for topic in np.unique(region_of(leaves)) if topic < count]
    for number, name in enumerate(present):
        own = described[number]  # Steps that were written for its found name go on working.
        aliases = own.aliases if own.mixed else (*own.aliases, own.keyword)
        regions = region_edits.retiring(name, regions)
        regions = region_edits.renamed(regions, Target("", number), name, aliases=aliases)
    everyone = groups.take(np.minimum(np.searchsorted(rows, originals), len(rows) - 1))
    touched = labels != count + found.document_region
    view = retrained(found, staying, touched, everyone, regions, replace(found.state, hidden=unspoken))
    return with_stable_layout(view, found.layout, settings)


def _leaves(
    found: CommunityView, before: Groups, rows: Ints, labels: Ints, count: int, settings: Settings
) -> Ints:
    """A region and a sub-region for each of these distinct documents."""
    leaves = leaf_of(labels)
    sizes = np.bincount(before.region, found.state.weights)
    for label, inside in enumerate(members(labels)):
        own, region = rows[inside], label - count
        if not len(own):
            continue
        is_remnant = region >= 0 and len(own) < min(smallest_region(len(rows)), sizes[region] / 2)
        if is_remnant or region == before.strays >= 0:
            leaves[inside] = STRAY_LEAF
            continue
        parts = _found_parts(before, own, found.state.vectors[own], found.state.weights)
        if region < 0 and not parts.any() and len(own) != sizes[before.region[own[0]]]:
            parts = _fresh_parts(found, own, settings)
        leaves[inside] = leaf_of(label, parts)
    return leaves


def _found_parts(before: Groups, rows: Ints, vectors: Floats, weights: Floats) -> Ints:
    """The found places that some documents fill. The documents of smaller shares join the nearest."""
    _, leaf = np.unique(before.leaves, return_inverse=True)
    for places in (leaf, before.region):
        sizes = np.bincount(places[rows], minlength=places.max() + 1)
        is_whole = (sizes == np.bincount(places, weights)) & (sizes > 0)
        kept = np.flatnonzero(is_whole | (sizes >= smallest_subregion(len(rows))))
        if len(kept) <= MOST_SUBREGIONS or np.bincount(before.region[rows]).max() > _ONE_SIDED * len(rows):
            break
    kept = np.sort(kept[np.argsort(-sizes[kept], kind="stable")[:MOST_SUBREGIONS]])
    if len(kept) < 2:
        return np.zeros(len(rows), int)
    is_kept, part = np.isin(places[rows], kept), np.searchsorted(kept, places[rows])
    centres = unit_rows(one_hot(part[is_kept]).T @ vectors[is_kept])
    return np.where(is_kept, part, (vectors @ centres.T).argmax(axis=1))


def _fresh_parts(found: CommunityView, rows: Ints, settings: Settings) -> Ints:
    """For a topic that lies within one found place."""
    if len(rows) < 2 * smallest_subregion(len(rows)):
        return np.zeros(len(rows), int)
    own = survey(found.corpus, found.documents[rows], np.zeros(0, int), settings.for_focus())
    parts = find_subregions(own.graph, np.zeros(len(own.sample), int), settings.seed)
    return Groups.of_leaves(own.assigned(own.sample, leaf_of(0, parts))).subregion.clip(0)
