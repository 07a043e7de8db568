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

function having(facet: Facet, values: string[]): (doc: number) => boolean {
  const { starts, ids } = facet;
  const scale = scaleOf(facet);
  const ranges = scale ? rangesOf(scale, values) : [];
  const named = facet.values.map((value) => values.includes(value));
  return (doc) => {
    for (let i = starts[doc]; i < starts[doc + 1]; i++) if (named[ids[i]]) return true;
    const place = scale?.places[doc] ?? Number.NaN;
    return ranges.some(([low, high]) => low <= place && place <= high);
  };
}

const passingWritten = memo((written: string) => {
  const filters: Filter[] = JSON.parse(written);
  const tests = [...new Map(filters).keys()].map((key) => {
    const facet = facetAt(key);
    return facet ? having(facet, chosenOf(filters, facet)) : () => false;
  });
  return Uint8Array.from(titles, (_, doc) => Number(tests.every((test) => test(doc))));
});

/** Flags the documents that pass. If a search is given, only its hits pass, and they keep their scores. */
export function passing(filters: Filter[], found?: Uint8Array): Uint8Array | undefined {
  if (!filters.length) return found;
  const passes = passingWritten(JSON.stringify(filters));
  return found ? found.map((rank, doc) => (passes[doc] ? rank : 0)) : passes;
}
