"""`group`: makes one document of those that share a site, a folder or a value."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from generator import limits
from generator.documents import MEMBER_BREAK, Document
from generator.errors import UsageError
from generator.runtime.cache import digest
from generator.sources.formats.values import folded
from generator.sources.redaction import shown_name
from generator.sources.web_links import host_of, web_link

_ID_DIGITS = 12


def grouped(documents: Sequence[Document], key: str) -> list[Document]:
    """A document joins the group of each value that it has. Without a value, it stays as it is."""
    names = sorted({name for document in documents for name in document.facets})
    facet = next((name for name in names if folded(name) == folded(key)), "")
    groups: dict[str, list[Document]] = defaultdict(list)
    alone = []
    for document in documents:
        values = list(filter(None, document.facets.get(facet, ()) if facet else _built_in(document, key)))
        if not values:
            alone.append(document)
        for value in dict.fromkeys(values):
            groups[value].append(document)
    if documents and not groups:
        raise UsageError(
            f"source.group: no document has a value for {key!r}"
            + ", since none has a web address" * (key == "site")
            + f"; their facets are {', '.join(map(repr, names))}" * bool(names)
        )
    return [*(_group(value, members, facet or key) for value, members in groups.items()), *alone]


def _built_in(document: Document, key: str) -> Sequence[str]:
    if key == "query":
        return document.queries
    if key not in ("site", "folder") or not (url := web_link(document.url)):
        return ()
    host = host_of(url).removeprefix("www.")
    return [host if key == "site" else host + unquote(_folder_of(url)).rstrip("/")]


def _folder_of(url: str) -> str:
    """`/blog/owls/` and `/blog/owls.html` are both pages of `/blog`."""
    return posixpath.dirname(urlsplit(url).path.removesuffix("index.html").rstrip("/"))


def _group(value: str, members: list[Document], key: str) -> Document:
    # The oldest come first, so that a growing group keeps the opening by which its record knows it.
    members = sorted(members, key=lambda one: (one.date, len(one.id), one.id))
    name = value if any(map(str.isalpha, value)) else f"{key} {value}"
    is_secret = shown_name(value) != value or shown_name(name) != name
    facets = sorted({facet for member in members for facet in member.facets} - {key})
    return Document(
        id=digest(value)[:_ID_DIGITS] if is_secret else name,
        title=members[0].title if is_secret else name,
        text=_text(members),
        url=_link(members, key),
        queries=_union(member.queries for member in members),
        date=members[-1].date,
        facets={facet: _union(member.facets.get(facet, ()) for member in members) for facet in facets},
        links=_union(member.links for member in members),
        vector=_mean([member.vector for member in members if member.vector]),
        members=tuple(map(_as_member, members)),
        heading="",  # A host or an author's name does not say what the documents are about.
    )


def _as_member(one: Document) -> Document:
    """Only an untitled member is listed by its text."""
    return replace(
        one, text="" if one.title else one.text, queries=(), facets={}, links=(), vector=b"", outline=()
    )


def _union(rows: Iterable[Sequence[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(value for row in rows for value in row))


def _mean(vectors: Sequence[bytes]) -> bytes:
    if not vectors:
        return b""
    import numpy as np

    return bytes(np.mean([np.frombuffer(vector, np.float32) for vector in vectors], axis=0).tobytes())


def _text(members: Sequence[Document]) -> str:
    """Where the texts are too long together, the longest are cut, so that every member still counts."""
    texts = ["\n\n".join(filter(None, (member.title, member.text))) for member in members]
    room, longest = limits.DOCUMENT_CHARACTERS - len(MEMBER_BREAK) * len(texts), 0
    for count, length in enumerate(sorted(map(len, texts))):
        longest = max(longest, min(length, room // (len(texts) - count)))
        room -= min(length, longest)
    # Half a word may be half a secret, which masking would not know.
    cut = (text if len(text) <= longest else "".join(text[:longest].rsplit(None, 1)[:1]) for text in texts)
    return MEMBER_BREAK.join(cut)


def _link(members: Sequence[Document], key: str) -> str:
    """The page that all members are on, or the home page of their site."""
    if len({member.url for member in members}) == 1:
        return members[0].url
    if len(pages := {member.url.partition("#")[0] for member in members}) == 1:
        return pages.pop()
    origins = {urlsplit(web_link(member.url))[:2] for member in members}
    if key == "site" and len({host.removeprefix("www.") for _, host in origins}) == 1 and all(max(origins)):
        return "{}://{}/".format(*max(origins))
    return ""
