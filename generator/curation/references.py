"""Which documents the ids in `examples` and `pins` mean.

A row without an id of its own is numbered, and its number changes when rows move. So the editor writes it
with a digest of its text, as in "17~3fa9c2d1", and the record binds either form to the document.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from generator.documents import Document
from generator.records.reading import PreviousBuild
from generator.records.schema import document_key
from generator.runtime.cache import digest
from generator.spec.model import Spec

_DIGITS = 8
_WITH_DIGEST = re.compile(rf"(?s)(.+)~([0-9a-f]{{{_DIGITS}}})")
_LISTED = 5


class References:
    def __init__(self, spec: Spec, previous: PreviousBuild) -> None:
        documents = previous.corpus.documents
        written = dict.fromkeys(chain(spec.feedback.pins, *(topic.examples for topic in spec.topics)))
        self._numbered = {one.id: one for one in documents if one.is_numbered}
        by_id, by_digest, own_ids = defaultdict(list), defaultdict(list), set()
        has_digests = any(map(_WITH_DIGEST.fullmatch, written))
        for document in documents if written else ():
            for id_, is_numbered in ids_of(document):
                if is_numbered:
                    by_id[id_].append(document.id)
                else:
                    own_ids.add(id_)
            if has_digests:
                by_digest[_digest(document)].append(document.id)
        self._meant: dict[str, list[str]] = {}  # today's ids, for each reference to a numbered document
        for reference in (each for each in written if each not in own_ids):
            bound = previous.bound_documents.get(_key(reference), [])
            ids = [documents[i].id for i in bound if i >= 0]
            if not ids and (match := _WITH_DIGEST.fullmatch(reference)):
                ids = [match[1]] if match[1] in by_digest[match[2]] else by_digest[match[2]][:1]
            if bound or (ids := ids or by_id[reference]):
                self._meant[reference] = ids
        self.gone = [each for each, ids in self._meant.items() if not ids]
        self._moved = [each for each, ids in self._meant.items() if ids and by_id[each] not in ([], ids)]
        self._by_document: dict[str, list[str]] = defaultdict(list)
        for reference, ids in self._meant.items():
            for id_ in ids:
                self._by_document[id_].append(reference)

    @property
    def bindings(self) -> dict[str, frozenset[str]]:
        return {_key(reference): frozenset(ids) for reference, ids in self._meant.items()}

    def to(self, document: Document) -> list[str]:
        """All that a spec may call it."""
        plain = (id_ for id_, _ in ids_of(document) if id_ not in self._meant)
        return [*self._by_document.get(document.id, ()), *plain]

    def ids(self, reference: str) -> list[str]:
        """There is none if it is bound to a document that has left the source."""
        return self._meant.get(reference, [reference])

    def lasting(self, id_: str) -> str:
        """How the spec has this document, or else how to write it so that moving rows does no harm."""
        own = (each for each in self._by_document.get(id_, ()) if self._meant[each] == [id_])
        return next(own, f"{id_}~{_digest(self._numbered[id_])}" if id_ in self._numbered else id_)

    def notes(self) -> Iterator[str]:
        for reference in self._moved[:_LISTED]:
            now = self._meant[reference][0]
            yield f"rows have moved: {reference!r} in the spec still means the one that is now {now!r}"
        for reference in self.gone[:_LISTED]:
            yield f"{reference!r} in the spec meant a row that has gone, and is ignored"
        if more := len(self._moved[_LISTED:]) + len(self.gone[_LISTED:]):
            yield f"{more:,} more of the rows that the spec lists have moved or gone"


def ids_of(document: Document) -> Iterator[tuple[str, bool]]:
    """A part also answers to the id of its whole document, and a group to those of its members."""
    yield from ((one.id, one.is_numbered) for one in (document, *document.members))
    if document.heading is not None and not document.members:
        yield document.id.rpartition("#")[0], document.is_numbered


def _digest(document: Document) -> str:
    return digest(document.own_title, document.text)[:_DIGITS]


def _key(reference: str) -> str:
    return f"row-{document_key(reference)}"
