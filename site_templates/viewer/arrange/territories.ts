/** Gives each group of clumps one connected patch of cells, where the clumps lie and as large as its quota. */

import { centre, type Grid, neighboursOf, type Point } from "../map/hex";
import { balance, type Claims } from "./balancing";
import type { Clump } from "./shares";
import { middleOf } from "./spreading";

const BIAS_ROUNDS = 10;
const LLOYD_ROUNDS = 8;
const LLOYD_BIAS_ROUNDS = 3;
/** All groups are made compact once a group has more detached cells than these two allow together. */
const FEW_STRAYS = 2;
const STRAY_SHARE = 0.1;
const BIAS_RATE = 0.25; // a little under Newton's step
/** A cell's cost is its distance to a group's nearest clump, plus this much of that to the group's middle. */
const ROUNDNESS = 0.35;

/** For each of `cells`, which must be connected, the number of its group. */
export function claim(grid: Grid, cells: number[], groups: Clump[][], quotas: number[]): Int32Array {
  if (groups.length === 1) return new Int32Array(cells.length);
  const position = new Int32Array(grid.rows * grid.cols + 1).fill(-1); // The first is for beyond the edge.
  for (let i = 0; i < cells.length; i++) position[cells[i] + 1] = i;
  const around = neighboursOf(grid);
  const beside = cells.map((cell) => around[cell].map((next) => position[next + 1]));
  const points = cells.map((cell) => centre(grid, cell));
  const costsFor = (clumps: Clump[]) => {
    const [costs, round] = [
      nearest(points, beside, clumps, position),
      distances(points, middleOf(clumps), ROUNDNESS),
    ];
    for (let cell = 0; cell < costs.length; cell++) costs[cell] = Math.sqrt(costs[cell]) + round[cell];
    return costs;
  };
  let claims: Claims = { beside, quotas, costs: groups.map(costsFor) };
  let wished = preferred(claims, new Float64Array(quotas.length), BIAS_ROUNDS);
  let owner = connected(claims, wished);
  if (isScattered(quotas, wished, owner)) {
    [claims, wished] = compacted(claims, points, groups.map(middleOf));
    owner = connected(claims, wished);
  }
  balance(claims, owner);
  return owner;
}

/** Whether some group lies in several places, as after a merge of distant regions. */
function isScattered(quotas: number[], wished: Int32Array, owner: Int32Array): boolean {
  const strays = new Int32Array(quotas.length);
  for (let cell = 0; cell < owner.length; cell++) if (owner[cell] !== wished[cell]) strays[wished[cell]]++;
  return strays.some((count, group) => count > FEW_STRAYS + STRAY_SHARE * quotas[group]);
}

/** Lloyd's algorithm: each group gathers round its middle, and the middles make way for each other. */
function compacted(first: Claims, points: Point[], middles: Point[]): [Claims, Int32Array] {
  const bias = new Float64Array(middles.length);
  for (let round = 1; ; round++) {
    const claims = { ...first, costs: middles.map((at) => distances(points, at, 1 + ROUNDNESS)) };
    const owner = preferred(claims, bias, LLOYD_BIAS_ROUNDS);
    if (round === LLOYD_ROUNDS) return [claims, owner];
    const patches = middles.map((): { at: Point }[] => []);
    for (let cell = 0; cell < owner.length; cell++) patches[owner[cell]].push({ at: points[cell] });
    middles = patches.map((patch, group) => (patch.length ? middleOf(patch) : middles[group]));
  }
}

const squareDistance = (a: Point, b: Point) => (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]);

function distances(points: Point[], to: Point, factor: number): Float64Array {
  const result = new Float64Array(points.length);
  for (let cell = 0; cell < points.length; cell++)
    result[cell] = factor * Math.sqrt(squareDistance(points[cell], to));
  return result;
}

/** The square of each cell's distance to the nearest clump. Cells pass their clump on, so few are compared. */
function nearest(points: Point[], beside: number[][], clumps: Clump[], position: Int32Array): Float64Array {
  const squares = new Float64Array(points.length).fill(Infinity);
  const [closest, reached] = [new Int32Array(points.length).fill(-1), [] as number[]];
  const offer = (cell: number, clump: number) => {
    const square = squareDistance(points[cell], clumps[clump].at);
    if (square >= squares[cell]) return;
    if (closest[cell] < 0) reached.push(cell);
    squares[cell] = square;
    closest[cell] = clump;
  };
  for (let clump = 0; clump < clumps.length; clump++) offer(position[clumps[clump].cell + 1], clump);
  for (let i = 0; i < reached.length; i++) {
    const clump = closest[reached[i]];
    for (let side = 0; side < 6; side++) {
      const next = beside[reached[i]][side];
      if (next >= 0 && closest[next] !== clump) offer(next, clump);
    }
  }
  return squares;
}

/** Each cell's cheapest group, where a group that is short of cells gets a discount in `bias`. */
function preferred({ costs, quotas, beside }: Claims, bias: Float64Array, rounds: number): Int32Array {
  const owner = new Int32Array(beside.length);
  for (let round = 0; round < rounds; round++) {
    const least = new Float64Array(owner.length).fill(Infinity);
    costs.forEach((cost, group) => {
      for (let cell = 0; cell < owner.length; cell++) {
        if (cost[cell] - bias[group] >= least[cell]) continue;
        least[cell] = cost[cell] - bias[group];
        owner[cell] = group;
      }
    });
    for (const [group, quota] of quotas.entries()) bias[group] += BIAS_RATE * Math.sqrt(quota);
    for (let cell = 0; cell < owner.length; cell++)
      bias[owner[cell]] -= BIAS_RATE / Math.sqrt(quotas[owner[cell]]);
  }
  return owner;
}

/** Each group grows from one cell, first through those that prefer it, and then through what is left. */
function connected({ costs, beside }: Claims, wished: Int32Array): Int32Array {
  const owner = new Int32Array(wished.length).fill(-1);
  const reached = costs.map((cost, group) => {
    let seed = -1;
    for (const anywhere of [false, true]) {
      for (let cell = 0; cell < owner.length; cell++) {
        if (owner[cell] < 0 && (anywhere || wished[cell] === group) && (seed < 0 || cost[cell] < cost[seed]))
          seed = cell;
      }
      if (seed >= 0) break;
    }
    owner[seed] = group;
    return seed;
  });
  for (const anywhere of [false, true]) {
    for (const cell of reached) {
      for (const next of beside[cell]) {
        if (next < 0 || owner[next] >= 0 || !(anywhere || wished[next] === owner[cell])) continue;
        owner[next] = owner[cell];
        reached.push(next);
      }
    }
  }
  return owner;
}

/** On a very full grid, each group takes a stretch of one path that winds through all the cells. */
export function bands({ rows, cols }: Grid, quotas: number[]): Int32Array {
  const runs = quotas.flatMap((quota, group) => Array<number>(quota).fill(group));
  return new Int32Array(rows * cols).map((_, cell) => {
    const [row, col] = [Math.floor(cell / cols), cell % cols];
    return runs[row * cols + (row % 2 ? cols - 1 - col : col)];
  });
}
