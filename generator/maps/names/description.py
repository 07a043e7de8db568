"""Names, feature terms and typical documents for regions and their sub-regions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from generator.arrays import Floats, Ints, unit_rows, unit_sparse_rows
from generator.maps.labels import Groups, members
from generator.maps.names.choice import Cluster, Namer, first_free
from generator.maps.names.feature_terms import Candidates, candidates
from generator.maps.view import FEATURE_TERMS, SUBREGION_TERMS, TYPICAL_DOCUMENTS, Region
from generator.maps.warm_start import Names, Place, Tree, successors
from generator.steps import fold
from generator.text.corpus import Corpus

_TITLE_WORDS, _TITLE_CHARACTERS = 4, 30  # of a title that stands in for a name
_SMALLEST_HALF, _POWER_ITERATIONS = 4, 15
_STRAY_NAMES = ("regions.other", "regions.miscellaneous")


def describe_regions(
    corpus: Corpus,
    documents: Ints,
    vectors: Floats,
    groups: Groups,
    hidden: tuple[str, ...],
    *,
    by_documents: bool,
    earlier: Tree | None = None,
) -> tuple[Groups, list[Region]]:
    """Names the regions, and gives up the sub-regions that have no true name.

    Near copies must have been left out. `earlier` is about the same documents, and its names are kept for
    as long as they are true.
    """
    table = candidates(corpus, documents, corpus.terms_named(hidden), by_documents=by_documents)
    namer, former = Namer(table), _former_names(earlier, groups)
    for name in hidden:
        namer.reserve(name)
    rankings, shares = table.rank(members(groups.region, 1))
    elsewhere, named = shares.sum(axis=0) - shares, [j for j in range(len(rankings)) if j != groups.strays]
    wholes, parts = [], []
    for j in named:
        rows = rankings[j].rows
        wholes.append(_Draft(Cluster(table, rankings[j]), former.get((j, -1))))
        divided = (
            [rows[part] for part in members(groups.subregion[rows])] if groups.subregion[rows[0]] >= 0 else []
        )
        ranked = table.rank(divided, elsewhere[j])[0] if divided else []
        parts.append([_Draft(Cluster(table, each), former.get((j, k))) for k, each in enumerate(ranked)])
    for draft in chain(wholes, *parts):
        if (
            draft.former
            and fold(draft.former.keyword) not in namer.taken
            and draft.cluster.may_keep(draft.former.keyword)
        ):
            draft.keyword = namer.reserve(draft.former.keyword)
    found = namer.true_names([draft.cluster for draft in wholes], [draft.keyword for draft in wholes])
    for draft, name in zip(wholes, found, strict=True):
        draft.keyword = (
            name or namer.take_first(draft.stand_ins()) or namer.reserve(first_free((), namer.taken))
        )
    for draft in wholes:
        draft.take_alias(namer)
    subregion = np.full(len(documents), -1)
    for i, j in enumerate(named):
        parts[i] = _named_parts(namer, parts[i], vectors, elsewhere[j])
        for k, part in enumerate(parts[i]):
            subregion[part.cluster.ranking.rows] = k
    for draft in chain(*parts):
        draft.take_alias(namer)
    regions = [
        replace(
            whole.region(namer, vectors, FEATURE_TERMS),
            subregions=tuple(part.region(namer, vectors, SUBREGION_TERMS) for part in own),
            by_query=terms_by_query(table, documents, rankings[j].rows, elsewhere[j]),
        )
        for j, whole, own in zip(named, wholes, parts, strict=True)
    ]
    if groups.strays >= 0:  # They have no words in common to be named by.
        rows, keyword = (
            rankings[groups.strays].rows,
            first_free(map(corpus.interface.say, _STRAY_NAMES), namer.taken),
        )
        typical = typical_documents(documents[rows], vectors[rows])
        regions.insert(groups.strays, Region(keyword, typical=typical, coverage=0, mixed=True))
    return replace(groups, subregion=subregion), regions


def _former_names(earlier: Tree | None, groups: Groups) -> Mapping[Place, Names]:
    if not earlier:
        return {}
    names = {
        place: earlier.names[region] if part < 0 else Names(earlier.names[region].of(part))
        for place, (region, part) in successors(earlier.groups, groups).items()
        if region != earlier.groups.strays
    }
    return {place: own for place, own in names.items() if own.keyword}


@dataclass
class _Draft:
    """A cluster while it is being named. Its companion is chosen last, when all keywords are known."""

    cluster: Cluster
    former: Names | None = None
    keyword: str = ""
    aliases: tuple[str, ...] = ()

    def stand_ins(self) -> Iterator[str]:
        """A region without a true name still needs a keyword, by which steps address it."""
        cluster, corpus = self.cluster, self.cluster.table.corpus
        if self.former and cluster.coverage(self.former.keyword):
            yield self.former.keyword
        yield from cluster.terms()
        # Numbers would make a title the twin of others in its series.
        words = [
            w for w in corpus.documents[cluster.documents[0]].title.split() if not any(map(str.isdigit, w))
        ]
        if words and corpus.titles_may_name:
            yield " ".join(words[:_TITLE_WORDS])[:_TITLE_CHARACTERS].strip()

    def take_alias(self, namer: Namer) -> None:
        """Steps may also address it by its fittest term, so that they do not depend on the sentence model."""
        term = next(self.cluster.terms(), self.keyword)
        if fold(term) not in namer.taken | namer.aliases:
            namer.aliases.add(fold(term))
            self.aliases = (term,)

    def region(self, namer: Namer, vectors: Floats, terms: int) -> Region:
        cluster, keyword, former = self.cluster, self.keyword, self.former
        companion = namer.companion(cluster, keyword)
        if (
            former
            and former.keyword == keyword
            and namer.is_free(former.companion)
            and cluster.coverage(former.companion)
        ):
            companion = former.companion
        return Region(
            keyword,
            companion,
            cluster.table.feature_terms(cluster.ranking, terms, keyword),
            typical_documents(cluster.documents, vectors[cluster.ranking.rows]),
            aliases=self.aliases,
            coverage=cluster.coverage(keyword),
            mixed=not cluster.is_true(keyword),
        )


def _named_parts(namer: Namer, parts: list[_Draft], vectors: Floats, elsewhere: Floats) -> list[_Draft]:
    """A region's sub-regions, each with a true name.

    One without a true name is first halved, in case it holds two topics. Failing that, its documents join
    the sub-regions that they are most like.
    """
    table, may_halve = namer.table, True
    clusters, kept = [part.cluster for part in parts], [part.keyword for part in parts]
    while len(clusters) > 1:
        names = namer.copy().true_names(clusters, kept)
        if all(names):
            return [
                _Draft(cluster, None, namer.reserve(name))
                for cluster, name in zip(clusters, names, strict=True)
            ]
        rows, nameless = (
            [each.ranking.rows for each in clusters],
            [i for i, name in enumerate(names) if not name],
        )
        large = [i for i in nameless if may_halve and len(rows[i]) >= 2 * _SMALLEST_HALF]
        for i in large:
            rows[i], other = _halves(table, rows[i])
            rows.append(other)
            kept.append("")
        if not large:
            going = min(nameless, key=lambda i: len(rows[i]))
            del kept[going]
            rows = _shared_out(rows.pop(going), rows, vectors)
        clusters, may_halve = [Cluster(table, ranking) for ranking in table.rank(rows, elsewhere)[0]], False
        kept = [
            name if name and each.may_keep(name) else "" for name, each in zip(kept, clusters, strict=True)
        ]
    return []


def _halves(table: Candidates, rows: Ints) -> tuple[Ints, Ints]:
    """Divides documents along the first principal component of their terms, found by power iteration."""
    terms = table.counts[rows]
    terms.data *= np.log(len(table.corpus.documents) / table.corpus.spread[table.terms[terms.indices]])
    terms, along = unit_sparse_rows(terms), np.random.default_rng(0).normal(size=len(rows))
    transposed = terms.T
    for _ in range(_POWER_ITERATIONS):
        along -= along.mean()
        along = terms @ (transposed @ (along / (abs(along).max() + 1e-12)))
    cut = np.clip(np.count_nonzero(along < along.mean()), _SMALLEST_HALF, len(rows) - _SMALLEST_HALF)
    order = np.argsort(along, kind="stable")
    return np.sort(rows[order[:cut]]), np.sort(rows[order[cut:]])


def _shared_out(going: Ints, parts: list[Ints], vectors: Floats) -> list[Ints]:
    centres = unit_rows(np.array([vectors[rows].mean(axis=0) for rows in parts]))
    nearest = (vectors[going] @ centres.T).argmax(axis=1)
    return [np.union1d(rows, going[nearest == i]) for i, rows in enumerate(parts)]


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
