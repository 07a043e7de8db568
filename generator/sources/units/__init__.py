"""The unit of a map: a source's documents as they are, their parts, or groups of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from generator.documents import Document
from generator.sources.job import Job, check_count
from generator.sources.pooling import numbered
from generator.sources.redaction import Changed, shown_name
from generator.sources.redaction.masking import masked
from generator.sources.units.grouping import grouped
from generator.sources.units.splitting import VERY_LONG, headings_of, parts_of, size_of

_FEW_LONG, _TOO_FEW_TO_MAP, _MANY_HEADINGS = 50, 10, 5

Unit = tuple[Document, Sequence[str]]  # with the ids by which other documents link to it


def as_units(documents: Sequence[Document], sources: Sequence[int], job: Job) -> tuple[Document, ...]:
    """`sources` gives the number of each document's source."""
    choices = [(source.unit("split"), source.unit("group")) for source in job.spec.source]
    if not any(map(any, choices)):
        _suggest_split(documents, job)
        return tuple(replace(one, outline=()) if one.outline else one for one in documents)
    units: list[Unit] = []
    for split, key in dict.fromkeys(choices):  # Sources that have the same `group` share their groups.
        own = [one for one, source in zip(documents, sources, strict=True) if choices[source] == (split, key)]
        if split:
            units += _split(own, split, job)
        elif key:
            groups = grouped(own, key)
            units += [(one, [member.id for member in one.members] or [one.id]) for one in groups]
            job.say(f"Grouped by {key}: {len(own):,} documents into {len(groups):,}")
        else:
            units += [(one, [one.id]) for one in own]
        check_count(len(units), "the collection, once split or grouped,")
    return _relinked(units)


def _split(documents: Sequence[Document], split: str, job: Job) -> Iterator[Unit]:
    """A text is masked while it is whole, since a cut could part a secret from what gives it away."""
    shown, uses = job.spec.page.text, Counter(document.title for document in documents)
    count = secrets = 0
    for document in documents:
        is_clear = document.title and uses[document.title] == 1
        name = (
            document.title
            if is_clear
            else f"{document.title} ({document.id})"
            if document.title
            else document.id
        )
        safe = document if shown == "full" else replace(document, text=masked(document.text))
        parts = parts_of(
            safe, shown_name(name), into_passages=split == "passages", quotes_text=shown != "none"
        )
        secrets += bool(parts) and safe.text != document.text
        check_count(count := count + (len(parts) or 1), "the source, once split,")
        yield from ((part, [] if place else [document.id]) for place, part in enumerate(parts or [document]))
    advice = '. Without headings, `split = "passages"` cuts at paragraph ends'
    is_futile = split == "sections" and count == len(documents)
    job.say(f"Split into {split}: {len(documents):,} into {count:,} documents{advice * is_futile}")
    for note in Changed(titles=0, texts=secrets, links=0).notes:
        job.say(f"note: {note}")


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
