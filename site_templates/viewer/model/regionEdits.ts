/** How a step changes the regions' names and terms, as in Python's `communities/region_edits.py`. */

import { core } from "../data/core";
import { fold } from "./steps";
import type { Target } from "./targets";
import { type Place, type Region, regionAt, sizesOf, type View } from "./view";

const UNNAMED = {
  companion: "",
  typical: [],
  byQuery: [],
  subregions: [],
  colour: -1,
  enlarged: false,
  aliases: [],
};

export function changed(regions: Region[], { region, sub }: Place, fields: Partial<Region>): Region[] {
  const old = regions[region];
  const own = sub < 0 ? fields : { subregions: changed(old.subregions, { region: sub, sub: -1 }, fields) };
  return regions.with(region, { ...old, ...own });
}

function unlessCalled(name: string, part: Region, choices: string[], others: Region[]): Region {
  if (fold(part.keyword) !== fold(name)) return part;
  const taken = new Set([name, ...others.map(({ keyword }) => keyword)].map(fold));
  const numbers = Array.from({ length: taken.size + 1 }, (_, i) => `#${i + 1}`);
  return { ...part, keyword: [...choices, ...numbers].find((each) => !taken.has(fold(each))) as string };
}

/** A sub-region that has this name takes its next best name, so that every keyword means one thing. */
export function freeing(name: string, regions: Region[]): Region[] {
  const all = regions.flatMap((region) => [region, ...region.subregions]);
  return regions.map((region) => ({
    ...region,
    subregions: region.subregions.map((part) =>
      unlessCalled(name, part, [...part.terms, ...region.terms], all),
    ),
  }));
}

/** The regions with no mention of a deleted keyword. */
export function retiring(keyword: string, regions: Region[]): Region[] {
  const others = (terms: string[]) => terms.filter((term) => term !== keyword);
  const cleared = (region: Region): Region => ({
    ...region,
    companion: region.companion === keyword ? "" : region.companion,
    terms: others(region.terms),
    byQuery: region.byQuery.map(([query, terms]) => [query, others(terms)]),
    subregions: region.subregions.map(cleared),
  });
  const renamed = regions.map(cleared).map((region) => unlessCalled(keyword, region, region.terms, regions));
  return freeing(keyword, renamed);
}

/** Joins the targets into one region, which takes the colour of the largest. */
export function combined(view: View, targets: Target[], name: string): Region {
  const parts = targets.map(({ keyword, place }): Region => {
    return place ? regionAt(view, place) : { ...UNNAMED, keyword, terms: [keyword] };
  });
  const wholes = targets.flatMap(({ place }) => (place && place.sub < 0 ? [place] : []));
  const [largest] = wholes.toSorted((a, b) => sizesOf(view).of(b) - sizesOf(view).of(a));
  const byQuery = parts.flatMap((part) => part.byQuery);
  const termsFor = (query: string) => byQuery.filter(([each]) => each === query).map(([, terms]) => terms);
  const { terms, subregionTerms, typical } = core.listed;
  return {
    ...UNNAMED,
    keyword: name,
    terms: inTurn(parts.map((part) => part.terms)).slice(0, terms),
    typical: inTurn(parts.map((part) => part.typical)).slice(0, typical),
    byQuery: [...new Map(byQuery).keys()].map((query) => [
      query,
      inTurn(termsFor(query)).slice(0, subregionTerms),
    ]),
    subregions: parts.map(({ keyword, terms, typical }) => ({
      ...UNNAMED,
      keyword,
      typical,
      terms: terms.slice(0, subregionTerms),
    })),
    colour: largest ? regionAt(view, largest).colour : -1,
  };
}

/** The first of each list, then the second of each, and so on. */
function inTurn<Item>(lists: Item[][]): Item[] {
  const length = Math.max(0, ...lists.map((list) => list.length));
  return [...new Set(Array.from({ length }, (_, i) => lists.flatMap((list) => list.slice(i, i + 1))).flat())];
}
