"""The author's topics: those of the spec, of a table's column and of pins, matched to the documents."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from generator import limits
from generator.arrays import Flags, Ints
from generator.curation import deleted_topics
from generator.documents import Document
from generator.errors import UsageError
from generator.maps.methods.communities.topic_regions import with_topics
from generator.maps.regions.classifier import sorting_features
from generator.maps.regions.topics import Guidance, sorted_into_topics
from generator.maps.view import View
from generator.presets import Settings
from generator.records.identity import hidden_key, short_digest
from generator.records.reading import PreviousBuild
from generator.spec.model import Spec, Topic
from generator.steps import fold
from generator.text.corpus import Corpus
from generator.text.cues import cues_of

_LISTED = 5


@dataclass(frozen=True, eq=False)
class Sorting:
    """A view with the topics as regions, and what the record and the author should know of that."""

    view: View
    documents: dict[str, list[str]]  # the ids in each topic
    bindings: dict[str, frozenset[str]]
    profiles: dict[str, str]
    notes: list[str]


class Topics:
    """`pinned` names the pins' keywords that no region has, and which therefore become topics."""

    def __init__(
        self, spec: Spec, settings: Settings, documents: Sequence[Document], pinned: Sequence[str] = ()
    ) -> None:
        self._spec, self._settings, self._pinned = spec, settings, pinned
        by_name = {fold(topic.name): topic for topic in spec.topics}
        labels = Counter(document.topic for document in documents if document.topic)
        for name in (*pinned, *sorted(labels, key=lambda label: (-labels[label], label))):
            by_name.setdefault(fold(name), Topic.model_construct(name=name))
        if len(by_name) > limits.TOPICS:
            raise UsageError(
                f"columns.topic: that makes {len(by_name):,} topics, and a map may have {limits.TOPICS}"
            )
        self.all = list(by_name.values())
        self._numbers = {name: number for number, name in enumerate(by_name)}
        self._listings: dict[str, list[int]] = defaultdict(list)  # for each id, the topics that list it
        for number, topic in sorted(enumerate(self.all), key=lambda each: not each[1].hide):
            for id_ in dict.fromkeys(topic.examples):
                self._listings[id_].append(number)
        # An example stays in its topic, whatever a pin says.
        self.pins = {id_: name for id_, name in spec.feedback.pins.items() if id_ not in self._listings}
        self._listed = {id_: self._numbers.get(fold(name), -1) for id_, name in self.pins.items()}
        self._listed |= {id_: numbers[0] for id_, numbers in self._listings.items()}

    @cached_property
    def hidden_names(self) -> list[str]:
        return [topic.name for topic in self.all if topic.hide]

    def has(self, name: str) -> bool:
        return fold(name) in self._numbers

    def is_placed(self, document: Document) -> bool:
        """Whether the author has said where this very document belongs."""
        return bool(document.topic) or document.id in self._listed

    def with_examples_apart(self, corpus: Corpus) -> Corpus:
        """Near copies share a cell, so examples of different topics must not count as copies."""
        example_of, twins = self._example_of(corpus.documents), corpus.twins.copy()
        firsts: dict[int, dict[int, int]] = defaultdict(dict)
        for document in np.flatnonzero(example_of >= 0).tolist():
            group = firsts[twins[document]]
            twins[document] = group.setdefault(example_of[document], document if group else twins[document])
        return corpus if np.array_equal(twins, corpus.twins) else replace(corpus, twins=twins)

    def sort(self, found: View, previous: PreviousBuild) -> Sorting:
        """Lays the topics over the map of all documents."""
        if not self.all:
            return Sorting(found, {}, {}, {}, [])
        documents, count = found.corpus.documents, len(self.all)
        example_of, known_ids = self._example_of(documents), {document.id for document in documents}
        labels = self._as_before(found, self._labels(found, example_of), previous)
        notes, profiles = list(self._mistakes(known_ids)), {}
        for number, topic in enumerate(self.all):
            if topic.hide:
                labels[self._still_hidden(topic, found.corpus, previous, known_ids)] = number
        labels = self._with_examples(found, labels, example_of)
        ids = [[documents[i].id for i in np.flatnonzero(labels == number)] for number in range(count)]
        for number, topic in enumerate(self.all):
            if not ids[number]:
                notes.append(f"topics: nothing fits {topic.name!r}; give it other words, or some examples")
            if topic.hide:
                binding = previous.binding(hidden_key(topic))
                earlier = binding.profile if binding else ""
                profiles[hidden_key(topic)] = deleted_topics.profile_of(
                    found.corpus, labels == number, earlier
                )
                notes += [f"topics: {topic.name!r} hides {len(ids[number]):,} of the documents"] * bool(
                    ids[number]
                )
        return Sorting(
            self._laid_over(found, labels, self._is_hidden),
            {topic.name: own for topic, own in zip(self.all, ids, strict=True)},
            {key: frozenset(own) for key, own in zip(self._keys(documents), ids, strict=True)},
            profiles,
            notes,
        )

    def sort_again(self, found: View, first: Sorting) -> View:
        """For the map of a new search. The documents that the first map had are its examples."""
        if not self.all:
            return found
        known = {id_: self._numbers[fold(name)] for name, ids in first.documents.items() for id_ in ids}
        example_of = np.array([known.get(found.corpus.documents[i].id, -1) for i in found.documents.tolist()])
        labels = self._with_examples(found, self._labels(found, example_of), example_of)
        deleted = set(map(fold, found.state.hidden))
        return self._laid_over(found, labels, self._is_hidden | [name in deleted for name in self._numbers])

    @cached_property
    def _is_hidden(self) -> Flags:
        return np.array([topic.hide for topic in self.all], bool)

    def _example_of(self, documents: Sequence[Document]) -> Ints:
        numbers = (self._listed.get(one.id, self._numbers.get(fold(one.topic), -1)) for one in documents)
        return np.fromiter(numbers, int, len(documents))

    def _keys(self, documents: Sequence[Document]) -> list[str]:
        """Of each topic in the record. Any edit of the topics changes those of all that are shown."""
        said = (
            [topic.model_dump() for topic in self.all],
            self._listed,
            [d.id + d.topic for d in documents if d.topic],
        )
        stamp = short_digest(*said)
        return [hidden_key(t) if t.hide else f"topic-{short_digest(stamp, t.name)}" for t in self.all]

    def _labels(self, found: View, example_of: Ints) -> Ints:
        corpus, phrases = found.corpus, [(topic.name, *topic.words) for topic in self.all]
        guidance = Guidance(
            cues_of(corpus, found.documents, phrases, self._spec.text),
            example_of,
            np.array([corpus.documents[i].id in self._listed for i in found.documents.tolist()]),
            np.array([bool(topic.words) for topic in self.all]),
            self._is_hidden,
        )
        return sorted_into_topics(found, sorting_features(corpus, found.documents, self._settings), guidance)

    def _as_before(self, found: View, labels: Ints, previous: PreviousBuild) -> Ints:
        """While the topics are not edited, only new documents are sorted."""
        count = len(self.all)
        bindings = {n: previous.binding(key) for n, key in enumerate(self._keys(found.corpus.documents))}
        shown = {n: binding for n, binding in bindings.items() if binding and not self.all[n].hide}
        if not (shown and previous.layout) or (found.tree and found.tree.reorganised):
            return labels
        published = previous.layout.document_cell >= 0
        labels = np.where(published & np.isin(labels, list(shown)), count + found.document_region, labels)
        for number, binding in shown.items():
            labels[binding.bound & published & ~np.isin(labels, np.flatnonzero(self._is_hidden))] = number
        return labels

    def _still_hidden(
        self, topic: Topic, corpus: Corpus, previous: PreviousBuild, known_ids: set[str]
    ) -> Flags:
        """What the topic hid before stays hidden, and so do new documents that are like those."""
        if binding := previous.binding(hidden_key(topic)):
            return binding.bound | deleted_topics.newcomers(corpus, binding, self._settings)
        if unknown := [id_ for id_ in topic.examples if id_ not in known_ids]:
            raise UsageError(
                f"topics: {topic.name!r} is hidden, and no document of the map has the id {_some(unknown)}, "
                "so it is unclear what to keep off the site; correct or remove that example"
            )
        if corpus.missing_model and not (topic.words or topic.examples):
            raise UsageError(
                f"topics: {topic.name!r} is hidden, and without the sentence model its name does not tell "
                "what to keep off the site; give it words or examples"
            )
        return np.zeros(len(corpus.documents), bool)

    def _with_examples(self, found: View, labels: Ints, example_of: Ints) -> Ints:
        """Examples go to their topics, pinned documents are not hidden, and near copies stay together."""
        originals, count = found.corpus.originals(found.documents), len(self.all)
        hidden = np.isin(labels, np.flatnonzero(self._is_hidden))
        labels[originals[hidden]] = labels[hidden]
        pinned = hidden & [found.corpus.documents[i].id in self.pins for i in found.documents.tolist()]
        labels[originals[pinned]] = count + found.document_region[pinned]
        labels[originals[example_of >= 0]] = example_of[example_of >= 0]
        return np.asarray(labels[originals])

    def _laid_over(self, found: View, labels: Ints, hidden: Flags) -> View:
        if np.isin(labels, np.flatnonzero(hidden)).all():
            raise UsageError("topics: the hidden ones take every document, so there is nothing to map")
        return with_topics(found, labels, [topic.name for topic in self.all], hidden, self._settings)

    def _mistakes(self, known_ids: set[str]) -> Iterator[str]:
        for name in self._pinned:
            yield f"feedback.pins: no region is called {name!r}, so it is a new topic"
        for topic in self.all:
            if unknown := [id_ for id_ in topic.examples if id_ not in known_ids]:
                yield f"topics: {topic.name!r}: no document of the map has the id {_some(unknown)}"
        repeated = defaultdict(list)
        for id_, numbers in self._listings.items():
            pin = self._spec.feedback.pins.get(id_, self.all[numbers[0]].name)
            names = {fold(name): name for name in (pin, *(self.all[number].name for number in numbers))}
            if len(names) > 1:
                repeated[tuple(names.values()), self.all[numbers[0]].name].append(id_)
        for (names_, winner), ids in repeated.items():
            under = " and ".join(map(repr, names_))
            yield f"topics: listed under {under}, and put in {winner!r}: {_some(ids)}"


def _some(ids: Sequence[str]) -> str:
    return ", ".join(map(repr, ids[:_LISTED])) + f" and {len(ids) - _LISTED:,} more" * (len(ids) > _LISTED)
