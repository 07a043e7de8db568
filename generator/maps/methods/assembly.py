"""What every view derives from its layout: colours, cell keywords and documents' second regions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from generator.arrays import Floats, Ints, Sparse, Strings, best_in_rows, sum_by_label, unit_rows
from generator.maps.colours import assign_colours
from generator.maps.grid import Grid
from generator.maps.som.pinned import Layout
from generator.maps.view import CELL_KEYWORDS, Region
from generator.text.corpus import Corpus

_SECOND_REGION = 0.7  # of a document's likeness to its own region, what another must reach
_LEAST_LIKENESS = 0.4


def coloured(
    grid: Grid, cell_region: Ints, regions: Sequence[Region], kept: Sequence[int | None]
) -> tuple[Region, ...]:
    colours = assign_colours(grid.adjacency(cell_region, len(regions)), kept)
    return tuple(r if r.colour == c else replace(r, colour=c) for r, c in zip(regions, colours, strict=True))


def coloured_like(
    earlier: Sequence[Region], grid: Grid, cell_region: Ints, regions: Sequence[Region]
) -> tuple[Region, ...]:
    """A region takes the colour of the earlier one with its keyword."""
    colours = {region.keyword: region.colour for region in earlier}
    return coloured(grid, cell_region, regions, [colours.get(region.keyword) for region in regions])


def second_regions(vectors: Floats | Sparse, document_region: Ints, regions: int) -> Ints:
    """For each document, another region that it resembles almost as much as its own, or -1."""
    documents = np.arange(len(document_region))
    sums = sum_by_label(vectors, np.ones(len(documents), np.float32), document_region, regions)
    likeness = vectors @ unit_rows(sums).T  # times the document's length
    own, lengths = likeness[documents, document_region], np.sqrt((vectors * vectors).sum(axis=1))
    likeness[documents, document_region] = -np.inf
    second = likeness.argmax(axis=1)
    least = np.maximum(_SECOND_REGION * own, _LEAST_LIKENESS * lengths)
    return np.where(likeness[documents, second] > least, second, -1)


def cell_keywords(
    corpus: Corpus, documents: Ints, layout: Layout, regions: Sequence[Region], hidden: Ints
) -> Strings:
    """The most telling terms of each cell's documents. An empty cell shows its sub-region's."""
    shape = (len(layout.cell_region), len(corpus.documents))
    on_cell = sparse.csr_array(
        (np.ones(len(documents), np.float32), (layout.document_cell, documents)), shape
    )
    totals = on_cell @ corpus.keywords
    totals.data[np.isin(totals.indices, hidden)] = 0
    best, _ = best_in_rows(totals, totals.data, CELL_KEYWORDS)

    defaults = [
        padded(
            [*[part.keyword] * (not part.mixed), *part.terms[:CELL_KEYWORDS], *region.terms[:CELL_KEYWORDS]]
        )
        for region in regions
        for part in (region, *region.subregions)
    ]
    first = np.cumsum([0, *(1 + len(region.subregions) for region in regions)])
    keywords: Strings = np.array(defaults, object)[first[layout.cell_region] + 1 + layout.cell_subregion]
    full = best[:, -1] >= 0
    keywords[full] = corpus.names[best[full]]
    for cell in np.flatnonzero((best[:, 0] >= 0) & ~full).tolist():
        own = corpus.names[best[cell][best[cell] >= 0]]
        keywords[cell] = padded([*own, *keywords[cell]])
    return keywords


def padded(terms: list[str]) -> list[str]:
    return [*dict.fromkeys(terms), *[""] * CELL_KEYWORDS][:CELL_KEYWORDS]
