/** The pages that a search and the filters leave, and the step that makes a map of them. */

import { type Filter, passing } from "../facets/filters";
import { filterText } from "../facets/wording";
import type { Address } from "./address";
import { search } from "./search";
import type { Step } from "./steps";
import type { View } from "./view";

export type Sieve = Pick<Address, "q" | "filters">;

/** Undefined without a search or a filter. */
export async function hitsOf({ q, filters }: Sieve, view: View): Promise<Uint8Array | undefined> {
  return passing(filters, await search(q, view));
}

export function mapStep({ q, filters }: Sieve): Step {
  return { kind: "map", keywords: [q, ...filters.flat()], name: "" };
}

export function sieveText({ q, filters }: Sieve): string {
  return [q.trim(), ...filters.map(filterText)].filter(Boolean).join(" · ");
}

export function sieveOf({ keywords: [q, ...rest] }: Step): Sieve {
  return {
    q,
    filters: rest.flatMap((key, i): Filter[] => (i % 2 === 0 && rest[i + 1] ? [[key, rest[i + 1]]] : [])),
  };
}
