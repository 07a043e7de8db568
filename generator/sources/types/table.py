"""`table`: one document a row, or a reference."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from generator import limits
from generator.documents import Collection, Document, Skipped
from generator.errors import SomsiteError
from generator.sources.formats.decoding import UnreadableError, file_bytes, kind_of
from generator.sources.formats.tables import Table
from generator.sources.formats.tables.columns import Layout, Wanted
from generator.sources.formats.tables.reading import read_table
from generator.sources.formats.values import cell_text
from generator.sources.job import Job, check_count
from generator.sources.literature.matching import each_paper_once, with_titles_found
from generator.sources.literature.paper_columns import realigned
from generator.sources.literature.spellings import with_one_spelling
from generator.sources.row_documents import Row
from generator.sources.table_files import table_files
from generator.sources.unpublished import RowMarks
from generator.spec.sources import TableSource

_TOO_WIDE = "more cells than the header has; a delimiter needs quotes"
_QUOTED_CHARACTERS = 40


def read(source: TableSource, job: Job) -> Collection:
    tables = _Tables(source, job)
    found = list(table_files(source.path, job.runtime.root, gitignore=source.gitignore))
    for file in (file for file in found if not job.withholds(file.reason)):
        try:
            tables.add(file.path)
        except UnreadableError as error:
            raise SomsiteError(f"{file.path}: {error}") from None
        except RecursionError:
            raise SomsiteError(f"{file.path}: a value is nested too deeply") from None
    if not found:
        raise SomsiteError(f"{source.path}: no table or export of references is there")
    papers, repeats = each_paper_once(tables.exports)
    papers = with_titles_found(with_one_spelling(papers))
    return Collection((*tables.documents, *papers), (*tables.skipped, *repeats))


class _Tables:
    def __init__(self, source: TableSource, job: Job) -> None:
        self.documents: list[Document] = []
        self.exports: list[list[Document]] = []
        self.skipped: list[Skipped] = []
        self._source, self._job, self._numbers = source, job, count(1)
        self._said: set[str] = set()

    def add(self, path: Path) -> None:
        source, wanted = self._source, Wanted(self._source.columns, self._source.facets)
        data = file_bytes(path, limits.TABLE_BYTES)
        table = read_table(data, kind_of(path), wanted.score, wanted.names, source.sheet, source.encoding)
        hidden = frozenset() if source.unpublished else table.hidden_columns
        layout, marks = wanted.layout(table.header, hidden), RowMarks(table.header)
        self._say(layout.described(table.header))
        if unread := ", ".join(table.unread_sheets):
            self._say(f"Sheets not read: {unread}. A further [[source]] with `sheet` reads one")
        entries = zip(list(self._entries(table, layout, marks)), marks.reasons(), strict=True)
        kept = [entry for entry, reason in entries if not self._job.withholds(reason)]
        documents = [entry for entry in kept if isinstance(entry, Document)]
        self.skipped += [entry for entry in kept if isinstance(entry, Skipped)]
        if layout.lists_papers:
            self.exports.append(documents)
        else:
            self.documents += documents

    def _entries(self, table: Table, layout: Layout, marks: RowMarks) -> Iterator[Document | Skipped]:
        needed, unread_dates = max(layout.used) + 1, []
        rows = (realigned(cells, layout.names) for cells in table.rows)
        for cells in (cells for cells in rows if _is_filled(cells) and cells != table.header):
            check_count(number := next(self._numbers), self._source.path)
            marks.add(cells)
            row = Row([*cells, *[""] * (needed - len(cells))], layout, self._source)
            document = row.document(number)
            yield Skipped(document.id, _TOO_WIDE) if _is_filled(cells[len(table.header) :]) else document
            unread_dates += [] if document.date else row.values("date")[:1]
            if not document.text:
                self._advise_of_objects(row, table.header)
        if unread_dates:
            example = unread_dates[0][:_QUOTED_CHARACTERS]
            self._say(f'Dates that are unclear, such as "{example}": {len(unread_dates):,}. Write 2024-03-25')

    def _advise_of_objects(self, row: Row, header: Sequence[str]) -> None:
        places = row.layout.roles["text"]
        for name in (header[place] for place in places if isinstance(row.cells[place], dict)):
            self._say(
                f'Some objects under "{name}" show no text; name their key, as in columns.text = "{name}.KEY"'
            )

    def _say(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self._job.say(message)


def _is_filled(cells: Sequence[Any]) -> bool:
    return any(isinstance(cell, dict) or cell_text(cell).strip() for cell in cells)
