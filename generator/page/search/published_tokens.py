"""The tokens of the documents that a page publishes, whichever corpus each came from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from generator.arrays import Flags, Ints
from generator.text.terms.duplicates import find_twins
from generator.text.terms.negation import negated_words
from generator.text.tokens import TITLE_END, Role
from generator.text.tokens.lexicon import Entry
from generator.text.tokens.negators import GRAMMARS
from generator.text.tokens.stream import Stream

_LEFT_OUT = Entry(TITLE_END, TITLE_END, Role.END)
NEGATED, NEGATED_NOUN = 1, 2  # as in "not working" and in "no sound"
_MAIN_LANGUAGE_SHARE = 0.05  # of the distinct words


@dataclass(frozen=True, eq=False)
class Tokens:
    streams: Sequence[Stream]
    entries: list[Entry]  # for each form that a published document uses
    languages: list[str]  # for each form
    forms: Ints  # for each token, as the text has it
    counted: Ints  # the same after the spec's synonyms and stop words
    owners: Ints  # the document's row
    in_title: Flags
    negations: Ints  # for each token, 0 or how it is negated

    @cached_property
    def originals(self) -> Ints:
        """For each document, the first of its near copies."""
        firsts = accumulate((len(stream.languages) for stream in self.streams), initial=0)
        return np.concatenate(
            [find_twins(stream) + n for stream, n in zip(self.streams, firsts, strict=False)]
        )

    @property
    def main_languages(self) -> list[str]:
        """The languages that readers are likely to search in."""
        least = _MAIN_LANGUAGE_SHARE * len(self.languages)
        return sorted(code for code, forms in Counter(self.languages).items() if forms >= least)


def published_tokens(streams: Sequence[Stream], *, titles_only: bool) -> Tokens:
    """The streams must hold only published documents."""
    entries: list[Entry] = []
    languages: list[str] = []
    parts, first = [], 0
    for stream in streams:
        kept = stream.in_title if titles_only else slice(None)
        forms, counted, owners = stream.written_forms[kept], stream.forms[kept], stream.owners[kept]
        holder = np.full(len(stream.entries), -1)
        holder[counted] = holder[forms] = owners
        used = np.flatnonzero(holder >= 0)
        number = (np.cumsum(holder >= 0) - 1 + len(entries)).astype(np.int32)
        numbered = number[forms]
        counted = numbered if stream.unedited is None else number[counted]
        holders = owners + first if first else owners
        parts.append((numbered, counted, holders, stream.in_title[kept], _negations(stream)[kept]))
        entries += [_unless_overlong(stream.entries[form]) for form in used.tolist()]
        languages += [stream.languages[owner] for owner in holder[used].tolist()]
        first += len(stream.languages)
    columns = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
    return Tokens(streams, entries, languages, *columns)


def _negations(stream: Stream) -> Ints:
    negations = np.zeros(len(stream.forms), np.int8)
    as_written = replace(stream, forms=stream.written_forms) if stream.unedited is not None else stream
    of_nouns = {code: set(grammar.of_nouns.split()) for code, grammar in GRAMMARS.items()}
    for place, wording in negated_words(as_written, Role.STOP):
        is_noun = not of_nouns[stream.languages[stream.owners[place]]].isdisjoint(wording.split())
        negations[place] = NEGATED_NOUN if is_noun else NEGATED
    return negations


def _unless_overlong(entry: Entry) -> Entry:
    """A very long token may be a secret key, so it is not indexed."""
    return _LEFT_OUT if entry.is_overlong else entry
