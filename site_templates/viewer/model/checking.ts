/** A name is checked whenever its documents change, as in generator/maps/methods/checking.py. */

import { core } from "../data/core";
import { type Fit, fitTable } from "../data/fits";
import { termTable } from "../data/terms";
import { holdersOf, holdersUnder } from "./targets";
import { type Draft, holds, type Region, regionAt, sizesOf, type View } from "./view";

/** A share that is just enough must not fail by a rounding error, which Python would not repeat. */
const ROUNDING = 1e-6;
/** One thread or author counts as at most this share of the documents. */
const ONE_SERIES = 0.1;

/** The keyword of a place that has no term left, which fits no document. */
const NUMBERED = /^#\d+$/;

function shareOf(flags: Uint8Array, documents: number[]): number {
  let count = 0;
  for (let i = 0; i < documents.length; i++) if (flags[documents[i]]) count++;
  return count / documents.length;
}

/** Undefined where the page does not know which documents the name fits. */
export async function fitIn(view: View, { keyword, basis, fitted }: Region): Promise<Fit | undefined> {
  if (basis === "given") return { documents: new Uint8Array(view.documentCell.length).fill(1), least: 0 };
  if (NUMBERED.test(keyword)) return { documents: new Uint8Array(), least: core.least.share };
  if (view.refilled) return undefined;
  const documents = basis === "word" ? await holdersOf(view, keyword) : fitted;
  if (documents) return { documents, least: core.least.share };
  return basis === "word" || fitted === null ? undefined : (await fitTable()).of(keyword);
}

/** Near copies count once. A name must hold both by documents and by their `voices`, as in Python. */
async function coverageOf(fits: Uint8Array, documents: number[]): Promise<number> {
  const { twins, series } = await fitTable();
  const [last, sizes] = [new Int32Array(twins.length), new Int32Array(series.length)];
  for (let i = 0; i < documents.length; i++) last[twins[documents[i]]] = documents[i];
  const distinct = documents.filter((doc) => last[twins[doc]] === doc);
  for (let i = 0; i < distinct.length; i++) sizes[series[distinct[i]]]++;
  const most = Math.max(ONE_SERIES * distinct.length, 1);
  let [voices, fitted] = [0, 0];
  for (let i = 0; i < distinct.length; i++) {
    const voice = Math.min(most / sizes[series[distinct[i]]], 1);
    voices += voice;
    if (fits[distinct[i]]) fitted += voice;
  }
  return Math.min(fitted / voices, shareOf(fits, distinct));
}

/** The places of the source that hold this document. */
function placesOf(source: View, doc: number) {
  const cell = source.documentCell[doc];
  return [-1, source.cellSubregion[cell]].map((sub) => ({ region: source.cellRegion[cell], sub }));
}

async function checkedPlace(source: View, place: Region, documents: number[]): Promise<Region> {
  if (!documents.length) return place;
  const before = placesOf(source, documents[0]).find((each) => {
    const { keyword, basis } = regionAt(source, each);
    const isInside = (doc: number) => holds(source, each, source.documentCell[doc]);
    return keyword === place.keyword && basis === place.basis && documents.every(isInside);
  });
  if (before && sizesOf(source).of(before) === documents.length) return place;
  const [fit, terms] = [await fitIn(source, place), await termTable()];
  const isHeld = (term: string) => {
    const holders = holdersUnder(source, term, terms);
    // A term that the page cannot look up stays only while no document has gone.
    return holders ? shareOf(holders, documents) >= core.least.holders : !before;
  };
  const described: Region = {
    ...place,
    companion: isHeld(place.companion) ? place.companion : "",
    terms: place.terms.filter(isHeld),
    byQuery: place.byQuery.map(([query, own]) => [query, own.filter(isHeld)]),
  };
  if (!fit) return { ...described, coverage: null, partial: place.partial || Boolean(before) };
  const coverage =
    place.basis === "meaning"
      ? await coverageOf(fit.documents, documents)
      : shareOf(fit.documents, documents);
  return { ...described, coverage, mixed: coverage < fit.least - ROUNDING, partial: false };
}

/** The draft's regions, with every place whose documents or name have changed checked again. */
export function checked({ source, regions, documentRegion, documentSub }: Draft): Promise<Region[]> {
  const members = regions.map((region) => [region, ...region.subregions].map((): number[] => []));
  for (let doc = 0; doc < documentRegion.length; doc++) {
    if (documentRegion[doc] < 0) continue;
    members[documentRegion[doc]][0].push(doc);
    if (documentSub[doc] >= 0) members[documentRegion[doc]][documentSub[doc] + 1]?.push(doc);
  }
  return Promise.all(
    regions.map(async (region, i) => ({
      ...(await checkedPlace(source, region, members[i][0])),
      subregions: await Promise.all(
        region.subregions.map((part, sub) => checkedPlace(source, part, members[i][sub + 1])),
      ),
    })),
  );
}
