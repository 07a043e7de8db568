"""Chooses the reader for a table or an export of references, which gives its header and rows."""

import re
from collections.abc import Sequence

from generator.sources.formats.decoding import UnreadableError, decode_plain
from generator.sources.formats.tables import Score, Table, best_header
from generator.sources.formats.tables.delimited import read_delimited
from generator.sources.formats.tables.json_records import aligned, read_records
from generator.sources.formats.tables.workbooks import read_sheets
from generator.sources.literature.csl import is_csl, read_csl
from generator.sources.literature.exports import FORMATS_BY_KIND, format_of, table_of

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON = (".json", ".jsonl", ".ndjson")
PARQUET = (".parquet", ".pq")
TABLE_KINDS = (".csv", ".tsv", *PARQUET, *JSON, *WORKBOOKS, *FORMATS_BY_KIND)
_CODE_FENCE = re.compile(r"```\w*\r?\n")  # around a table copied from a chat or a README


def read_table(
    data: bytes, kind: str, score: Score, named: Sequence[str], sheet: str | None, encoding: str | None
) -> Table:
    """`named` are the spec's columns, which in JSON may lead into objects, as `content.raw` does."""
    if not data or data.isspace():
        raise UnreadableError("the file is empty")
    if kind in WORKBOOKS:
        return _workbook(data, score, sheet)
    if kind in PARQUET or (data.startswith(b"PAR1") and data.endswith(b"PAR1")):
        from generator.sources.formats.tables.frames import read_parquet

        return read_parquet(data, named)
    text = decode_plain(data, encoding)
    if fenced := _CODE_FENCE.match(text):
        text = "\n" + text[fenced.end() :].rstrip().removesuffix("```")
    if kind in JSON:
        records = read_records(text, score)
        return table_of(read_csl(records), named) if is_csl(records) else aligned(records, named)
    export = format_of(text, kind)
    return _references(text, export, score, named) if export else read_delimited(text, score)


def _references(text: str, export: str, score: Score, named: Sequence[str]) -> Table:
    from generator.sources.literature import tagged

    text = re.sub(r"\r\n?", "\n", text).replace("\0", "").replace("\xa0", " ")
    if export == "Web of Science":
        is_tabbed = "\tTI\t" in text.lstrip().partition("\n")[0]
        return read_delimited(text, score) if is_tabbed else aligned(tagged.read_web_of_science(text), ())
    if export == "BibTeX":
        from generator.sources.literature.bibtex import read_bibtex as read
    else:
        read = tagged.read_ris if export == "RIS" else tagged.read_medline
    if not (table := table_of(read(text), named)).rows:
        raise UnreadableError(f"holds no record in {export}'s format")
    return table


def _workbook(data: bytes, score: Score, sheet: str | None) -> Table:
    tables = {}
    for name, rows, hidden in read_sheets(data, sheet):
        found, number, header = best_header(rows, score)
        tables[name] = bool(found), Table(header, rows[number + 1 :], hidden_columns=hidden, is_grid=True)
    chosen = max(tables, key=lambda name: tables[name][0], default=None)
    unread = [name for name, (_, table) in tables.items() if name != chosen and table.rows]
    return Table([], []) if chosen is None else tables[chosen][1]._replace(unread_sheets=unread)
