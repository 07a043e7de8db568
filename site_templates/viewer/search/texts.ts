/** What the page holds word for word: titles, facets' values, and as much text as is published. */

import { core, type Facet, TEXT_BLOCKS_KEPT, textBlock, titles } from "../data/library";
import { hasBlock } from "../data/packet";
import { memo } from "../memo";
import { linesOf, mapGently } from "./lines";
import { plain, plainWithParts, withoutSymbols } from "./plain";

/** Ends an excerpt that is not the whole text. */
const CUT = plain("…");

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

const textLines = memo(async (block: number) => linesOf((await textBlock(block)).head), TEXT_BLOCKS_KEPT);
const blockOf = (page: number) => Math.floor(page / core.textsPerBlock);

/** Whole texts are too large to unpack before they are needed. */
export async function prepareExcerpts(): Promise<void> {
  for (let block = 0; core.text === "excerpt" && block < TEXT_BLOCKS_KEPT; block++) {
    if (hasBlock(`texts-${block}`)) await textLines(block);
  }
}

/** For each page whether its text has the pattern, or undefined where too little is published to tell. */
export async function textsHave(pages: number[], pattern: RegExp): Promise<(boolean | undefined)[]> {
  if (core.text === "none") return pages.map(() => false);
  const blocks: string[][] = [];
  for (const block of new Set(pages.map(blockOf))) blocks[block] = (await textLines(block)).texts;
  return pages.map((page) => {
    const text = blocks[blockOf(page)][page % core.textsPerBlock];
    const isWhole = core.text === "full" || (text && !text.endsWith(CUT));
    return text.search(pattern) >= 0 || (isWhole ? false : undefined);
  });
}
