/** Passes border cells from patch to patch until each has its quota. No patch is ever cut in two. */

export interface Claims {
  /** Each cell's six neighbours in turn, or -1. */
  beside: number[][];
  /** What each cell costs each group, by group and then by cell. */
  costs: Float64Array[];
  quotas: number[];
}

interface Handover {
  cell: number;
  from: number;
  to: number;
  cost: number;
}

/** A patch stays connected without a cell if that cell's neighbours in the patch form one arc. */
function isSpare({ beside }: Claims, owner: Int32Array, cell: number): boolean {
  const around = beside[cell];
  let arcs = 0;
  for (let side = 0; side < 6; side++) {
    const [here, next] = [around[side], around[(side + 1) % 6]];
    if (here >= 0 && owner[here] === owner[cell] && (next < 0 || owner[next] !== owner[cell])) arcs++;
  }
  return arcs === 1;
}

/** The cells that one group can hand to another. */
type Border = Handover[];

/** All borders, by the group that would take the cells and then by the group that would give them. */
function borders(claims: Claims, owner: Int32Array): Map<number, Border>[] {
  const all = claims.quotas.map(() => new Map<number, Border>());
  for (let cell = 0; cell < owner.length; cell++) {
    const from = owner[cell];
    if (!isSpare(claims, owner, cell)) continue;
    for (const next of claims.beside[cell]) {
      const to = next < 0 ? from : owner[next];
      if (to === from) continue;
      const border = all[to].get(from) ?? [];
      if (border.at(-1)?.cell === cell) continue;
      border.push({ cell, from, to, cost: claims.costs[to][cell] - claims.costs[from][cell] });
      all[to].set(from, border);
    }
  }
  return all;
}

/** The shortest chain of borders from a group with spare cells to this one. Cheap cells come first. */
function route(options: Map<number, Border>[], excess: number[], needy: number): Border[] {
  const routes = new Map<number, Border[]>([[needy, []]]);
  for (const [group, onward] of routes) {
    if (excess[group] > 0) return onward.map((border) => border.sort((a, b) => a.cost - b.cost));
    for (const [from, border] of options[group]) {
      if (!routes.has(from)) routes.set(from, [border, ...onward]);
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
  // The borders are listed once a round, so `hand` checks that each move is still possible.
  for (let round = 0, moved = true; moved && round < owner.length; round++) {
    const options = borders(claims, owner);
    moved = false;
    for (const group of excess.keys()) {
      const run = excess[group] < 0 ? route(options, excess, group) : [];
      if (!run.length) continue;
      // At most half of a border moves at once, so that it keeps its shape.
      const most = Math.min(-excess[group], excess[run[0][0].from], ...run.map(({ length }) => length / 2));
      for (let i = 0; i < most; i++) if (run.filter((border) => hand(border[i])).length) moved = true;
    }
  }
}
