/** The part of a page's address after `#`: `/delete:ski/focus:france?q=paris`. */

import { core, titles } from "../data/library";
import { parseStep, type Step, stepText } from "./steps";

const KEYS = ["q", "region", "sub", "cell", "page", "by", "only"] as const;

/** `by` names the facet that colours the map, and `only` the value of it that filters. */
export type Address = Record<(typeof KEYS)[number], string> & { steps: Step[] };

export const NO_SELECTION = { region: "", sub: "", cell: "", page: "" };
export const FIRST: Address = { steps: [], q: "", by: "", only: "", ...NO_SELECTION };

export function parseAddress(hash: string): Address {
  const [, path, query] = /^#?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  const parameters = new URLSearchParams(query);
  try {
    // Some programs encode a whole step, its colon too.
    const texts = path.split("/").map((text) => (text.includes(":") ? text : decodeURIComponent(text)));
    const steps = texts.filter(Boolean).map(parseStep);
    const values = Object.fromEntries(KEYS.map((key) => [key, parameters.get(key) ?? ""]));
    return steps.length > core.longestChain ? FIRST : { ...FIRST, ...values, steps };
  } catch {
    return FIRST;
  }
}

export function hashOf(address: Address): string {
  const path = address.steps.map((step) => stepText(step, encodeURIComponent)).join("/");
  const query = new URLSearchParams(KEYS.filter((key) => address[key]).map((key) => [key, address[key]]));
  return `#/${path}${query.size ? `?${query}` : ""}`;
}

/** With the title's opening, so that a link still finds its page after a rebuild has renumbered them. */
export function pageKey(page: number): string {
  return `${page}.${[...titles[page]].slice(0, 24).join("")}`;
}

export function pageOfKey(key: string): number {
  const [, number, opening] = /^(\d+)\.(.+)$/s.exec(key) ?? [];
  if (!opening) return -1;
  const fits = (title = "") => title.startsWith(opening);
  return fits(titles[Number(number)]) ? Number(number) : titles.findIndex((title) => fits(title));
}
