"""The record of a build, from its views."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from generator.arrays import Flags
from generator.maps.memory import Names, Tree
from generator.maps.view import View
from generator.records import identities
from generator.records.editions import Edition
from generator.records.recall import Entry, Recall
from generator.records.schema import FORMAT, WHOLE, Branch, LayoutTable, Record, TreeTable, written_place
from generator.spec.model import Spec


@dataclass(frozen=True, eq=False)
class Build:
    """`whole` is the view before the author's steps, and `first` the one after them."""

    spec: Spec
    whole: View
    first: View
    focuses: Sequence[Tree]
    bindings: Mapping[str, frozenset[str]]  # the ids of each step's documents
    edition: Edition
    former_names: Mapping[str, str]


def record_of(build: Build, recalls: Sequence[Recall]) -> Record:
    """`recalls` are those of the whole view's corpus and, after a requery, of the first view's."""
    first, corpus, earlier = build.first, build.whole.corpus, recalls[0].record
    cell_of = {
        first.corpus.documents[i].id: c
        for i, c in zip(first.documents, first.document_cell.tolist(), strict=True)
    }
    published = np.array([document.id in cell_of for document in corpus.documents])
    trees = dict(_keyed(build.whole.tree, build.focuses))
    is_founded = earlier is None or bool(build.whole.tree and build.whole.tree.reorganised)
    return Record(
        format=FORMAT,
        edition=build.edition.number,
        settings=identities.region_settings(build.spec),
        lacked_model=bool(corpus.missing_model and (is_founded or (earlier and earlier.lacked_model))),
        former_names=dict(build.former_names),
        layout=_layout(first, build.spec),
        trees={key: _table(tree, published[tree.documents]) for key, tree in trees.items()},
        documents={
            key: str(entry) for key, entry in sorted(_entries(build, recalls, trees, cell_of).items())
        },
    )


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
        steps=identities.step_settings(spec),
        training=identities.training_settings(spec),
        regions=[
            Branch(name=r.keyword, colour=r.colour, parts=[p.keyword for p in r.subregions])
            for r in view.regions
        ],
        rows=[" ".join(places[at : at + view.grid.cols]) for at in range(0, len(places), view.grid.cols)],
    )


def _entries(
    build: Build, recalls: Sequence[Recall], trees: Mapping[str, Tree], cell_of: Mapping[str, int]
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
    for recall in recalls:
        for document, own, before in zip(
            recall.corpus.documents, recall.identities, recall.entries, strict=True
        ):
            edition, id_ = before.edition if before else build.edition.number, document.id
            entries[own.key] = Entry(
                own.content, edition, cell_of.get(id_, -1), tuple(places[id_]), tuple(bindings[id_])
            )
    return dict(_away(recalls, build.bindings, entries)) | entries


def _away(
    recalls: Sequence[Recall], bindings: Mapping[str, object], present: Mapping[str, Entry]
) -> Iterator[tuple[str, Entry]]:
    """A deleted document that its source has lost for now stays deleted when it comes back."""
    for key, entry in recalls[0].absent.items():
        deletes = tuple(
            binding for binding in entry.bindings if binding.startswith("delete") and binding in bindings
        )
        if deletes and key in recalls[-1].absent:
            # Another row may have taken its number.
            yield (
                entry.content if key in present else key,
                replace(entry, cell=-1, places=(), bindings=deletes),
            )
