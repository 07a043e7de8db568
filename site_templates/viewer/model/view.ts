/** A view: the map after a list of steps. */

import { memo } from "../memo";
import { nameChecksum } from "./permalinks";
import { fold } from "./steps";

export interface Region {
  keyword: string;
  companion: string;
  terms: string[];
  typical: number[];
  byQuery: [query: string, terms: string[]][];
  subregions: Region[];
  colour: number;
  enlarged: boolean;
  /** The checksums of other names that steps may use. */
  aliases: string[];
  /** What the name rests on, as in generator/maps/view.py. */
  basis: "meaning" | "word" | "parts" | "given";
  /** The share of its documents that the keyword fits. It is null where the page cannot tell. */
  coverage: number | null;
  /** No name is true of it, so the keyword only serves to address it. */
  mixed: boolean;
  /** It has lost documents, and the page cannot tell whether its name fits the rest. */
  partial?: boolean;
  /** For a merge in the page: the documents that its parts' names fit, or null if that is not known. */
  fitted?: Uint8Array | null;
  /** Its terms before any check. It takes one of them if it has to give up its keyword. */
  spare: string[];
}

export interface View {
  rows: number;
  cols: number;
  /** `kept` where the page has arranged it. */
  layout: "trained" | "kept";
  regions: Region[];
  /** By document number; -1 where the view lacks the document. */
  documentCell: Int32Array;
  documentAlso: Int32Array;
  cellRegion: Int32Array;
  cellSubregion: Int32Array;
  cellKeywords(cell: number): string[];
  /** Where regions are terms: the names that merges have given, each with its terms. */
  sums: [name: string, terms: string[]][];
  /** Whether its documents come from a new search. */
  refilled?: boolean;
}

/** A view that still lacks its layout. */
export interface Draft {
  /** Where the documents lay before. */
  source: View;
  regions: Region[];
  /** By document number. It is -1 where the document is gone, or its region has no sub-regions. */
  documentRegion: Int32Array;
  documentSub: Int32Array;
  sums: View["sums"];
  /** Flags the documents that get more room. */
  favoured?: Uint8Array;
  /** A keyword that names nothing any more. */
  retired?: string;
  /** Whether the grid shrinks to fit the documents. */
  fitted?: boolean;
}

/** A region if `sub` is -1, and otherwise one of its sub-regions. */
export interface Place {
  region: number;
  sub: number;
}

export function regionAt(view: View, { region, sub }: Place): Region {
  return sub < 0 ? view.regions[region] : view.regions[region].subregions[sub];
}

export function holds(view: View, { region, sub }: Place, cell: number): boolean {
  return view.cellRegion[cell] === region && (sub < 0 || view.cellSubregion[cell] === sub);
}

/** Regions first, then their sub-regions. */
export function places(view: View): Place[] {
  const subs = view.regions.flatMap((each, region) => each.subregions.map((_, sub) => ({ region, sub })));
  return [...view.regions.map((_, region) => ({ region, sub: -1 })), ...subs];
}

const placesByKeyword = memo(
  (view: View) =>
    new Map(
      places(view)
        .map((place) => [fold(regionAt(view, place).keyword), place] as const)
        .reverse(),
    ),
);

export function findPlace(view: View, keyword: string): Place | undefined {
  return placesByKeyword(view).get(fold(keyword));
}

/** A place's own keyword comes before another's alias. */
export function placeCalled(view: View, name: string): Place | undefined {
  const alias = nameChecksum(name);
  return findPlace(view, name) ?? places(view).find((place) => regionAt(view, place).aliases.includes(alias));
}

export function cellsOf(view: View, place?: Place): number[] {
  const cells = [];
  for (let cell = 0; cell < view.cellRegion.length; cell++)
    if (!place || holds(view, place, cell)) cells.push(cell);
  return cells;
}

export function documentsWhere(view: View, wanted: (doc: number, cell: number) => unknown): number[] {
  const documents = [];
  for (let doc = 0; doc < view.documentCell.length; doc++) {
    if (view.documentCell[doc] >= 0 && wanted(doc, view.documentCell[doc])) documents.push(doc);
  }
  return documents;
}

export function flagsWhere(view: View, wanted: (doc: number, cell: number) => unknown): Uint8Array {
  const flags = new Uint8Array(view.documentCell.length);
  for (let doc = 0; doc < flags.length; doc++) {
    if (view.documentCell[doc] >= 0 && wanted(doc, view.documentCell[doc])) flags[doc] = 1;
  }
  return flags;
}

export interface Tally {
  total: number;
  cells: Int32Array;
  of(place: Place): number;
}

/** How many of the flagged documents each cell, region and sub-region holds. */
export function tally(view: View, flags?: Uint8Array): Tally {
  const cells = new Int32Array(view.cellRegion.length);
  for (let doc = 0; doc < view.documentCell.length; doc++) {
    if (view.documentCell[doc] >= 0 && (!flags || flags[doc])) cells[view.documentCell[doc]]++;
  }
  const counts = view.regions.map((region) => new Int32Array(region.subregions.length + 1));
  let total = 0;
  cells.forEach((count, cell) => {
    if (!count) return;
    total += count;
    counts[view.cellRegion[cell]][0] += count;
    if (view.cellSubregion[cell] >= 0) counts[view.cellRegion[cell]][view.cellSubregion[cell] + 1] += count;
  });
  return { total, cells, of: ({ region, sub }) => counts[region][sub + 1] };
}

/** Sorts the documents, which the view must hold, into its places. They keep their order. */
export function documentsByPlace(view: View, documents: number[]): (place: Place) => number[] {
  const lists = view.regions.map((region) => [region, ...region.subregions].map((): number[] => []));
  for (const doc of documents) {
    const cell = view.documentCell[doc];
    lists[view.cellRegion[cell]][0].push(doc);
    if (view.cellSubregion[cell] >= 0) lists[view.cellRegion[cell]][view.cellSubregion[cell] + 1].push(doc);
  }
  return ({ region, sub }) => lists[region][sub + 1];
}

export const sizesOf = memo((view: View) => tally(view));

export function largestFirst(some: Place[], counts: Tally): Place[] {
  return some.toSorted((a, b) => counts.of(b) - counts.of(a));
}

/** The places that hold a document, the largest first. In `sano` some sub-regions hold none. */
function occupied(view: View, some: Place[]): Place[] {
  return largestFirst(some.filter(sizesOf(view).of), sizesOf(view));
}

export function regionsOf(view: View): Place[] {
  return occupied(
    view,
    view.regions.map((_, region) => ({ region, sub: -1 })),
  );
}

export function subregionsOf(view: View, region: number): Place[] {
  return occupied(
    view,
    view.regions[region].subregions.map((_, sub) => ({ region, sub })),
  );
}
