"""One view as JSON or CSV."""

import csv
import io
import json
from collections.abc import Iterator, Sequence, Set
from typing import Any

from generator.arrays import Flags, Floats
from generator.documents import Skipped
from generator.maps.view import Region, View
from generator.page.related import related_documents

_COLUMNS = (
    "id",
    "title",
    "url",
    "queries",
    "cell",
    "region",
    "subregion",
    "also",
    "date",
    "keywords",
    "text",
    "new",
    "coverage",
    "mixed",
    "subregion_coverage",
    "subregion_mixed",
    "confidence",
    "similar",
    "address",
)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_DIGITS = 4


def as_json(
    view: View,
    skipped: Sequence[Skipped],
    errors: tuple[float, float],
    new: Set[str],
    confidence: Floats | None = None,
    text: str = "excerpt",
) -> bytes:
    quantization, topographic = errors
    table = {
        "steps": [str(step) for step in view.steps],
        "rows": view.grid.rows,
        "cols": view.grid.cols,
        "documents": exported_documents(view, new, confidence, text),
        "cells": [
            {"keywords": [word for word in keywords if word], **_place(view, cell)}
            for cell, keywords in enumerate(view.cell_keywords)
        ],
        "regions": [
            _region(view, region, view.document_region == i) for i, region in enumerate(view.regions)
        ],
        "skipped": [{"id": one.id, "reason": one.reason, "withheld": one.withheld} for one in skipped],
        "errors": {
            "quantization": round(float(quantization), _DIGITS),
            "topographic": round(float(topographic), _DIGITS),
        },
    }
    return json.dumps(table, ensure_ascii=False, allow_nan=False).encode("utf-8", "replace") + b"\n"


def as_csv(view: View, new: Set[str], confidence: Floats | None = None, text: str = "excerpt") -> bytes:
    """A row for each document, with its whole text and a column for each facet."""
    documents = [view.corpus.documents[index] for index in view.documents.tolist()]
    facets = sorted({name for document in documents for name in document.facets})
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(
        map(_inert, [*_COLUMNS, *(f"facet {name}" if name in _COLUMNS else name for name in facets)])
    )
    for row, document in zip(exported_documents(view, new, confidence, text), documents, strict=True):
        row |= {"keywords": list(filter(None, view.cell_keywords[row["cell"]])), "text": document.text}
        region, part = view.regions[view.cell_region[row["cell"]]], view.cell_subregion[row["cell"]]
        for prefix, place in ("", region), ("subregion_", region.subregions[part] if part >= 0 else None):
            row[f"{prefix}coverage"] = place and round(place.coverage, _DIGITS)
            row[f"{prefix}mixed"] = place and place.mixed
        values = (list(document.facets.get(name, ())) for name in facets)
        writer.writerow(map(_inert, [*(row[column] for column in _COLUMNS), *values]))
    return table.getvalue().encode("utf-8", "replace")


def exported_documents(
    view: View, new: Set[str], confidence: Floats | None, text: str
) -> list[dict[str, Any]]:
    """`text` is the spec's `page.text`, on which a document's address depends."""
    pairs = zip(placed_documents(view, new, confidence), related_documents(view, text), strict=True)
    return [placed | related for placed, related in pairs]


def placed_documents(view: View, new: Set[str], confidence: Floats | None = None) -> Iterator[dict[str, Any]]:
    ids = {view.corpus.documents[document].id for document in view.documents.tolist()}
    for row, (document, cell, also) in enumerate(
        zip(view.documents.tolist(), view.document_cell.tolist(), view.document_also.tolist(), strict=True)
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
            "members": [member.id for member in document.members],
            "new": document.id in new,
            "confidence": None if confidence is None else round(float(confidence[row]), _DIGITS),
        }


def _place(view: View, cell: int) -> dict[str, str | None]:
    region, part = view.regions[view.cell_region[cell]], view.cell_subregion[cell]
    return {"region": region.keyword, "subregion": region.subregions[part].keyword if part >= 0 else None}


def _region(view: View, region: Region, inside: Flags) -> dict[str, Any]:
    return {
        "keyword": region.keyword,
        "size": int(inside.sum()),
        "coverage": round(region.coverage, _DIGITS),
        "mixed": region.mixed,
        "terms": list(region.terms),
        "companion": region.companion,
        "typical": [view.corpus.documents[document].id for document in region.typical],
        "terms_by_query": dict(region.by_query),
        "subregions": [
            _region(view, part, inside & (view.document_subregion == j))
            for j, part in enumerate(region.subregions)
        ],
    }


def _inert(value: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    text = "; ".join(value) if isinstance(value, list) else value
    if isinstance(text, str) and (text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r"))):
        return f"'{text}"
    return text
