/** What the page holds word for word: titles, facets' values, and as much text as is published. */

import { core, type Facet, readingOf, titles } from "../data/library";
import { memo } from "../memo";
import { linesOf, mapGently } from "./lines";
import { plain, plainWithParts, withoutSymbols } from "./plain";

const bare = (title: string) => withoutSymbols(plain(title));
const titleLinesOf = memo(
  async (_documents: number) => ({
    whole: await linesOf(titles),
    parted: await linesOf(titles, plainWithParts),
    bare: await mapGently(titles, bare),
  }),
  1,
);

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
