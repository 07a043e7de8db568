/** The mean of a number or date in each cell and place, and where it lies on the scale of colours. */

import { documentsWhere, holds, type Place, type View } from "../model/view";
import { quantile } from "./bins";
import type { Scale } from "./scale";

/** This share of the documents lies beyond each end of the colours, so that outliers do not set the range. */
const BEYOND = 0.05;

export interface Means {
  scale: Scale;
  /** The mean of the cell's hits, or NaN if none has a value. */
  ofCell(cell: number): number;
  of(place: Place): number;
  /** The ends of the colour scale. They come from the whole view, so a filter changes no colour's meaning. */
  ends: [low: number, high: number];
  /** Where an amount lies between the ends, from 0 to 1. */
  along(amount: number): number;
}

function cellSums(view: View, { amounts }: Scale, hits?: Uint8Array) {
  const [sums, counts] = [0, 1].map(() => new Float64Array(view.cellRegion.length));
  const documents = documentsWhere(view, (doc) => Number.isFinite(amounts[doc]) && (!hits || hits[doc]));
  for (const doc of documents) {
    sums[view.documentCell[doc]] += amounts[doc];
    counts[view.documentCell[doc]]++;
  }
  return { documents, sums, counts, ofCell: (cell: number) => sums[cell] / counts[cell] };
}

export function meansOf(view: View, scale: Scale, hits?: Uint8Array): Means {
  const all = cellSums(view, scale);
  const { sums, counts, ofCell } = hits ? cellSums(view, scale, hits) : all;
  const sorted = [...Float64Array.from(all.documents, (doc) => all.ofCell(view.documentCell[doc])).sort()];
  const ends: Means["ends"] = [quantile(sorted, BEYOND), quantile(sorted, 1 - BEYOND)];
  const spread = scale.skewed ? Math.log1p : Number;
  const [low, high] = ends.map((end) => spread(end));
  const total = (values: Float64Array, place: Place) =>
    values.reduce((sum, value, cell) => (holds(view, place, cell) ? sum + value : sum), 0);
  return {
    scale,
    ends,
    ofCell,
    of: (place) => total(sums, place) / total(counts, place),
    along: (amount) => (high > low ? Math.min(Math.max((spread(amount) - low) / (high - low), 0), 1) : 0.5),
  };
}
