/** The part of a page's address after `#`: `/delete:ski/focus:france?q=paris&date=2020..2024`. */

import { core } from "../data/core";
import { type Filter, isFacetKey } from "../facets/filters";
import { parseStep, type Step, stepText } from "./steps";

const KEYS = ["q", "region", "sub", "cell", "page", "by", "sort", "compare"] as const;

export interface Address extends Record<(typeof KEYS)[number], string> {
  steps: Step[];
  filters: Filter[];
  unreadable?: boolean;
}

export const NO_SELECTION = { region: "", sub: "", cell: "", page: "" };
export const FIRST: Address = {
  steps: [],
  filters: [],
  q: "",
  by: "",
  sort: "",
  compare: "",
  ...NO_SELECTION,
};

/** Each filter is a parameter whose name is its facet's key. */
function filtersIn(parameters: URLSearchParams): Filter[] {
  return [...parameters].filter(([key, value]) => value && isFacetKey(key));
}

export function parseAddress(hash: string): Address {
  const [, path, query] = /^#?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  const parameters = new URLSearchParams(query);
  try {
    // Some programs encode a whole step, its colon too.
    const texts = path.split("/").map((text) => (text.includes(":") ? text : decodeURIComponent(text)));
    const steps = texts.filter(Boolean).map(parseStep);
    const values = Object.fromEntries(KEYS.map((key) => [key, parameters.get(key) ?? ""]));
    const unreadable = steps.length > core.longestChain;
    return unreadable
      ? { ...FIRST, unreadable }
      : { ...FIRST, ...values, steps, filters: filtersIn(parameters) };
  } catch {
    return { ...FIRST, unreadable: true };
  }
}

/** What the panel is about. Typing more or setting a filter changes its content, but not its subject. */
export function subjectOf({ steps, q, region, sub, cell, page }: Address): string {
  return hashOf({ ...FIRST, steps, region, sub, cell, page, q: q && "?" });
}

export function hashOf(address: Address): string {
  const path = address.steps.map((step) => stepText(step, encodeURIComponent)).join("/");
  const named = KEYS.filter((key) => address[key]).map((key) => [key, address[key]]);
  const query = `${new URLSearchParams([...named, ...address.filters])}`;
  return `#/${path}${query && `?${query}`}`;
}
