/** The grid's geometry. Neighbours are 1 apart, and odd rows sit half a cell right. */

import { memo } from "../memo";

export interface Grid {
  rows: number;
  cols: number;
}

export type Point = [x: number, y: number];

export const RADIUS = 1 / Math.sqrt(3);
const ROW_HEIGHT = Math.sqrt(3) / 2;
/** Clockwise from the right, as seen from above. */
export const SIDES = [0, 1, 2, 3, 4, 5];
const DOWN = [0, 1, 1, 0, -1, -1];
const RIGHT = [1, 0, -1, -1, -1, 0];

export function centre({ cols }: Grid, cell: number): Point {
  const row = Math.floor(cell / cols);
  return [(cell % cols) + (row % 2) / 2, row * ROW_HEIGHT];
}

/** It is -1 if the point is no cell's centre. */
export function cellWithCentre(grid: Grid, [x, y]: Point): number {
  const cell = Math.round(y / ROW_HEIGHT) * grid.cols + Math.floor(x);
  const at = centre(grid, cell);
  return at[0] === x && at[1] === y ? cell : -1;
}

/** The corner at which `side` begins. */
export function corner([x, y]: Point, side: number, radius = RADIUS): Point {
  const angle = ((side - 0.5) * Math.PI) / 3;
  return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
}

/** The cell beyond this side, or -1 past the edge of the grid. */
export function neighbour({ rows, cols }: Grid, cell: number, side: number): number {
  const row = Math.floor(cell / cols);
  const down = DOWN[side];
  const col = (cell % cols) + RIGHT[side] + (down ? row % 2 : 0);
  return col >= 0 && col < cols && row + down >= 0 && row + down < rows ? (row + down) * cols + col : -1;
}

const neighbourTable = memo((size: string) => {
  const [rows, cols] = size.split(" ").map(Number);
  return Array.from({ length: rows * cols }, (_, cell) =>
    SIDES.map((side) => neighbour({ rows, cols }, cell, side)),
  );
}, 4);

/** For each cell, the cell beyond each side. */
export const neighboursOf = ({ rows, cols }: Grid) => neighbourTable(`${rows} ${cols}`);

/** Where a label for these cells belongs: deep inside them, and near their middle. */
export function visualCentre(grid: Grid, cells: number[]): Point {
  const around = neighboursOf(grid);
  let core = cells;
  for (let inner = cells; inner.length; ) {
    core = inner;
    const inside = new Set(core);
    inner = core.filter((cell) => around[cell].every((next) => inside.has(next)));
  }
  const points = core.map((cell) => centre(grid, cell));
  const [x, y] = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  const away = (point: Point) => Math.hypot(point[0] - x, point[1] - y);
  const nearest = points.reduce((best, point) => (away(point) < away(best) ? point : best));
  return away(nearest) <= RADIUS ? [x, y] : nearest;
}
