/**
 * Steps that were not precomputed, as set arithmetic on a view's regions. They give the same documents, regions
 * and names as generator/maps/feedback/reader_chains.py, and leave the layout to `arrange/`.
 */

import { checked, fitIn } from "./checking";
import { method } from "./method";
import { nameChecksum } from "./permalinks";
import { changed, combined, freeing, named, partsOf, retiring, withoutDeleted } from "./regionEdits";
import { byFold, fold } from "./steps";
import { type Target, termsUnder } from "./targets";
import {
  type Draft,
  flagsWhere,
  holds,
  type Place,
  places,
  type Region,
  regionAt,
  sizesOf,
  tally,
  type View,
} from "./view";

/** From this Jaccard overlap, a place of a focus takes a name that was given. */
const SAME_DOCUMENTS = 0.4;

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
  const regions = withoutDeleted([keyword], view.regions);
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
  if (!method.sumsTerms) return view.sums;
  const terms = targets.flatMap(({ keyword }) => termsUnder(view, keyword));
  return [...view.sums.filter(([other]) => fold(other) !== fold(name)), [name, terms]];
}

/** The targets become the sub-regions of a new region. A document that is in two goes to the first. */
export async function merged(view: View, targets: Target[], name: string): Promise<Draft> {
  const draft = draftOf(view);
  const wholes = targets.flatMap(({ place }) => (place && place.sub < 0 ? [place.region] : []));
  const at = Math.min(view.regions.length, ...wholes);
  const partOf = view.documentCell.map((_, doc) => targets.findIndex(({ documents }) => documents[doc]));
  const parts = partsOf(view, targets, partOf);
  const fits = await Promise.all(parts.map((part) => fitIn(view, part)));
  const isFitted = (doc: number) => !parts[partOf[doc]]?.mixed && fits[partOf[doc]]?.documents[doc];
  const fitted = fits.every(Boolean) ? flagsWhere(view, isFitted) : null;
  const whole = { ...combined(view, targets, parts, name), fitted };
  return withoutEmpty({
    ...draft,
    regions: freeing(name, view.regions.toSpliced(at, 0, whole)),
    documentRegion: draft.documentRegion.map((region, doc) =>
      partOf[doc] < 0 ? region + Number(region >= at) : at,
    ),
    documentSub: draft.documentSub.map((sub, doc) => (partOf[doc] < 0 ? sub : partOf[doc])),
    sums: sumsWith(view, targets, name),
  });
}

/** The view with the same places under other names. */
async function withRegions(view: View, regions: Region[]): Promise<View> {
  return { ...view, regions: await checked({ ...draftOf(view), regions }) };
}

export async function renamed(view: View, target: Target, place: Place, name: string): Promise<View> {
  const term = (word: string) => (method.sumsTerms && word === target.keyword ? name : word);
  return {
    ...(await withRegions(view, named(view.regions, place, name))),
    sums: sumsWith(view, [target], name),
    cellKeywords: (cell) => view.cellKeywords(cell).map(term),
  };
}

/** A view that was trained without the reader's deletes must not bring their keywords back. */
export async function afterDeletes(view: View, keywords: string[]): Promise<View> {
  return keywords.length ? withRegions(view, withoutDeleted(keywords, view.regions)) : view;
}

/** Each name that was given goes to the place of the focus that has much the same documents. */
export async function withGivenNames(before: View, focus: View): Promise<View> {
  const [sizes, heirs] = [sizesOf(focus), places(focus)];
  const claims = places(before).flatMap((given) => {
    const { keyword: name, basis } = regionAt(before, given);
    if (basis !== "given") return [];
    const inside = flagsWhere(before, (_, cell) => holds(before, given, cell));
    const common = tally(focus, inside);
    return heirs.flatMap((heir) => {
      const overlap = common.of(heir) / (sizesOf(before).of(given) + sizes.of(heir) - common.of(heir));
      // A name for the whole focus is not one for its largest part.
      const fits = overlap >= SAME_DOCUMENTS && (overlap === 1 || common.total < sizes.total);
      return fits ? { overlap, heir, name } : [];
    });
  });
  claims.sort(
    (a, b) =>
      b.overlap - a.overlap ||
      a.heir.region - b.heir.region ||
      a.heir.sub - b.heir.sub ||
      byFold(a.name, b.name),
  );
  let view = focus;
  const settled = new Set<Place | string>();
  for (const { heir, name } of claims) {
    if (settled.has(heir) || settled.has(name)) continue;
    settled.add(heir).add(name);
    const { keyword, aliases } = regionAt(focus, heir);
    const fields = { aliases: [...aliases, nameChecksum(keyword)] };
    view = await withRegions(view, named(retiring(name, view.regions), heir, name, fields));
  }
  return view;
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
