/** What all views share: the documents, their facets, and the steps between views. */

import { memo } from "../memo";
import { offsets, readBlock } from "./packet";

export interface Catalogue {
  /** Empty where it is the link. */
  ids: string[];
  /** Of the texts. */
  checksums: number[];
  titles: string[];
  urls: string[];
  dates: string[];
}

interface FacetHead {
  kind: "query" | "site" | "date" | "column" | "new";
  name: string;
  values: string[];
  /** Where a column is ordered: what each of its values is, if anything. */
  numbers?: (number | null)[];
  dates?: (string | null)[];
}

export interface Facet extends FacetHead {
  /** A page's values are those of `ids` from `starts[page]` up to `starts[page + 1]`. */
  starts: Int32Array;
  ids: Int32Array;
}

interface Core {
  catalogue: Catalogue;
  facets: FacetHead[];
  /** By the checksum of each name that earlier builds had, its place's present keyword, or nothing. */
  formerNames: Record<string, string>;
  palette: string[];
  moves: Record<string, number>[];
  /** The variants that the block `focuses` lists the pages of. */
  focuses: number[];
  firstSize: number;
  /** The variants that a new search has filled. */
  refilled: number[];
  /** For each pair of the palette's colours, from 0 to 1. */
  likeness: number[][];
  enlargedWeight: number;
  longestChain: number;
  /** How many of each a region lists. */
  listed: Record<"terms" | "subregionTerms" | "typical", number>;
  named: [title: string, steps: string[]][];
  viewsPerBlock: number;
  textsPerBlock: number;
  text: "excerpt" | "full" | "none";
  /** As in the first paper: a region is a first keyword, and a sub-region a second one, which recurs. */
  regionsAreTerms: boolean;
}

const { head, arrays } = await readBlock<Core>("core");

export const core = head;
export const { titles, urls, dates } = core.catalogue;
const published = titles.length;

export const allFacets: Facet[] = core.facets.map((facet, i) => ({
  ...facet,
  starts: offsets(arrays[2 * i]),
  ids: arrays[2 * i + 1],
}));

/** What the sources say of the documents, and the mark of those that the latest edition brought. */
export const facets = allFacets.filter(({ kind }) => kind !== "new");
export const newFacet = allFacets.find(({ kind }) => kind === "new");

export function isNew(page: number): boolean {
  return Boolean(newFacet && newFacet.starts[page + 1] > newFacet.starts[page]);
}

export function idOf(page: number): string {
  return core.catalogue.ids[page] || urls[page];
}

export function valuesOf(facet: Facet, page: number): string[] {
  const ids = facet.ids.subarray(facet.starts[page] ?? facet.ids.length, facet.starts[page + 1]);
  return Array.from(ids, (id) => facet.values[id]);
}

export function parsedUrl(link: string, base?: string): URL | undefined {
  try {
    return new URL(link, base);
  } catch {
    return undefined;
  }
}

export function siteOf(page: number): string {
  return parsedUrl(urls[page])?.hostname.replace(/^www\./, "") ?? "";
}

/** Adds the documents that a live search brought, and returns the first one's number. */
export function append(added: Catalogue): number {
  const first = titles.length;
  for (const key of ["ids", "titles", "urls", "dates"] as const) core.catalogue[key].push(...added[key]);
  core.catalogue.checksums.push(...added.checksums);
  return first;
}

export interface Reading {
  text: string;
  similar: number[];
}

/** One list of hits may quote from every block. */
export const TEXT_BLOCKS_KEPT = 64;
export const textBlock = memo((block: number) => readBlock<string[]>(`texts-${block}`), TEXT_BLOCKS_KEPT);

export async function readingOf(page: number): Promise<Reading> {
  if (page >= published) return { text: "", similar: [] };
  const { head: texts, arrays } = await textBlock(Math.floor(page / core.textsPerBlock));
  const row = page % core.textsPerBlock;
  const width = arrays[0].length / texts.length;
  const similar = Array.from(arrays[0].subarray(row * width, (row + 1) * width), (number) => number - 1);
  return { text: texts[row], similar: similar.filter((number) => number >= 0) };
}

/** As much of each as is published. They are read in the blocks' order, so that each is unpacked once. */
export async function textsOf(pages: number[]): Promise<string[]> {
  const texts = new Map<number, string>();
  for (const page of pages.toSorted((a, b) => a - b)) texts.set(page, (await readingOf(page)).text);
  return pages.map((page) => texts.get(page) ?? "");
}
