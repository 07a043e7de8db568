"""Searches again without deleted keywords, for a spec that asks for that."""

from collections.abc import Callable

from generator.documents import Collection
from generator.errors import SomsiteError
from generator.presets import settings_of
from generator.runtime import Runtime
from generator.sources.redaction import redacted
from generator.spec.model import Spec
from generator.text.corpus import Corpus
from generator.text.pipeline import read_corpus

SearchAgain = Callable[[tuple[str, ...]], Collection]


class Requery:
    def __init__(self, spec: Spec, runtime: Runtime, search_again: SearchAgain | None) -> None:
        searches = spec.feedback.requery and any(source.is_search for source in spec.source)
        self._spec, self._runtime, self._search_again = spec, runtime, search_again if searches else None
        self.is_on = bool(self._search_again)
        self.has_failed = False

    def announce(self, deletes: int) -> None:
        if searches := deletes * len(self._spec.query):
            self._runtime.reporter.say(
                f"  requery: deletes cost up to {searches:,} searches; stored ones are reused"
            )

    def without(self, keywords: tuple[str, ...]) -> Corpus | None:
        if not (keywords and self._search_again):
            return None
        try:
            found, _ = redacted(self._search_again(keywords), self._spec)
            return read_corpus(found, self._spec, settings_of(self._spec), self._runtime)[0]
        except SomsiteError as error:
            self.has_failed = True
            self._runtime.reporter.say(
                f"  delete:{keywords[-1]} only drops documents, as its search failed: {error}"
            )
            return None
