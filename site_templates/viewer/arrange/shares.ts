/** How large the grid is, and how many of its cells each region and sub-region gets. */

import { core } from "../data/core";
import { centre, type Grid, type Point } from "../map/hex";
import type { Draft } from "../model/view";
import { sizesOf } from "../model/view";

/** An enlarge must gain one cell. The rest allows for rounding errors. */
const LEAST_GAIN = 0.99;

/** The documents of one sub-region that shared a cell. They move together. */
export interface Clump {
  documents: number[];
  oldCell: number;
  at: Point;
  /** The room that it asks for. */
  weight: number;
}

/** The clumps by region and then by sub-region. An undivided region counts as its one sub-region. */
export type Clumps = Clump[][][];

export const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
export const weightOf = (clumps: Clump[]) => sum(clumps.map(({ weight }) => weight));

/** For each cell, the room of one of its documents: its sub-region's cells divided by its documents. */
function roomByCell({ source }: Draft): Float64Array {
  const { cellRegion, cellSubregion, regions } = source;
  const areas = regions.map(({ subregions }) => new Int32Array(subregions.length + 1));
  for (const [cell, region] of cellRegion.entries()) areas[region][cellSubregion[cell] + 1]++;
  const counts = sizesOf(source);
  return Float64Array.from(cellRegion, (region, cell) => {
    const sub = cellSubregion[cell];
    return areas[region][sub + 1] / counts.of({ region, sub });
  });
}

/** Documents keep the room that they had, so that earlier enlarges last. On a fitted grid all are equal. */
export function clumpsOf(draft: Draft): Clumps {
  const { source, regions, documentRegion, documentSub, favoured } = draft;
  const room = draft.fitted ? undefined : roomByCell(draft);
  const parts = regions.map(({ subregions }) =>
    Array.from({ length: subregions.length || 1 }, () => new Map<number, Clump>()),
  );
  documentRegion.forEach((region, doc) => {
    if (region < 0) return;
    const [part, oldCell] = [parts[region][Math.max(documentSub[doc], 0)], source.documentCell[doc]];
    const clump = part.get(oldCell) ?? { documents: [], oldCell, at: centre(source, oldCell), weight: 0 };
    part.set(oldCell, clump);
    clump.documents.push(doc);
    clump.weight += (room?.[oldCell] ?? 1) * (favoured?.[doc] ? core.enlargedWeight : 1);
  });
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

export function regionQuotas(clumps: Clumps, cells: number): number[] {
  const weights = clumps.map((parts) => weightOf(parts.flat()));
  return apportion(
    weights,
    clumps.map((parts) => parts.length),
    cells,
  );
}

export function partQuotas(parts: Clump[][], cells: number): number[] {
  return apportion(
    parts.map(weightOf),
    parts.map(() => 1),
    cells,
  );
}

/** Whether the favoured documents would gain room, if each sub-region shares its cells evenly. */
export function gainsRoom(draft: Draft): boolean {
  const [clumps, room] = [clumpsOf(draft), roomByCell(draft)];
  const quotas = regionQuotas(clumps, draft.source.cellRegion.length);
  const gains = clumps.flatMap((parts, region) =>
    partQuotas(parts, quotas[region]).map((quota, sub) => {
      const documents = parts[sub].flatMap((clump) => clump.documents);
      const favoured = documents.filter((doc) => draft.favoured?.[doc]).length;
      return favoured * (quota / documents.length - room[parts[sub][0].oldCell]);
    }),
  );
  return sum(gains) > LEAST_GAIN;
}
