/** All that an address stands for: the view, the selection in it, and the search's hits. */

import { type Facet, isNew, newFacet } from "../data/core";
import { choosing, passing } from "../facets/filters";
import { type Means, meansOf } from "../facets/means";
import { memo } from "../memo";
import type { Address } from "./address";
import { type Grouping, groupingBy, MEAN } from "./grouping";
import { method } from "./method";
import { titleOf } from "./names";
import { sorted, typicalFirst } from "./ordering";
import { type Selection, selectionAt } from "./redirects";
import { viewAfter } from "./resolve";
import { criteriaOf, criteriaText, type Finding, findings, ranked, search } from "./search";
import { byFold, mergedName, type Step } from "./steps";
import { documentsWhere, flagsWhere, holds, placeCalled, regionAt, sizesOf, type Tally, tally } from "./view";

export interface Shown extends Selection {
  address: Address;
  /** For each step, what it acted on, in words for the reader. */
  subjects: string[];
  grouping?: Grouping;
  /** Set if each cell is coloured by its mean, and not by its groups. */
  means?: Means;
  /** Flags the documents that the search finds, if there is one. */
  found?: Uint8Array;
  /** Flags the documents that pass the search and the filters, if there is either. */
  hits?: Uint8Array;
  /** What each clause of the search has found. */
  findings: Finding[];
  /** Counts the hits, or all documents if there is no search or filter. */
  counts: Tally;
  /** The selection's documents among the hits, in the list's order. */
  documents: number[];
  /** The selection's documents that the search finds, whatever the filters. */
  unfiltered: number[];
}

export async function shownAt(address: Address): Promise<Shown> {
  const selection = await selectionAt(address);
  const { view } = selection;
  const found = await search(address.q, view);
  const hits = passing(address.filters, found);
  const grouping = groupingBy(address.by);
  const unfiltered = await documentsOf(selection, address.q, found);
  return {
    ...selection,
    address,
    subjects: await Promise.all(address.steps.map(subjectOf)),
    found,
    hits,
    grouping,
    unfiltered,
    findings: await findings(address.q, view),
    means: address.by.startsWith(MEAN) && grouping?.scale ? meansOf(view, grouping.scale, hits) : undefined,
    counts: hits ? tally(view, hits) : sizesOf(view),
    documents: sorted(hits ? unfiltered.filter((doc) => hits[doc]) : unfiltered, address.sort),
  };
}

async function subjectOf(step: Step, at: number, steps: Step[]): Promise<string> {
  if (step.kind === "map") return criteriaText(criteriaOf(step));
  const before = await viewAfter(steps.slice(0, at));
  const names = step.keywords.toSorted(byFold).map((keyword) => {
    const place = placeCalled(before, keyword);
    return place && !method.isTerm(place) ? titleOf(regionAt(before, place), 1) : keyword;
  });
  return mergedName(step.name, names);
}

async function documentsOf(
  { view, place, cell }: Selection,
  q: string,
  found?: Uint8Array,
): Promise<number[]> {
  const inside = (at: number) => (cell >= 0 ? at === cell : !place || holds(view, place, at));
  const wanted = (doc: number) => inside(view.documentCell[doc]) && (!found || found[doc]);
  if (found) return ranked(documentsWhere(view, wanted), q, view);
  return place && cell < 0 ? typicalFirst(view, place) : documentsWhere(view, wanted);
}

/** The documents that a facet's values choose among: those that pass everything but its own filter. */
export function documentsWithoutFilter({ address, unfiltered }: Shown, facet: Facet): number[] {
  const passes = passing(choosing(address.filters, facet, []));
  return passes ? unfiltered.filter((doc) => passes[doc]) : unfiltered;
}

/** The documents of the whole view that pass everything but the facet's own filter. */
export function viewWithoutFilter({ view, address, found }: Shown, facet: Facet): number[] {
  const passes = passing(choosing(address.filters, facet, []), found);
  return documentsWhere(view, (doc) => !passes || passes[doc]);
}

/** What a breakdown compares with: what closing the open place would leave, or else the search or the filters. */
export function wholeFor(shown: Shown, facet: Facet): number[] {
  if (shown.place) return viewWithoutFilter(shown, facet);
  if (shown.found) return viewWithoutFilter({ ...shown, found: undefined }, facet);
  return documentsWhere(shown.view, () => true);
}

/** Counts the hits that the latest edition brought. It is undefined if nothing is new. */
export const newCounts = memo(({ view, hits }: Shown): Tally | undefined => {
  const counted = (doc: number) => isNew(doc) && (!hits || hits[doc]);
  return newFacet && tally(view, flagsWhere(view, counted));
}, 1);
