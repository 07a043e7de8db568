"""`text.mask`: keeps the values of some facets from shaping the map."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

import numpy as np
from scipy import sparse

from generator.arrays import Flags, Floats, Ints, Sparse, best_in_rows, distinct, unit_sparse_rows
from generator.documents import Document
from generator.errors import UsageError
from generator.text.tokens import Role
from generator.text.tokens.stream import Stream

_PRIOR_DOCUMENTS = 2  # The mean of a very small group is mostly its documents' own subject.
_SHIFTED_TERMS = 100
_OWN_WORD = 0.8  # of the documents that hold a word, the share that must have the value
_REPEATED = 0.5
_DOMINANT = 0.7  # Where so many pairs of documents share a value, any regions seem to repeat the facet.
_FEWEST_PAIRS = 100
_SPACED_LETTER = r"[A-Za-zÀ-\u052f]"  # Latin, Greek or Cyrillic

Readings = Callable[[str], list[tuple[str, ...]]]  # the stems of a phrase, as each language would split it


@dataclass(frozen=True, eq=False)
class Mask:
    groups: tuple[Sparse, ...]  # for each masked facet, documents × values
    tokens: Flags  # those that spell a value
    patterns: Mapping[int, set[str]]  # by document, what matches those tokens in its text
    spellings: frozenset[tuple[str, ...]]  # the stems of each value
    readings: Readings

    def is_value(self, name: str) -> bool:
        return not self.spellings.isdisjoint(self.readings(name))

    def without_values(self, text: str, document: int) -> str:
        if document not in self.patterns:
            return text
        longest_first = "|".join(sorted(self.patterns[document], key=lambda each: (-len(each), each)))
        return re.sub(rf"#?(?:{longest_first})", " ", text.replace("’", "'"))


def _values_of(document: Document, facet: str) -> tuple[str, ...]:
    """Beside the source's facets, there are those that the page adds: `site`, `query` and `date`."""
    if facet in document.facets:
        return tuple(filter(None, document.facets[facet]))
    if facet == "site" and "://" in document.url:
        try:
            return tuple(filter(None, [(urlsplit(document.url).hostname or "").removeprefix("www.")]))
        except ValueError:
            return ()
    if facet == "date" and document.date:
        return (document.date[: len("YYYY")],)
    return document.queries if facet == "query" else ()


def _facets_of(documents: Sequence[Document], built_in: Iterable[str]) -> list[str]:
    names = sorted({*built_in, *(name for document in documents for name in document.facets)})
    return [name for name in names if any(_values_of(document, name) for document in documents)]


def facets_named(wanted: Sequence[str], documents: Sequence[Document], *, has_query: bool) -> list[str]:
    """Gives the facets as the documents spell them, since the name of a column may be in any letter case."""
    if not wanted:
        return []
    known = [*_facets_of(documents, ("site", "date", "query")), *["query"] * has_query]
    for name in wanted:
        if name.casefold() not in map(str.casefold, known):
            others = f"there are {', '.join(map(repr, dict.fromkeys(known)))}" if known else "they have none"
            raise UsageError(
                f"text.mask: no document has the facet {name!r} ({others}); "
                "a column or a key becomes one under `facets` in [source]"
            )
    return sorted({name for name in known if name.casefold() in map(str.casefold, wanted)})


def _groups_of(documents: Sequence[Document], facet: str) -> tuple[list[str], Sparse]:
    """Gives the values, and documents × values: 1 where a document has the value."""
    numbers: dict[str, int] = {}
    rows = [{numbers.setdefault(v, len(numbers)) for v in _values_of(each, facet)} for each in documents]
    columns = np.array([number for row in rows for number in sorted(row)], np.int32)
    entries = np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, rows)])
    return list(numbers), sparse.csr_array(entries, (len(documents), len(numbers)))


def mask_of(documents: Sequence[Document], facets: Sequence[str], stream: Stream, readings: Readings) -> Mask:
    """A value is also spelt without its spaces, and by any of its words that few other documents say."""
    tables, index = [_groups_of(documents, facet) for facet in facets], stream.stem_index
    spellings: set[tuple[str, ...]] = set()
    tokens = np.zeros(len(stream.forms), bool)
    for values, groups in tables:
        parts: set[tuple[int, int]] = set()
        for number, value in enumerate(values):
            for stems in (*readings(value), *readings("".join(value.split()))):
                spellings |= {stems, (" ".join(stems),)}  # The spec's synonyms make one token of a phrase.
                parts |= {(index[stem], number) for stem in stems if stem in index}
        tokens |= np.isin(stream.stems, _own_words(stream, groups, parts))
    tokens[_places_of(stream, spellings)] = True
    groups_of_each = tuple(groups for _, groups in tables)
    return Mask(groups_of_each, tokens, _patterns(stream, tokens), frozenset(spellings), readings)


def _places_of(stream: Stream, phrases: Iterable[tuple[str, ...]]) -> Ints:
    """Finds all tokens of these phrases, with one pass for each length, since there may be thousands."""
    by_length: dict[int, set[tuple[int, ...]]] = defaultdict(set)
    for stems in phrases:
        by_length[len(stems)].add(tuple(stream.stem_index.get(stem, -1) for stem in stems))
    found = [np.zeros(0, np.int64)]
    for length, wanted in by_length.items():
        starts = np.flatnonzero(np.isin(stream.stems[:-length], [stems[0] for stems in wanted]))
        runs = starts[:, None] + np.arange(length)
        runs = runs[np.array([tuple(run) in wanted for run in stream.stems[runs].tolist()], bool)]
        # A value such as "no" or "5" is no term, and the sentences that have it need it.
        found.append(runs[(stream.roles[runs] >= Role.PLAIN).any(axis=1)].ravel())
    return np.concatenate(found)


def _own_words(stream: Stream, groups: Sparse, parts: set[tuple[int, int]]) -> Ints:
    """Of these pairs of a stem and a value, gives the stems that stand mostly in that value's documents."""
    stems, values = np.array(sorted(parts), int).reshape(-1, 2).T
    places = np.flatnonzero(np.isin(stream.stems, stems) & (stream.roles >= Role.PLAIN))
    cells = stream.stems[places], stream.owners[places]
    holders = sparse.csr_array(
        (np.ones(len(places)), cells), (len(stream.stem_index), groups.shape[0])
    ).sign()
    inside = holders[stems].multiply(groups.T.tocsr()[values]).sum(axis=1)
    return distinct(stems[inside >= _OWN_WORD * np.maximum(holders.sum(axis=1)[stems], 1)])


def _patterns(stream: Stream, tokens: Flags) -> dict[int, set[str]]:
    """For each document that has any of these tokens, gives their runs as patterns that match its text."""
    patterns: dict[int, set[str]] = defaultdict(set)
    for start, end in np.flatnonzero(np.diff(tokens, prepend=False, append=False)).reshape(-1, 2).tolist():
        entries = (stream.entries[form] for form in stream.written_forms[start:end].tolist())
        words = r"\s*".join(re.escape(entry.surface or entry.written) for entry in entries)
        patterns[int(stream.owners[start])].add(rf"(?<!{_SPACED_LETTER}){words}(?!{_SPACED_LETTER})")
    return patterns


def _averaging(groups: Sparse) -> tuple[Sparse, Sparse]:
    """Gives the matrices that average over each value's documents, and over each document's values."""
    shares = sparse.diags_array(1 / np.maximum(groups.sum(axis=1), 1)) @ groups
    means = sparse.diags_array(1 / (groups.sum(axis=0) + _PRIOR_DOCUMENTS)) @ groups.T
    return means.astype(np.float32).tocsr(), shares.astype(np.float32).tocsr()


def without_group_means(vectors: Floats, facets: Iterable[Sparse]) -> Floats:
    """Subtracts from each vector how its group's mean differs from that of all."""
    for means, shares in map(_averaging, facets):
        vectors = vectors - shares @ (means @ (vectors - vectors.mean(axis=0)))
    return vectors


def without_group_terms(vectors: Sparse, facets: Iterable[Sparse]) -> Sparse:
    """The same for unit term vectors. So that they stay sparse, only a group's most typical terms shift."""
    for means, shares in map(_averaging, facets):
        excess = sparse.csr_array(means @ vectors)
        weights = np.repeat(means.sum(axis=1), np.diff(excess.indptr))
        excess.data -= weights * (vectors.sum(axis=0) / vectors.shape[0])[excess.indices]
        terms, sizes = best_in_rows(excess, np.maximum(excess.data, 0), _SHIFTED_TERMS)
        kept = terms >= 0
        shifts = sparse.csr_array((sizes[kept], (np.nonzero(kept)[0], terms[kept])), excess.shape)
        has_terms = sparse.diags_array(np.sign(np.diff(vectors.indptr)).astype(np.float32))
        vectors = unit_sparse_rows(sparse.csr_array(vectors - has_terms @ shares @ shifts))
    return vectors


def repeated_facet(documents: Sequence[Document], regions: Ints, masked: Sequence[str] = ()) -> str:
    """Gives the facet whose values the regions mostly repeat, if there is one.

    That is where two documents of one region share a value, by Cohen's kappa, at least half of the time.
    """
    best = {"": _REPEATED}
    for facet in _facets_of(documents, ["site"]):
        if facet.casefold() in map(str.casefold, masked):
            continue
        _, groups = _groups_of(documents, facet)
        shares = _averaging(groups)[1].astype(float)
        places = sparse.csr_array((np.ones(len(regions)), (regions, np.arange(len(regions)))))
        table, alone = places @ shares, shares.power(2).sum()
        sizes = table.sum(axis=1)
        if (pairs := sizes @ (sizes - 1)) >= _FEWEST_PAIRS:
            chance = (np.square(table.sum(axis=0)).sum() - alone) / (sizes.sum() * (sizes.sum() - 1))
            if chance < _DOMINANT:
                best[facet] = ((table.power(2).sum() - alone) / pairs - chance) / (1 - chance)
    return max(best, key=best.__getitem__)
