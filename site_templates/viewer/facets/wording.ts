/** Facets, their values and filters as text for the reader. */

import type { Facet } from "../data/library";
import { t } from "../phrases";
import type { Interval } from "./bins";
import { type Filter, facetAt, intervalOf } from "./filters";
import { isOrdered } from "./scale";

const SHOWN_DIGITS = 6;

export function facetName({ kind, name }: Facet): string {
  return kind === "column" ? name : t(kind);
}

/** A computed value has more digits than anyone reads. */
export function endText(end: string): string {
  const isLong = /\.\d{7}/.test(end) && Number.isFinite(Number(end));
  return isLong ? `${Number(Number(end).toPrecision(SHOWN_DIGITS))}` : end;
}

export function intervalText(interval: Interval): string {
  const [from, to] = interval.map(endText);
  if (!from || !to) return from ? `≥ ${from}` : `≤ ${to}`;
  return from === to ? from : `${from} – ${to}`;
}

export function valueText(facet: Facet, value: string): string {
  if (facet.kind === "new") return t("new_since");
  return isOrdered(facet) ? intervalText(intervalOf(value)) : value;
}

export function filterText([key, value]: Filter): string {
  const facet = facetAt(key);
  if (!facet) return key === "new" ? t("new") : key.replace(/^\./, "");
  return facet.kind === "new" ? t("new") : `${facetName(facet)}: ${valueText(facet, value)}`;
}
