"""`split`: makes a document of each section or passage of a long one."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from urllib.parse import quote

from generator.documents import Document, Heading, excerpt
from generator.runtime.cache import digest
from generator.sources.formats.outlines import (
    VERY_LONG,
    Place,
    headings_of,
    letters,
    located,
    size_of,
    slug,
    unnumbered,
)
from generator.sources.job import Job, check_count
from generator.sources.redaction import Changed, shown_name
from generator.sources.redaction.masking import masked
from generator.sources.units.passages import passage_starts

_OPENING_CHARACTERS, _SLUG_CHARACTERS = 50, 60
_HASHED_LETTERS, _HASH_DIGITS = 40, 6


@dataclass(frozen=True)
class _Section:
    headings: tuple[str, ...]  # its own, after those that it stands under; none before the first heading
    text: str
    anchors: tuple[tuple[int, str], ...]  # each with its position in the text
    above: str = ""  # the headings just before it that have no text of their own


def parts_of_each(documents: Sequence[Document], split: str, job: Job) -> Iterator[list[Document]]:
    """A text is masked while it is whole, since a cut could part a secret from what gives it away."""
    shown, uses = job.spec.page.text, Counter(document.title for document in documents)
    count = secrets = 0
    for document in documents:
        name = document.title or document.id
        if document.title and uses[document.title] > 1:
            name += f" ({document.id})"
        safe = document if shown == "full" else _masked(document)
        parts = _parts(safe, shown_name(name), into_passages=split == "passages", quotes_text=shown != "none")
        secrets += bool(parts) and safe.text != document.text
        check_count(count := count + (len(parts) or 1), "the source, once split,")
        yield parts or [document]
    advice = '. Without headings, `split = "passages"` cuts at paragraph ends'
    is_futile = split == "sections" and count == len(documents)
    job.say(f"Split into {split}: {len(documents):,} into {count:,} documents{advice * is_futile}")
    for note in Changed(titles=0, texts=secrets, links=0).notes:
        job.say(f"note: before splitting, {note}")


def _masked(document: Document) -> Document:
    """The words under each heading are masked too, since it is found by them."""
    outline = tuple(replace(heading, following=masked(heading.following)) for heading in document.outline)
    return replace(document, text=masked(document.text), outline=outline)


def _parts(document: Document, parent: str, *, into_passages: bool, quotes_text: bool) -> list[Document]:
    """`parent` is what the parts call the document. One that cannot be divided gives no parts."""
    sections = list(_sections(document))
    into_passages |= len(sections) == 1 and size_of(document) >= VERY_LONG
    facets = {**document.facets, "parent document" if "parent" in document.facets else "parent": (parent,)}
    parts: list[Document] = []
    for section, name in zip(sections, _names(sections), strict=True):
        pieces = list(_pieces(section, passage_starts(section.text) if into_passages else [0]))
        for number, (text, anchor) in enumerate(pieces):
            part = replace(document, url=_link(document.url, anchor), facets=facets)
            if section.headings and not number:
                heading, text = section.headings[-1], section.above + text
                part = replace(part, id=f"{part.id}#{name}", title=f"{heading} — {parent}", heading=heading)
            elif not parts and len(pieces) == 1:
                part = replace(part, title=parent, heading=shown_name(document.title))
            else:
                opening = quotes_text and excerpt(text, _OPENING_CHARACTERS)
                title = f"{opening} — {parent}" if opening else f"{parent} ({len(parts) + 1})"
                part = replace(part, id=f"{part.id}#{_hashed(text)}", title=title, heading="")
            parts.append(replace(part, text=text, links=() if parts else part.links))
    return parts if len(parts) > 1 else []


def _pieces(section: _Section, starts: Sequence[int]) -> Iterator[tuple[str, str]]:
    """The text from each start to the next, with the last anchor before it."""
    for start, end in pairwise([*starts, len(section.text)]):
        passed = bisect_right(section.anchors, start, key=lambda anchor: anchor[0])
        yield section.text[start:end].strip(), section.anchors[passed - 1][1] if passed else ""


def _sections(document: Document) -> Iterator[_Section]:
    """Where there are no headings, each page of a PDF is a section."""
    lines = document.text.split("\n")
    found = _without_title(located(headings_of(document), lines), document.title)
    has_headings = any(heading.title for heading, *_ in found)
    path, above = list[Heading](), list[str]()
    text, length, anchors = list[str](), 0, list[tuple[int, str]]()
    places = [(Heading(""), 0, 0), *found, (Heading("the end"), len(lines), len(lines))]
    for (heading, _, below), (following, end, _) in pairwise(places):
        title = shown_name(heading.title)
        if title:
            path = [*(one for one in path if one.level < heading.level), replace(heading, title=title)]
        if heading.anchor and title == heading.title:  # The anchor of a masked heading may spell its secret.
            anchors.append((length, heading.anchor))
        for line in lines[below:end]:
            if text or letters(line):  # This passes over the rule under a heading.
                text.append(line)
                length += len(line) + 1
        if following.title or (not has_headings and following.anchor.startswith("page=")):
            if text:
                yield _Section(
                    tuple(one.title for one in path), "\n".join(text), tuple(anchors), "".join(above)
                )
                above = []
            else:
                above += [f"{one.title}\n" for one in path[-1:]]
            text, length, anchors = [], 0, []


def _without_title(found: list[Place], title: str) -> list[Place]:
    """The document's own title heads its opening and no section, unless others of its level follow."""
    first, *others = [heading for heading, *_ in found if heading.title] or [Heading("")]
    if letters(first.title) != letters(title) or any(other.level <= first.level for other in others):
        return found
    return [(Heading("") if heading is first else heading, start, below) for heading, start, below in found]


def _names(sections: Sequence[_Section]) -> list[str]:
    """A section is named by its heading. If that repeats, the one above is added, and then its opening.

    The heading's number is left out, since it changes when a section is inserted.
    """
    paths = [[slug(unnumbered(one))[:_SLUG_CHARACTERS] for one in section.headings] for section in sections]
    own = ["".join(path[-1:]) for path in paths]
    nested = ["/".join(path[-2:]) for path in paths]
    uses, nested_uses = Counter(own), Counter(nested)
    return [
        short if uses[short] == 1 else long if nested_uses[long] == 1 else f"{short}-{_hashed(section.text)}"
        for short, long, section in zip(own, nested, sections, strict=True)
    ]


def _hashed(text: str) -> str:
    return digest(letters(text[: 4 * _HASHED_LETTERS])[:_HASHED_LETTERS])[:_HASH_DIGITS]


def _link(url: str, anchor: str) -> str:
    return f"{url.partition('#')[0]}#{quote(anchor, safe='=/:%')}" if url and anchor else url
