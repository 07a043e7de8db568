"""A record as it bears on today's documents."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from generator.arrays import Flags, Ints
from generator.maps.grid import grid_of
from generator.maps.labels import Groups
from generator.maps.memory import EarlierLayout, EarlierTree, Names, Tree
from generator.records import identities
from generator.records.identities import Identity
from generator.records.schema import WHOLE, Branch, Record, parsed_place
from generator.spec.model import Spec
from generator.text.corpus import Corpus


@dataclass(frozen=True, slots=True)
class Entry:
    """A document's line."""

    content: str
    edition: int
    cell: int = -1
    places: tuple[
        tuple[str, str], ...
    ] = ()  # a tree's key, and its place there; with + unless it is a founder
    bindings: tuple[str, ...] = ()

    @classmethod
    def parse(cls, line: str) -> "Entry":
        content, edition, *marks = line.split()
        cell = int(marks.pop(0)[1:]) if marks and marks[0][0] == "@" else -1
        places = tuple((tree, place) for tree, _, place in (mark.partition("=") for mark in marks) if place)
        return cls(content, int(edition), cell, places, tuple(marks[len(places) :]))

    def __str__(self) -> str:
        cell = [f"@{self.cell}"] * (self.cell >= 0)
        return " ".join([self.content, str(self.edition), *cell, *map("=".join, self.places), *self.bindings])


class Recall:
    """A record that contradicts itself raises ValueError or LookupError. With `remap`, only steps count."""

    def __init__(self, record: Record | None, corpus: Corpus, spec: Spec, *, remap: bool) -> None:
        self.record, self.corpus, self._spec = record, corpus, spec
        self.identities = [Identity.of(document) for document in corpus.documents]
        entries = {key: Entry.parse(line) for key, line in record.documents.items()} if record else {}
        contents = {key: entry.content for key, entry in entries.items()}
        keys = identities.recognised(corpus.documents, self.identities, contents)
        self.entries = [entries.pop(key, None) for key in keys]
        self.absent = entries
        self.known: Flags = np.array([entry is not None for entry in self.entries])
        self._trees = self._read_trees(record) if record else {}
        self._remap = remap
        self.published = self._read_layout(record) if record else None

    @property
    def layout(self) -> EarlierLayout | None:
        return None if self._remap else self.published

    def whole_tree(self, deleted_by: Ints) -> EarlierTree | None:
        if self._remap or WHOLE not in self._trees:
            # Still, what the author deleted is held apart.
            known = np.flatnonzero(self.known)
            nowhere = Groups(np.zeros(len(known), int), np.full(len(known), -1))
            blank = Tree(known, nowhere, (Names(""),), self.known[known], max(len(known), 1))
            return (
                EarlierTree(blank, self._edited, deleted_by, outdated=True)
                if (deleted_by >= 0).any()
                else None
            )
        return self._earlier(WHOLE, deleted_by)

    @property
    def focus_trees(self) -> list[EarlierTree]:
        nothing = np.full(len(self.entries), -1)
        return [self._earlier(key, nothing) for key in self._trees if key != WHOLE and not self._remap]

    def bound(self, binding: str) -> Flags | None:
        """The documents that a step was bound to, if it was."""
        if binding not in self._bindings:
            return None
        return np.isin(np.arange(len(self.entries)), self._bindings[binding])

    @cached_property
    def is_outdated(self) -> bool:
        """Whether the regions were found with other settings, or without a model that is there now."""
        if self.record is None:
            return False
        has_model = self.record.lacked_model and self.corpus.embeddings is not None
        return has_model or self.record.settings != identities.region_settings(self._spec)

    @cached_property
    def _bindings(self) -> dict[str, list[int]]:
        bindings = defaultdict(list)
        for document, entry in (*enumerate(self.entries), *((-1, entry) for entry in self.absent.values())):
            for binding in entry.bindings if entry else ():
                bindings[binding].append(document)
        return bindings

    @cached_property
    def _edited(self) -> Flags:
        pairs = zip(self.entries, self.identities, strict=True)
        return np.array([entry is not None and entry.content != own.content for entry, own in pairs])

    def _earlier(self, key: str, deleted_by: Ints) -> EarlierTree:
        tree, lost = self._trees[key]
        return EarlierTree(tree, self._edited, deleted_by, lost, self.is_outdated)

    def _read_trees(self, record: Record) -> dict[str, tuple[Tree, int]]:
        """Each with the number of its documents that have gone."""
        held: dict[str, list[tuple[int, str]]] = {key: [] for key in record.trees}
        for document, entry in (*enumerate(self.entries), *((-1, entry) for entry in self.absent.values())):
            for key, place in entry.places if entry else ():
                held[key].append((document, place))
        trees = {}
        for key, table in record.trees.items():
            places = {
                place: parsed_place(place.rstrip("+"), table.regions) for place in {p for _, p in held[key]}
            }
            rows = [
                (document, *places[place], place[-1] != "+") for document, place in held[key] if document >= 0
            ]
            documents, region, subregion, founders = np.array(rows, int).reshape(-1, 4).T
            groups = Groups(region, subregion, table.strays)
            tree = Tree(documents, groups, _names(table.regions), founders > 0, table.founded_with, key)
            trees[key] = tree, len(held[key]) - len(rows)
        return trees

    def _read_layout(self, record: Record) -> EarlierLayout:
        table = record.layout
        places = [parsed_place(place, table.regions) for row in table.rows for place in row.split()]
        cells = np.array([entry.cell if entry else -1 for entry in self.entries])
        if cells.max() >= len(places):
            raise ValueError(f"there is no cell {cells.max()}")
        return EarlierLayout(
            grid_of(len(table.rows), len(places) // len(table.rows)),
            cells,
            Groups(np.array(places)[:, 0], np.array(places)[:, 1]),
            _names(table.regions),
            tuple(region.colour for region in table.regions),
            changed=bool(self._edited.any()) or any(entry.cell >= 0 for entry in self.absent.values()),
            reshaped=self.is_outdated or table.steps != identities.step_settings(self._spec),
            colours_only=table.training != identities.training_settings(self._spec),
        )


def _names(regions: list[Branch]) -> tuple[Names, ...]:
    return tuple(Names(region.name, region.companion, tuple(region.parts)) for region in regions)
