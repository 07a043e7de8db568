"""Names, feature terms and typical documents for regions and their sub-regions."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from generator.arrays import Floats, Ints
from generator.maps.labels import Groups, members
from generator.maps.names.choice import Fitness, Namer, first_free
from generator.maps.names.feature_terms import Candidates, Ranking, candidates
from generator.maps.view import FEATURE_TERMS, SUBREGION_TERMS, TYPICAL_DOCUMENTS, Region
from generator.text.corpus import Corpus

_TITLE_WORDS, _TITLE_CHARACTERS = 4, 30  # of a title that stands in for a name


def describe_regions(
    corpus: Corpus,
    documents: Ints,
    vectors: Floats,
    groups: Groups,
    hidden: tuple[str, ...],
    *,
    by_documents: bool,
) -> list[Region]:
    """`documents`, `vectors` and `groups` leave near copies out.

    A region has no sub-regions where its terms cannot tell them apart.
    """
    table = candidates(corpus, documents, corpus.terms_named(hidden), by_documents=by_documents)
    namer = Namer(table)
    for name in hidden:
        namer.reserve(name)
    clusters = members(groups.region, 1)
    rankings, shares = table.rank(clusters, table.background)
    describe = partial(_describe, namer, documents, vectors)
    regions = [describe(choice, FEATURE_TERMS) for choice in _choose_keywords(namer, documents, rankings)]
    everywhere = shares.sum(axis=0) + table.background
    for j, rows in enumerate(clusters):
        elsewhere = everywhere - shares[j]
        if groups.subregion[rows[0]] >= 0:
            parts, _ = table.rank([rows[part] for part in members(groups.subregion[rows], 1)], elsewhere)
            choices = _choose_keywords(namer, documents, parts)
            if all(choice.keyword is not None for choice in choices):
                subregions = tuple(describe(choice, SUBREGION_TERMS) for choice in choices)
                regions[j] = replace(regions[j], subregions=subregions)
        regions[j] = replace(regions[j], by_query=terms_by_query(table, documents, rows, elsewhere))
    return regions


class _Choice(NamedTuple):
    fitness: Fitness
    keyword: int | None


def _choose_keywords(namer: Namer, documents: Ints, rankings: list[Ranking]) -> list[_Choice]:
    """For clusters that lie side by side. Where two want one name, it goes to the one that it fits best."""
    fits = [Fitness(namer.table, ranking) for ranking in rankings]
    in_turn = sorted(fits, key=lambda fit: -fit.as_keyword.max(initial=0))
    keywords = {fit: namer.keyword(fit) for fit in in_turn}
    return [_Choice(fit, keywords[fit]) for fit in fits]


def _describe(namer: Namer, documents: Ints, vectors: Floats, choice: _Choice, terms: int) -> Region:
    fitness, keyword = choice
    table, ranking = namer.table, fitness.ranking
    typical = typical_documents(documents[ranking.rows], vectors[ranking.rows])
    if keyword is None:
        return Region(_name_by_title(namer, typical[0]), "", table.feature_terms(ranking, terms), typical)
    second = namer.companion(fitness, keyword)
    companion = "" if second is None else table.name(second)
    return Region(table.name(keyword), companion, table.feature_terms(ranking, terms, [keyword]), typical)


def _name_by_title(namer: Namer, document: int) -> str:
    """Without the numbers that would make it a twin of others in its series."""
    corpus = namer.table.corpus
    words = [word for word in corpus.documents[document].title.split() if not any(map(str.isdigit, word))]
    title = " ".join(words[:_TITLE_WORDS])[:_TITLE_CHARACTERS].strip()
    return namer.reserve(first_free([title] if title and corpus.titles_may_name else [], namer.taken))


def closeness_to_mean(vectors: Floats, weights: Floats | None = None) -> Floats:
    """In direction."""
    mean = vectors.sum(axis=0) if weights is None else weights @ vectors
    return np.asarray(vectors @ mean / (np.linalg.norm(vectors, axis=1) + 1e-12))


def typical_documents(documents: Ints, vectors: Floats) -> tuple[int, ...]:
    return tuple(
        documents[np.argsort(-closeness_to_mean(vectors), kind="stable")[:TYPICAL_DOCUMENTS]].tolist()
    )


def terms_by_query(
    table: Candidates, documents: Ints, rows: Ints, elsewhere: Floats
) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Split a region by the queries that found its documents, and rank each part's terms."""
    if len(table.corpus.queries) < 2:
        return ()
    parts: dict[str, list[int]] = {}
    for row, document in zip(rows.tolist(), documents[rows].tolist(), strict=True):
        for query in table.corpus.documents[document].queries:
            parts.setdefault(query, []).append(row)
    if not parts:
        return ()
    queries = sorted(parts, key=lambda query: (-len(parts[query]), query))
    rankings, _ = table.rank([np.array(parts[query]) for query in queries], elsewhere)
    return tuple(
        (query, table.feature_terms(ranking, SUBREGION_TERMS))
        for query, ranking in zip(queries, rankings, strict=True)
    )
