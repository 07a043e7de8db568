"""The previous build, read from its record and matched to today's documents."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from generator.arrays import Flags, Ints
from generator.maps.grid import grid_of
from generator.maps.labels import Groups
from generator.maps.view import View
from generator.maps.warm_start import TOPICS, EarlierLayout, EarlierTree, Names, Tree, successors
from generator.records import identity
from generator.records.identity import name_digest
from generator.records.schema import WHOLE, Branch, Entry, LayoutTable, Record, document_key, parsed_place
from generator.spec.model import Spec
from generator.text.corpus import Corpus

_MOST_FORMER_NAMES = 2000


@dataclass(frozen=True)
class Edition:
    """An edition is a build that published a new document."""

    number: int
    new: frozenset[str]  # the ids of the documents that it brought; none in the first


@dataclass(frozen=True, eq=False)
class Binding:
    """What a step of the spec acted on. The flags are for the documents of the corpus."""

    bound: Flags
    undecided: Flags  # The step has never met these, so it may still take them.
    absent: int  # how many of its documents the source has lost
    profile: str
    suspended: bool  # The step was not in the previous build's spec.


class PreviousBuild:
    """With `remap`, only the steps' documents carry over.

    A place or cell that the record does not have, as may happen in a merge, counts as none.
    """

    def __init__(self, record: Record | None, corpus: Corpus, spec: Spec, *, remap: bool) -> None:
        self.record, self.corpus, self._spec, self._remap = record, corpus, spec, remap
        entries = {key: Entry.parse(line) for key, line in record.documents.items()} if record else {}
        self.identities, keys, rewritten = identity.recognise(corpus.documents, entries)
        found = enumerate(entries.pop(key, None) for key in keys)
        # A document that is half rewritten keeps its steps, but must find its region again.
        self.entries = [entry.unplaced() if entry and i in rewritten else entry for i, entry in found]
        self.absent = entries
        self.known: Flags = np.array([entry is not None for entry in self.entries])
        self._trees = self._read_trees(record) if record else {}
        self._published = self._read_layout(record.layout) if record and record.layout else None

    @property
    def layout(self) -> EarlierLayout | None:
        return None if self._remap else self._published

    def whole_tree(self, deleted_by: Ints) -> EarlierTree | None:
        if WHOLE in self._trees and not self._remap:
            return self._earlier(WHOLE, deleted_by)
        if (deleted_by < 0).all():
            return None
        # The regions are found afresh, but what the author deleted must still be held apart.
        known = np.flatnonzero(self.known)
        nowhere = Groups(np.zeros(len(known), int), np.full(len(known), -1))
        blank = Tree(known, nowhere, (Names(""),), self.known[known], max(len(known), 1))
        return EarlierTree(blank, deleted_by, outdated=True)

    def focus_trees(self, deleted_by: Ints) -> list[EarlierTree]:
        keys = (key for key in self._trees if key not in (WHOLE, TOPICS) and not self._remap)
        return [self._earlier(key, deleted_by) for key in keys]

    def topics_tree(self) -> EarlierTree | None:
        is_kept = TOPICS in self._trees and not self._remap
        return self._earlier(TOPICS, np.full(len(self.entries), -1)) if is_kept else None

    def binding(self, key: str) -> Binding | None:
        """None if the step has never been built."""
        if not self.record or key not in self.bound_documents:
            return None
        documents = self.bound_documents[key]
        return Binding(
            np.isin(np.arange(len(self.entries)), documents),
            np.array([entry is None or key in entry.undecided for entry in self.entries]),
            documents.count(-1),
            self.record.profiles.get(key, ""),
            key in self.record.suspended,
        )

    @cached_property
    def bound_documents(self) -> dict[str, list[int]]:
        """For each step, its documents. One that is absent is -1."""
        documents = defaultdict(list)
        for document, entry in self._all_entries():
            for key in entry.bindings:
                documents[key].append(document)
        return dict(documents)

    @cached_property
    def is_outdated(self) -> bool:
        """Whether the regions were found with other settings, or without a model that is there now."""
        if self.record is None:
            return False
        has_model = self.record.lacked_model and self.corpus.embeddings is not None
        return has_model or self.record.settings != identity.region_settings(self._spec)

    def edition(self, first: View, last: int | None) -> Edition:
        """New documents open the next edition, but none after `last`."""
        if self.record is None:
            return Edition(1, frozenset())
        entries = {self.corpus.documents[i].id: self.entries[i] for i in first.documents.tolist()}
        number = self.record.edition
        if None in entries.values():
            number = max(number, min(number + 1, last or number + 1))
        new = (id_ for id_, entry in entries.items() if entry is None or entry.edition == number)
        return Edition(number, frozenset(new if number > 1 else ()))

    def former_names(self, first: View, views: Iterable[View]) -> dict[str, str]:
        """Maps the digest of each name that is gone to its place's present name, or to nothing."""
        record, earlier = self.record, self._published
        if record is None or earlier is None:
            return {}
        became = {
            earlier.names[region].of(part): first.names[place[0]].of(place[1])
            for place, (region, part) in successors(earlier.groups_of(first.documents), first.groups).items()
        }
        in_first = set(map(name_digest, _keywords(first.names)))
        # A focus may show a name that was given, while its tree has the keyword that was found.
        named = (names for view in views for names in (*view.names, *(view.tree.names if view.tree else ())))
        present = in_first | set(map(name_digest, _keywords(named)))
        in_trees = (name for tree in record.trees.values() for name in _keywords(_names(tree.regions)))
        former = {
            key: name if name_digest(name) in in_first else became.get(name, "")
            for key, name in record.former_names.items()
        }
        gone = map(name_digest, filter(None, in_trees))
        former |= {key: "" for key in gone if key not in former and key not in present}
        former |= {name_digest(name): became.get(name, "") for name in _keywords(earlier.names)}
        return dict([item for item in former.items() if item[0] not in in_first][-_MOST_FORMER_NAMES:])

    def _all_entries(self) -> Iterator[tuple[int, Entry]]:
        yield from ((document, entry) for document, entry in enumerate(self.entries) if entry)
        yield from ((-1, entry) for entry in self.absent.values())

    @cached_property
    def edited(self) -> Flags:
        pairs = zip(self.entries, self.identities, strict=True)
        return np.array([bool(entry and entry.content != own.content) for entry, own in pairs])

    def had(self, id_: str) -> bool:
        return bool(self.record and document_key(id_) in self.record.documents)

    @property
    def _has_same_texts(self) -> bool:
        """The names in a record of format 1 were never checked for truth."""
        record, lacks_model = self.record, bool(self.corpus.missing_model)
        return bool(
            record and record.format > 1 and record.lacked_model == lacks_model and not self.edited.any()
        )

    def _earlier(self, key: str, deleted_by: Ints) -> EarlierTree:
        tree, lost = self._trees[key]
        return EarlierTree(tree, deleted_by, lost, self.is_outdated, self._has_same_texts)

    def _read_trees(self, record: Record) -> dict[str, tuple[Tree, int]]:
        """Each tree comes with the number of documents that it has lost."""
        held = defaultdict(list)
        for document, entry in self._all_entries():
            for key, mark in entry.places:
                held[key].append((document, mark))
        trees = {}
        for key, table in record.trees.items():
            marks = {mark for _, mark in held[key]}
            places = {mark: parsed_place(mark.rstrip("+"), table.regions) for mark in marks}
            rows = [(i, *at, mark[-1] != "+") for i, mark in held[key] if i >= 0 and (at := places[mark])]
            documents, region, subregion, founders = np.array(rows, int).reshape(-1, 4).T
            groups = Groups(region, subregion, table.strays)
            tree = Tree(documents, groups, _names(table.regions), founders > 0, table.founded_with, key)
            trees[key] = tree, len(held[key]) - len(rows)
        return trees

    def _read_layout(self, table: LayoutTable) -> EarlierLayout:
        places = [parsed_place(place, table.regions) for row in table.rows for place in row.split()]
        return EarlierLayout(
            grid_of(len(table.rows), len(places) // len(table.rows)),
            np.array([entry.cell if entry and entry.cell < len(places) else -1 for entry in self.entries]),
            Groups(np.array(places)[:, 0], np.array(places)[:, 1]),
            _names(table.regions),
            tuple(region.colour for region in table.regions),
            changed=bool(self.edited.any()) or any(entry.cell >= 0 for entry in self.absent.values()),
            reshaped=self.is_outdated or table.steps != identity.step_settings(self._spec),
            colours_only=table.training != identity.training_settings(self._spec),
        )


def _names(regions: list[Branch]) -> tuple[Names, ...]:
    return tuple(Names(region.name, region.companion, tuple(region.parts)) for region in regions)


def _keywords(regions: Iterable[Names]) -> Iterator[str]:
    return (name for region in regions for name in (region.keyword, *region.subregions))
