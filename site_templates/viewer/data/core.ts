/** What all views share: the documents, their facets and texts, and the steps between views. */

import { memo } from "../memo";
import { offsets, readBlock } from "./packet";

export interface DocumentTable {
  /** An id is left empty where it is the same as the document's link. */
  ids: string[];
  /** The checksum of each document's text. */
  checksums: number[];
  titles: string[];
  urls: string[];
  dates: string[];
}

interface FacetHead {
  kind: "query" | "site" | "date" | "column" | "new";
  name: string;
  values: string[];
  /** In a column of numbers or dates, what each value was read as. It is null if it could not be read. */
  numbers?: (number | null)[];
  dates?: (string | null)[];
}

export interface Facet extends FacetHead {
  /** A document's values are those of `ids` from `starts[doc]` up to `starts[doc + 1]`. */
  starts: Int32Array;
  ids: Int32Array;
}

/** Rows of the source that are on no map, and that are alike in all that is said of them here. */
export interface SkippedRows {
  reason: "blank" | "repeated" | "other";
  count: number;
  /** For each of `allFacets`, indexes into its `values`. */
  ids: number[][];
  /** For each of `allFacets`, the rows' number or date if the facet has an order. */
  readings: (number | string | null)[];
}

interface Core {
  documents: DocumentTable;
  facets: FacetHead[];
  skipped: SkippedRows[];
  /** Maps the checksum of each former keyword to the present one, or to "" if its place is gone. */
  formerNames: Record<string, string>;
  palette: string[];
  mixedPalette: string[];
  /** The keywords, such as "Other", of a region of documents that belong to no other. */
  strayNames: string[];
  /** The share of a place's documents that must hold a plain term for it to be its name, or to be listed. */
  least: Record<"share" | "holders", number>;
  moves: Record<string, number>[];
  /** The variants whose documents the block `focuses` lists. */
  focuses: number[];
  firstSize: number;
  /** The variants that a new search has filled. */
  refilled: number[];
  /** How alike each pair of the palette's colours looks, from 0 to 1. */
  likeness: number[][];
  enlargedWeight: number;
  longestChain: number;
  /** How many terms and typical documents a region lists. */
  listed: Record<"terms" | "subregionTerms" | "mixedTerms" | "typical", number>;
  named: [title: string, steps: string[]][];
  viewsPerBlock: number;
  textsPerBlock: number;
  text: "excerpt" | "full" | "none";
  /** True for `sano`. Only `model/method.ts` reads it. */
  regionsAreTerms: boolean;
}

const { head, arrays } = await readBlock<Core>("core");

export const core = head;
export const { titles, urls, dates } = core.documents;
const published = titles.length;

export const allFacets: Facet[] = core.facets.map((facet, i) => ({
  ...facet,
  starts: offsets(arrays[2 * i]),
  ids: arrays[2 * i + 1],
}));

/** The facets that come from the sources. `newFacet` marks the documents of the latest edition. */
export const facets = allFacets.filter(({ kind }) => kind !== "new");
export const newFacet = allFacets.find(({ kind }) => kind === "new");

export function isNew(doc: number): boolean {
  return Boolean(newFacet && newFacet.starts[doc + 1] > newFacet.starts[doc]);
}

export function idOf(doc: number): string {
  return core.documents.ids[doc] || urls[doc];
}

export function valuesOf(facet: Facet, doc: number): string[] {
  const ids = facet.ids.subarray(facet.starts[doc] ?? facet.ids.length, facet.starts[doc + 1]);
  return Array.from(ids, (id) => facet.values[id]);
}

export function parsedUrl(link: string, base?: string): URL | undefined {
  try {
    return new URL(link, base);
  } catch {
    return undefined;
  }
}

export function siteOf(doc: number): string {
  return (urls[doc].includes(":") && parsedUrl(urls[doc])?.hostname.replace(/^www\./, "")) || "";
}

/** Adds the documents that a live search brought, and returns the first one's number. */
export function append(added: DocumentTable): number {
  const first = titles.length;
  for (const key of ["ids", "titles", "urls", "dates"] as const) core.documents[key].push(...added[key]);
  core.documents.checksums.push(...added.checksums);
  return first;
}

interface Contents {
  text: string;
  similar: number[];
}

/** Many blocks stay unpacked, since one list of hits may quote from all of them. */
export const TEXT_BLOCKS_KEPT = 64;
export const textBlock = memo((block: number) => readBlock<string[]>(`texts-${block}`), TEXT_BLOCKS_KEPT);

export async function contentsOf(doc: number): Promise<Contents> {
  if (doc >= published) return { text: "", similar: [] };
  const { head: texts, arrays } = await textBlock(Math.floor(doc / core.textsPerBlock));
  const row = doc % core.textsPerBlock;
  const width = arrays[0].length / texts.length;
  const similar = Array.from(arrays[0].subarray(row * width, (row + 1) * width), (number) => number - 1);
  return { text: texts[row], similar: similar.filter((number) => number >= 0) };
}

/** The published text of each document. They are read in order, so that each block is unpacked once. */
export async function textsOf(documents: number[]): Promise<string[]> {
  const texts = new Map<number, string>();
  for (const doc of documents.toSorted((a, b) => a - b)) texts.set(doc, (await contentsOf(doc)).text);
  return documents.map((doc) => texts.get(doc) ?? "");
}
