/** The grid's geometry. Neighbours are 1 apart, and odd rows sit half a cell right. */

export interface Grid {
  rows: number;
  cols: number;
}

export type Point = [x: number, y: number];

export const RADIUS = 1 / Math.sqrt(3);
const ROW_HEIGHT = Math.sqrt(3) / 2;
/** Clockwise from the right, as seen from above. */
export const SIDES = [0, 1, 2, 3, 4, 5];

export function centre({ cols }: Grid, cell: number): Point {
  const row = Math.floor(cell / cols);
  return [(cell % cols) + (row % 2) / 2, row * ROW_HEIGHT];
}

/** The corner at which `side` begins. */
export function corner([x, y]: Point, side: number, radius = RADIUS): Point {
  const angle = ((side - 0.5) * Math.PI) / 3;
  return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
}

/** The cell beyond this side, or -1 past the edge of the grid. */
export function neighbour({ rows, cols }: Grid, cell: number, side: number): number {
  const row = Math.floor(cell / cols);
  const down = [0, 1, 1, 0, -1, -1][side];
  const col = (cell % cols) + [1, 0, -1, -1, -1, 0][side] + (down ? row % 2 : 0);
  return col >= 0 && col < cols && row + down >= 0 && row + down < rows ? (row + down) * cols + col : -1;
}

/** Where a label for these cells belongs: deep inside them, and near their middle. */
export function visualCentre(grid: Grid, cells: number[]): Point {
  let core = cells;
  for (let inner = cells; inner.length; ) {
    core = inner;
    const inside = new Set(core);
    inner = core.filter((cell) => SIDES.every((side) => inside.has(neighbour(grid, cell, side))));
  }
  const points = core.map((cell) => centre(grid, cell));
  const [x, y] = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  const away = (point: Point) => Math.hypot(point[0] - x, point[1] - y);
  const nearest = points.reduce((best, point) => (away(point) < away(best) ? point : best));
  return away(nearest) <= RADIUS ? [x, y] : nearest;
}
