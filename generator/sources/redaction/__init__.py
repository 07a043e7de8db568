"""Takes secrets out of a collection before anything is derived from it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count

from generator.documents import Collection, Document
from generator.runtime.forks import NO_FORKS, Forks
from generator.sources.redaction.credentials import without_credentials
from generator.sources.redaction.masking import masked
from generator.spec.model import Spec

_SECONDS_A_CHARACTER = 2e-8


def redacted(collection: Collection, spec: Spec, forks: Forks = NO_FORKS) -> Collection:
    """Where the author has asked for whole texts, only the links in them change."""
    documents = collection.documents
    seconds = _SECONDS_A_CHARACTER * sum(len(document.text) for document in documents)
    changes = forks.each(partial(_redacted, keeps_text=spec.page.text == "full"), documents, seconds)
    return Collection(
        tuple(_with_clean_ids([new or old for new, old in zip(changes, documents, strict=True)])),
        tuple(replace(one, id=without_credentials(one.id)) for one in collection.skipped),
        tuple(replace(one, url=without_credentials(one.url)) for one in collection.credits),
    )


def _redacted(document: Document, *, keeps_text: bool) -> Document | None:
    """None if it holds no secret."""
    title, text, url = map(without_credentials, (document.title, document.text, document.url))
    title, text = masked(title), text if keeps_text else masked(text)
    facets = {name: tuple(map(without_credentials, values)) for name, values in document.facets.items()}
    if (title, text, url, facets) == (document.title, document.text, document.url, document.facets):
        return None
    return replace(document, title=title, text=text, url=url, facets=facets)


def _with_clean_ids(documents: Sequence[Document]) -> Iterator[Document]:
    """An id is often the link. Two links may differ only in their credentials."""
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
