/** The order of a list of pages. */

import { titles } from "../data/library";
import { byTypicality } from "../data/orders";
import { facetAt } from "../facets/filters";
import { type Scale, scaleOf } from "../facets/scale";
import { memo } from "../memo";
import { holds, type Place, pagesWhere, regionAt, type View } from "./view";

const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

const typicalOrders = memo((view: View) =>
  view.regions.map((_, region) =>
    memo(async (sub: number) => {
      const pages = pagesWhere(view, (_, cell) => holds(view, { region, sub }, cell));
      const first = regionAt(view, { region, sub }).typical.filter((page) => pages.includes(page));
      return [...new Set([...first, ...(await byTypicality(pages))])];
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

/** Pages without a value come last, and equal ones keep their order. */
export function sorted(pages: number[], sort: string): number[] {
  if (sort === "title") return pages.toSorted((a, b) => collator.compare(titles[a], titles[b]));
  const places = sortingScale(sort)?.places;
  if (!places) return pages;
  const sign = sort.startsWith("-") ? -1 : 1;
  const key = (page: number) => (Number.isFinite(places[page]) ? sign * places[page] : Number.MAX_VALUE);
  return pages.toSorted((a, b) => key(a) - key(b));
}
