/** The order of a list of documents. */

import { titles } from "../data/core";
import { byTypicality } from "../data/related";
import { facetAt } from "../facets/filters";
import { type Scale, scaleOf } from "../facets/scale";
import { memo } from "../memo";
import { documentsWhere, holds, type Place, regionAt, type View } from "./view";

const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

const typicalOrders = memo((view: View) =>
  view.regions.map((_, region) =>
    memo(async (sub: number) => {
      const documents = documentsWhere(view, (_, cell) => holds(view, { region, sub }, cell));
      const first = regionAt(view, { region, sub }).typical.filter((doc) => documents.includes(doc));
      return [...new Set([...first, ...(await byTypicality(documents))])];
    }),
  ),
);

export function typicalFirst(view: View, { region, sub }: Place): Promise<number[]> {
  return typicalOrders(view)[region](sub);
}

/** `sort` is `title`, or the key of an ordered facet with a minus for the highest first. */
export function sortingScale(sort: string): Scale | undefined {
  const facet = facetAt(sort.replace(/^-/, ""));
  return facet && scaleOf(facet);
}

/** Documents without a value come last, and equal ones keep their order. */
export function sorted(documents: number[], sort: string): number[] {
  if (sort === "title") return documents.toSorted((a, b) => collator.compare(titles[a], titles[b]));
  const places = sortingScale(sort)?.places;
  if (!places) return documents;
  const sign = sort.startsWith("-") ? -1 : 1;
  const key = (doc: number) => (Number.isFinite(places[doc]) ? sign * places[doc] : Number.MAX_VALUE);
  return documents.toSorted((a, b) => key(a) - key(b));
}
