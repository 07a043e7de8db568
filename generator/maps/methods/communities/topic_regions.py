"""The author's topics as regions, laid over a found map. All else stays as it was, as far as it can."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from generator.arrays import Flags, Floats, Ints, unit_rows
from generator.maps.labels import STRAY_LEAF, Groups, leaf_of, one_hot
from generator.maps.methods.communities import region_edits
from generator.maps.methods.communities.layouts import CommunityView
from generator.maps.methods.communities.retraining import retrained
from generator.maps.methods.communities.stable_layout import with_stable_layout
from generator.maps.methods.protocol import Target
from generator.maps.names.description import describe_regions
from generator.maps.regions.discovery import survey
from generator.maps.regions.tree import MOST_SUBREGIONS, find_subregions, smallest_region, smallest_subregion
from generator.maps.view import Region, names_of
from generator.maps.warm_start import TOPICS, EarlierTree, Tree
from generator.presets import Settings

_ONE_SIDED = 0.8  # A topic with this share of its documents from one found region is divided as that was.


def with_topics(
    found: CommunityView,
    labels: Ints,
    names: Sequence[str],
    hidden: Flags,
    settings: Settings,
    earlier: EarlierTree | None,
) -> CommunityView:
    """`labels` are as `sorted_into_topics` gives them. The documents of `hidden` topics leave the map.

    The sub-regions and names of an `earlier` build with the same topics are kept, and else the found ones.
    """
    corpus, count = found.corpus, len(names)
    assert found.tree, "topics are laid over a view whose regions were found for it"
    if (labels >= count).all() and not hidden.any():
        return found
    staying, originals = ~np.isin(labels, np.flatnonzero(hidden)), corpus.originals(found.documents)
    rows = np.unique(originals[staying])
    documents, before = found.documents[rows], replace(found.groups, strays=found.tree.groups.strays)
    if earlier and earlier.tree.founded_with == found.tree.founded_with:
        former, kept = earlier.about(documents).tree, earlier.about(found.documents).tree.groups
        is_settled = earlier.about(found.documents[staying]).is_unchanged and earlier.same_texts
    else:
        former = replace(found.tree, documents=documents, groups=before.take(rows))
        kept, is_settled = None, False
    leaves = _leaves(found, before, kept, rows, labels[rows] - count, settings)
    unspoken = (*found.state.hidden, *compress(names, hidden))
    # Names and terms are chosen again, so that none comes from a document that has left its region.
    vectors = found.state.vectors[rows]
    describe = partial(describe_regions, corpus, documents, vectors, by_documents=settings.refined)
    groups, described = describe(Groups.of_leaves(leaves), unspoken, earlier=former, is_settled=is_settled)
    if not is_settled:  # The next build starts from these names, and must come to the same details.
        former = replace(former, groups=groups, names=names_of(described))
        groups, described = describe(groups, unspoken, earlier=former, is_settled=True)
    groups = groups.take(np.minimum(np.searchsorted(rows, originals), len(rows) - 1))
    regions = _named(described, [names[topic] for topic in np.unique(labels[rows]) if topic < count])
    touched = labels != count + found.document_region
    view = retrained(found, staying, touched, groups, regions, replace(found.state, hidden=unspoken))
    founders, size = found.tree.founders[staying], found.tree.founded_with
    tree = Tree(view.documents, groups.take(staying), names_of(described), founders, size, TOPICS)
    return replace(with_stable_layout(view, found.layout, settings), tree=tree)


def _named(described: Sequence[Region], names: Sequence[str]) -> tuple[Region, ...]:
    """The first regions are the topics. Steps that were written for their found names go on working."""
    regions = tuple(replace(region, colour=-1) for region in described)
    for number, (name, own) in enumerate(zip(names, described, strict=False)):
        aliases = own.aliases if own.mixed else (*own.aliases, own.keyword)
        regions = region_edits.retiring(name, regions)
        regions = region_edits.renamed(regions, Target("", number), name, aliases=aliases)
    return regions


def _leaves(
    found: CommunityView, before: Groups, kept: Groups | None, rows: Ints, regions: Ints, settings: Settings
) -> Ints:
    """A place for each of these distinct documents. `regions` are found ones, or negative for topics."""
    leaves, sizes = np.zeros(len(rows), np.int64), np.bincount(before.region, found.state.weights)
    for number, region in enumerate(np.unique(regions).tolist()):
        inside = regions == region
        own, vectors = rows[inside], found.state.vectors[rows[inside]]
        is_remnant = region >= 0 and len(own) < min(smallest_region(len(rows)), sizes[region] / 2)
        if is_remnant or region == before.strays >= 0:
            leaves[inside] = STRAY_LEAF
            continue
        if (parts := _kept_parts(kept.take(own), vectors) if kept else None) is None:
            parts = _found_parts(before, own, vectors, found.state.weights)
            if region < 0 and not parts.any() and len(own) != sizes[before.region[own[0]]]:
                parts = _fresh_parts(found, own, settings)
        leaves[inside] = leaf_of(number, parts)
    return leaves


def _kept_parts(earlier: Groups, vectors: Floats) -> Ints | None:
    """None if most of the documents were not one region, or if an undivided one has grown."""
    commonest = np.bincount(earlier.region + 1).argmax() - 1
    is_known = earlier.region == commonest
    if commonest < 0 or is_known.mean() < 1 / 2:
        return None
    if earlier.subregion[is_known].max() < 0:
        return np.zeros(len(vectors), int) if is_known.all() else None
    return _filled(earlier.subregion, is_known, vectors)


def _filled(places: Ints, is_kept: Flags, vectors: Floats) -> Ints:
    """The kept documents' places, numbered anew. The other documents join the nearest."""
    _, own = np.unique(places[is_kept], return_inverse=True)
    parts: Ints = (vectors @ unit_rows(one_hot(own).T @ vectors[is_kept]).T).argmax(axis=1)
    parts[is_kept] = own
    return parts


def _found_parts(before: Groups, rows: Ints, vectors: Floats, weights: Floats) -> Ints:
    """The found places that some documents fill. The documents of smaller shares join the nearest."""
    _, leaf = np.unique(before.leaves, return_inverse=True)
    for places in (leaf, before.region):
        sizes = np.bincount(places[rows], minlength=places.max() + 1)
        is_whole = (sizes == np.bincount(places, weights)) & (sizes > 0)
        kept = np.flatnonzero(is_whole | (sizes >= smallest_subregion(len(rows))))
        if len(kept) <= MOST_SUBREGIONS or np.bincount(before.region[rows]).max() > _ONE_SIDED * len(rows):
            break
    kept = kept[np.argsort(-sizes[kept], kind="stable")[:MOST_SUBREGIONS]]
    if len(kept) < 2:
        return np.zeros(len(rows), int)
    return _filled(places[rows], np.isin(places[rows], kept), vectors)


def _fresh_parts(found: CommunityView, rows: Ints, settings: Settings) -> Ints:
    """For a topic that lies within one found place."""
    if len(rows) < 2 * smallest_subregion(len(rows)):
        return np.zeros(len(rows), int)
    own = survey(found.corpus, found.documents[rows], np.zeros(0, int), settings.for_focus())
    parts = find_subregions(own.graph, np.zeros(len(own.sample), int), settings.seed)
    return Groups.of_leaves(own.assigned(own.sample, leaf_of(0, parts))).subregion.clip(0)
