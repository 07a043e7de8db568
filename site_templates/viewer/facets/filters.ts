/** A document passes if, for each facet that filters, it has one of the values or lies in one of the ranges. */

import { allFacets, type Facet, titles } from "../data/core";
import { memo } from "../memo";
import type { Interval } from "./bins";
import { type Bounds, boundsOf, type Scale, scaleOf } from "./scale";

/** The value of an ordered facet may be a range: `2015..2020`, `100..` or `..2`. */
export type Filter = [key: string, value: string];

export function facetKey({ kind, name }: Facet): string {
  return kind === "column" ? `.${name}` : kind;
}

export function isFacetKey(key: string): boolean {
  return key.startsWith(".") || ["query", "site", "date", "new"].includes(key);
}

export function facetAt(key: string): Facet | undefined {
  return allFacets.find((facet) => facetKey(facet) === key);
}

export function chosenOf(filters: Filter[], facet: Facet): string[] {
  return filters.filter(([key]) => key === facetKey(facet)).map(([, value]) => value);
}

export function choosing(filters: Filter[], facet: Facet, values: string[]): Filter[] {
  const own = facetKey(facet);
  return [...filters.filter(([key]) => key !== own), ...values.map((value): Filter => [own, value])];
}

export function intervalOf(value: string): Interval {
  const [from, to = from] = value.split("..");
  return [from.trim(), to.trim()];
}

function rangesOf(scale: Scale, values: string[]): Bounds[] {
  return values.map((value) => boundsOf(scale.dated, intervalOf(value)));
}

/** For each bin, whether the filter's values cover all of it. */
export function coveredBins(scale: Scale, values: string[]): boolean[] {
  const ranges = rangesOf(scale, values);
  return scale.bins
    .map((bin) => boundsOf(scale.dated, bin))
    .map(([from, to]) => ranges.some(([low, high]) => low <= from && to <= high));
}

/** One value for each run of flagged bins. */
export function valuesCovering({ bins }: Scale, flags: boolean[]): string[] {
  return bins.flatMap(([from], first) => {
    if (!flags[first] || flags[first - 1]) return [];
    const [, to] = bins[[...flags, false].indexOf(false, first) - 1];
    return from === to ? from : `${from}..${to}`;
  });
}

/** What one facet's filters accept: values by their id, and places on its scale. */
interface Accepted {
  named: boolean[];
  inRange(place: number): boolean;
}

/** A test for each facet that filters. Nothing passes the test of a facet that the map lacks. */
export function facetTests<Item>(
  filters: Filter[],
  testFor: (facet: Facet, accepted: Accepted) => (item: Item) => boolean,
): ((item: Item) => boolean)[] {
  return [...new Map(filters).keys()].map((key) => {
    const facet = facetAt(key);
    if (!facet) return () => false;
    const [values, scale] = [chosenOf(filters, facet), scaleOf(facet)];
    const ranges = scale ? rangesOf(scale, values) : [];
    return testFor(facet, {
      named: facet.values.map((value) => values.includes(value)),
      inRange: (place) => ranges.some(([low, high]) => low <= place && place <= high),
    });
  });
}

function having(facet: Facet, { named, inRange }: Accepted): (doc: number) => boolean {
  const [{ starts, ids }, scale] = [facet, scaleOf(facet)];
  return (doc) => {
    for (let i = starts[doc]; i < starts[doc + 1]; i++) if (named[ids[i]]) return true;
    return inRange(scale?.places[doc] ?? Number.NaN);
  };
}

const passingWritten = memo((written: string) => {
  const tests = facetTests(JSON.parse(written), having);
  return Uint8Array.from(titles, (_, doc) => Number(tests.every((test) => test(doc))));
});

/** Flags the documents that pass. If a search is given, only its hits pass. */
export function passing(filters: Filter[], found?: Uint8Array): Uint8Array | undefined {
  if (!filters.length) return found;
  const passes = passingWritten(JSON.stringify(filters));
  return found ? found.map((hit, doc) => hit & passes[doc]) : passes;
}
