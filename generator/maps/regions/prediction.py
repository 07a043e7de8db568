"""Sorts texts that are not on a map into its regions, or finds that they fit none."""

import numpy as np

from generator.arrays import Flags, Floats, Ints, Sparse, unit_rows
from generator.maps.labels import Groups, members, one_hot
from generator.maps.regions.classifier import Ridge, chances_of, sample_of
from generator.maps.regions.features import Features
from generator.maps.view import View
from generator.text.unseen import Unseen
from generator.text.weights import saturated_tfidf

# Found regions have ragged borders, which a new text should not follow. So the fit is a smooth one.
_PENALTY = 8.0
_LEARNT_FROM = 20_000  # documents
_LEAST_SCORE = 0.02
_ODD_ONES = 0.01  # the share of the map's own documents that would fit nowhere
_FIT_BY_WORDS = 0.05, 0.15  # bounds of the least fit, which is 1 for a usual document
_FIT_BY_MEANING = 0.5  # of the cosine between a usual document and its nearest
_WORDS_BESIDE_MEANING = 0.25  # the share of that cosine that a text loses if none of its words is known
_NEIGHBOURS, _TEXTS_A_BLOCK = 2000, 2000
_NO_TERMS = np.zeros(0, int)


class Predictor:
    """Learns a view's regions once. Each text is then sorted by itself, whatever others come with it.

    `share` is that of meaning in a similarity. A text that is most like the `removed` documents, such as
    those of a deleted topic, gets no region.
    """

    def __init__(self, view: View, removed: Ints, share: float) -> None:
        corpus, self._share, self._nowhere = view.corpus, share, len(view.regions)
        self._given = np.flatnonzero([region.basis == "given" for region in view.regions])
        documents = np.append(view.documents, removed)
        groups = Groups(
            np.append(view.document_region, np.full(len(removed), self._nowhere)),
            np.append(view.document_subregion, np.full(len(removed), -1)),
        )
        # Phrases are left out, since which ones exist depends on all the texts that are read together.
        self._counts = corpus.counts[documents][:, : len(corpus.stream.stem_index)]
        self._spread = np.bincount(self._counts.indices, minlength=self._counts.shape[1])
        is_usable = corpus.originals(documents) == np.arange(len(documents))
        usable = np.flatnonzero(is_usable & corpus.is_embedded[documents] if share else is_usable)
        rows = usable[sample_of(groups.region[usable], _LEARNT_FROM)]
        groups, counts = groups.take(rows), self._counts[rows]
        vectors = corpus.embeddings[documents[rows]] if share and corpus.embeddings is not None else None
        self._centre = 0 if vectors is None else vectors.mean(axis=0)

        _, first, leaf = np.unique(groups.leaves, return_index=True, return_inverse=True)
        self._leaves, features = groups.take(first), self._features(counts, vectors)
        ridge = Ridge(features, np.arange(len(rows)), _PENALTY)
        weights, by_leaf = ridge.iterated(np.eye(len(first), dtype=np.float32)[leaf])
        self._by_term, self._by_meaning = features.terms.T @ weights, features.meaning.T @ weights

        # A smooth fit gives small regions low scores. Making up for half of that sorts best.
        own = (by_leaf @ one_hot(self._leaves.region))[np.arange(len(rows)), groups.region]
        usual = np.array([np.median(own[held]) if len(held) else 1 for held in members(groups.region)])
        self._usual = np.sqrt(np.maximum(usual, _LEAST_SCORE) * max(float(np.median(own)), _LEAST_SCORE))

        # A document's own use of a word does not make that word known.
        known = self._known_share(counts, 0, holders=2)
        self._usual_known = float(np.median(known))
        if vectors is None:
            fits = self._fit_by_words(self._odds(by_leaf), known)
            self._least_fit = float(np.clip(np.quantile(fits, _ODD_ONES), *_FIT_BY_WORDS))
        else:
            chosen = sample_of(groups.region, _NEIGHBOURS)
            self._neighbours = vectors[chosen]
            self._least_fit = self._least_fit_by_meaning(known[chosen])

    def _least_fit_by_meaning(self, known: Floats) -> float:
        cosines = self._neighbours @ self._neighbours.T
        by_chance = cosines.mean()  # Some models find all texts alike.
        np.fill_diagonal(cosines, 0)
        at_most = max(by_chance, _FIT_BY_MEANING * np.median(cosines.max(axis=1)))
        return float(min(np.quantile(self._fit_by_meaning(cosines, known), _ODD_ONES), at_most))

    def __call__(self, texts: Unseen, claims: Flags, is_hidden: Flags) -> tuple[Groups, Floats]:
        """Gives each text's place and confidence. Where none fits, they are -1 and 0.

        `claims` is texts × regions: whether the text says one of that topic's words.
        """
        features = self._features(texts.counts, texts.embeddings)
        by_leaf = (1 - self._share) * (features.terms @ self._by_term)
        by_leaf += self._share * (features.meaning @ self._by_meaning)
        odds, known = self._odds(by_leaf), self._known_share(texts.counts, texts.strange, holders=1)
        if texts.embeddings is None:
            fit = self._fit_by_words(odds, known)
        else:
            blocks = (slice(at, at + _TEXTS_A_BLOCK) for at in range(0, len(known), _TEXTS_A_BLOCK))
            cosines = ((texts.embeddings[rows] @ self._neighbours.T, known[rows]) for rows in blocks)
            fit = np.concatenate([self._fit_by_meaning(*block) for block in cosines])
        region, has_words = odds.argmax(axis=1), texts.stream.word_counts > 0
        fits = (fit >= self._least_fit) & (region != self._nowhere) & (odds.max(axis=1) > 0) & has_words
        # As on the map, a topic's word takes a text from a found region, but not from another topic.
        is_claimed = claims.any(axis=1) & ~(fits & np.isin(region, self._given))
        claiming = np.where(claims, odds[:, : self._nowhere], -np.inf).argmax(axis=1)
        region, fits = np.where(is_claimed, claiming, region), (fits | is_claimed) & ~is_hidden
        leaf = np.where(self._leaves.region == region[:, None], by_leaf, -np.inf).argmax(axis=1)
        places = Groups(np.where(fits, region, -1), np.where(fits, self._leaves.subregion[leaf], -1))
        return places, np.where(fits, chances_of(odds)[np.arange(len(region)), region], 0)

    def _features(self, counts: Sparse, vectors: Floats | None) -> Features:
        meaning = (
            np.zeros((counts.shape[0], 0), np.float32)
            if vectors is None
            else unit_rows(vectors - self._centre)
        )
        return Features(saturated_tfidf(counts, _NO_TERMS, self._counts), meaning, self._share)

    def _odds(self, by_leaf: Floats) -> Floats:
        return np.asarray(by_leaf @ one_hot(self._leaves.region) / self._usual)

    def _known_share(self, counts: Sparse, strange: Floats | int, holders: int) -> Floats:
        """The share of each text's words that at least so many documents hold. Masked words do not count."""
        words = counts.sign()
        return np.asarray(
            words @ (self._spread >= holders) / np.maximum(words @ (self._spread > 0) + strange, 1)
        )

    def _familiarity(self, known: Floats) -> Floats:
        return np.minimum(known / self._usual_known, 1) if self._usual_known else np.ones(len(known))

    def _fit_by_words(self, odds: Floats, known: Floats) -> Floats:
        """One known word among many strange ones gives a high score, since those have no weight."""
        return np.asarray(odds.max(axis=1) * self._familiarity(known) ** 2)

    def _fit_by_meaning(self, cosines: Floats, known: Floats) -> Floats:
        return np.asarray(cosines.max(axis=1) * (1 - _WORDS_BESIDE_MEANING * (1 - self._familiarity(known))))
