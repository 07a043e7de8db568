/** What the page holds word for word: titles, facets' values, and as much text as is published. */

import { core, type Facet, readingOf, titles } from "../data/library";
import { memo } from "../memo";
import { linesOf, mapGently } from "./lines";
import { plain } from "./plain";

const titleLinesOf = memo((_documents: number) => linesOf(titles), 1);

/** Documents that a live search has brought since are found by their titles. */
export const titleLines = () => titleLinesOf(titles.length);

export const valueLines = memo((facet: Facet) => linesOf(facet.values), 64);

const plainTexts = new Map<string, string>();

function plainText(text: string): string {
  if (!plainTexts.has(text)) plainTexts.set(text, plain(text));
  return plainTexts.get(text) as string;
}

/** For each page whether its text has the pattern, or undefined where too little is published to tell. */
export async function textsHave(pages: number[], pattern: RegExp): Promise<(boolean | undefined)[]> {
  if (core.text === "none") return pages.map(() => false);
  const texts = (await Promise.all(pages.map(readingOf))).map(({ text }) => text);
  const isWhole = (text: string) => core.text === "full" || (text && !text.endsWith("…"));
  return mapGently(
    texts,
    (text) => plainText(text).search(pattern) >= 0 || (isWhole(text) ? false : undefined),
  );
}
