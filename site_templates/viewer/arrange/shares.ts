/** How large the grid is, and how many of its cells each region and sub-region gets. */

import { core } from "../data/library";
import { centre, type Grid, type Point } from "../map/hex";
import type { Draft } from "../model/edits";
import { census } from "../model/view";

/** Cells that an enlarge must gain: one, but for rounding. */
const LEAST_GAIN = 0.99;

/** The pages of one sub-region that shared a cell. They move together. */
export interface Clump {
  pages: number[];
  oldCell: number;
  at: Point;
  /** The room that it asks for. */
  weight: number;
}

/** By region, then by sub-region; a region without any counts as its own. */
export type Clumps = Clump[][][];

export const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
export const weightOf = (clumps: Clump[]) => sum(clumps.map(({ weight }) => weight));

/** For each cell, the room that one of its pages has: the cells of its sub-region, shared among its pages. */
function roomByCell({ source }: Draft): Float64Array {
  const { cellRegion, cellSubregion, regions } = source;
  const areas = regions.map(({ subregions }) => new Int32Array(subregions.length + 1));
  for (const [cell, region] of cellRegion.entries()) areas[region][cellSubregion[cell] + 1]++;
  const counts = census(source);
  return Float64Array.from(cellRegion, (region, cell) => {
    const sub = cellSubregion[cell];
    return areas[region][sub + 1] / counts.of({ region, sub });
  });
}

/** Pages keep the room that they had, so earlier enlarges last; on a fitted grid all start equal. */
export function clumpsOf(draft: Draft): Clumps {
  const { source, regions, pageRegion, pageSub, favoured } = draft;
  const room = draft.fitted ? undefined : roomByCell(draft);
  const parts = regions.map(({ subregions }) =>
    Array.from({ length: subregions.length || 1 }, () => new Map<number, Clump>()),
  );
  pageRegion.forEach((region, page) => {
    if (region < 0) return;
    const [part, oldCell] = [parts[region][Math.max(pageSub[page], 0)], source.pageCell[page]];
    const clump = part.get(oldCell) ?? { pages: [], oldCell, at: centre(source, oldCell), weight: 0 };
    part.set(oldCell, clump);
    clump.pages.push(page);
    clump.weight += (room?.[oldCell] ?? 1) * (favoured?.[page] ? core.enlargedWeight : 1);
  });
  return parts.map((region) => region.map((part) => [...part.values()]));
}

/** A fitted grid has about a cell a page, and is never larger than the one before. */
export function gridOf({ source, fitted, pageRegion }: Draft, clumps: Clumps): Grid {
  const pages = pageRegion.filter((region) => region >= 0).length;
  const [before, parts] = [source.rows * source.cols, clumps.flat().length];
  if (parts <= before && !(fitted && pages < before)) return { rows: source.rows, cols: source.cols };
  const cells = parts > before ? 2 * parts : pages;
  const rows = Math.round(Math.sqrt(cells));
  return { rows, cols: Math.max(Math.round(cells / rows), Math.ceil(parts / rows)) };
}

/** Whole numbers that add up to `total`, by Webster's method, none under its least. */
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

/** Whether the favoured pages would gain room. Those of a sub-region share its cells evenly. */
export function gainsRoom(draft: Draft): boolean {
  const [clumps, room] = [clumpsOf(draft), roomByCell(draft)];
  const quotas = regionQuotas(clumps, draft.source.cellRegion.length);
  const gains = clumps.flatMap((parts, region) =>
    partQuotas(parts, quotas[region]).map((quota, sub) => {
      const pages = parts[sub].flatMap((clump) => clump.pages);
      const favoured = pages.filter((page) => draft.favoured?.[page]).length;
      return favoured * (quota / pages.length - room[parts[sub][0].oldCell]);
    }),
  );
  return sum(gains) > LEAST_GAIN;
}
