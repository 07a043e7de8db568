"""`table`: one document a row, or a reference."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from generator import limits
from generator.documents import Collection, Document, Skipped
from generator.errors import SomsiteError, UsageError
from generator.sources.formats.dates import column_dates, lacks_order
from generator.sources.formats.decoding import UnreadableError, file_bytes, kind_of
from generator.sources.formats.tables import Table
from generator.sources.formats.tables.columns import Layout, Wanted
from generator.sources.formats.tables.reading import read_table
from generator.sources.formats.tables.structure import further_headers, totals
from generator.sources.formats.values import cell_text, comma_lists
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
_SPARE_ROWS = 100  # Headers and totals do not count towards the limit.


def read(source: TableSource, job: Job) -> Collection:
    tables = _Tables(source, job)
    if job.runtime.frame:
        return _read_frame(tables, *job.runtime.frame)
    found = list(table_files(source.path, job.runtime.root, gitignore=source.gitignore))
    for path in (file.path for file in found if not job.withholds(file.reason)):
        try:
            data, wanted = file_bytes(path, limits.TABLE_BYTES), tables.wanted
            tables.add(
                read_table(data, kind_of(path), wanted.score, wanted.sought, source.sheet, source.encoding)
            )
        except UnreadableError as error:
            raise SomsiteError(f"{path}: {error}") from None
        except RecursionError:
            raise SomsiteError(f"{path}: a value is nested too deeply") from None
    if not found:
        raise SomsiteError(f"{source.path}: no table or export of references is there")
    return tables.collection()


def _read_frame(tables: "_Tables", frame: Any, vectors: Any) -> Collection:
    from generator.sources.formats.tables.frames import read_frame

    try:
        tables.add(read_frame(frame, tables.wanted.sought))
    except UnreadableError as error:
        raise UsageError(f"map_table: {error}") from None
    return tables.collection(vectors)


class _Tables:
    """Gathers the rows of a source's tables. A row's place counts every row, and its number only the data."""

    def __init__(self, source: TableSource, job: Job) -> None:
        self.wanted = Wanted(source.columns, source.facets, source.group or "")
        self._source, self._job, self._numbers = source, job, count(1)
        self._documents: list[Document] = []
        self._exports: list[list[Document]] = []
        self._skipped: list[Skipped] = []
        self._said: set[str] = set()
        self._places = 0
        self._data_places: list[int] = []
        self._vector_cells: dict[int, Any] = {}

    def add(self, table: Table) -> None:
        hidden = frozenset() if self._source.unpublished else table.hidden_columns
        layout, marks = self.wanted.layout(table.header, hidden), RowMarks(table.header)
        self._say(layout.described(table.header))
        if unread := ", ".join(table.unread_sheets):
            self._say(f"Sheets not read: {unread}. A further [[source]] with `sheet` reads one")
        entries = zip(list(self._entries(table, layout, marks)), marks.reasons(), strict=True)
        kept = [entry for entry, reason in entries if not self._job.withholds(reason)]
        documents = [entry for entry in kept if isinstance(entry, Document)]
        self._skipped += [entry for entry in kept if isinstance(entry, Skipped)]
        if layout.lists_papers:
            self._exports.append(documents)
        else:
            self._documents += documents

    def collection(self, vectors: Any = None) -> Collection:
        groups = [self._documents, *self._exports]
        if vectors is not None or self._source.embeddings or self._source.columns.embedding:
            groups = self._with_vectors(groups, vectors)
        papers, repeats = each_paper_once(groups[1:])
        papers = with_titles_found(with_one_spelling(papers))
        return Collection((*groups[0], *papers), (*self._skipped, *repeats))

    def _with_vectors(self, groups: list[list[Document]], vectors: Any) -> list[list[Document]]:
        """A matrix has a vector for each row of data, or for every row, as pandas would read the table."""
        from generator.sources.formats.vectors import VectorPacker, read_npy, vector_rows

        source, by_place = self._source, self._vector_cells
        origin = str(source.embeddings or source.columns.embedding or "embeddings")
        if not source.columns.embedding:
            rows = vector_rows(read_npy(source.embeddings) if source.embeddings else vectors, origin)
            places = range(self._places) if len(rows) == self._places else self._data_places
            if len(rows) != len(places):
                raise UsageError(f"{origin}: there are {len(rows):,} vectors for {len(places):,} rows")
            by_place = dict(zip(places, rows, strict=True))
        packed = VectorPacker(origin)

        def with_vector(one: Document) -> Document:
            """A blank row is skipped later, so it needs no vector."""
            is_blank = not (one.title + one.text).strip()
            return one if is_blank else replace(one, vector=packed(by_place[one.row], one.id))

        return [list(map(with_vector, group)) for group in groups]

    def _entries(self, table: Table, layout: Layout, marks: RowMarks) -> Iterator[Document | Skipped]:
        rows, needed = self._data_rows(table, layout), max(layout.used) + 1
        self._data_places += rows
        for place, cells in rows.items():
            marks.add(cells)
            rows[place] = [*cells, *[""] * (needed - len(cells))]
        dates = {
            at: column_dates({cell_text(cells[at]) for cells in rows.values()}, self._source.day_first)
            for at in layout.roles["date"]
        }
        lists = {
            name: comma_lists(name, (cells[at] for cells in rows.values() for at in places))
            for name, places in layout.facets.items()
        }
        unread_dates, unordered_dates = [], []
        for place, cells in rows.items():
            check_count(number := next(self._numbers), self._source.path)
            row = Row(cells, layout, self._source, dates, lists)
            document = row.document(number, place)
            if not _is_filled(cells[len(table.header) :]):
                yield document
            else:  # Its cells are misplaced, so its facets are unknown, and so is any mark of a draft.
                counted = None if marks.columns else Document(document.id, "", "")
                yield Skipped(document.id, _TOO_WIDE, document=counted)
            if layout.roles["embedding"]:
                self._vector_cells[place] = cells[layout.roles["embedding"][0]]
            for written in row.values("date")[:1] if len(document.date) < len("YYYY-MM-DD") else ():
                if lacks_order(written):
                    unordered_dates.append(written)
                elif not document.date:
                    unread_dates.append(written)
            if not document.text:
                self._advise_of_objects(row, table.header)
        advice = "For the whole date, set day_first = true or false under [source]"
        self._say_count("Dates whose day and month cannot be told apart", unordered_dates, advice)
        self._say_count("Dates that are unclear", unread_dates, "Write 2024-03-25")

    def _data_rows(self, table: Table, layout: Layout) -> dict[int, Sequence[Any]]:
        """Gives the rows by their places, without gaps, headers and totals."""
        rows = {}
        for cells in (realigned(cells, layout.names) for cells in table.rows if len(cells)):
            if (table.keeps_empty_rows or _is_filled(cells)) and not _repeats(cells, table.header):
                rows[self._places] = cells
                check_count(len(rows) - _SPARE_ROWS, self._source.path)
            self._places += 1
        if table.is_grid and not layout.lists_papers:
            places, cells_of = list(rows), list(rows.values())
            headers = further_headers(table.header, cells_of)
            sums = totals(cells_of, {*layout.roles["title"], *layout.roles["text"]})
            for kind, number in (("further headers", headers), ("totals", len(sums))):
                if number:
                    self._say(f"Rows that are {kind}, and not documents: {number:,}")
            for number in {*range(headers), *sums}:
                del rows[places[number]]
        return rows

    def _say_count(self, subject: str, cells: Sequence[str], advice: str) -> None:
        if cells:
            self._say(f'{subject}, such as "{cells[0][:_QUOTED_CHARACTERS]}": {len(cells):,}. {advice}')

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


def _repeats(cells: Sequence[Any], header: Sequence[str]) -> bool:
    """Files that were joined have the header again. A cell may be an array, which `==` cannot compare."""
    return all(isinstance(cell, str) for cell in cells) and cells == header
