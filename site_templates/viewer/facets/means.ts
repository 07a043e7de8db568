/** The mean of a number or date in each cell and place, and where it lies on the scale of colours. */

import { holds, type Place, pagesWhere, type View } from "../model/view";
import { quantile } from "./bins";
import type { Scale } from "./scale";

/** Of the pages lie in cells beyond each end of the colours, or a few extreme cells would take the whole range. */
const BEYOND = 0.05;

export interface Means {
  scale: Scale;
  /** Of the hits; NaN where none has a value. */
  ofCell(cell: number): number;
  of(place: Place): number;
  /** The amounts at the ends of the colours. They are the whole view's, so a filter changes no colour's meaning. */
  ends: [low: number, high: number];
  /** From 0 to 1. */
  along(amount: number): number;
}

function cellSums(view: View, { amounts }: Scale, hits?: Uint8Array) {
  const [sums, counts] = [0, 1].map(() => new Float64Array(view.cellRegion.length));
  const pages = pagesWhere(view, (page) => Number.isFinite(amounts[page]) && (!hits || hits[page]));
  for (const page of pages) {
    sums[view.pageCell[page]] += amounts[page];
    counts[view.pageCell[page]]++;
  }
  return { pages, sums, counts, ofCell: (cell: number) => sums[cell] / counts[cell] };
}

export function meansOf(view: View, scale: Scale, hits?: Uint8Array): Means {
  const all = cellSums(view, scale);
  const { sums, counts, ofCell } = hits ? cellSums(view, scale, hits) : all;
  const sorted = [...Float64Array.from(all.pages, (page) => all.ofCell(view.pageCell[page])).sort()];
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
