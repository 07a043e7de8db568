"""Chooses one spelling for an author, venue or keyword that exports spell in several ways."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace

from generator.documents import Document
from generator.sources.formats.values import unaccented
from generator.sources.literature.paper_columns import PAPER_FACETS

Name = tuple[str, ...]  # its words in lower case, the given names or their initials first

_WORD = re.compile(r"[^\s.,‐-]+")
_NAME_WORDS = 8  # A longer name is no person's.
_COAUTHORS = 20  # of one paper, that are compared
_RUN_OF_INITIALS, _RUN_BESIDE_CAPITALS = 3, 2  # letters, as in "Doe JAB" and "DOE JA"


def with_one_spelling(papers: Sequence[Document]) -> list[Document]:
    for facet in PAPER_FACETS:
        papers = _respelt(papers, facet, _commonest(papers, facet, str.casefold))
    papers = _respelt(papers, "authors", _commonest(papers, "authors", _name))
    return _respelt(papers, "authors", _abbreviated(papers))


def _respelt(papers: Sequence[Document], facet: str, spellings: Mapping[str, str]) -> list[Document]:
    def respelt(paper: Document) -> Document:
        old = tuple(paper.facets.get(facet, ()))
        new = tuple(dict.fromkeys(spellings.get(value, value) for value in old))
        return paper if new == old else replace(paper, facets={**paper.facets, facet: new})

    return list(map(respelt, papers))


def _commonest(papers: Sequence[Document], facet: str, key: Callable[[str], Hashable]) -> dict[str, str]:
    """Maps each value to the commonest spelling with the same key.

    Mixed case and accents are preferred, because some databases write only capitals or only ASCII.
    """
    counts = Counter(value for paper in papers for value in paper.facets.get(facet, ()))
    ranked = sorted(counts, key=lambda value: (not value.isupper(), not value.isascii(), counts[value]))
    keys = {value: key(value) for value in ranked}
    best = {same: value for value, same in keys.items()}
    return {value: best[same] for value, same in keys.items()}


def _name(written: str) -> Name:
    """Gives the same key for `Müller, A.B.`, `Muller AB` and `A. B. Müller`."""
    family, comma, given = unaccented(written).partition(",")
    longest = _RUN_BESIDE_CAPITALS if family.isupper() else _RUN_OF_INITIALS

    def are_initials(word: str) -> bool:
        return word.isupper() and len(word) <= longest

    last, first = _WORD.findall(family), _WORD.findall(given)
    while not comma and len(last) > 1 and are_initials(last[-1]) and len(last[0]) > 1:
        first.insert(0, last.pop())
    parts = (part for word in first for part in (word if are_initials(word) else [word]))
    return tuple(map(str.casefold, (*parts, *last)))


def _abbreviated(papers: Sequence[Document]) -> dict[str, str]:
    """A full name takes the spelling with initials that fits it alone, if the two share a co-author.

    Not the reverse: `Wang Y.` is true of Wang Yu, but some of its papers may be another Wang's.
    """
    places: dict[str, set[int]] = defaultdict(set)
    for place, paper in enumerate(papers):
        for author in paper.facets.get("authors", ()):
            places[author].add(place)
    written = {_name(author): author for author in places}
    fitting: dict[str, list[str]] = defaultdict(list)
    for name, author in written.items():
        for short in (set(_with_initials(name)) - {name}) & written.keys():
            fitting[written[short]].append(author)
    alone = ((full[0], short) for short, full in fitting.items() if len(full) == 1)
    apart = ((full, short) for full, short in alone if places[full].isdisjoint(places[short]))
    rough = {author: (name[0][0], name[-1]) for name, author in written.items() if name}

    def coauthors(author: str) -> set[tuple[str, str]]:
        lists = (papers[place].facets["authors"][:_COAUTHORS] for place in places[author])
        return {rough[other] for authors in lists for other in authors if other in rough} - {rough[author]}

    return {full: short for full, short in apart if coauthors(full) & coauthors(short)}


def _with_initials(name: Name) -> Iterator[Name]:
    """Abbreviates the given names, once for each place at which the family name may start."""
    for start in range(1, len(name)) if len(name) <= _NAME_WORDS else ():
        yield (*(word[0] for word in name[:start]), *name[start:])
