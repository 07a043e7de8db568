"""A paper's authors, venue, keywords and citations, as facets."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from generator.sources.formats.markup.tex import without_tex
from generator.sources.formats.values import cell_text, facet_values
from generator.sources.formats.web.fragments import plain_title
from generator.sources.literature.paper_columns import PAPER_FACETS
from generator.sources.redaction.personal_data import without_mail_addresses

_NOBODY = re.compile(r"\[(?:no author.*|anonymous)\]|et al\.?", re.IGNORECASE)
_INITIALS = r"(?:[A-ZÀ-Þ]{1,4}\b[.\s-]*+)++"
_PART_OF_A_NAME = re.compile(rf"{_INITIALS}|[JS]r\.?")
_ENDS_IN_INITIALS = re.compile(rf"\s{_INITIALS}$")
_AUTHOR_NUMBER = re.compile(r" \(\d+\)$")  # Scopus
_DEGREES = re.compile(r"^(?:(?:Assoc|Assist|Prof|Dr|Ph\.D)\.(?:-Ing\.)? *)+")
_UNFINISHED_NAME = re.compile(r"^\S*$|\b(?:Ma?c|D[aeiu]|L[aeo]|Van|Fitz|El|Al)$")
_PUBLISHERS_NOTICE = re.compile(r"(?<=[.?!)])\s*(?:Copyright:? )?(?:©|\([Cc]\)(?= (?:19|20)\d\d\b)).{0,300}$")
_NAME_CHARACTERS = 200


def paper_facets(cells: Mapping[str, Any]) -> dict[str, tuple[str, ...]]:
    """A list is split already; a text is split as its database joined it."""
    count = re.fullmatch(r"(\d+)(?:\.0)?", re.sub(r"[,\s]", "", cell_text(cells.get("citations"))))
    authors, keywords = cells.get("authors"), cells.get("keywords")
    facets = facet_values(
        {
            "authors": authors if isinstance(authors, list) else _names(cell_text(authors)),
            "keywords": keywords if isinstance(keywords, list) else _keywords(cell_text(keywords)),
        }
    )
    facets |= {"venue": (cell_text(cells.get("venue")),), "citations": (count[1] if count else "",)}
    tidy = {name: tuple(filter(None, map(_tidied, facets.get(name, ())))) for name in PAPER_FACETS}
    return {name: values for name, values in tidy.items() if values}


def _tidied(value: str) -> str:
    value = without_mail_addresses(value)
    return "" if _NOBODY.fullmatch(value) else _AUTHOR_NUMBER.sub("", " ".join(plain_title(value).split()))


def _keywords(text: str) -> list[str]:
    text = without_tex(plain_title(text), is_scholarly=True)  # An entity ends in a semicolon.
    text = text.replace("|", ";")
    return [text] if ";" in text else re.split("[,，、]", text)


def _names(text: str) -> list[str]:
    """`Ito K., Doe J.A.` are two people, and `Doe, Jane` is one."""
    text = plain_title(text).replace("|", ";")
    if ";" in text or " and " in text:
        return [text] if ";" in text else [name for part in text.split(" and ") for name in _names(part)]
    parts = [part.strip()[:_NAME_CHARACTERS] for part in text.split(",")]
    names = parts[:1]
    for part in filter(None, parts[1:]):
        if _PART_OF_A_NAME.fullmatch(part):
            names[-1] += f", {part}"
        else:
            names.append(part)
    is_inverted = len(names) == len(parts) == 2 and not _ENDS_IN_INITIALS.search(names[0])
    return [text] if is_inverted else names


def authors_as_listed(cell: Any, columns: Sequence[str]) -> Any:
    """Springer puts nothing between names. PubMed ends them with a full stop, and gives initials none."""
    if "itemdoi" in columns and "," not in cell_text(cell):
        return list(_run_together(cell_text(cell)))
    return cell_text(cell).removesuffix(".").split(", ") if "firstauthor" in columns else cell


def _run_together(text: str) -> Iterator[str]:
    """Splits names that have nothing between them, as in `Ann LeeDr. Bo McRae`."""
    start = 0
    for end in range(1, len(text)):
        is_seam = text[end - 1].islower() and text[end].isupper() and end - start < _NAME_CHARACTERS
        if is_seam and not _UNFINISHED_NAME.search(name := _DEGREES.sub("", text[start:end])):
            yield name
            start = end
    yield _DEGREES.sub("", text[start:])


def cleaned_abstract(text: str) -> str:
    """Removes e-mail addresses and the copyright notice, which would make a topic of each publisher."""
    return _PUBLISHERS_NOTICE.sub("", without_mail_addresses(text))
