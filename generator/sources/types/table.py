"""`table`: one document a row."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from generator import limits
from generator.documents import Collection, Document, Skipped
from generator.errors import SomsiteError
from generator.sources.formats.columns import Layout, Wanted
from generator.sources.formats.dates import iso_date
from generator.sources.formats.decoding import UnreadableError, file_bytes, kind_of
from generator.sources.formats.metadata import facet_values
from generator.sources.formats.rows import cell_text, read_table
from generator.sources.formats.snippets import plain, unescaped
from generator.sources.formats.workbooks import LinkedText
from generator.sources.job import Job, check_count
from generator.sources.unpublished.row_marks import RowMarks
from generator.sources.unpublished.tally import Tally
from generator.sources.web_links import typed_link, web_link
from generator.spec.sources import TableSource

_NO_TEXT = "[No abstract available]"  # Scopus
_TOO_WIDE = "more cells than the header has; a delimiter needs quotes"


def read(source: TableSource, job: Job) -> Collection:
    try:
        return _read(source, job)
    except UnreadableError as error:
        raise SomsiteError(f"{source.path}: {error}") from None


def _read(source: TableSource, job: Job) -> Collection:
    wanted = Wanted(source.columns, source.facets)
    data = file_bytes(source.path, limits.TABLE_BYTES)
    header, rows = read_table(data, kind_of(source.path), wanted.score, source.sheet, wanted.names)
    layout, width = wanted.layout(header), len(header)
    needed = max(layout.used) + 1
    job.say(layout.described(header))
    entries: list[Document | Skipped] = []
    marks, nested = RowMarks(header), set()
    filled = (row for row in rows if _is_filled(row) and row != header)
    for number, row in enumerate(filled, 1):
        check_count(number, source.path)
        marks.add(row)
        cells = [*row, *[""] * (needed - len(row))]
        document = _document(cells, number, layout, source)
        entries.append(Skipped(document.id, _TOO_WIDE) if _is_filled(row[width:]) else document)
        if not document.text:
            nested |= {header[place] for place in layout.roles["text"] if isinstance(cells[place], dict)}
    for name in sorted(nested):
        job.say(
            f'Some objects under "{name}" show no text; name their key, as in columns.text = "{name}.KEY"'
        )
    return _published(entries, marks, job)


def _published(entries: Sequence[Document | Skipped], marks: RowMarks, job: Job) -> Collection:
    tally = Tally(job)
    kept = [
        entry for entry, reason in zip(entries, marks.reasons(), strict=True) if not tally.withholds(reason)
    ]
    tally.report()
    documents = tuple(entry for entry in kept if isinstance(entry, Document))
    return Collection(documents, tuple(entry for entry in kept if isinstance(entry, Skipped)))


def _is_filled(cells: Sequence[Any]) -> bool:
    return any(isinstance(cell, dict) or cell_text(cell).strip() for cell in cells)


def _document(cells: Sequence[Any], number: int, layout: Layout, source: TableSource) -> Document:
    def values(role: str) -> list[str]:
        # JSON can hold half a surrogate pair, which nothing later could encode.
        texts = (cell_text(cells[place]).encode("utf-8", "replace").decode() for place in layout.roles[role])
        return [text for text in texts if text.strip() not in ("", _NO_TEXT)]

    def first(role: str) -> str:
        return next(iter(values(role)), "")

    def targets(role: str) -> list[str]:
        linked = (cells[place] for place in layout.roles[role])
        return [cell.target for cell in linked if isinstance(cell, LinkedText)]

    # A link behind a cell is absolute or else a local file, so `base_url` does not apply to it.
    links = chain(
        map(web_link, targets("url")),
        (typed_link(text.strip(), source.base_url or "") for text in values("url")),
        map(web_link, targets("title") if source.columns.url is None else ()),
    )
    url = next(filter(None, links), "")
    queries = facet_values({"": [cells[place] for place in layout.roles["query"]]})
    return Document(
        id=first("id") or url or str(number),
        title=unescaped(first("title")),
        text=plain("\n\n".join(values("text")) if source.columns.text else first("text")),
        url=url,
        queries=queries.get("", ()),
        date=iso_date(first("date")),
        facets=facet_values({name: cells[place] for name, place in layout.facets.items()}),
    )
