/** A facet's values as the few groups that colour the map. */

import { type Facet, titles } from "../data/core";
import { facetAt } from "../facets/filters";
import { type Scale, scaleOf } from "../facets/scale";
import { intervalText, valueText } from "../facets/wording";
import { memo } from "../memo";
import { t } from "../phrases";

const MOST_GROUPS = 12;
const MOST_STEPS = 8; // The eye tells no more steps of a sequential scale apart.

export const MEAN = "mean:";

export interface Grouping {
  facet: Facet;
  scale?: Scale;
  /** The group of each bin, or of each value. Neighbouring bins share a group, and rare values the last. */
  groups: number[];
  /** Each document's group. Of several values, the first that has a colour decides. */
  documentGroup: Int32Array;
  /** The names of the groups that have a colour. One more group follows them, which is grey. */
  names: string[];
}

function byBins(scale: Scale): Grouping {
  const { facet, bins, documentBin } = scale;
  const width = bins.length <= MOST_GROUPS ? 1 : Math.ceil(bins.length / MOST_STEPS);
  const groups = bins.map((_, bin) => Math.floor(bin / width));
  const names = [...new Set(groups)].map((group) =>
    intervalText([bins[groups.indexOf(group)][0], bins[groups.lastIndexOf(group)][1]]),
  );
  return {
    facet,
    scale,
    groups,
    names,
    documentGroup: documentBin.map((bin) => groups[bin] ?? names.length),
  };
}

function byValues(facet: Facet): Grouping {
  const uses = new Int32Array(facet.values.length);
  for (const id of facet.ids) uses[id]++;
  const leading = [...uses.keys()].sort((a, b) => uses[b] - uses[a]).slice(0, MOST_GROUPS);
  const groups = facet.values.map((_, id) => (leading.includes(id) ? leading.indexOf(id) : leading.length));
  const documentGroup = new Int32Array(titles.length).fill(leading.length);
  eachValue(facet, (doc, id) => {
    if (documentGroup[doc] === leading.length) documentGroup[doc] = groups[id];
  });
  return { facet, groups, documentGroup, names: leading.map((id) => valueText(facet, facet.values[id])) };
}

/** The grouping that the address's `by` asks for. A facet's mean has the grouping of the facet. */
export const groupingBy = memo((by: string): Grouping | undefined => {
  const facet = facetAt(by.startsWith(MEAN) ? by.slice(MEAN.length) : by);
  const scale = facet && scaleOf(facet);
  return scale ? byBins(scale) : facet && byValues(facet);
});

export function greyName({ scale, groups, names }: Grouping): string {
  return t(scale || groups.length === names.length ? "no_value" : "other_or_none");
}

/** Calls `visit` for each value of each document. */
export function eachValue(facet: Facet, visit: (doc: number, id: number) => void): void {
  for (let doc = 0; doc + 1 < facet.starts.length; doc++) {
    for (let i = facet.starts[doc]; i < facet.starts[doc + 1]; i++) visit(doc, facet.ids[i]);
  }
}

/** How many of the documents have each value. Every value of a document counts. */
export function valueCounts({ values, starts, ids }: Facet, documents: number[]): Int32Array {
  const counts = new Int32Array(values.length);
  for (const doc of documents) for (let i = starts[doc]; i < starts[doc + 1]; i++) counts[ids[i]]++;
  return counts;
}
