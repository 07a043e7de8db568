"""Feature terms: G(w, j) of Yasukawa and Yamada, and lists of terms that do not repeat themselves."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from generator.arrays import Floats, Ints, Sparse, keep_columns, row_of_entries, row_places
from generator.text.corpus import Corpus
from generator.text.weights import saturated

_MOST_CANDIDATES = 30_000
_RANKED = 40
_PHRASE_BONUS = 1.5
_TITLE_BONUS = 1.5
_SAID_IN_FULL = 0.55
_PHRASES_WITHIN = 10
_SATURATION, _LENGTH_EFFECT = 1.5, 0.5
_LONE_DOUBT = 0.99
_ENOUGH_TO_SHARE = 20
_BACKGROUND = 2


def g(shares: Floats, others: Floats | float = 0.0) -> Floats:
    """G(w, j) = F_j(w) · F_j(w) / Σ_i F_i(w), for a row of F_j each; `others` adds clusters to the sum."""
    scores: Floats = shares * shares / (shares.sum(axis=0) + others + 1e-12)
    return scores


@dataclass(frozen=True, eq=False)
class Candidates:
    """The terms that could describe some documents."""

    corpus: Corpus
    terms: Ints
    counts: Sparse  # documents × these terms
    merit: Floats  # as a name
    background: Floats  # F(w) in the whole corpus
    by_documents: bool

    def shares(self, clusters: list[Ints]) -> tuple[Floats, Floats]:
        """F_j(w) for each cluster of rows, and a factor that all but rules out a word from one document."""
        shape = (len(clusters), len(self.terms))
        shares, trust = np.empty(shape, np.float32), np.empty(shape, np.float32)
        for j, rows in enumerate(clusters):
            entries = row_places(self.counts.indptr, rows)
            columns = self.counts.indices[entries]
            uses = np.bincount(columns, self.counts.data[entries], shape[1])
            shares[j] = uses / max(len(rows) if self.by_documents else uses.sum(), 1)
            trust[j] = (1 - _LONE_DOUBT / np.maximum(np.bincount(columns, minlength=shape[1]), 1)) ** 2
        return shares, trust * self.merit

    def ranked(self, scores: Floats) -> list[int]:
        """The best columns, best first."""
        present = np.flatnonzero(scores > 0)
        if len(present) > _RANKED:
            present = np.sort(present[np.argpartition(-scores[present], _RANKED)[:_RANKED]])
        best: list[int] = present[np.argsort(-scores[present], kind="stable")].tolist()
        return best

    def name(self, column: int) -> str:
        return str(self.corpus.names[self.terms[column]])

    def in_full(self, columns: list[int], shares: Floats) -> list[int]:
        """Lead with a phrase in place of the first word, where most of its documents here say the phrase."""
        if columns:
            word, least = set(self._stems(columns[0])), _SAID_IN_FULL * shares[columns[0]]
            for column in columns[1:_PHRASES_WITHIN]:
                if shares[column] >= least and word < set(self._stems(column)):
                    return [column, *columns]
        return columns

    def _stems(self, column: int) -> tuple[int, ...]:
        return self.corpus.stems_of(int(self.terms[column]))

    def distinct(self, columns: Iterable[int]) -> Iterator[int]:
        """Without those that share a word with an earlier one, as "Blair" does after "Tony Blair"."""
        seen: set[int] = set()
        for column in columns:
            stems = self._stems(column)
            if seen.isdisjoint(stems):
                seen.update(stems)
                yield column


def candidates(corpus: Corpus, documents: Ints, hidden: Ints, *, by_documents: bool) -> Candidates:
    counts = corpus.counts[documents]
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    merit = corpus.merit * np.where(corpus.is_phrase, _PHRASE_BONUS, 1)
    merit[hidden] = 0
    worth = spread * merit
    # Few documents may share no word at all, and must still get a name.
    terms = np.flatnonzero((worth > 0) & (spread >= (2 if len(documents) >= _ENOUGH_TO_SHARE else 1)))
    if len(terms) > _MOST_CANDIDATES:
        terms = np.sort(terms[np.argsort(-worth[terms], kind="stable")[:_MOST_CANDIDATES]])
    counts = keep_columns(counts, terms)
    background = np.zeros(len(terms))
    if by_documents:
        # A document counts about once: more where it dwells on the word, and most where that is in its title.
        length = corpus.lengths[documents] / corpus.lengths.mean()
        counts.data = (1 + _SATURATION) * saturated(
            counts.data, length[row_of_entries(counts)], _SATURATION, _LENGTH_EFFECT
        )
        counts = counts + _TITLE_BONUS * keep_columns(corpus.titles[documents], terms)
        background = _BACKGROUND * corpus.spread[terms] / len(corpus.documents)
    return Candidates(corpus, terms, counts, merit[terms].astype(np.float32), background, by_documents)
