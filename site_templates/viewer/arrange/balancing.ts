/** Passes border cells from patch to patch until each has its quota. No patch is ever cut in two. */

export interface Claims {
  /** Each cell's six neighbours in turn, or -1. */
  beside: number[][];
  /** By group and cell. */
  costs: Float64Array[];
  quotas: number[];
}

interface Handover {
  cell: number;
  from: number;
  to: number;
  cost: number;
}

/** On a hexagonal grid a patch stays connected without a cell whose neighbours in it form one arc. */
function isSpare({ beside }: Claims, owner: Int32Array, cell: number): boolean {
  const around = beside[cell];
  let arcs = 0;
  for (let side = 0; side < 6; side++) {
    const [here, next] = [around[side], around[(side + 1) % 6]];
    if (here >= 0 && owner[here] === owner[cell] && (next < 0 || owner[next] !== owner[cell])) arcs++;
  }
  return arcs === 1;
}

/** By taker and then giver, the cell that costs least to hand over. */
function handovers(claims: Claims, owner: Int32Array): Map<number, Handover>[] {
  const best = claims.quotas.map(() => new Map<number, Handover>());
  for (let cell = 0; cell < owner.length; cell++) {
    const from = owner[cell];
    if (!isSpare(claims, owner, cell)) continue;
    for (const next of claims.beside[cell]) {
      const to = next < 0 ? from : owner[next];
      if (to === from) continue;
      const cost = claims.costs[to][cell] - claims.costs[from][cell];
      if (cost < (best[to].get(from)?.cost ?? Infinity)) best[to].set(from, { cell, from, to, cost });
    }
  }
  return best;
}

/** The shortest run of handovers that ends at this group, and begins at one with cells to spare. */
function route(options: Map<number, Handover>[], excess: number[], needy: number): Handover[] {
  const routes = new Map<number, Handover[]>([[needy, []]]);
  for (const [group, onward] of routes) {
    if (excess[group] > 0) return onward;
    for (const [from, handover] of options[group]) {
      if (!routes.has(from)) routes.set(from, [handover, ...onward]);
    }
  }
  return [];
}

export function balance(claims: Claims, owner: Int32Array): void {
  const excess = claims.quotas.map((quota) => -quota);
  for (const group of owner) excess[group]++;
  const hand = ({ cell, from, to }: Handover) => {
    const touches = claims.beside[cell].some((next) => owner[next] === to);
    if (owner[cell] !== from || !touches || !isSpare(claims, owner, cell)) return false;
    owner[cell] = to;
    excess[from]--;
    excess[to]++;
    return true;
  };
  // One survey of the borders serves every needy group once; `hand` checks what the others have changed.
  for (let round = 0, moved = true; moved && round < owner.length; round++) {
    const options = handovers(claims, owner);
    moved = false;
    for (const group of excess.keys()) {
      const run = excess[group] < 0 ? route(options, excess, group) : [];
      if (run.filter(hand).length) moved = true;
    }
  }
}
