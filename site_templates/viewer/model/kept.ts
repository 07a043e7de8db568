/** Steps that were not precomputed. They act on the layout as it is: nothing is trained here. */

import { core } from "../data/library";
import { pagesWithTerm } from "./search";
import { mergedName, type Step } from "./steps";
import { census, findPlace, holds, type Place, type Region, regionAt, tally, type View } from "./view";

/** What a keyword stands for: a place's pages, or else those that hold the term. */
export interface Target {
  place?: Place;
  pages: Uint8Array;
}

export function isTerm(place: Place): boolean {
  return core.regionsAreTerms && place.sub >= 0;
}

export async function targetOf(view: View, keyword: string): Promise<Target> {
  const place = findPlace(view, keyword);
  if (!place || isTerm(place)) {
    const pages = await pagesWithTerm(keyword);
    // The search index may be too thin to know a sub-region's keyword.
    if (!place || tally(view, pages).total) return { pages };
  }
  const pages = new Uint8Array(view.pageCell.length);
  view.pageCell.forEach((cell, page) => {
    if (holds(view, place, cell)) pages[page] = 1;
  });
  return { place, pages };
}

/** Undefined where a keyword names nothing, or nothing would be left. */
export async function applyKept(view: View, step: Step): Promise<View | undefined> {
  const targets = await Promise.all(step.keywords.map((keyword) => targetOf(view, keyword)));
  if (targets.some(({ place, pages }) => !place && !tally(view, pages).total)) return undefined;
  const before: View = { ...view, layout: "kept", lit: undefined };
  const [target] = targets;
  const after = {
    enlarge: () => enlarge(before, target),
    delete: () => keep(before, target, false),
    focus: () => focus(before, target),
    merge: () => merge(before, targets, mergedName(step)),
  }[step.kind]();
  return census(after).total ? withoutEmptied(after, view) : undefined;
}

function enlarge(view: View, { place, pages }: Target): View {
  const regions = view.regions.map((each, i) => (i === place?.region ? { ...each, enlarged: true } : each));
  return { ...view, regions, lit: pages };
}

/** Keeps the target, or all but the target. */
function keep(view: View, { place, pages }: Target, inside: boolean): View {
  return {
    ...view,
    pageCell: view.pageCell.map((cell, page) => (Boolean(pages[page]) === inside ? cell : -1)),
    cellRegion: view.cellRegion.map((region, cell) =>
      !place || holds(view, place, cell) === inside ? region : -1,
    ),
  };
}

/** A region's detail map becomes the map: its sub-regions are now the regions. */
function focus(view: View, target: Target): View {
  const kept = keep(view, target, true);
  if (!target.place) return kept;
  const focused = regionAt(view, target.place);
  const parts = focused.subregions.length ? focused.subregions : [focused];
  const first = view.regions[target.place.region].colour;
  return {
    ...kept,
    regions: parts.map((part, i) => ({ ...part, colour: (first + i) % core.palette.length })),
    cellRegion: kept.cellRegion.map((region, cell) =>
      region < 0 ? -1 : focused.subregions.length && Math.max(view.cellSubregion[cell], 0),
    ),
    cellSubregion: view.cellSubregion.map(() => -1),
    pageAlso: new Int32Array(),
  };
}

/** The parts become the sub-regions of a new region. A term takes the cells where its pages lie. */
function merge(view: View, targets: Target[], keyword: string): View {
  const [{ place }] = targets;
  if (targets.length === 1 && place && place.sub >= 0) return renameSubregion(view, place, keyword);
  const counts = targets.map(({ pages }) => tally(view, pages));
  const partOf = view.cellRegion.map((_, cell) =>
    targets.findIndex(({ place }, i) => (place ? holds(view, place, cell) : counts[i].cells[cell] > 0)),
  );
  const parts = targets.flatMap(({ place }) => (place ? [regionAt(view, place)] : []));
  const nested = parts.length === targets.length && parts.length > 1;
  const largest = targets[counts.reduce((best, each, i) => (each.total > counts[best].total ? i : best), 0)];
  const region: Region = {
    keyword,
    companion: "",
    terms: alternate(parts.map((part) => part.terms)),
    typical: alternate(parts.map((part) => part.typical)),
    byQuery: [],
    subregions: nested ? parts.map((part) => ({ ...part, subregions: [] })) : [],
    colour: view.regions[largest.place?.region ?? -1]?.colour ?? view.regions.length % core.palette.length,
    enlarged: false,
  };
  return {
    ...view,
    regions: [...view.regions, region],
    cellRegion: view.cellRegion.map((old, cell) => (partOf[cell] < 0 ? old : view.regions.length)),
    cellSubregion: view.cellSubregion.map((old, cell) =>
      partOf[cell] < 0 ? old : nested ? partOf[cell] : -1,
    ),
  };
}

function renameSubregion(view: View, place: Place, keyword: string): View {
  const region = view.regions[place.region];
  const subregions = region.subregions.with(place.sub, { ...regionAt(view, place), keyword });
  return { ...view, regions: view.regions.with(place.region, { ...region, subregions }) };
}

/** The first of each list, then the second of each, up to the longest list's length. */
function alternate<Item>(lists: Item[][]): Item[] {
  const longest = Math.max(0, ...lists.map((list) => list.length));
  const mixed = Array.from({ length: longest }, (_, i) => lists.flatMap((list) => list.slice(i, i + 1)));
  return [...new Set(mixed.flat())].slice(0, longest);
}

/** Drops the regions and sub-regions that have lost all their pages, and hides their cells. */
function withoutEmptied(view: View, before: View): View {
  const counts = census(view);
  const alive = view.regions.flatMap((_, region) => (counts.of({ region, sub: -1 }) ? [region] : []));
  const aliveSubs = view.regions.map((each, region) =>
    each.subregions.flatMap((_, sub) => (counts.of({ region, sub }) ? [sub] : [])),
  );
  const numbers = before.regions.map((_, region) => alive.indexOf(region));
  return {
    ...view,
    regions: alive.map((i) => ({
      ...view.regions[i],
      subregions: aliveSubs[i].map((sub) => view.regions[i].subregions[sub]),
    })),
    cellRegion: view.cellRegion.map((region) => alive.indexOf(region)),
    cellSubregion: view.cellSubregion.map(
      (sub, cell) => aliveSubs[view.cellRegion[cell]]?.indexOf(sub) ?? -1,
    ),
    pageAlso: view.pageAlso.map((region) => numbers[region] ?? -1),
  };
}
