/** Moves clumps over cells so that they fill them and keep their order, as a cartogram does. */

import { centre, type Grid, type Point } from "../map/hex";
import { type Clump, weightOf } from "./shares";

/** A clump with more documents than this is split, if it has several cells to itself. */
const TALL_COLUMN = 4;

interface Spot {
  cell: number;
  at: Point;
}

type Settle = (clumps: Clump[], spots: Spot[]) => void;

export function middleOf(items: { at: Point }[]): Point {
  const middle: Point = [0, 0];
  for (const { at } of items) {
    middle[0] += at[0] / items.length;
    middle[1] += at[1] / items.length;
  }
  return middle;
}

function extent(spots: Spot[], axis: number): number {
  let [low, high] = [Infinity, -Infinity];
  for (const { at } of spots) {
    low = Math.min(low, at[axis]);
    high = Math.max(high, at[axis]);
  }
  return high - low;
}

/** Halves the clumps across the cells' longer side, gives each half its share of cells, and so on. */
function bisect(clumps: Clump[], spots: Spot[], weigh: (some: Clump[]) => number, settle: Settle): void {
  if (clumps.length === 1 || spots.length === 1) {
    settle(clumps, spots);
    return;
  }
  const axis = Number(extent(spots, 1) > extent(spots, 0));
  const along = (a: { at: Point }, b: { at: Point }) =>
    a.at[axis] - b.at[axis] || a.at[1 - axis] - b.at[1 - axis];
  clumps.sort(along);
  spots.sort(along);
  const [near, far] = [clumps.slice(0, clumps.length >> 1), clumps.slice(clumps.length >> 1)];
  const cut = Math.min(
    Math.max(Math.round((spots.length * weigh(near)) / weigh(clumps)), 1),
    spots.length - 1,
  );
  bisect(near, spots.slice(0, cut), weigh, settle);
  bisect(far, spots.slice(cut), weigh, settle);
}

const spotsOf = (grid: Grid, cells: number[]) => cells.map((cell) => ({ cell, at: centre(grid, cell) }));

/** Each clump moves to the middle of the room that it asks for. */
export function spread(grid: Grid, cells: number[], clumps: Clump[]): void {
  bisect([...clumps], spotsOf(grid, cells), weightOf, (some, spots) => {
    for (const clump of some) clump.at = middleOf(spots);
  });
}

/** Puts each document in a cell. Clumps stay whole, so that columns and gaps look as in a trained map. */
export function seat(grid: Grid, cells: number[], clumps: Clump[], documentCell: Int32Array): void {
  const settle: Settle = (some, spots) => {
    for (const { documents } of some) {
      const columns = Math.min(spots.length, Math.ceil(documents.length / TALL_COLUMN));
      for (const [i, doc] of documents.entries()) {
        const column = Math.floor((i * columns) / documents.length);
        documentCell[doc] = spots[Math.floor(((column + 0.5) * spots.length) / columns)].cell;
      }
    }
  };
  bisect([...clumps], spotsOf(grid, cells), (some) => some.length, settle);
}
