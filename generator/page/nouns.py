"""What a page calls its documents."""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePath

from generator.documents import Document
from generator.languages import english
from generator.spec.model import Spec

_BY_SOURCE = {"openalex": "papers", "wikipedia": "articles", "feed": "posts"}
_DOI = re.compile(r"https?://(dx\.)?doi\.org/")
_MOST = 0.8


def noun_for(spec: Spec, documents: Sequence[Document]) -> tuple[str, ...]:
    """The spec's own word, or else the most exact of the catalogue's `[nouns]` that is surely true."""

    def most_are(test: Callable[[Document], object]) -> bool:
        return sum(bool(test(document)) for document in documents) >= _MOST * len(documents)

    if spec.page.documents:
        return spec.page.documents
    if most_are(lambda one: _DOI.match(one.url) or {"authors", "venue"} <= one.facets.keys()):
        return ("papers",)
    linked, dated = most_are(lambda one: one.url), most_are(lambda one: one.date)
    general = "pages" if linked else "documents"
    nouns = set()
    for source in spec.source:
        if source.type in _BY_SOURCE:
            nouns.add(_BY_SOURCE[source.type])
        elif linked:
            nouns.add("posts" if dated and source.type == "files" else general)
        else:
            nouns.add(_named_by(getattr(source, "path", "")) or general)
    # A part or a group is not one of the things that its source holds.
    is_whole = all(document.heading is None for document in documents)
    return (nouns.pop() if len(nouns) == 1 and is_whole else general,)


def _named_by(path: object) -> str:
    """Such as "reviews" for `hotel-reviews-2024.csv`."""
    words = re.findall(r"[a-z]+", PurePath(str(path)).stem.lower())
    return next((word for word in reversed(words) if word in english().table("nouns")), "")
