/** Gives each group of clumps one connected patch of cells, where the clumps lie and as large as its quota. */

import { centre, type Grid, neighbour, type Point, SIDES } from "../map/hex";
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
  const position = new Map(cells.map((cell, i) => [cell, i]));
  const beside = cells.map((cell) => SIDES.map((side) => position.get(neighbour(grid, cell, side)) ?? -1));
  const points = cells.map((cell) => centre(grid, cell));
  let claims = { beside, quotas, costs: groups.map((clumps) => distances(points, clumps)) };
  let wished = preferred(claims, new Float64Array(quotas.length), BIAS_ROUNDS);
  if (isScattered(claims, wished)) [claims, wished] = compacted(claims, points, groups.map(middleOf));
  const owner = connected(claims, wished);
  balance(claims, owner);
  return owner;
}

/** Whether some group lies in several places, as after a merge of distant regions. */
function isScattered(claims: Claims, wished: Int32Array): boolean {
  const strays = new Int32Array(claims.quotas.length);
  for (const [cell, group] of connected(claims, wished).entries())
    if (group !== wished[cell]) strays[wished[cell]]++;
  return strays.some((count, group) => count > FEW_STRAYS + STRAY_SHARE * claims.quotas[group]);
}

/** Lloyd's algorithm: each group gathers round its middle, and the middles make way for each other. */
function compacted(first: Claims, points: Point[], middles: Point[]): [Claims, Int32Array] {
  const bias = new Float64Array(middles.length);
  for (let round = 1; ; round++) {
    const claims = { ...first, costs: middles.map((at) => distances(points, [{ at }])) };
    const owner = preferred(claims, bias, LLOYD_BIAS_ROUNDS);
    if (round === LLOYD_ROUNDS) return [claims, owner];
    const patches = middles.map((): { at: Point }[] => []);
    for (const [cell, group] of owner.entries()) patches[group].push({ at: points[cell] });
    middles = patches.map((patch, group) => (patch.length ? middleOf(patch) : middles[group]));
  }
}

function distances(points: Point[], clumps: { at: Point }[]): Float64Array {
  const [xs, ys] = [0, 1].map((axis) => Float64Array.from(clumps, ({ at }) => at[axis]));
  const middle = middleOf(clumps);
  return new Float64Array(points.length).map((_, cell) => {
    const [x, y] = [points[cell][0], points[cell][1]];
    let nearest = Infinity;
    for (let i = 0; i < xs.length; i++) {
      const square = (xs[i] - x) * (xs[i] - x) + (ys[i] - y) * (ys[i] - y);
      if (square < nearest) nearest = square;
    }
    return Math.sqrt(nearest) + ROUNDNESS * Math.sqrt((middle[0] - x) ** 2 + (middle[1] - y) ** 2);
  });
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
    for (const group of owner) bias[group] -= BIAS_RATE / Math.sqrt(quotas[group]);
  }
  return owner;
}

/** Each group grows from one cell, first through those that prefer it, and then through what is left. */
function connected({ costs, beside }: Claims, wished: Int32Array): Int32Array {
  const owner = new Int32Array(wished.length).fill(-1);
  const reached = costs.map((cost, group) => {
    const free = [...owner.keys()].filter((cell) => owner[cell] < 0);
    const own = free.filter((cell) => wished[cell] === group);
    const seed = (own.length ? own : free).reduce((best, cell) => (cost[cell] < cost[best] ? cell : best));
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
