"""A table of papers' columns, as the bibliographic databases and Zotero name them."""

from collections.abc import Sequence
from typing import Any

PAPER_FACETS = ("authors", "venue", "keywords", "citations")
DOIS = ("doi", "itemdoi")
# Folded names, the best first.
NAMES = {
    "title": "itemtitle displayname",
    "id": "ut(uniquewosid) pmid",
    "url": "pdflink",
    "authors": "authors authorfullnames author authornamesdeduped authornames author/s author(s) "
    "authorships.author.displayname 著者 著者名",
    "venue": "venue sourcetitle publicationtitle journal/book journal journalname conference booktitle "
    "conferencename proceedingstitle bookseriestitle primarylocation.source.displayname 掲載誌 雑誌名",
    "keywords": "keywords authorkeywords manualtags indexkeywords keywordsplus ieeeterms automatictags "
    "meshterms keywords.displayname キーワード",
    "citations": "citations citedby timescited,woscore timescited articlecitationcount citationcount "
    "citationcountcrossref citingworkscount citedbycount 被引用数",
}
_WOS_TAGS = {
    "ti": "title",
    "ab": "abstract",
    "py": "year",
    "di": "doi",
    "ut": "id",
    "af": "authors",
    "au": "author",
    "so": "venue",
    "de": "keywords",
    "id": "keywordsplus",
    "tc": "citations",
    "cr": "references",
}
_DATABASE_IDS = {"eid", "pmid", "ut(uniquewosid)"}


def spelt_out(names: Sequence[str]) -> Sequence[str]:
    """Web of Science heads its columns with tags. Cochrane and Embase call the venue "Source"."""
    if "sourcetitle" not in names and not {"author(s)", "authornames"}.isdisjoint(names) and "doi" in names:
        return ["venue" if name == "source" else name for name in names]
    is_tagged = "ti" in names and not {"au", "so", "ut", "py"}.isdisjoint(names)
    return [_WOS_TAGS.get(name, name) for name in names] if is_tagged else names


def realigned(cells: Sequence[Any], names: Sequence[str]) -> Sequence[Any]:
    """Scopus gives a paper a cell for each of its funding texts, and so may outrun the header."""
    extra = len(cells) - len(names)
    if extra > 0 and "fundingtext1" in names and str(cells[-1]).startswith(("2-s2.0-", "EID")):
        end = max(place for place, name in enumerate(names) if name.startswith("fundingtext")) + 1
        return [*cells[:end], *cells[end + extra :]]
    return cells


def lists_papers(names: Sequence[str]) -> bool:
    """Whether this is a table of papers. In any other table, a column of authors may be private."""
    present = set(names)
    has = {role: not present.isdisjoint(NAMES[role].split()) for role in ("authors", "venue")}
    is_identified = not present.isdisjoint((*DOIS, *_DATABASE_IDS))
    return (is_identified and any(has.values())) or (all(has.values()) and "abstract" in present)
