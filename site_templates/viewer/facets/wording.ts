/** Facets as text for the reader: their names, values and filters, and a document's byline. */

import { dates, type Facet, facets, siteOf, valuesOf } from "../data/core";
import { percent, t, twoDigits } from "../phrases";
import type { Interval } from "./bins";
import { type Filter, facetAt, intervalOf } from "./filters";
import { isOrdered } from "./scale";

const SHOWN_DIGITS = 6;

export function facetName({ kind, name }: Facet): string {
  return kind === "column" ? name : t(kind);
}

/** Rounds the end of a range, since a computed value has more digits than anyone reads. */
export function endText(end: string): string {
  const isLong = /\.\d{7}/.test(end) && Number.isFinite(Number(end));
  return isLong ? `${Number(Number(end).toPrecision(SHOWN_DIGITS))}` : end;
}

export function intervalText(interval: Interval): string {
  const [from, to] = interval.map(endText);
  if (!from || !to) return from ? `≥ ${from}` : `≤ ${to}`;
  return from === to ? from : `${from} – ${to}`;
}

/** Leaves out the numbers by which DBLP tells authors of the same name apart. */
export function plainValue({ name }: Facet, value: string): string {
  return /author|autor|著者/i.test(name) ? value.replace(/ 0\d{3}$/, "") : value;
}

export function valueText(facet: Facet, value: string): string {
  if (facet.kind === "new") return t("new_since");
  return isOrdered(facet) ? intervalText(intervalOf(value)) : plainValue(facet, value);
}

export function filterText([key, value]: Filter): string {
  const facet = facetAt(key);
  if (!facet) return key === "new" ? t("new") : key.replace(/^\./, "");
  return facet.kind === "new" ? t("new") : `${facetName(facet)}: ${valueText(facet, value)}`;
}

export function standingMark({ standing }: { standing: number }): string {
  return ["▼\u00a0", "", "▲\u00a0"][standing + 1];
}

export function ratioText({ ratio }: { ratio: number }): string {
  return `×${ratio ? twoDigits(ratio) : 0}`;
}

export function rateText({ share, usual }: { share: number; usual: number }): string {
  return t("rate", { share: percent(share), usual: percent(usual) });
}

const AUTHORS_NAMED = 2;

function column(name: RegExp): (doc: number) => string[] {
  const facet = facets.find((each) => each.kind === "column" && name.test(each.name));
  return (doc) => (facet ? valuesOf(facet, doc).map((value) => plainValue(facet, value)) : []);
}

export const authorsOf = column(/^(authors?|著者名?)$/i);
export const venuesOf = column(/^(venue|journal)$/i);
export const keywordsOf = column(/^(keywords|tags)$/i);

/** `stressed` is the facet that the reader is sorting or colouring by. */
export function byline(doc: number, stressed?: Facet): string {
  const authors = authorsOf(doc);
  const who = authors.length > AUTHORS_NAMED ? t("and_others", { author: authors[0] }) : authors.join("; ");
  const [value] = stressed?.kind === "column" ? valuesOf(stressed, doc) : [];
  const where = venuesOf(doc)[0] ?? siteOf(doc);
  const parts = who ? [who, dates[doc], where] : [where, dates[doc]];
  return [value && `${stressed?.name} ${value}`, ...parts].filter(Boolean).join(" · ");
}
