"""With a sentence model: which of its fittest terms say what a cluster is about.

A name is apt if the cluster's documents are nearer to it in meaning than to the names beside it. Each cluster
in turn takes the keyword and companion that raise that share most, less a cost for the fitness given up.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from generator.arrays import Floats, Ints
from generator.maps.regions.name_choice import Fitness
from generator.maps.warm_start import positions
from generator.text.corpus import NameEmbeddings

_FEWEST_DOCUMENTS, _MOST_DOCUMENTS = 40, 500  # embedded ones, in all the clusters
_TERMS = 20
_KEYWORD_WEIGHT = 1.2  # in the pair's meaning, beside 1 for the companion
_FITNESS_COST = 0.02  # for a keyword that is e times less fit; half of it for a companion
_PHRASE_BONUS = 1.0  # in those steps: the map shows the keyword alone, and a bare word says less
_TEMPERATURE = 0.04  # of cosines
_ROUNDS = 2


@dataclass(frozen=True, eq=False)
class _Options:
    """One cluster's possible names."""

    pairs: list[tuple[int, ...]]  # columns: a keyword, and mostly a companion
    fitness: Floats
    appeal: Floats  # documents × pairs


def apt_names(fits: Sequence[Fitness], documents: Ints) -> list[tuple[int, ...]]:
    """For each of these neighbouring clusters, the columns to try first as its keyword and its companion."""
    corpus, none = fits[0].table.corpus, [tuple[int, ...]()] * len(fits)
    if corpus.embeddings is None or corpus.name_embeddings is None or len(fits) < 2:
        return none
    members = documents[np.concatenate([fit.ranking.rows for fit in fits])]
    cluster = np.repeat(np.arange(len(fits)), [len(fit.ranking.rows) for fit in fits])
    read = np.flatnonzero(corpus.is_embedded[members])
    if len(read) < _FEWEST_DOCUMENTS:
        return none
    read = read[:: len(read) // _MOST_DOCUMENTS + 1]
    meanings = corpus.embeddings[members[read]]
    options = [_options(fit, corpus.name_embeddings, meanings) for fit in fits]
    return [own.pairs[choice] for own, choice in zip(options, _choices(options, cluster[read]), strict=True)]


def _options(fit: Fitness, names: NameEmbeddings, meanings: Floats) -> _Options:
    """A cluster without embedded terms keeps its own names, which then draw no document."""
    wordings = fit.wordings(_TERMS)
    columns, places = np.array(list(wordings), int), np.array(list(wordings.values()), int)
    rows, is_embedded = positions(names.terms, fit.table.terms[columns])
    columns, places, vectors = columns[is_embedded], places[is_embedded], names.vectors[rows[is_embedded]]
    first, second = np.nonzero(fit.may_pair(columns.tolist()))
    if not len(first):
        return _Options([()], np.zeros(1), np.full((len(meanings), 1), 1e-9))
    cosines = meanings @ vectors.T
    lengths = np.sqrt(_KEYWORD_WEIGHT**2 + 1 + 2 * _KEYWORD_WEIGHT * (vectors @ vectors.T)[first, second])
    nearness = (_KEYWORD_WEIGHT * cosines[:, first] + cosines[:, second]) / lengths
    fitness = np.log(fit.as_keyword[places[first]]) + np.log(fit.as_companion[places[second]]) / 2
    fitness += _PHRASE_BONUS * fit.table.is_phrase[columns[first]]
    pairs = list(map(tuple, np.column_stack([columns[first], columns[second]]).tolist()))
    return _Options(pairs, fitness, np.exp(nearness / _TEMPERATURE))


def _choices(options: Sequence[_Options], cluster: Ints) -> list[int]:
    choices = [int(own.fitness.argmax()) for own in options]
    appeal = np.column_stack([own.appeal[:, choice] for own, choice in zip(options, choices, strict=True)])
    for j, own in [*enumerate(options)] * _ROUNDS:
        inside, others = cluster == j, np.delete(appeal, j, axis=1).sum(axis=1, keepdims=True)
        of_own_name = np.where(inside[:, None], own.appeal, appeal[np.arange(len(cluster)), cluster, None])
        reached = (of_own_name / (others + own.appeal)).sum(axis=0) / max(inside.sum(), 1)
        choices[j] = int((reached + _FITNESS_COST * own.fitness).argmax())
        appeal[:, j] = own.appeal[:, choices[j]]
    return choices
