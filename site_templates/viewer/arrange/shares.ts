/** How large the grid is, and how many of its cells each region and sub-region gets. */

import { core } from "../data/core";
import { centre, type Grid, type Point } from "../map/hex";
import { type Draft, type Place, sizesOf, tally, type View } from "../model/view";

/** An enlarge must gain one cell. The rest allows for rounding errors. */
const LEAST_GAIN = 0.99;

/** The documents of one sub-region that shared a cell. They move together. */
export interface Clump {
  documents: number[];
  oldCell: number;
  /** Where it lies now, and a cell there. */
  at: Point;
  cell: number;
  /** The room that it asks for. */
  weight: number;
}

/** The clumps by region and then by sub-region. An undivided region counts as its one sub-region. */
export type Clumps = Clump[][][];

export const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
export const weightOf = (clumps: Clump[]) => sum(clumps.map(({ weight }) => weight));

/** The room of one document in a sub-region, or in an undivided region: its cells divided by its documents. */
function roomOf(view: View): (part: Place) => number {
  const { cellRegion, cellSubregion, regions } = view;
  const areas = regions.map(({ subregions }) => new Int32Array(subregions.length + 1));
  for (let cell = 0; cell < cellRegion.length; cell++) areas[cellRegion[cell]][cellSubregion[cell] + 1]++;
  return (part) => areas[part.region][part.sub + 1] / sizesOf(view).of(part);
}

/** Documents keep the room that they had, so that earlier enlarges last. On a fitted grid all are equal. */
export function clumpsOf(draft: Draft): Clumps {
  const { source, regions, documentRegion, documentSub, favoured } = draft;
  const roomIn = roomOf(source);
  const room = new Float64Array(source.cellRegion).map((region, cell) =>
    draft.fitted ? 1 : roomIn({ region, sub: source.cellSubregion[cell] }),
  );
  const parts = regions.map(({ subregions }) =>
    Array.from({ length: subregions.length || 1 }, () => new Map<number, Clump>()),
  );
  for (let doc = 0; doc < documentRegion.length; doc++) {
    if (documentRegion[doc] < 0) continue;
    const part = parts[documentRegion[doc]][Math.max(documentSub[doc], 0)];
    const cell = source.documentCell[doc];
    let clump = part.get(cell);
    if (!clump) {
      clump = { documents: [], oldCell: cell, cell, at: centre(source, cell), weight: 0 };
      part.set(cell, clump);
    }
    clump.documents.push(doc);
    clump.weight += room[cell] * (favoured?.[doc] ? core.enlargedWeight : 1);
  }
  return parts.map((region) => region.map((part) => [...part.values()]));
}

/** A fitted grid has about one cell for each document, and is never larger than the grid before it. */
export function gridOf({ source, fitted, documentRegion }: Draft, clumps: Clumps): Grid {
  const documents = documentRegion.filter((region) => region >= 0).length;
  const [before, parts] = [source.rows * source.cols, clumps.flat().length];
  if (parts <= before && !(fitted && documents < before)) return { rows: source.rows, cols: source.cols };
  const cells = parts > before ? 2 * parts : documents;
  const rows = Math.round(Math.sqrt(cells));
  return { rows, cols: Math.max(Math.round(cells / rows), Math.ceil(parts / rows)) };
}

/** Shares `total` out in whole numbers by Webster's method, and gives each share at least its `least`. */
function apportion(weights: number[], least: number[], total: number): number[] {
  const [spare, whole] = [total - sum(least), sum(weights)];
  const seats = weights.map((weight, i) => Math.max(least[i], Math.floor((spare * weight) / whole)));
  const claim = (i: number) => weights[i] / (seats[i] + 0.5);
  for (let left = total - sum(seats); left > 0; left--) {
    seats[seats.reduce((best, _, i) => (claim(i) > claim(best) ? i : best), 0)]++;
  }
  return seats;
}

/** `weights` are by region and then by sub-region. */
export function regionQuotas(weights: number[][], cells: number): number[] {
  return apportion(
    weights.map(sum),
    weights.map((parts) => parts.length),
    cells,
  );
}

export function partQuotas(weights: number[], cells: number): number[] {
  return apportion(
    weights,
    weights.map(() => 1),
    cells,
  );
}

/** Whether an enlarge would give these documents more room, if each sub-region shares its cells evenly. */
export function gainsRoom(view: View, documents: Uint8Array): boolean {
  const [sizes, favoured, roomIn] = [sizesOf(view), tally(view, documents), roomOf(view)];
  const parts = view.regions
    .map(({ subregions }, region) =>
      (subregions.length ? [...subregions.keys()] : [-1]).map((sub) => ({ region, sub })).filter(sizes.of),
    )
    .filter(({ length }) => length);
  const weightIn = (part: Place) =>
    roomIn(part) * (sizes.of(part) + (core.enlargedWeight - 1) * favoured.of(part));
  const weights = parts.map((some) => some.map(weightIn));
  const gains = regionQuotas(weights, view.cellRegion.length).flatMap((cells, region) =>
    partQuotas(weights[region], cells).map((quota, sub) => {
      const part = parts[region][sub];
      return favoured.of(part) * (quota / sizes.of(part) - roomIn(part));
    }),
  );
  return sum(gains) > LEAST_GAIN;
}
