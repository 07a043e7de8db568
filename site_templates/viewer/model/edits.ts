/**
 * Steps that were not precomputed, as set arithmetic on a view's regions. They give the same documents, regions
 * and names as generator/maps/feedback/reader_chains.py, and leave the layout to `arrange/`.
 */

import { core } from "../data/core";
import { changed, combined, freeing, retiring } from "./regionEdits";
import { fold } from "./steps";
import { type Target, termsUnder } from "./targets";
import type { Place, Region, View } from "./view";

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

function draftOf(source: View, stays: (doc: number) => unknown = () => true): Draft {
  const { regions, sums, documentCell, cellRegion, cellSubregion } = source;
  const documentRegion = documentCell.map((cell, doc) => (cell >= 0 && stays(doc) ? cellRegion[cell] : -1));
  return {
    source,
    regions,
    sums,
    documentRegion,
    documentSub: documentCell.map((cell) => cellSubregion[cell] ?? -1),
  };
}

export function enlarged(view: View, { place, documents }: Target): Draft {
  const marked = place ? [place, { ...place, sub: -1 }] : [];
  const regions = marked.reduce((all, each) => changed(all, each, { enlarged: true }), view.regions);
  return withoutEmpty({ ...draftOf(view), regions, favoured: documents });
}

export function deleted(view: View, keyword: string, going: Uint8Array): Draft {
  const regions = retiring(keyword, view.regions);
  return withoutEmpty({ ...draftOf(view, (doc) => !going[doc]), regions, retired: keyword });
}

/** If the documents share a region, its sub-regions become the regions. */
export function narrowed(view: View, documents: Uint8Array): Draft {
  const draft = { ...draftOf(view, (doc) => documents[doc]), fitted: true };
  const [only, ...others] = new Set(draft.documentRegion.filter((region) => region >= 0));
  const parts = others.length ? [] : view.regions[only].subregions;
  if (!parts.length) {
    return withoutEmpty({ ...draft, regions: view.regions.map((each) => ({ ...each, enlarged: false })) });
  }
  return withoutEmpty({
    ...draft,
    regions: parts.map((part) => ({ ...part, colour: -1, enlarged: false })),
    documentRegion: draft.documentSub.map((sub, doc) => (documents[doc] ? sub : -1)),
    documentSub: draft.documentSub.map(() => -1),
  });
}

function sumsWith(view: View, targets: Target[], name: string): View["sums"] {
  if (!core.regionsAreTerms) return view.sums;
  const terms = targets.flatMap(({ keyword }) => termsUnder(view, keyword));
  return [...view.sums.filter(([other]) => fold(other) !== fold(name)), [name, terms]];
}

/** The targets become the sub-regions of a new region. A document that is in two goes to the first. */
export function merged(view: View, targets: Target[], name: string): Draft {
  const draft = draftOf(view);
  const wholes = targets.flatMap(({ place }) => (place && place.sub < 0 ? [place.region] : []));
  const at = Math.min(view.regions.length, ...wholes);
  const partOf = view.documentCell.map((_, doc) => targets.findIndex(({ documents }) => documents[doc]));
  return withoutEmpty({
    ...draft,
    regions: freeing(name, view.regions.toSpliced(at, 0, combined(view, targets, name))),
    documentRegion: draft.documentRegion.map((region, doc) =>
      partOf[doc] < 0 ? region + Number(region >= at) : at,
    ),
    documentSub: draft.documentSub.map((sub, doc) => (partOf[doc] < 0 ? sub : partOf[doc])),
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

/** Drops the places that have lost all their documents, and any sub-region that is left alone. */
function withoutEmpty(draft: Draft): Draft {
  const { documentRegion, documentSub } = draft;
  const present = draft.regions.map(() => new Set<number>());
  documentRegion.forEach((region, doc) => {
    present[region]?.add(documentSub[doc]);
  });
  const alive = [...present.keys()].filter((region) => present[region].size);
  const subs = present.map((some) => (some.size > 1 ? [...some].sort((a, b) => a - b) : []));
  const numbers = present.map((_, region) => alive.indexOf(region));
  const described = (part: Region, region: number): Region => ({
    ...part,
    typical: part.typical.filter((doc) => documentRegion[doc] === region),
  });
  return {
    ...draft,
    regions: alive.map((region) => ({
      ...described(draft.regions[region], region),
      subregions: subs[region].map((sub) => described(draft.regions[region].subregions[sub], region)),
    })),
    documentRegion: documentRegion.map((region) => numbers[region] ?? -1),
    documentSub: documentSub.map((sub, doc) => subs[documentRegion[doc]]?.indexOf(sub) ?? -1),
  };
}
