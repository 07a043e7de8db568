"""The record of a build, from its views."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from generator.arrays import Flags
from generator.maps.view import View
from generator.maps.warm_start import Names, Tree
from generator.records import identity
from generator.records.reading import Edition, PreviousBuild
from generator.records.schema import (
    FORMAT,
    WHOLE,
    Branch,
    Entry,
    LayoutTable,
    Record,
    TreeTable,
    written_place,
)
from generator.spec.model import Spec
from generator.steps import KINDS

_MOST_SUSPENDED = 20  # keywords of steps
_ABSENT_DOCUMENTS = 10_000  # The record always has room for so many, and more if it was larger before.


@dataclass(frozen=True, eq=False)
class Build:
    """`whole` is the view before the author's steps, and `first` the one after them."""

    spec: Spec
    whole: View
    first: View
    focuses: Sequence[Tree]
    bindings: Mapping[str, frozenset[str]]  # the ids of each step's documents
    profiles: Mapping[str, str]
    edition: Edition
    former_names: Mapping[str, str]
    withheld: int


def record_of(build: Build, previous: Sequence[PreviousBuild]) -> Record:
    """`previous` is matched to the whole view's corpus and, after a requery, also to the first view's."""
    first, corpus, earlier = build.first, build.whole.corpus, previous[0].record
    cell_of = {
        first.corpus.documents[i].id: c
        for i, c in zip(first.documents, first.document_cell.tolist(), strict=True)
    }
    published = np.array([document.id in cell_of for document in corpus.documents])
    trees = dict(_keyed(build.whole.tree, build.focuses))
    suspended = _suspended(previous[0], build.bindings)
    profiles = {**(earlier.profiles if earlier else {}), **build.profiles}
    entries = _entries(build, previous, trees, cell_of, suspended)
    is_founded = earlier is None or bool(build.whole.tree and build.whole.tree.reorganised)
    return Record(
        format=FORMAT,
        edition=build.edition.number,
        settings=identity.region_settings(build.spec),
        lacked_model=bool(corpus.missing_model and (is_founded or (earlier and earlier.lacked_model))),
        former_names=dict(build.former_names),
        withheld=build.withheld,
        suspended=suspended,
        profiles={key: profiles[key] for key in sorted({*build.bindings, *suspended}) if profiles.get(key)},
        layout=_layout(first, build.spec),
        trees={key: _table(tree, published[tree.documents]) for key, tree in trees.items()},
        documents={key: str(entries[key]) for key in sorted(entries)},
    )


def _suspended(previous: PreviousBuild, active: Mapping[str, object]) -> list[str]:
    """A step that has left `start` keeps its documents, since the author may only have commented it out."""
    before = previous.record.suspended if previous.record else []
    keys = dict.fromkeys([*sorted(previous.bound_documents.keys() - before), *before])
    return [key for key in keys if key not in active and key.startswith(KINDS)][:_MOST_SUSPENDED]


def _keyed(whole: Tree | None, focuses: Sequence[Tree]) -> Iterator[tuple[str, Tree]]:
    """A focus keeps its key, so that a diff shows only what has changed."""
    keyed: dict[str, Tree] = {}
    unused = (key for key in (f"f{n}" for n in count(1)) if all(tree.key != key for tree in focuses))
    for tree in {tree.documents.tobytes(): tree for tree in reversed(focuses)}.values():
        keyed[tree.key if tree.key and tree.key not in keyed else next(unused)] = tree
    yield from [(WHOLE, whole)] if whole else []
    yield from sorted(keyed.items(), key=lambda item: (len(item[0]), item[0]))


def _table(tree: Tree, published: Flags) -> TreeTable:
    """A branch without a published document has no name."""
    shown = set(
        zip(tree.groups.region[published].tolist(), tree.groups.subregion[published].tolist(), strict=True)
    )
    regions = []
    for i, names in enumerate(tree.names):
        parts = [part * ((i, j) in shown) for j, part in enumerate(names.subregions)]
        own = names if any(parts) or (i, -1) in shown else Names("")
        regions.append(Branch(name=own.keyword, companion=own.companion, parts=parts))
    return TreeTable(founded_with=tree.founded_with, strays=tree.groups.strays, regions=regions)


def _layout(view: View, spec: Spec) -> LayoutTable:
    places = list(map(written_place, view.cell_region.tolist(), view.cell_subregion.tolist()))
    return LayoutTable(
        steps=identity.step_settings(spec),
        training=identity.training_settings(spec),
        regions=[
            Branch(name=r.keyword, colour=r.colour, parts=[p.keyword for p in r.subregions])
            for r in view.regions
        ],
        rows=[" ".join(places[at : at + view.grid.cols]) for at in range(0, len(places), view.grid.cols)],
    )


def _entries(
    build: Build,
    previous: Sequence[PreviousBuild],
    trees: Mapping[str, Tree],
    cell_of: Mapping[str, int],
    suspended: Sequence[str],
) -> dict[str, Entry]:
    places, bindings = defaultdict(list), defaultdict(list)
    for key, tree in trees.items():
        columns = (tree.documents, tree.groups.region, tree.groups.subregion, tree.founders)
        for document, region, subregion, is_founder in zip(
            *(column.tolist() for column in columns), strict=True
        ):
            mark = written_place(region, subregion) + "+" * (not is_founder)
            places[build.whole.corpus.documents[document].id].append((key, mark))
    for binding, ids in build.bindings.items():
        for id_ in ids:
            bindings[id_].append(binding)
    entries = {}
    for matched in previous:
        for document, own, before in zip(
            matched.corpus.documents, matched.identities, matched.entries, strict=True
        ):
            bound, undecided = _carried_over(before, suspended, matched)
            entries[own.key] = Entry(
                own.content,
                before.edition if before else build.edition.number,
                cell_of.get(document.id, -1),
                tuple(places[document.id]),
                (*bindings[document.id], *bound),
                undecided,
                own.sketch,
            )
    return dict(_absent(previous, [*build.bindings, *suspended], entries)) | entries


def _carried_over(
    before: Entry | None, steps: Sequence[str], previous: PreviousBuild
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Of some steps that this build has not applied to a document: those that hold it, and those that may."""
    bound = tuple(key for key in steps if before and key in before.bindings)
    undecided = (
        key
        for key in steps
        if key.startswith(("delete", "focus"))
        and (not before or key in before.undecided or key not in previous.bound_documents)
    )
    return bound, tuple(undecided)


def _absent(
    previous: Sequence[PreviousBuild], steps: Sequence[str], present: Mapping[str, Entry]
) -> Iterator[tuple[str, Entry]]:
    """A document that its source has lost is published or hidden as before if it comes back.

    Deleted ones are all kept, and of the others the latest.
    """
    absent = [(key, entry) for key, entry in previous[0].absent.items() if key in previous[-1].absent]
    room = (
        max(_ABSENT_DOCUMENTS, len(previous[0].record.documents) - len(present)) if previous[0].record else 0
    )
    # Each numbered example has a key, so those are too many to go through for each document.
    rows = {key for key in steps if key.startswith("row-")}
    steps = [key for key in steps if key not in rows]
    for key, entry in sorted(absent, key=lambda item: (-item[1].edition, item[0])):
        bound, undecided = _carried_over(
            entry, [*steps, *filter(rows.__contains__, entry.bindings)], previous[0]
        )
        if any(step.startswith("delete") for step in bound) or (room := room - 1) >= 0:
            # Another document may have taken its id.
            key = entry.content if key in present else key
            yield key, replace(entry.unplaced(), bindings=bound, undecided=undecided)
