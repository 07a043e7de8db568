"""One map's past, from its record, and the record that this build leaves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from generator.maps.view import View
from generator.records.editions import Edition, edition_of, former_names
from generator.records.recall import Recall
from generator.records.record_file import RecordFile
from generator.records.recording import Build, record_of
from generator.records.schema import damaged, parse_record
from generator.spec.model import Spec
from generator.text.corpus import Corpus


@dataclass(frozen=True)
class Recorded:
    content: bytes
    former_names: Mapping[str, str]


class History:
    def __init__(self, file: RecordFile, spec: Spec, *, remap: bool) -> None:
        self._file, self._spec, self._remap = file, spec, remap
        self._record = parse_record(file)
        self._recalls: dict[Corpus, Recall] = {}

    def recall(self, corpus: Corpus) -> Recall:
        if corpus not in self._recalls:
            try:
                self._recalls[corpus] = Recall(self._record, corpus, self._spec, remap=self._remap)
            except (ValueError, LookupError) as error:
                raise damaged(self._file, error) from None
        return self._recalls[corpus]

    def edition(self, first: View) -> Edition:
        return edition_of(first, self.recall(first.corpus), self._file.last_edition)

    def former_names(self, first: View, others: Sequence[View]) -> Mapping[str, str]:
        return former_names(first, others, self.recall(first.corpus))

    def recorded(
        self,
        whole: View,
        first: View,
        others: Sequence[View],
        bindings: Mapping[str, frozenset[str]],
        edition: Edition,
    ) -> Recorded:
        """`whole` is the view before the author's steps, `first` the one after, and `others` all the rest."""
        trees = (view.tree for view in others if view.corpus is whole.corpus and view.tree is not whole.tree)
        former = self.former_names(first, others)
        build = Build(self._spec, whole, first, list(filter(None, trees)), bindings, edition, former)
        recalls = [self.recall(corpus) for corpus in dict.fromkeys((whole.corpus, first.corpus))]
        return Recorded(record_of(build, recalls).to_bytes(), former)
