"""Reads the formats in which a tag opens each line: RIS, MEDLINE and Web of Science's."""

import re
from collections.abc import Iterator

from generator.sources.literature.exports import Paper, Record, citations_noted, first

# Each gives a line's tag and value. Mail programs and editors change the spaces and the dash.
_RIS_LINE = re.compile(r"[ \t]*([A-Z][A-Z\d]) {1,2}[-–—](?: (.*)|$)")
_MEDLINE_LINE = re.compile(r"([A-Z]{2,4}) *[-–—] ?(.*)")
_WOS_LINE = re.compile(r"([A-Z][A-Z\d])(?: (.*)|$)")
_WOS_NAMES = ("AF", "AU")  # These have one name a line; the other fields are only wrapped.


def _records(text: str, tagged: re.Pattern[str], opening: str) -> list[dict[str, list[str]]]:
    """The lines of each tag, record by record. A line without a tag continues the one before it."""
    records: list[dict[str, list[str]]] = []
    is_open, tag = False, ""
    for line in text.split("\n"):
        found = tagged.match(line.lstrip("\ufeff"))
        tag, value = (found[1], found[2] or "") if found else (tag, line)
        if found and tag == opening:
            records.append({})
        is_open = tag == opening or (is_open and tag != "ER")
        if is_open and value.strip():
            records[-1].setdefault(tag, []).append(value.strip())
    return records


def _text(record: Record, tags: str) -> str:
    return " ".join(first(record, tags))


def read_ris(text: str) -> Iterator[Paper]:
    for record in _records(text, _RIS_LINE, "TY"):
        paper = {
            "id": _text(record, "ID"),
            "title": _text(record, "TI T1 CT BT"),
            "abstract": _text(record, "AB N2"),
            "date": _ris_date(record),
            "doi": _text(record, "DO"),
            "url": next(iter(first(record, "UR")), "").partition("; ")[0],
            "authors": first(record, "AU A1"),
            "venue": first(record, "JF T2 JO BT JA J2")[:1],
            "keywords": record.get("KW"),
            "citations": citations_noted(_text(record, "N1")),
            "references": record.get("CR"),
        }
        yield paper, record


def _ris_date(record: Record) -> str:
    """`DA` is fuller than the year, but may lack it, or be the day of the export."""
    year, day = _text(record, "PY Y1"), _text(record, "DA")
    return day if day.startswith(year[: len("YYYY")]) and len(day) > len(year) else year


def read_medline(text: str) -> Iterator[Paper]:
    """ERIC writes this format too. Its records have no PMID, and open with their owner."""
    opening = "PMID" if re.search(r"^\W*PMID\b", text, re.MULTILINE) else "OWN"
    for record in _records(re.sub(r"\n[ \t]+(?=\S)", " ", text), _MEDLINE_LINE, opening):
        pmid = _text(record, "PMID")
        identifiers = [*record.get("AID", ()), *record.get("LID", ())]
        links = [one for one in reversed(identifiers) if one.startswith("http")]
        headings = [heading.partition("/")[0].lstrip("*") for heading in record.get("MH", ())]
        paper = {
            "id": pmid or _text(record, "OID"),
            "title": _text(record, "TI BTI TT"),
            "abstract": _text(record, "AB OAB"),
            "date": _text(record, "DP"),
            "doi": next(
                (one.split()[0] for one in identifiers if one.endswith("[doi]") or "doi.org/" in one), ""
            ),
            "url": f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/" if pmid else next(iter(links), ""),
            "authors": first(record, "FAU AU CN"),
            "venue": first(record, "JT TA BTI"),
            "keywords": [word.lstrip("*") for word in record.get("OT", ())] or headings,
        }
        yield paper, record


def read_web_of_science(text: str) -> list[Record]:
    """Gives the records as its tab-separated export has them."""
    return [
        {tag: lines if tag in _WOS_NAMES else " ".join(lines) for tag, lines in record.items()}
        for record in _records(text, _WOS_LINE, "PT")
    ]
