"""What has changed since the last build, for readers: new documents, and names that are gone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from generator.maps.memory import Names, successors
from generator.maps.view import View
from generator.records.identities import name_digest
from generator.records.recall import Recall

_MOST_FORMER_NAMES = 2000


@dataclass(frozen=True)
class Edition:
    """An edition is a build that published a new document."""

    number: int
    new: frozenset[str]  # the ids of the documents that it brought; none in the first


def edition_of(first: View, recall: Recall, last: int | None) -> Edition:
    if recall.record is None:
        return Edition(1, frozenset())
    entries = {recall.corpus.documents[i].id: recall.entries[i] for i in first.documents.tolist()}
    number = recall.record.edition
    if None in entries.values():
        number = max(number, min(number + 1, last or number + 1))
    new = (id_ for id_, entry in entries.items() if entry is None or entry.edition == number)
    return Edition(number, frozenset(new if number > 1 else ()))


def former_names(first: View, views: Iterable[View], recall: Recall) -> dict[str, str]:
    """By the digest of each name that is gone, its place's present name, or nothing."""
    if recall.record is None or recall.published is None:
        return {}
    earlier = recall.published
    became = {
        earlier.names[region].of(part): first.names[place[0]].of(place[1])
        for place, (region, part) in successors(earlier.groups_of(first.documents), first.groups).items()
    }
    in_first = set(map(name_digest, _keywords(first.names)))
    present = in_first | {name_digest(name) for view in views for name in _keywords(view.names)}
    in_trees = (
        name for tree in recall.record.trees.values() for r in tree.regions for name in (r.name, *r.parts)
    )
    former = {
        key: name if name_digest(name) in in_first else became.get(name, "")
        for key, name in recall.record.former_names.items()
    }
    former |= {
        key: ""
        for key in map(name_digest, filter(None, in_trees))
        if key not in former and key not in present
    }
    former |= {name_digest(name): became.get(name, "") for name in _keywords(earlier.names)}
    return dict([item for item in former.items() if item[0] not in in_first][-_MOST_FORMER_NAMES:])


def _keywords(regions: Iterable[Names]) -> Iterator[str]:
    return (name for region in regions for name in (region.keyword, *region.subregions))
