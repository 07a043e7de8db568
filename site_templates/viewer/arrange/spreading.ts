/** Moves clumps over cells so that they fill them and keep their order, as a cartogram does. */

import { centre, type Grid, type Point } from "../map/hex";
import { type Clump, sum } from "./shares";

/** A clump with more documents than this is split, if it has several cells to itself. */
const TALL_COLUMN = 4;
/** Points are sorted to this fraction of a cell, at which the largest grid's coordinates take 16 bits. */
const PRECISION = 128;

export function middleOf(items: { at: Point }[]): Point {
  const middle: Point = [0, 0];
  for (const { at } of items) {
    middle[0] += at[0] / items.length;
    middle[1] += at[1] / items.length;
  }
  return middle;
}

/** Sorts numbers that each hold both coordinates and an index, which needs no slow comparison function. */
function order(main: Float64Array, other: Float64Array): Int32Array {
  const keys = new Float64Array(main.length);
  for (let i = 0; i < keys.length; i++) {
    keys[i] = (Math.round(main[i] * PRECISION) * 2 ** 16 + Math.round(other[i] * PRECISION)) * 2 ** 20 + i;
  }
  keys.sort();
  const indexes = new Int32Array(keys.length);
  for (let i = 0; i < keys.length; i++) indexes[i] = keys[i] % 2 ** 20;
  return indexes;
}

/** Points in their order along both axes. As in a k-d tree, they are sorted once and then only divided. */
class Sorted {
  readonly orders: Int32Array[];
  private readonly coordinates: Float64Array[];
  private readonly isNear: Uint8Array;
  private readonly far: Int32Array;

  constructor(points: Point[]) {
    const [xs, ys] = [0, 1].map((axis) => new Float64Array(points.map((point) => point[axis])));
    this.coordinates = [xs, ys];
    this.orders = [order(xs, ys), order(ys, xs)];
    this.isNear = new Uint8Array(points.length);
    this.far = new Int32Array(points.length);
  }

  extent(start: number, end: number, axis: number): number {
    return (
      this.coordinates[axis][this.orders[axis][end - 1]] - this.coordinates[axis][this.orders[axis][start]]
    );
  }

  /** Afterwards the same points stand before `cut` in both orders. */
  divide(start: number, cut: number, end: number, axis: number): void {
    const { isNear, far } = this;
    const main = this.orders[axis];
    const other = this.orders[1 - axis];
    for (let i = start; i < end; i++) isNear[main[i]] = i < cut ? 1 : 0;
    for (let i = start, near = start, moved = cut; i < end; i++) {
      if (isNear[other[i]]) other[near++] = other[i];
      else far[moved++] = other[i];
    }
    for (let i = cut; i < end; i++) other[i] = far[i];
  }
}

/** Halves the clumps across the cells' longer side, gives each half its share of cells, and so on. */
function bisect(
  grid: Grid,
  cells: number[],
  clumps: Clump[],
  weights: number[],
  settle: (clump: Clump, cells: number[]) => void,
): void {
  const some = new Sorted(clumps.map(({ at }) => at));
  const spots = new Sorted(cells.map((cell) => centre(grid, cell)));
  const halve = (first: number, last: number, start: number, end: number, axis: number, weight: number) => {
    if (last - first === 1 || end - start === 1) {
      const own = [];
      for (let i = start; i < end; i++) own.push(cells[spots.orders[axis][i]]);
      for (let i = first; i < last; i++) settle(clumps[some.orders[axis][i]], own);
      return;
    }
    const longer = spots.extent(start, end, 1) > spots.extent(start, end, 0) ? 1 : 0;
    const half = (first + last) >> 1;
    let near = 0;
    for (let i = first; i < half; i++) near += weights[some.orders[longer][i]];
    const cut = Math.min(start + Math.max(Math.round(((end - start) * near) / weight), 1), end - 1);
    some.divide(first, half, last, longer);
    spots.divide(start, cut, end, longer);
    halve(first, half, start, cut, longer, near);
    halve(half, last, cut, end, longer, weight - near);
  };
  halve(0, clumps.length, 0, cells.length, 0, sum(weights));
}

/** Each clump moves to the middle of the room that it asks for. */
export function spread(grid: Grid, cells: number[], clumps: Clump[]): void {
  const weights = clumps.map(({ weight }) => weight);
  bisect(grid, cells, clumps, weights, (clump, own) => {
    clump.cell = own[own.length >> 1];
    clump.at =
      own.length === 1 ? centre(grid, own[0]) : middleOf(own.map((cell) => ({ at: centre(grid, cell) })));
  });
}

/** Puts each document in a cell. Clumps stay whole, so that columns and gaps look as in a trained map. */
export function seat(grid: Grid, cells: number[], clumps: Clump[], documentCell: Int32Array): void {
  bisect(grid, cells, clumps, Array(clumps.length).fill(1), ({ documents }, own) => {
    const columns = Math.min(own.length, Math.ceil(documents.length / TALL_COLUMN));
    for (let i = 0; i < documents.length; i++) {
      const column = Math.floor((i * columns) / documents.length);
      documentCell[documents[i]] = own[Math.floor(((column + 0.5) * own.length) / columns)];
    }
  });
}
