/** Scans what the page holds word for word: titles, facets' values, and as much text as is published. */

import { core, type Facet, TEXT_BLOCKS_KEPT, textBlock, titles } from "../data/core";
import { allMembers } from "../data/members";
import { hasBlock } from "../data/packet";
import { memo, once } from "../memo";
import { Lines, plainLines } from "./lines";
import { CAMEL_CASE_JOINT, plain, plainWithParts } from "./query";

/** Ends an excerpt that is not the whole text. */
const CUT = plain("…");

const titleLinesOf = memo((_documents: number) => {
  const texts = titles.map(plain);
  const whole = Lines.of(texts);
  for (const doc of Lines.of(titles).matching(CAMEL_CASE_JOINT)) texts[doc] = plainWithParts(titles[doc]);
  return { whole, parted: Lines.of(texts) };
}, 1);

/** Documents that a live search has brought since are found by their titles. */
export const titleLines = () => titleLinesOf(titles.length);

export const valueLines = memo((facet: Facet) => plainLines(facet.values), 64);

/** For each group, the titles of its members. */
export const memberLines = once(async () =>
  plainLines((await allMembers()).map((members) => members.map(([title]) => title).join("\0"))),
);

const plainTexts = memo(async (block: number) => (await textBlock(block)).head.map(plain), TEXT_BLOCKS_KEPT);
const blockOf = (doc: number) => Math.floor(doc / core.textsPerBlock);

/** Whole texts are too large to unpack before they are needed. */
export async function prepareExcerpts(): Promise<void> {
  for (let block = 0; core.text === "excerpt" && block < TEXT_BLOCKS_KEPT; block++) {
    if (hasBlock(`texts-${block}`)) await plainTexts(block);
  }
}

/**
 * For each document whether its text has the pattern, or undefined where too little is published to tell.
 * The documents have all the `parts`. If one is not to be seen, it is in a quotation that the excerpt leaves out.
 */
export async function textsHave(
  documents: number[],
  pattern: RegExp,
  parts: RegExp[],
): Promise<(boolean | undefined)[]> {
  if (core.text === "none") return documents.map(() => false);
  const [blocks, { whole }] = [[] as string[][], titleLines()];
  for (const block of new Set(documents.map(blockOf))) blocks[block] = await plainTexts(block);
  return documents.map((doc) => {
    const text = blocks[blockOf(doc)][doc % core.textsPerBlock];
    const isSeen = (part: RegExp) => text.search(part) >= 0 || whole.at(doc).search(part) >= 0;
    const isWhole = core.text === "full" || (text && !text.endsWith(CUT) && parts.every(isSeen));
    return text.search(pattern) >= 0 || (isWhole ? false : undefined);
  });
}
