"""How a record knows documents, names and settings without holding anything readable of them."""

import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from generator.documents import Document
from generator.runtime.cache import digest
from generator.spec.model import Spec
from generator.steps import fold

_ID_DIGITS, _CONTENT_DIGITS, _SHORT_DIGITS = 12, 10, 8


@dataclass(frozen=True, slots=True)
class Identity:
    key: str
    content: str

    @classmethod
    def of(cls, document: Document) -> "Identity":
        return cls(digest(document.id)[:_ID_DIGITS], digest(document.title, document.text)[:_CONTENT_DIGITS])


def recognised(
    documents: Sequence[Document], identities: Sequence[Identity], known: Mapping[str, str]
) -> list[str]:
    """For each document the key that it had, or nothing. `known` has each key's content.

    A document is found by its content under another id, as when rows shift or a file is renamed, and else by
    its id with another content, as after an edit.
    """
    found = [""] * len(documents)

    def match(by: Callable[[Identity], Hashable], eligible: Callable[[int], bool] = lambda _: True) -> None:
        free = defaultdict(list)
        for key in sorted(known.keys() - set(found)):
            free[by(Identity(key, known[key]))].append(key)
        for i, identity in enumerate(identities):
            if not found[i] and free.get(by(identity)) and eligible(i):
                found[i] = free[by(identity)].pop()

    match(lambda identity: identity)
    match(lambda identity: identity.content)
    # Once rows have shifted, a row's number no longer says which document it is.
    shifted = any(
        key not in ("", own.key) and d.id.isdigit()
        for key, own, d in zip(found, identities, documents, strict=True)
    )
    match(lambda identity: identity.key, lambda i: not (shifted and documents[i].id.isdigit()))
    return found


def name_digest(keyword: str) -> str:
    """The page works it out too, so it is a plain checksum."""
    return f"{zlib.crc32(fold(keyword).encode('utf-8', 'replace')):08x}"


def short_digest(*values: object) -> str:
    # A path says only where the site lies.
    return digest(json.dumps(values, sort_keys=True, default=lambda path: Path(path).name))[:_SHORT_DIGITS]


def region_settings(spec: Spec) -> str:
    """Of the keys that are set, so that a new key in a later release changes nothing."""
    text = spec.text.model_dump(exclude_defaults=True, exclude={"tokenizer"})
    if isinstance(text.get("semantic"), str):
        text["semantic"] = Path(text["semantic"])
    own = spec.model_dump(exclude_defaults=True, include={"method", "language", "query"})
    regions = spec.map.model_dump(exclude_defaults=True, include={"regions", "region_count"})
    return short_digest(text, own, regions, spec.feedback.focus_weighting)


def training_settings(spec: Spec) -> str:
    return short_digest(spec.map.model_dump(exclude_defaults=True, include={"seed", "training", "epochs"}))


def step_settings(spec: Spec) -> str:
    return short_digest(spec.feedback.start, spec.feedback.pins)
