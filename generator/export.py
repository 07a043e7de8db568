"""One view as JSON or CSV."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from generator.documents import Skipped
from generator.maps.view import Region, View

_COLUMNS = ("id", "title", "url", "queries", "cell", "region", "subregion", "also", "date")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_DIGITS = 4


def as_json(view: View, skipped: Sequence[Skipped], errors: tuple[float, float]) -> bytes:
    quantization, topographic = errors
    table = {
        "steps": [str(step) for step in view.steps],
        "rows": view.grid.rows,
        "cols": view.grid.cols,
        "documents": list(placed_documents(view)),
        "cells": [
            {"keywords": [word for word in keywords if word], **_place(view, cell)}
            for cell, keywords in enumerate(view.cell_keywords)
        ],
        "regions": [_region(view, region) for region in view.regions],
        "skipped": [asdict(one) for one in skipped],
        "errors": {
            "quantization": round(float(quantization), _DIGITS),
            "topographic": round(float(topographic), _DIGITS),
        },
    }
    return json.dumps(table, ensure_ascii=False, allow_nan=False).encode("utf-8", "replace") + b"\n"


def as_csv(view: View) -> bytes:
    """A row for each document."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*_COLUMNS, "keywords"])
    for row in placed_documents(view):
        keywords = [word for word in view.cell_keywords[row["cell"]] if word]
        writer.writerow(map(_inert, [*(row[column] for column in _COLUMNS), keywords]))
    return text.getvalue().encode("utf-8", "replace")


def placed_documents(view: View) -> Iterator[dict[str, Any]]:
    ids = {view.corpus.documents[document].id for document in view.documents.tolist()}
    for document, cell, also in zip(
        view.documents.tolist(), view.document_cell.tolist(), view.document_also.tolist(), strict=True
    ):
        document = view.corpus.documents[document]
        yield {
            "id": document.id,
            "title": document.title,
            "url": document.url,
            "queries": list(document.queries),
            "cell": cell,
            **_place(view, cell),
            "also": view.regions[also].keyword if also >= 0 else None,
            "date": document.date,
            "facets": dict(document.facets),
            "links": [link for link in document.links if link in ids],
        }


def _place(view: View, cell: int) -> dict[str, str | None]:
    region, part = view.regions[view.cell_region[cell]], view.cell_subregion[cell]
    return {"region": region.keyword, "subregion": region.subregions[part].keyword if part >= 0 else None}


def _region(view: View, region: Region) -> dict[str, Any]:
    return {
        "keyword": region.keyword,
        "terms": list(region.terms),
        "companion": region.companion,
        "typical": [view.corpus.documents[document].id for document in region.typical],
        "terms_by_query": dict(region.by_query),
        "subregions": [_region(view, part) for part in region.subregions],
    }


def _inert(value: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    text = "; ".join(value) if isinstance(value, list) else value
    if isinstance(text, str) and (text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r"))):
        return f"'{text}"
    return text
