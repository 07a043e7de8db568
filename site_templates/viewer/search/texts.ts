/** Scans what the page holds word for word: titles, facets' values, and as much text as is published. */

import { core, type Facet, TEXT_BLOCKS_KEPT, textBlock, titles } from "../data/core";
import { allMembers } from "../data/members";
import { hasBlock, offsets } from "../data/packet";
import { memo, once } from "../memo";
import { plain, plainWithParts, withoutSymbols } from "./query";

const CHARACTERS_A_BATCH = 40_000;

export interface Lines {
  /** The texts in their plain form. They are scanned as one string, which is much faster than one by one. */
  texts: string[];
  /** The numbers of the texts in which a global pattern is found. */
  matching(pattern: RegExp): number[];
}

/** Yields to the browser between batches, so that a large text never blocks typing. */
async function mapInBatches<Value>(texts: string[], convert: (text: string) => Value): Promise<Value[]> {
  const results: Value[] = [];
  let characters = 0;
  for (const text of texts) {
    results.push(convert(text));
    characters += text.length;
    if (characters > CHARACTERS_A_BATCH) {
      characters = 0;
      await new Promise((resume) => setTimeout(resume));
    }
  }
  return results;
}

export async function linesOf(originals: string[], convert = plain): Promise<Lines> {
  const texts = await mapInBatches(originals, convert);
  const starts = offsets(new Int32Array(texts.length).map((_, line) => texts[line].length + 1));
  const all = texts.join("\0");
  const matching = (pattern: RegExp) => {
    const found = [];
    pattern.lastIndex = 0;
    for (let line = 0; line < texts.length && pattern.test(all); pattern.lastIndex = starts[++line]) {
      while (starts[line + 1] < pattern.lastIndex) line++;
      found.push(line);
    }
    return found;
  };
  return { texts, matching };
}

/** Ends an excerpt that is not the whole text. */
const CUT = plain("…");

const bare = (title: string) => withoutSymbols(plain(title));
const titleLinesOf = memo(
  async (_documents: number) => ({
    whole: await linesOf(titles),
    parted: await linesOf(titles, plainWithParts),
    bare: await mapInBatches(titles, bare),
  }),
  1,
);

/** Documents that a live search has brought since are found by their titles. */
export const titleLines = () => titleLinesOf(titles.length);

export const valueLines = memo((facet: Facet) => linesOf(facet.values), 64);

/** For each group, the titles of its members. */
export const memberLines = once(async () =>
  linesOf((await allMembers()).map((members) => members.map(([title]) => title).join("\0"))),
);

const textLines = memo(async (block: number) => linesOf((await textBlock(block)).head), TEXT_BLOCKS_KEPT);
const blockOf = (doc: number) => Math.floor(doc / core.textsPerBlock);

/** Whole texts are too large to unpack before they are needed. */
export async function prepareExcerpts(): Promise<void> {
  for (let block = 0; core.text === "excerpt" && block < TEXT_BLOCKS_KEPT; block++) {
    if (hasBlock(`texts-${block}`)) await textLines(block);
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
  const [blocks, { whole }] = [[] as string[][], await titleLines()];
  for (const block of new Set(documents.map(blockOf))) blocks[block] = (await textLines(block)).texts;
  return documents.map((doc) => {
    const text = blocks[blockOf(doc)][doc % core.textsPerBlock];
    const isSeen = (part: RegExp) => text.search(part) >= 0 || whole.texts[doc].search(part) >= 0;
    const isWhole = core.text === "full" || (text && !text.endsWith(CUT) && parts.every(isSeen));
    return text.search(pattern) >= 0 || (isWhole ? false : undefined);
  });
}
