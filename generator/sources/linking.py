"""Turns what documents refer to into the ids of other documents. Any other reference is dropped."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from generator.documents import Document
from generator.sources.web_links import page_key, web_link

_TEMPLATE_SHARE, _TEMPLATE_LINKS = 0.6, 20  # What so many documents link to stands in their template.


def linked(documents: Sequence[Document], ids: Sequence[Mapping[str, str]]) -> tuple[Document, ...]:
    """For each document, `ids` maps the ids of its own source to those of the whole collection."""
    if not any(document.links for document in documents):
        return tuple(documents)
    by_address = {_address_key(one.url): one.id for one in reversed(documents) if web_link(one.url)}

    def targets(document: Document, renamed: Mapping[str, str]) -> Iterator[str | None]:
        for link in document.links:
            yield renamed.get(link) or (by_address.get(_address_key(link)) if web_link(link) else None)

    found = [_others(targets(one, renamed), one.id) for one, renamed in zip(documents, ids, strict=True)]
    uses = Counter(target for links in found for target in links)
    most = max(_TEMPLATE_LINKS, _TEMPLATE_SHARE * len(documents))
    kept = (tuple(target for target in links if uses[target] <= most) for links in found)
    return tuple(replace(one, links=links) for one, links in zip(documents, kept, strict=True))


def _address_key(url: str) -> str:
    """Ignores `.html`, because many sites serve a page both with and without it."""
    return page_key(url.partition("#")[0]).replace(".html?", "?", 1)


def _others(targets: Iterable[str | None], own: str) -> list[str]:
    return [target for target in dict.fromkeys(targets) if target and target != own]
