"""One view as JSON or CSV."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

from generator.arrays import Flags, Floats
from generator.atlas import Atlas
from generator.documents import Document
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


def table_of(atlas: Atlas, view: View) -> dict[str, Any]:
    quantization, topographic = atlas.method.errors(view)
    return {
        "steps": [str(step) for step in view.steps],
        "rows": view.grid.rows,
        "cols": view.grid.cols,
        "documents": exported_documents(atlas, view),
        "cells": [
            {"keywords": [word for word in keywords if word], **_place(view, cell)}
            for cell, keywords in enumerate(view.cell_keywords)
        ],
        "regions": [
            _region(view, region, view.document_region == i) for i, region in enumerate(view.regions)
        ],
        "skipped": [
            {"id": one.id, "reason": one.reason, "withheld": one.withheld} for one in atlas.public_skipped
        ],
        "errors": {
            "quantization": round(float(quantization), _DIGITS),
            "topographic": round(float(topographic), _DIGITS),
        },
    }


def as_json(table: Mapping[str, Any]) -> bytes:
    return json.dumps(table, ensure_ascii=False, allow_nan=False).encode("utf-8", "replace") + b"\n"


def as_csv(table: Mapping[str, Any], documents: Iterable[Document]) -> bytes:
    """A row for each of the table's documents, with its whole text and a column for each facet."""
    texts = {document.id: document.text for document in documents}
    facets = sorted({name for row in table["documents"] for name in row["facets"]})
    places = {(region["keyword"], None): region for region in table["regions"]}
    places |= {
        (name, part["keyword"]): part for (name, _), one in places.items() for part in one["subregions"]
    }
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(
        map(_inert, [*_COLUMNS, *(f"facet {name}" if name in _COLUMNS else name for name in facets)])
    )
    for placed in table["documents"]:
        region = places[placed["region"], None]
        part = places[placed["region"], placed["subregion"]] if placed["subregion"] is not None else {}
        row = placed | {"keywords": table["cells"][placed["cell"]]["keywords"], "text": texts[placed["id"]]}
        for key in ("coverage", "mixed"):
            row |= {key: region[key], f"subregion_{key}": part.get(key)}
        values = (list(row["facets"].get(name, ())) for name in facets)
        writer.writerow(map(_inert, [*(row[column] for column in _COLUMNS), *values]))
    return sheet.getvalue().encode("utf-8", "replace")


def exported_documents(atlas: Atlas, view: View) -> list[dict[str, Any]]:
    placed = placed_documents(view, atlas.edition.new, atlas.confidence(view))
    related = related_documents(atlas, view)
    return [own | others for own, others in zip(placed, related, strict=True)]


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
