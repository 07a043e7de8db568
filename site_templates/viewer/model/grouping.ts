/** A facet's values as the few groups that colour the map. */

import { type Facet, titles } from "../data/library";
import { facetAt } from "../facets/filters";
import { type Scale, scaleOf } from "../facets/scale";
import { intervalText, valueText } from "../facets/wording";
import { memo } from "../memo";

const MOST_GROUPS = 12;
const MOST_STEPS = 8; // of a sequential scale that the eye tells apart

export const MEAN = "mean:";

export interface Grouping {
  facet: Facet;
  scale?: Scale;
  /** For each bin of the scale, or else each value. Neighbouring bins share a group, and rare values the last. */
  groups: number[];
  /** For each page, that of the first of its values that has a colour. */
  pageGroup: Int32Array;
  /** Of the groups that have a colour; the one after them is grey. */
  names: string[];
}

function byBins(scale: Scale): Grouping {
  const { facet, bins, pageBin } = scale;
  const width = bins.length <= MOST_GROUPS ? 1 : Math.ceil(bins.length / MOST_STEPS);
  const groups = bins.map((_, bin) => Math.floor(bin / width));
  const names = [...new Set(groups)].map((group) =>
    intervalText([bins[groups.indexOf(group)][0], bins[groups.lastIndexOf(group)][1]]),
  );
  return { facet, scale, groups, names, pageGroup: pageBin.map((bin) => groups[bin] ?? names.length) };
}

function byValues(facet: Facet): Grouping {
  const uses = new Int32Array(facet.values.length);
  for (const id of facet.ids) uses[id]++;
  const leading = [...uses.keys()].sort((a, b) => uses[b] - uses[a]).slice(0, MOST_GROUPS);
  const groups = facet.values.map((_, id) => (leading.includes(id) ? leading.indexOf(id) : leading.length));
  const pageGroup = new Int32Array(titles.length).fill(leading.length);
  eachValue(facet, (page, id) => {
    if (pageGroup[page] === leading.length) pageGroup[page] = groups[id];
  });
  return { facet, groups, pageGroup, names: leading.map((id) => valueText(facet, facet.values[id])) };
}

/** By the address's `by`, which may ask for the facet's mean. */
export const groupingBy = memo((by: string): Grouping | undefined => {
  const facet = facetAt(by.startsWith(MEAN) ? by.slice(MEAN.length) : by);
  const scale = facet && scaleOf(facet);
  return scale ? byBins(scale) : facet && byValues(facet);
});

/** Calls `visit` for each value of each page. */
export function eachValue(facet: Facet, visit: (page: number, id: number) => void): void {
  for (let page = 0; page + 1 < facet.starts.length; page++) {
    for (let i = facet.starts[page]; i < facet.starts[page + 1]; i++) visit(page, facet.ids[i]);
  }
}

/** How many of the pages have each value. Every value of a page counts. */
export function valueCounts({ values, starts, ids }: Facet, pages: number[]): Int32Array {
  const counts = new Int32Array(values.length);
  for (const page of pages) for (let i = starts[page]; i < starts[page + 1]; i++) counts[ids[i]]++;
  return counts;
}
