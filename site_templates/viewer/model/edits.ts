/**
 * Steps that were not precomputed, as set arithmetic on a view's regions. They give the same pages, regions
 * and names as generator/maps/feedback/reader_chains.py, and leave the layout to `arrange/`.
 */

import { core } from "../data/library";
import { changed, combined, freeing, retiring } from "./regionEdits";
import { fold } from "./steps";
import { type Target, termsUnder } from "./targets";
import type { Place, Region, View } from "./view";

/** A view that still lacks its layout. */
export interface Draft {
  /** Where the pages lay before. */
  source: View;
  regions: Region[];
  /** By document number; -1 where the page is gone, or its region has no sub-regions. */
  pageRegion: Int32Array;
  pageSub: Int32Array;
  sums: View["sums"];
  /** Flags the pages that get more room. */
  favoured?: Uint8Array;
  /** A keyword that names nothing any more. */
  retired?: string;
  /** Whether the grid shrinks to fit the pages. */
  fitted?: boolean;
}

function draftOf(source: View, stays: (page: number) => unknown = () => true): Draft {
  const { regions, sums, pageCell, cellRegion, cellSubregion } = source;
  const pageRegion = pageCell.map((cell, page) => (cell >= 0 && stays(page) ? cellRegion[cell] : -1));
  return { source, regions, sums, pageRegion, pageSub: pageCell.map((cell) => cellSubregion[cell] ?? -1) };
}

export function enlarged(view: View, { place, pages }: Target): Draft {
  const marked = place ? [place, { ...place, sub: -1 }] : [];
  const regions = marked.reduce((all, each) => changed(all, each, { enlarged: true }), view.regions);
  return withoutEmpty({ ...draftOf(view), regions, favoured: pages });
}

export function deleted(view: View, keyword: string, going: Uint8Array): Draft {
  const regions = retiring(keyword, view.regions);
  return withoutEmpty({ ...draftOf(view, (page) => !going[page]), regions, retired: keyword });
}

/** If the pages share a region, its sub-regions become the regions. */
export function narrowed(view: View, pages: Uint8Array): Draft {
  const draft = { ...draftOf(view, (page) => pages[page]), fitted: true };
  const [only, ...others] = new Set(draft.pageRegion.filter((region) => region >= 0));
  const parts = others.length ? [] : view.regions[only].subregions;
  if (!parts.length) {
    return withoutEmpty({ ...draft, regions: view.regions.map((each) => ({ ...each, enlarged: false })) });
  }
  return withoutEmpty({
    ...draft,
    regions: parts.map((part) => ({ ...part, colour: -1, enlarged: false })),
    pageRegion: draft.pageSub.map((sub, page) => (pages[page] ? sub : -1)),
    pageSub: draft.pageSub.map(() => -1),
  });
}

function sumsWith(view: View, targets: Target[], name: string): View["sums"] {
  if (!core.regionsAreTerms) return view.sums;
  const terms = targets.flatMap(({ keyword }) => termsUnder(view, keyword));
  return [...view.sums.filter(([other]) => fold(other) !== fold(name)), [name, terms]];
}

/** The parts become the sub-regions of a new region. A page of two parts goes to the first. */
export function merged(view: View, targets: Target[], name: string): Draft {
  const draft = draftOf(view);
  const wholes = targets.flatMap(({ place }) => (place && place.sub < 0 ? [place.region] : []));
  const at = Math.min(view.regions.length, ...wholes);
  const partOf = view.pageCell.map((_, page) => targets.findIndex(({ pages }) => pages[page]));
  return withoutEmpty({
    ...draft,
    regions: freeing(name, view.regions.toSpliced(at, 0, combined(view, targets, name))),
    pageRegion: draft.pageRegion.map((region, page) =>
      partOf[page] < 0 ? region + Number(region >= at) : at,
    ),
    pageSub: draft.pageSub.map((sub, page) => (partOf[page] < 0 ? sub : partOf[page])),
    sums: sumsWith(view, targets, name),
  });
}

export function renamed(view: View, target: Target, place: Place, name: string): View {
  const term = (word: string) => (core.regionsAreTerms && word === target.keyword ? name : word);
  return {
    ...view,
    regions: changed(freeing(name, view.regions), place, { keyword: name, companion: "" }),
    sums: sumsWith(view, [target], name),
    cellKeywords: (cell) => view.cellKeywords(cell).map(term),
  };
}

/** Drops what has lost all its pages, and a sub-region that is the last of its region. */
function withoutEmpty(draft: Draft): Draft {
  const { pageRegion, pageSub } = draft;
  const present = draft.regions.map(() => new Set<number>());
  pageRegion.forEach((region, page) => {
    present[region]?.add(pageSub[page]);
  });
  const alive = [...present.keys()].filter((region) => present[region].size);
  const subs = present.map((some) => (some.size > 1 ? [...some].sort((a, b) => a - b) : []));
  const numbers = present.map((_, region) => alive.indexOf(region));
  const described = (part: Region, region: number): Region => ({
    ...part,
    typical: part.typical.filter((page) => pageRegion[page] === region),
  });
  return {
    ...draft,
    regions: alive.map((region) => ({
      ...described(draft.regions[region], region),
      subregions: subs[region].map((sub) => described(draft.regions[region].subregions[sub], region)),
    })),
    pageRegion: pageRegion.map((region) => numbers[region] ?? -1),
    pageSub: pageSub.map((sub, page) => subs[pageRegion[page]]?.indexOf(sub) ?? -1),
  };
}
