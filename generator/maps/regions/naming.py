"""Names, feature terms and typical documents for regions and their sub-regions."""

from dataclasses import replace

import numpy as np

from generator.arrays import Floats, Ints
from generator.maps.labels import Groups, members
from generator.maps.regions.feature_terms import Candidates, Ranking, candidates
from generator.maps.regions.name_choice import Fitness, Namer, first_free
from generator.maps.view import FEATURE_TERMS, SUBREGION_TERMS, TYPICAL_DOCUMENTS, Region
from generator.text.corpus import Corpus

_TITLE_WORDS, _TITLE_CHARACTERS = 4, 30  # of a title that stands in for a name
_DATE_LENGTHS = (len("YYYY"), len("YYYY-MM"))


def describe_regions(
    corpus: Corpus,
    documents: Ints,
    vectors: Floats,
    groups: Groups,
    hidden: tuple[str, ...],
    *,
    by_documents: bool,
) -> list[Region]:
    """`documents`, `vectors` and `groups` leave near copies out."""
    table = candidates(corpus, documents, corpus.terms_named(hidden), by_documents=by_documents)
    namer = Namer(table)
    for name in hidden:
        namer.reserve(name)
    clusters = members(groups.region, 1)
    rankings, shares = table.rank(clusters, table.background)
    regions = _describe(namer, rankings, documents, vectors, FEATURE_TERMS)
    everywhere = shares.sum(axis=0) + table.background
    for j, rows in enumerate(clusters):
        elsewhere = everywhere - shares[j]
        if groups.subregion[rows[0]] >= 0:
            parts, _ = table.rank([rows[part] for part in members(groups.subregion[rows], 1)], elsewhere)
            subregions = _describe(namer, parts, documents, vectors, SUBREGION_TERMS)
            regions[j] = replace(regions[j], subregions=tuple(subregions))
        regions[j] = replace(regions[j], by_query=terms_by_query(table, documents, rows, elsewhere))
    return regions


def _describe(
    namer: Namer, rankings: list[Ranking], documents: Ints, vectors: Floats, terms: int
) -> list[Region]:
    """Clusters that lie side by side. Where two want one name, it goes to the one that it fits best."""
    table = namer.table
    fits = [Fitness(table, ranking) for ranking in rankings]
    order = sorted(range(len(fits)), key=lambda j: -fits[j].as_keyword.max(initial=0))
    keywords = {j: namer.keyword(fits[j]) for j in order}
    regions = {}
    for j, keyword in keywords.items():
        typical = typical_documents(documents[rankings[j].rows], vectors[rankings[j].rows])
        if keyword is None:
            name, companion, first = (
                _name_without_terms(namer, documents[rankings[j].rows], typical),
                None,
                [],
            )
        else:
            name, companion, first = table.name(keyword), namer.companion(fits[j], keyword), [keyword]
        listed = table.feature_terms(rankings[j], terms, first)
        regions[j] = Region(name, "" if companion is None else table.name(companion), listed, typical)
    return [regions[j] for j in range(len(rankings))]


def _name_without_terms(namer: Namer, documents: Ints, typical: tuple[int, ...]) -> str:
    """A title, less the numbers that would make it a twin of others in its series; or else the dates."""
    corpus = namer.table.corpus
    words = [word for word in corpus.documents[typical[0]].title.split() if not any(map(str.isdigit, word))]
    title = " ".join(words[:_TITLE_WORDS])[:_TITLE_CHARACTERS].strip()
    dates = sorted(filter(None, (corpus.documents[document].date for document in documents)))
    spans = [
        "–".join(dict.fromkeys(date[:length] for date in dates[:1] + dates[-1:])) for length in _DATE_LENGTHS
    ]
    return namer.reserve(
        first_free(filter(None, [title, *spans] if corpus.titles_may_name else []), namer.taken)
    )


def typical_documents(documents: Ints, vectors: Floats) -> tuple[int, ...]:
    """Those nearest in direction to their mean."""
    closeness = vectors @ vectors.sum(axis=0) / (np.linalg.norm(vectors, axis=1) + 1e-12)
    return tuple(documents[np.argsort(-closeness, kind="stable")[:TYPICAL_DOCUMENTS]].tolist())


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
    queries = sorted(parts, key=lambda query: (-len(parts[query]), query))
    rankings, _ = (
        table.rank([np.array(parts[query]) for query in queries], elsewhere) if parts else ([], None)
    )
    return tuple(
        (query, table.feature_terms(ranking, SUBREGION_TERMS))
        for query, ranking in zip(queries, rankings, strict=True)
    )
