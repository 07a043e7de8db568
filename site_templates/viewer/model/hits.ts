/** The pages that a search and a filter leave, and the step that makes a map of them. */

import { facets } from "../data/library";
import type { Address } from "./address";
import { facetKey, having } from "./grouping";
import { search } from "./search";
import type { Step } from "./steps";
import type { View } from "./view";

export type Sieve = Pick<Address, "q" | "by" | "only">;

/** Undefined without a search or a filter. */
export async function hitsOf({ q, by, only }: Sieve, view: View): Promise<Uint8Array | undefined> {
  const facet = facets.find((each) => facetKey(each) === by);
  const found = await search(q, view);
  return facet?.values.includes(only) ? having(facet, only, found) : found;
}

export function mapStep({ q, by, only }: Sieve): Step {
  return { kind: "map", keywords: only ? [q, by, only] : [q], name: "" };
}

export function sieveOf({ keywords: [q, by = "", only = ""] }: Step): Sieve {
  return { q, by, only };
}
