"""The author's topics: those of the spec, of a table's column and of pins, matched to the documents."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from statistics import mode

import numpy as np

from generator import limits
from generator.arrays import Flags, Ints
from generator.curation import deleted_topics
from generator.curation.references import References, ids_of
from generator.documents import REPEATED, Document, Skipped
from generator.errors import UsageError
from generator.maps.methods.communities.topic_regions import with_topics
from generator.maps.regions.classifier import sorting_features
from generator.maps.regions.topics import Guidance, sorted_into_topics
from generator.maps.view import View
from generator.maps.warm_start import EarlierTree
from generator.presets import Settings
from generator.records.identity import hidden_key, short_digest
from generator.records.reading import PreviousBuild
from generator.spec.model import Spec, Topic
from generator.steps import fold
from generator.text.corpus import Corpus
from generator.text.cues import cues_of, said_in
from generator.text.tokens.stream import Stream

_TAKES_NOTHING = "0 "  # By this profile the record shows that such a topic was already hidden.
_LISTED = 5
_NO_LABEL = frozenset(["-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null"])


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
        self, spec: Spec, settings: Settings, previous: PreviousBuild, pinned: Sequence[str] = ()
    ) -> None:
        self._spec, self._settings, self._pinned = spec, settings, pinned
        self.references = References(spec, previous)
        by_name = {fold(topic.name): topic for topic in spec.topics}
        labels = Counter(filter(None, map(_label, previous.corpus.documents)))
        # A label that several topics list goes to a hidden one.
        by_hiding = sorted(spec.topics, key=lambda topic: topic.hide)
        owners = {fold(label): fold(topic.name) for topic in by_hiding for label in topic.labels}
        self._used_labels = set(map(fold, labels))
        self.labels = self._used_labels - owners.keys()  # those that name their topic
        own = sorted((one for one in labels if fold(one) in self.labels), key=lambda one: (-labels[one], one))
        for name in (*pinned, *own):
            by_name.setdefault(fold(name), Topic.model_construct(name=name))
        if len(by_name) > limits.TOPICS:
            raise UsageError(
                f"columns.topic: that makes {len(by_name):,} topics, and a map may have {limits.TOPICS}"
            )
        self.all = list(by_name.values())
        self._is_hidden: Flags = np.array([topic.hide for topic in self.all], bool)
        self._numbers = {name: number for number, name in enumerate(by_name)}
        self._by_label = self._numbers | {label: self._numbers[name] for label, name in owners.items()}
        self._listings: dict[str, list[int]] = defaultdict(list)  # for each id, the topics that list it
        for number, topic in sorted(enumerate(self.all), key=lambda each: not each[1].hide):
            for id_ in dict.fromkeys(topic.examples):
                self._listings[id_].append(number)
        # An example stays in its topic, whatever a pin says.
        pins = {id_: name for id_, name in spec.feedback.pins.items() if id_ not in self._listings}
        self.pins = {id_: name for written, name in pins.items() for id_ in self.references.ids(written)}
        self._listed = {id_: self._numbers.get(fold(name), -1) for id_, name in pins.items()}
        self._listed |= {id_: numbers[0] for id_, numbers in self._listings.items()}

    def has(self, name: str) -> bool:
        return fold(name) in self._numbers

    def is_placed(self, document: Document) -> bool:
        """Whether the author has said where this very document belongs."""
        return bool(_label(document)) or self._listing(document) is not None

    def claims_on(self, texts: Stream, view: View) -> tuple[Flags, Flags]:
        """For new texts: which topics of the view each says a word of, and whether it would be hidden."""
        says, stresses = said_in(texts, [(topic.name, *topic.words) for topic in self.all], self._spec.text)
        numbers = [
            self._numbers.get(fold(one.keyword), -1) if one.basis == "given" else -1 for one in view.regions
        ]
        # A topic with examples alone may stand for a found region, whatever its name.
        hiding = [n for n, topic in enumerate(self.all) if topic.hide and (topic.words or not topic.examples)]
        return np.pad(stresses, ((0, 0), (0, 1)))[:, numbers], np.asarray(says[:, hiding].any(axis=1))

    def unhidden(self, skipped: Sequence[Skipped], hidden: Sequence[Document]) -> list[Skipped]:
        """Leaves out the repeats of hidden documents, and the rows that the author puts in a hidden topic."""
        ids = {id_ for document in hidden for id_, _ in ids_of(document)}
        numbers = self._example_of([one.document or Document(one.id, "", "") for one in skipped]).tolist()
        return [
            one
            for one, number in zip(skipped, numbers, strict=True)
            if not (one.id in ids if one.reason == REPEATED else number >= 0 and self.all[number].hide)
        ]

    def with_examples_apart(self, corpus: Corpus) -> Corpus:
        """Near copies share a cell, so examples of different topics must not count as copies."""
        if len(self.all) < 2:
            return corpus
        example_of, twins = self._example_of(corpus.documents), corpus.twins.copy()
        firsts: dict[int, dict[int, int]] = defaultdict(dict)
        for document in np.flatnonzero(example_of >= 0).tolist():
            group = firsts[twins[document]]
            twins[document] = group.setdefault(example_of[document], document if group else twins[document])
        return corpus if np.array_equal(twins, corpus.twins) else replace(corpus, twins=twins)

    def sort(self, found: View, previous: PreviousBuild, skipped: Sequence[Skipped]) -> Sorting:
        """Lays the topics over the map of all documents."""
        if not self.all:
            return Sorting(found, {}, self.references.bindings, {}, list(self.references.notes()))
        corpus, documents = found.corpus, found.corpus.documents
        example_of, keys = self._example_of(documents), self._keys(documents)
        known = set(chain(self.references.gone, *map(self.references.to, documents)))
        unknown = [[id_ for id_ in topic.examples if id_ not in known] for topic in self.all]
        labels, earlier = self._labels(found, example_of), None
        is_unedited = any(key in previous.bound_documents for key in keys)
        if is_unedited and not (found.tree and found.tree.reorganised):
            labels, earlier = self._as_before(found, labels, keys, previous), previous.topics_tree()
        hidden = {n: previous.binding(hidden_key(topic)) for n, topic in enumerate(self.all) if topic.hide}
        skipped_ids = {one.id for one in skipped}
        for number, binding in hidden.items():
            # An example that has left the source, or is skipped, is no slip.
            absent = (id_ for id_ in unknown[number] if id_ not in skipped_ids)
            if slips := [id_ for id_ in absent if not (binding and (is_unedited or previous.had(id_)))]:
                raise _unclear(self.all[number], _no_document(slips), "correct or remove that example")
            if binding:  # What it hid stays hidden, and so do new documents that are like those.
                labels[binding.bound | deleted_topics.newcomers(corpus, binding, self._settings)] = number
            elif corpus.missing_model and not (self.all[number].words or number in example_of):
                raise _unclear(self.all[number], "the sentence model is missing", "give it words or examples")
        labels = self._with_examples(found, labels, example_of)
        ids = [[documents[i].id for i in np.flatnonzero(labels == n)] for n in range(len(self.all))]
        bindings, profiles = dict(zip(keys, map(frozenset, ids), strict=True)), {}
        for number, binding in hidden.items():
            key, profile = hidden_key(self.all[number]), binding.profile if binding else ""
            bindings[key] = bindings[keys[number]]
            profiles[key] = deleted_topics.profile_of(corpus, labels == number, profile) or _TAKES_NOTHING
        by_name = {topic.name: own for topic, own in zip(self.all, ids, strict=True)}
        notes = [*self.references.notes(), *self._mistakes(unknown), *self._outcomes(ids)]
        view = self._laid_over(found, labels, self._is_hidden, earlier)
        return Sorting(view, by_name, bindings | self.references.bindings, profiles, notes)

    def sort_again(self, found: View, first: Sorting) -> View:
        """For the map of a new search. The documents that the first map had are its examples."""
        if not self.all:
            return found
        known = {id_: self._numbers[fold(name)] for name, ids in first.documents.items() for id_ in ids}
        example_of = np.array([known.get(found.corpus.documents[i].id, -1) for i in found.documents.tolist()])
        labels = self._with_examples(found, self._labels(found, example_of), example_of)
        deleted = set(map(fold, found.state.hidden))
        return self._laid_over(found, labels, self._is_hidden | [name in deleted for name in self._numbers])

    def _listing(self, document: Document) -> int | None:
        """The topic that the spec puts it in. It is -1 for a document that is pinned to a found region."""
        numbers = [self._listed[id_] for id_ in self.references.to(document) if id_ in self._listed]
        return max(numbers, key=lambda number: number >= 0 and self.all[number].hide, default=None)

    def _example_of(self, documents: Sequence[Document]) -> Ints:
        pairs = zip(map(self._listing, documents), documents, strict=True)
        return np.array([self._labelled(one) if number is None else number for number, one in pairs])

    def _labelled(self, document: Document) -> int:
        """One member with a hidden label hides its group."""
        numbers = [self._by_label[one] for one in map(fold, _labels_of(document)) if one in self._by_label]
        return mode([number for number in numbers if self.all[number].hide] or numbers or [-1])

    def _keys(self, documents: Sequence[Document]) -> list[str]:
        """Of each topic in the record. An edit of any topic or label changes them all."""
        labels = {one.id: self._labelled(one) for one in documents if _label(one)}
        stamp = short_digest([topic.model_dump() for topic in self.all], self._listed, labels)
        return [f"topic-{short_digest(stamp, topic.name)}" for topic in self.all]

    def _labels(self, found: View, example_of: Ints) -> Ints:
        corpus, phrases = found.corpus, [(topic.name, *topic.words) for topic in self.all]
        guidance = Guidance(
            cues_of(corpus, found.documents, phrases, self._spec.text),
            example_of,
            np.array([self._listing(corpus.documents[i]) is not None for i in found.documents.tolist()]),
            np.array([bool(topic.words) for topic in self.all]),
            self._is_hidden,
        )
        return sorted_into_topics(found, sorting_features(corpus, found.documents, self._settings), guidance)

    def _as_before(self, found: View, labels: Ints, keys: Sequence[str], previous: PreviousBuild) -> Ints:
        """While the topics are not edited, only new documents are sorted. An edited one may become hidden."""
        if not previous.layout:
            return labels
        before = np.where(labels < len(keys), len(keys) + found.document_region, labels)
        for number, binding in enumerate(map(previous.binding, keys)):
            before[binding.bound if binding else []] = number
        is_hidden = np.isin(labels, np.flatnonzero(self._is_hidden))
        return np.where((previous.layout.document_cell >= 0) & ~(previous.edited & is_hidden), before, labels)

    def _with_examples(self, found: View, labels: Ints, example_of: Ints) -> Ints:
        """Examples go to their topics, pinned documents are not hidden, and near copies stay together."""
        originals, count = found.corpus.originals(found.documents), len(self.all)
        hidden = np.isin(labels, np.flatnonzero(self._is_hidden))
        labels[originals[hidden]] = labels[hidden]
        pinned = hidden & [found.corpus.documents[i].id in self.pins for i in found.documents.tolist()]
        labels[originals[pinned]] = count + found.document_region[pinned]
        labels[originals[example_of >= 0]] = example_of[example_of >= 0]
        return np.asarray(labels[originals])

    def _laid_over(
        self, found: View, labels: Ints, hidden: Flags, earlier: EarlierTree | None = None
    ) -> View:
        if np.isin(labels, np.flatnonzero(hidden)).all():
            raise UsageError("topics: the hidden ones take every document, so there is nothing to map")
        return with_topics(found, labels, [topic.name for topic in self.all], hidden, self._settings, earlier)

    def _outcomes(self, ids: Sequence[Sequence[str]]) -> Iterator[str]:
        for topic, own in zip(self.all, ids, strict=True):
            if not own:
                yield f"topics: nothing fits {topic.name!r}; give it other words, or some examples"
            elif topic.hide:
                yield f"topics: {topic.name!r} hides {len(own):,} of the documents"

    def _mistakes(self, unknown: Sequence[Sequence[str]]) -> Iterator[str]:
        for name in self._pinned:
            yield f"feedback.pins: no region is called {name!r}, so it is a new topic"
        for topic, ids in zip(self.all, unknown, strict=True):
            if ids:
                yield f"topics: {topic.name!r}: {_no_document(ids)}"
            if unused := [label for label in topic.labels if fold(label) not in self._used_labels]:
                yield f"topics: {topic.name!r}: no document has the label {_some(unused)}"
        repeated = defaultdict(list)
        for id_, numbers in self._listings.items():
            pin = self._spec.feedback.pins.get(id_, self.all[numbers[0]].name)
            names = {fold(name): name for name in (pin, *(self.all[number].name for number in numbers))}
            if len(names) > 1:
                repeated[tuple(names.values()), self.all[numbers[0]].name].append(id_)
        for (listed, winner), ids in repeated.items():
            under = " and ".join(map(repr, listed))
            yield f"topics: listed under {under}, and put in {winner!r}: {_some(ids)}"


def _label(document: Document) -> str:
    """A group has the commonest of its members'."""
    return mode(_labels_of(document) or [""])


def _labels_of(document: Document) -> list[str]:
    """Spreadsheets and programs have several ways to write an empty cell."""
    cells = (one.topic for one in document.members or [document])
    return [cell for cell in cells if cell and fold(cell) not in _NO_LABEL]


def _unclear(topic: Topic, cause: str, advice: str) -> UsageError:
    return UsageError(
        f"topics: {topic.name!r} is hidden, and {cause}, so it is unclear what to keep off the site; {advice}"
    )


def _no_document(ids: Sequence[str]) -> str:
    return f"no document of the map has the id {_some(ids)}"


def _some(ids: Sequence[str]) -> str:
    return ", ".join(map(repr, ids[:_LISTED])) + f" and {len(ids) - _LISTED:,} more" * (len(ids) > _LISTED)
