/** All that an address stands for: the view, the selection in it, and the search's hits. */

import type { Facet } from "../data/library";
import { choosing, passing } from "../facets/filters";
import { type Means, meansOf } from "../facets/means";
import type { Address } from "./address";
import { type Grouping, groupingBy, MEAN } from "./grouping";
import { sorted, typicalFirst } from "./ordering";
import { type Selection, selectionAt } from "./redirects";
import { type Finding, findings, ranked, search } from "./search";
import { census, holds, pagesWhere, type Tally, tally } from "./view";

export interface Shown extends Selection {
  address: Address;
  grouping?: Grouping;
  /** Where each cell takes the colour of its mean, in place of its groups. */
  means?: Means;
  /** Flags the pages that pass the search and the filters, if there is either. */
  hits?: Uint8Array;
  /** What each clause of the search has found. */
  findings: Finding[];
  /** Of the hits, or else of all pages. */
  counts: Tally;
  /** The selection's pages among the hits, in the list's order. */
  pages: number[];
  /** The selection's pages that the search finds, whatever the filters. */
  unfiltered: number[];
}

export async function shownAt(address: Address): Promise<Shown> {
  const selection = await selectionAt(address);
  const { view } = selection;
  const found = await search(address.q, view);
  const hits = passing(address.filters, found);
  const grouping = groupingBy(address.by);
  const unfiltered = await pagesOf(selection, found);
  return {
    ...selection,
    address,
    hits,
    grouping,
    unfiltered,
    findings: await findings(address.q, view),
    means: address.by.startsWith(MEAN) && grouping?.scale ? meansOf(view, grouping.scale, hits) : undefined,
    counts: hits ? tally(view, hits) : census(view),
    pages: sorted(hits ? unfiltered.filter((page) => hits[page]) : unfiltered, address.sort),
  };
}

async function pagesOf({ view, place, cell }: Selection, found?: Uint8Array): Promise<number[]> {
  const inside = (at: number) => (cell >= 0 ? at === cell : !place || holds(view, place, at));
  const wanted = (page: number) => inside(view.pageCell[page]) && (!found || found[page]);
  if (found) return ranked(pagesWhere(view, wanted), found);
  return place && cell < 0 ? typicalFirst(view, place) : pagesWhere(view, wanted);
}

/** The pages as they would be without this facet's own filter: those that its values choose among. */
export function pagesBeside({ address, unfiltered }: Shown, facet: Facet): number[] {
  const passes = passing(choosing(address.filters, facet, []));
  return passes ? unfiltered.filter((page) => passes[page]) : unfiltered;
}
