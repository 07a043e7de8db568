"""The unit of a map: a source's documents as they are, their parts, or groups of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from generator.documents import Document
from generator.sources.formats.outlines import VERY_LONG, headings_of, size_of
from generator.sources.job import Job, check_count
from generator.sources.pooling import numbered

_FEW_LONG, _TOO_FEW_TO_MAP, _MANY_HEADINGS = 50, 10, 5

Unit = tuple[Document, Sequence[str]]  # with the ids by which other documents link to it


def as_units(documents: Sequence[Document], sources: Sequence[int], job: Job) -> tuple[Document, ...]:
    """`sources` gives the number of each document's source."""
    choices = [(source.unit("split"), source.unit("group")) for source in job.spec.source]
    if not any(map(any, choices)):
        _suggest_split(documents, job)
        return tuple(replace(one, outline=()) if one.outline else one for one in documents)
    from generator.sources.units.grouping import grouped
    from generator.sources.units.splitting import parts_of_each

    units: list[Unit] = []
    for split, key in dict.fromkeys(choices):  # Sources that have the same `group` share their groups.
        own = [one for one, source in zip(documents, sources, strict=True) if choices[source] == (split, key)]
        if split:
            for whole, (first, *others) in zip(own, parts_of_each(own, split, job), strict=True):
                units += [(first, [whole.id]), *((part, []) for part in others)]
        elif key:
            groups = grouped(own, key)
            units += [(one, [member.id for member in one.members] or [one.id]) for one in groups]
            job.say(f"Grouped by {key}: {len(own):,} documents into {len(groups):,}")
        else:
            units += [(one, [one.id]) for one in own]
        check_count(len(units), "the collection, once split or grouped,")
    return _relinked(units)


def _relinked(units: Sequence[Unit]) -> tuple[Document, ...]:
    """A link to a document leads to its first part, or to its group."""
    taken, uses = {document.id for document, _ in units}, Counter[str]()
    documents = [numbered(document, uses, taken) for document, _ in units]
    targets = {old: new.id for new, (_, olds) in zip(documents, units, strict=True) for old in olds}

    def links(document: Document) -> tuple[str, ...]:
        return tuple(
            link for link in dict.fromkeys(map(targets.__getitem__, document.links)) if link != document.id
        )

    return tuple(replace(document, links=links(document), outline=()) for document in documents)


def _suggest_split(documents: Sequence[Document], job: Job) -> None:
    """Speaks where a few documents hold most of the text, and are long or have many sections."""
    sizes, are_few = list(map(size_of, documents)), len(documents) < _TOO_FEW_TO_MAP
    long = [
        one
        for one, size in zip(documents, sizes, strict=True)
        if size >= VERY_LONG or (are_few and len(headings_of(one)) >= _MANY_HEADINGS)
    ]
    if 0 < len(long) <= _FEW_LONG and 2 * sum(map(size_of, long)) > sum(sizes):
        split = "sections" if any(one.title for each in long for one in headings_of(each)) else "passages"
        subject = f"{len(long)} long documents hold" if len(long) > 1 else "One long document holds"
        job.say(f'{subject} most of the text. `split = "{split}"` under [source] maps the parts')
