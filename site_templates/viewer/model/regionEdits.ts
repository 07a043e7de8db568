/** How a step changes the regions' names and terms, as in Python's `communities/region_edits.py`. */

import { core } from "../data/core";
import { nameChecksum } from "./permalinks";
import { fold, mergedName } from "./steps";
import type { Target } from "./targets";
import { type Place, type Region, regionAt, sizesOf, type View } from "./view";

const AS_SUBREGION = {
  companion: "",
  byQuery: [],
  subregions: [],
  colour: -1,
  enlarged: false,
};
const PLAIN_TERM = { ...AS_SUBREGION, typical: [], aliases: [], spare: [], coverage: null, mixed: false };

const choicesOf = ({ spare, terms }: Region) => (spare.length ? spare : terms);

export function changed(regions: Region[], { region, sub }: Place, fields: Partial<Region>): Region[] {
  const old = regions[region];
  const own = sub < 0 ? fields : { subregions: changed(old.subregions, { region: sub, sub: -1 }, fields) };
  return regions.with(region, { ...old, ...own });
}

function unlessCalled(name: string, part: Region, choices: string[], others: Region[]): Region {
  if (fold(part.keyword) !== fold(name)) return part;
  const taken = new Set([name, ...others.map(({ keyword }) => keyword)].map(fold));
  const numbers = Array.from({ length: taken.size + 1 }, (_, i) => `#${i + 1}`);
  const keyword = [...choices, ...numbers].find((each) => !taken.has(fold(each))) as string;
  return { ...part, keyword, basis: "word" };
}

/** A sub-region that has this name takes its next best name, so that every keyword means one thing. */
export function freeing(name: string, regions: Region[]): Region[] {
  const all = regions.flatMap((region) => [region, ...region.subregions]);
  return regions.map((region) => ({
    ...region,
    subregions: region.subregions.map((part) =>
      unlessCalled(name, part, [...choicesOf(part), ...choicesOf(region)], all),
    ),
  }));
}

/** For a region that outlives its keyword, or whose keyword a reader has given to another. */
export function retiring(name: string, regions: Region[]): Region[] {
  return freeing(
    name,
    regions.map((region) => unlessCalled(name, region, choicesOf(region), regions)),
  );
}

export function named(regions: Region[], place: Place, name: string, fields?: Partial<Region>): Region[] {
  const given = { keyword: name, companion: "", coverage: 1, mixed: false, partial: false };
  return changed(freeing(name, regions), place, { ...given, basis: "given", ...fields });
}

/** The regions with no mention of these deleted keywords. */
export function withoutDeleted(keywords: string[], regions: Region[]): Region[] {
  const others = (terms: string[]) => terms.filter((term) => !keywords.includes(term));
  const checksums = keywords.map(nameChecksum);
  const cleared = (region: Region): Region => ({
    ...region,
    companion: keywords.includes(region.companion) ? "" : region.companion,
    terms: others(region.terms),
    spare: others(region.spare),
    aliases: region.aliases.filter((alias) => !checksums.includes(alias)),
    byQuery: region.byQuery.map(([query, terms]) => [query, others(terms)]),
    subregions: region.subregions.map(cleared),
  });
  return keywords.reduce((all, keyword) => retiring(keyword, all), regions.map(cleared));
}

/** What is said of each target. `partOf` tells which of them gets each document. */
export function partsOf(view: View, targets: Target[], partOf: Int32Array): Region[] {
  return targets.map(({ keyword, place }, i) => {
    const part: Region = place
      ? regionAt(view, place)
      : { ...PLAIN_TERM, keyword, terms: [keyword], basis: "word" };
    return { ...part, typical: part.typical.filter((doc) => partOf[doc] === i) };
  });
}

/** Joins the targets' `parts` into one region, which takes the colour of the largest. */
export function combined(view: View, targets: Target[], parts: Region[], name: string): Region {
  const keywords = parts.map(({ keyword }) => keyword);
  const basis = name === mergedName("", keywords) ? "parts" : "given";
  const wholes = targets.flatMap(({ place }) => (place && place.sub < 0 ? [place] : []));
  const [largest] = wholes.toSorted((a, b) => sizesOf(view).of(b) - sizesOf(view).of(a));
  const byQuery = parts.flatMap((part) => part.byQuery);
  const termsFor = (query: string) => byQuery.filter(([each]) => each === query).map(([, terms]) => terms);
  const { terms, subregionTerms, typical } = core.listed;
  return {
    ...PLAIN_TERM,
    keyword: name,
    basis,
    mixed: basis === "parts" && parts.every(({ mixed }) => mixed),
    spare: inTurn(parts.map((part) => part.spare)).slice(0, terms),
    terms: inTurn(parts.map((part) => part.terms)).slice(0, terms),
    typical: inTurn(parts.map((part) => part.typical)).slice(0, typical),
    byQuery: [...new Map(byQuery).keys()].map((query) => [
      query,
      inTurn(termsFor(query)).slice(0, subregionTerms),
    ]),
    subregions: parts.map((part) => ({
      ...part,
      ...AS_SUBREGION,
      terms: part.terms.slice(0, subregionTerms),
    })),
    colour: largest ? regionAt(view, largest).colour : -1,
  };
}

/** The first of each list, then the second of each, and so on. */
function inTurn<Item>(lists: Item[][]): Item[] {
  const length = Math.max(0, ...lists.map((list) => list.length));
  return [...new Set(Array.from({ length }, (_, i) => lists.flatMap((list) => list.slice(i, i + 1))).flat())];
}
