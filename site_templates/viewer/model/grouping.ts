/** A facet's values as the few groups that colour the map. */

import { type Facet, titles } from "../data/library";
import { memo } from "../memo";

const MOST_GROUPS = 12;

export interface Grouping {
  facet: Facet;
  /** Indexes of the facet's values: dates in order, and the rest most frequent first. */
  order: number[];
  /** For each value. Dates share a group with those near them, and rare values share the last. */
  valueGroup: Int32Array;
  /** For each page, that of its first value. */
  pageGroup: Int32Array;
  /** How many groups have a colour; the one after them is grey. */
  coloured: number;
}

export const groupingOf = memo((facet: Facet): Grouping => {
  const uses = new Int32Array(facet.values.length);
  for (const id of facet.ids) uses[id]++;
  const dated = facet.kind === "date";
  const order = [...facet.values.keys()].sort((a, b) =>
    dated ? (facet.values[a] < facet.values[b] ? -1 : 1) : uses[b] - uses[a],
  );
  const coloured = Math.min(order.length, MOST_GROUPS);
  const valueGroup = new Int32Array(order.length);
  order.forEach((id, rank) => {
    valueGroup[id] = dated ? Math.floor((rank * coloured) / order.length) : Math.min(rank, coloured);
  });
  const pageGroup = new Int32Array(titles.length).map((_, page) =>
    facet.starts[page + 1] > facet.starts[page] ? valueGroup[facet.ids[facet.starts[page]]] : coloured,
  );
  return { facet, order, valueGroup, pageGroup, coloured };
});

/** Calls `visit` for each value of each page. */
export function eachValue(facet: Facet, visit: (page: number, id: number) => void): void {
  for (let page = 0; page + 1 < facet.starts.length; page++) {
    for (let i = facet.starts[page]; i < facet.starts[page + 1]; i++) visit(page, facet.ids[i]);
  }
}

/** Flags the pages that have the value, of those in `among`. */
export function having(facet: Facet, value: string, among?: Uint8Array): Uint8Array {
  const wanted = facet.values.indexOf(value);
  const pages = new Uint8Array(titles.length);
  eachValue(facet, (page, id) => {
    if (id === wanted) pages[page] = among ? among[page] : 1;
  });
  return pages;
}

export function facetKey({ kind, name }: Facet): string {
  return kind === "column" ? `.${name}` : kind;
}
