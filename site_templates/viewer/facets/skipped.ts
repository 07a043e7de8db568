/** The source's rows that are not on the map, counted so that the page's figures add up to the source's. */

import { allFacets, core, type Facet } from "../data/core";
import type { Address } from "../model/address";
import { criteriaOf } from "../model/search";
import type { Shown } from "../model/shown";
import { t } from "../phrases";
import { choosing, type Filter, facetTests } from "./filters";
import { placeOf } from "./scale";

const REASONS = ["blank", "repeated", "other"] as const;

function rowsPassing(rows: typeof core.skipped, filters: Filter[]): typeof core.skipped {
  const tests = facetTests(filters, (facet, { named, inRange }) => {
    const column = allFacets.indexOf(facet);
    return ({ ids, readings }: (typeof rows)[number]) =>
      ids[column].some((id) => named[id]) || inRange(placeOf(readings[column]));
  });
  return rows.filter((row) => tests.every((test) => test(row)));
}

/**
 * How many rows pass the filters, those of "Map these" too, by the reason for skipping them. A skipped row
 * has no words and no region, so none counts after a search, a focus or a delete.
 */
export function skippedAt({
  q,
  steps,
  filters,
}: Address): [reason: (typeof REASONS)[number], count: number][] {
  const criteria = [{ q, filters }, ...steps.filter(({ kind }) => kind === "map").map(criteriaOf)];
  if (
    criteria.some((each) => each.q.trim()) ||
    steps.some(({ kind }) => kind === "focus" || kind === "delete")
  )
    return [];
  const rows = criteria.map((each) => each.filters).reduce(rowsPassing, core.skipped);
  const counts = { blank: 0, repeated: 0, other: 0 };
  for (const { reason, count } of rows) counts[reason] += count;
  return REASONS.filter((reason) => counts[reason]).map((reason) => [reason, counts[reason]]);
}

function skippedCount(address: Address): number {
  return skippedAt(address).reduce((sum, [, count]) => sum + count, 0);
}

/** The skipped rows that a facet's value would add to its count. No region has any. */
export function skippedWith({ address, place }: Shown, facet: Facet, value: string): number {
  if (place || !core.skipped.length) return 0;
  return skippedCount({ ...address, filters: choosing(address.filters, facet, [value]) });
}

/** A sentence that takes the `mapped` documents to the source's rows. It is empty if none was skipped. */
export function skippedNote(address: Address, mapped: number): string {
  const reasons = skippedAt(address).map(([reason, count]) =>
    t(({ blank: "skipped_blank", repeated: "skipped_repeated", other: "skipped_other" } as const)[reason], {
      count,
    }),
  );
  if (!reasons.length) return "";
  const isFiltered = address.filters.length || address.steps.some(({ kind }) => kind === "map");
  const values = { total: mapped + skippedCount(address), mapped, reasons: reasons.join(" · ") };
  return t(isFiltered ? "skipped_filtered" : "skipped_rows", values);
}
