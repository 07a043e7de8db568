/** All that an address stands for: the view, the selection in it, and the search's hits. */

import { facets } from "../data/library";
import { type Address, pageOfKey } from "./address";
import { facetKey, type Grouping, groupingOf } from "./grouping";
import { hitsOf } from "./hits";
import { viewAfter } from "./resolve";
import { type Finding, findings, ranked } from "./search";
import { fold } from "./steps";
import {
  census,
  findPlace,
  holds,
  type Place,
  pagesWhere,
  regionAt,
  type Tally,
  tally,
  type View,
} from "./view";

export interface Shown {
  address: Address;
  view: View;
  /** The open region, whose detail map is drawn. */
  place?: Place;
  cell: number;
  page: number;
  grouping?: Grouping;
  /** Flags the pages that pass the search and the filter, if there is either. */
  hits?: Uint8Array;
  /** What each clause of the search has found. */
  findings: Finding[];
  /** Of the hits, or else of all pages. */
  counts: Tally;
  /** The selection's pages among the hits, the most relevant first. */
  pages: number[];
}

export async function shownAt(address: Address): Promise<Shown> {
  const view = await viewAfter(address.steps);
  const facet = facets.find((each) => facetKey(each) === address.by);
  const hits = await hitsOf(address, view);
  const page = pageOfKey(address.page);
  const cell = /^\d+$/.test(address.cell) ? Number(address.cell) : -1;
  const selection = {
    address,
    view,
    hits,
    findings: await findings(address.q, view),
    place: placeAt(view, address),
    cell: view.cellRegion[cell] >= 0 ? cell : -1,
    page: view.pageCell[page] >= 0 ? page : -1,
  };
  return {
    ...selection,
    grouping: facet && groupingOf(facet),
    counts: hits ? tally(view, hits) : census(view),
    pages: pagesOf(selection),
  };
}

function placeAt(view: View, address: Address): Place | undefined {
  const place = address.region ? findPlace(view, address.region) : undefined;
  if (!place || !address.sub) return place;
  const { subregions } = view.regions[place.region];
  return { ...place, sub: subregions.findIndex(({ keyword }) => fold(keyword) === fold(address.sub)) };
}

type Selection = Pick<Shown, "findings" | "view" | "hits" | "place" | "cell">;

function pagesOf({ findings, view, hits, place, cell }: Selection): number[] {
  const inside = (at: number) => (cell >= 0 ? at === cell : !place || holds(view, place, at));
  const wanted = (page: number, at: number) => inside(at) && (!hits || hits[page]);
  const pages = pagesWhere(view, wanted);
  if (findings.length && hits) return ranked(pages, hits);
  if (!place) return pages;
  const typical = regionAt(view, place).typical.filter((page) => wanted(page, view.pageCell[page]));
  return typical.concat(pages.filter((page) => !typical.includes(page)));
}
