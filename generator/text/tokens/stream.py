"""All documents' tokens as one array, so that everything after the tokenizer is array work."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from generator.arrays import Flags, Ints, count_in_runs
from generator.text.tokens import OWN_WORDS_END, PAUSE, TITLE_END, Role
from generator.text.tokens.lexicon import Entry

_TELLING_USE = 5  # counts as so many others


@dataclass(frozen=True, eq=False)
class Stream:
    """A *form* is a distinct token of one language; a *stem* is what forms count as."""

    forms: Ints  # for each token; every document ends with a token of role END
    starts: Ints  # where each document starts, and where the last one ends
    entries: tuple[Entry, ...]  # for each form
    languages: tuple[str, ...]  # for each document
    openings: tuple[str, ...]  # for each document, that of its own words, or "" if it has no others
    unedited: Ints | None = None  # `forms` before a rewrite

    @property
    def written_forms(self) -> Ints:
        return self.forms if self.unedited is None else self.unedited

    @cached_property
    def stem_index(self) -> dict[str, int]:
        return {stem: i for i, stem in enumerate(dict.fromkeys(entry.stem for entry in self.entries))}

    @cached_property
    def spellings(self) -> list[str]:
        """Of each form."""
        return [entry.written for entry in self.entries]

    @cached_property
    def form_stem(self) -> Ints:
        return np.array([self.stem_index[entry.stem] for entry in self.entries], np.int32)

    @cached_property
    def form_role(self) -> Ints:
        return np.array([entry.role for entry in self.entries], np.int8)

    @cached_property
    def stems(self) -> Ints:
        return self.form_stem[self.forms]

    @cached_property
    def roles(self) -> Ints:
        return self.form_role[self.forms]

    @cached_property
    def owners(self) -> Ints:
        """The document of each token."""
        return np.repeat(np.arange(len(self.languages), dtype=np.int32), np.diff(self.starts))

    @cached_property
    def in_title(self) -> Flags:
        ends = np.flatnonzero((self.form_stem == self.stem_index.get(TITLE_END, -1))[self.forms])
        lengths = np.column_stack([ends - self.starts[:-1], self.starts[1:] - ends]).ravel()
        return np.repeat(np.tile([True, False], len(ends)), lengths)

    @cached_property
    def spelling_weights(self) -> Ints:
        """How much each token says of its word's spelling. Titles and sentences open with capitals anyway."""
        telling = (np.roll(self.roles, 1) != Role.END) & ~self.in_title
        return np.where(telling, np.int8(_TELLING_USE), np.int8(1))

    @cached_property
    def word_counts(self) -> Ints:
        """Of each document."""
        return count_in_runs(self.roles > Role.PAUSE, self.starts)

    @cached_property
    def sentence_starts(self) -> Ints:
        """And where the last one ends."""
        return np.append(0, np.flatnonzero(self.roles == Role.END) + 1)

    @cached_property
    def ranked_languages(self) -> list[str]:
        """That of most documents first."""
        return [language for language, _ in Counter(self.languages).most_common()]

    def written_in(self, language: str) -> Flags:
        """The tokens of documents in this language."""
        return self.by_token(np.array(self.languages) == language)

    def forms_where(self, test: Callable[[str], object]) -> Flags:
        """Those whose spelling passes."""
        return np.fromiter(map(test, self.spellings), bool, len(self.entries))

    def tokens_where(self, test: Callable[[str], object]) -> Flags:
        return self.forms_where(test)[self.forms]

    def tokens_of(self, *roles: Role) -> Flags:
        return np.isin(self.form_role, roles)[self.forms]

    def sentences_with(self, tokens: Flags) -> Flags:
        """All tokens of the sentences that hold any of these."""
        starts = self.sentence_starts
        return np.repeat(np.logical_or.reduceat(tokens, starts[:-1]), np.diff(starts))

    def quoted_or_signed(self) -> Flags:
        """The tokens of the quotations and signatures in posts and mail."""
        marks, edges = self.find([OWN_WORDS_END]), np.zeros(len(self.forms), np.int8)
        edges[marks] += 1
        edges[self.starts[self.owners[marks] + 1] - 1] -= 1
        return np.cumsum(edges, dtype=np.int8) > 0

    def by_token(self, documents: Flags) -> Flags:
        """The tokens of these documents."""
        return np.repeat(documents, np.diff(self.starts))

    def find(self, stems: Sequence[str]) -> Ints:
        """Where these stems stand in a row."""
        if not stems or any(stem not in self.stem_index for stem in stems):
            return np.zeros(0, np.int64)
        places = np.flatnonzero(self.stems[: len(self.stems) - len(stems)] == self.stem_index[stems[0]])
        for offset, stem in enumerate(stems[1:], 1):
            places = places[self.stems[places + offset] == self.stem_index[stem]]
        return places

    def select(self, documents: Ints) -> "Stream":
        starts = np.concatenate([[0], np.cumsum(np.diff(self.starts)[documents])])
        spans = list(map(slice, self.starts[documents].tolist(), self.starts[documents + 1].tolist()))
        languages = tuple(self.languages[document] for document in documents)
        unedited = None if self.unedited is None else np.concatenate([self.unedited[s] for s in spans])
        forms = np.concatenate([self.forms[span] for span in spans])
        openings = tuple(self.openings[document] for document in documents)
        return Stream(forms, starts, self.entries, languages, openings, unedited)

    def without(self, tokens: Flags) -> "Stream":
        """Makes pauses of these tokens. Search still finds them, since it reads `written_forms`."""
        places = np.flatnonzero(tokens)
        return self.rewrite([(places, 1, Entry(PAUSE, PAUSE, Role.PAUSE))]) if len(places) else self

    def rewrite(self, changes: Sequence[tuple[Ints, int, Entry]]) -> "Stream":
        """For each (places, length, entry), make the `length` tokens at each place that one entry."""
        if not changes:
            return self
        forms, entries = self.forms.copy(), [*self.entries, Entry("", "", Role.STOP)]
        for places, length, entry in sorted(changes, key=lambda change: change[1]):
            forms[(places[:, None] + np.arange(1, length)).ravel()] = len(self.entries)
            forms[places] = len(entries)
            entries.append(entry)
        return replace(self, forms=forms, entries=tuple(entries), unedited=self.written_forms)
