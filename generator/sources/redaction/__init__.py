"""Takes secrets out of a collection before anything is derived from it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count
from typing import NamedTuple

from generator.documents import Collection, Document
from generator.runtime.forks import NO_FORKS, Forks
from generator.sources.redaction.credentials import without_credentials
from generator.sources.redaction.masking import masked
from generator.spec.model import Spec

_SECONDS_A_CHARACTER = 2e-8


class Changed(NamedTuple):
    """How many documents had a secret taken out of their title, their text and their link."""

    titles: int
    texts: int
    links: int

    @property
    def notes(self) -> list[str]:
        """One line for the author, or none if nothing was changed."""
        counts = zip(self, ("title", "text", "link"), strict=True)
        parts = [f"{number:,} {noun}{'s' * (number != 1)}" for number, noun in counts if number]
        return [f"passwords, keys or personal details were taken out of {', '.join(parts)}"] if parts else []


def redacted(collection: Collection, spec: Spec, forks: Forks = NO_FORKS) -> tuple[Collection, Changed]:
    """Where the author has asked for whole texts, only the links inside those texts change."""
    documents = collection.documents
    seconds = _SECONDS_A_CHARACTER * sum(len(document.text) for document in documents)
    changes = forks.each(partial(_redacted, keeps_text=spec.page.text == "full"), documents, seconds)
    pairs = [(old, new or old) for old, new in zip(documents, changes, strict=True)]
    clean = Collection(
        tuple(_with_clean_ids([new for _, new in pairs])),
        tuple(replace(one, id=without_credentials(one.id)) for one in collection.skipped),
        tuple(replace(one, url=without_credentials(one.url)) for one in collection.credits),
    )
    return clean, Changed(
        titles=sum(old.title != new.title for old, new in pairs),
        texts=sum(old.text != new.text for old, new in pairs),
        links=sum(old.url != new.url for old, new in pairs),
    )


def _redacted(document: Document, *, keeps_text: bool) -> Document | None:
    """Returns None if the document holds no secret, so that a worker need not send it back."""
    title, text, url = map(without_credentials, (document.title, document.text, document.url))
    title, text = masked(title, is_title=True), text if keeps_text else masked(text)
    facets = {name: tuple(map(without_credentials, values)) for name, values in document.facets.items()}
    members = tuple(_redacted_member(member, keeps_text=keeps_text) for member in document.members)
    old = document.title, document.text, document.url, document.facets, document.members
    if (title, text, url, facets, members) == old:
        return None
    return replace(document, title=title, text=text, url=url, facets=facets, members=members)


def _redacted_member(member: Document, *, keeps_text: bool) -> Document:
    clean = _redacted(member, keeps_text=keeps_text) or member
    return clean if (name := without_credentials(clean.id)) == clean.id else replace(clean, id=name)


def shown_name(text: str) -> str:
    """Masks a text from which an id or a facet is made, since those are published as they are."""
    return masked(without_credentials(text))


def _with_clean_ids(documents: Sequence[Document]) -> Iterator[Document]:
    """An id is often the link, and two links may differ only in their credentials."""
    taken = {document.id for document in documents}
    renamed = {}
    for document in documents:
        if (clean := without_credentials(document.id)) != document.id:
            numbered = (f"{clean} ({number})" for number in count(2))
            renamed[document.id] = next(name for name in chain([clean], numbered) if name not in taken)
            taken.add(renamed[document.id])
    for one in documents:
        links = tuple(renamed.get(link, link) for link in one.links)
        yield replace(one, id=renamed.get(one.id, one.id), links=links) if renamed else one
