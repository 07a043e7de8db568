"""RIS, PubMed's MEDLINE format and Web of Science's: a tag opens each line."""

import re
from collections.abc import Iterator

import rispy

from generator.sources.literature.exports import Paper, Record, citations_noted, first

_RIS_TAG = re.compile(r"^[ \t\ufeff]*([A-Z][A-Z\d]) {1,2}[-–—](?: |$)", re.MULTILINE)
_WOS_NAMES = ("AF", "AU")  # one a line; other fields are only wrapped


class _MedlineParser(rispy.RisParser):  # type: ignore[misc]
    START_TAG = "PMID"

    def parse_line(self, line: str) -> tuple[str | None, str]:
        tagged = re.match(r"([A-Z]{2,4}) *[-–—] ?(.*)", line)
        return (tagged[1], tagged[2].strip()) if tagged else (None, line.strip())


def _records(text: str, parser: type[rispy.RisParser]) -> Iterator[dict[str, list[str]]]:
    """Each tag's lines. Every record is given an end, or rispy would drop one that lacks it."""
    ended = re.sub(rf"^\ufeff?(?={parser.START_TAG}[ -])", "ER  - \n", text, flags=re.MULTILINE) + "\nER  - "
    tags = set(re.findall(r"^[A-Z][A-Z\d]{1,3}\b", ended, re.MULTILINE))
    options = {"mapping": {tag: tag for tag in tags}, "list_tags": tags, "delimiter_tags_mapping": {}}
    lines = (line for line in ended.split("\n") if line.strip())
    for record in parser(skip_unknown_tags=True, **options).parse_lines(lines):
        listed = {tag: [value] if isinstance(value, str) else value for tag, value in record.items()}
        yield {tag: list(filter(None, values)) for tag, values in listed.items()}


def _text(record: Record, tags: str) -> str:
    return " ".join(first(record, tags))


def read_ris(text: str) -> Iterator[Paper]:
    for record in _records(_RIS_TAG.sub(r"\1  - ", text), rispy.RisParser):
        paper = {
            "id": _text(record, "ID"),
            "title": _text(record, "TI T1 CT BT"),
            "abstract": _text(record, "AB N2"),
            "date": _ris_date(record),
            "doi": _text(record, "DO"),
            "url": next(iter(first(record, "UR")), ""),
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
    for record in _records(re.sub(r"\n[ \t]+(?=\S)", " ", text), _MedlineParser):
        identifiers = [*record.get("AID", ()), *record.get("LID", ())]
        headings = [heading.partition("/")[0].lstrip("*") for heading in record.get("MH", ())]
        paper = {
            "id": _text(record, "PMID"),
            "title": _text(record, "TI BTI TT"),
            "abstract": _text(record, "AB OAB"),
            "date": _text(record, "DP"),
            "doi": next((one.split()[0] for one in identifiers if one.endswith("[doi]")), ""),
            "url": f"https://pubmed.ncbi.nlm.nih.gov/{_text(record, 'PMID')}/",
            "authors": first(record, "FAU AU CN"),
            "venue": first(record, "JT TA BTI"),
            "keywords": [word.lstrip("*") for word in record.get("OT", ())] or headings,
        }
        yield paper, record


def read_web_of_science(text: str) -> list[Record]:
    """As its tab-separated export has them."""
    return [
        {tag: lines if tag in _WOS_NAMES else " ".join(lines) for tag, lines in record.items()}
        for record in _records(text, rispy.WokParser)
    ]
