/** Reads what generator/page/search/ writes: words as written, some pairs of them, and the pages that hold each. */

import { once } from "../memo";
import { type Lines, linesOf } from "../search/lines";
import { isUnspaced } from "../search/patterns";
import { offsets, readBlock } from "./packet";

/** How a page holds a word: `IMPLIED` by another, as "means" by KMeans; else from `WRITTEN` up for many uses. */
export const [IMPLIED, WRITTEN] = [1, 2];

interface Head {
  words: string[];
  small: string[];
  swaps: [from: string, to: string][];
  /** Whether a word may begin inside another, as in German. */
  compounds: boolean;
  /** False if some pairs had to give way. */
  paired: boolean;
  /** How many words of each page a thinned index has, or else 0. */
  mostWords: number;
}

export interface Index extends Omit<Head, "words" | "small"> {
  /** The entries as Python folded them: the words, and then the pairs. */
  written: string[];
  wordCount: number;
  entries: Lines;
  /** For each plain spelling, an entry that has it. */
  known: Map<string, number>;
  /** Words that a search does not insist on. */
  small: Set<string>;
  /** For each word, the first of those that are forms of it. */
  family: Int32Array;
  /** An entry's pages, and how each holds it, lie from `starts[entry]` up to `starts[entry + 1]`. */
  starts: Int32Array;
  pages: Int32Array;
  strengths: Uint8Array;
}

function joined(first: Int32Array, second: Int32Array): Int32Array {
  const both = new Int32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

export const wordIndex = once(async (): Promise<Index> => {
  const { head, arrays } = await readBlock<Head>("words");
  const [kinship, counts, gaps, emphasis, firstGaps, links, seconds, pairCounts, pairGaps] = arrays;
  const [starts, pages] = [offsets(joined(counts, pairCounts)), joined(gaps, pairGaps)];
  for (let entry = 0; entry + 1 < starts.length; entry++) {
    for (let i = starts[entry] + 1; i < starts[entry + 1]; i++) pages[i] += pages[i - 1];
  }
  const written = head.words;
  const firsts = offsets(firstGaps).subarray(1);
  seconds.forEach((second, pair) => {
    const [first, entry] = [firsts[pair], counts.length + pair];
    const words = [first, links[pair] - 1, second].flatMap((word) => written[word] ?? []);
    written.push(words.join(isUnspaced(written[second]) ? "" : " "));
    // A pair's pages are numbered among those of its rarer word.
    const from = starts[counts[first] <= counts[second] ? first : second];
    for (let i = starts[entry]; i < starts[entry + 1]; i++) pages[i] = pages[from + pages[i]];
  });
  const strengths = new Uint8Array(pages.length).fill(WRITTEN);
  for (let i = 0; i < emphasis.length; i++) strengths[i] = IMPLIED + emphasis[i];
  const entries = await linesOf(written);
  return {
    ...head,
    written,
    wordCount: counts.length,
    entries,
    known: new Map(entries.texts.map((text, entry) => [text, entry])),
    small: new Set((await linesOf(head.small)).texts),
    family: kinship.map((back, word) => word - back),
    starts,
    pages,
    strengths,
  };
});

export function pagesWith({ pages, starts }: Index, entry: number): Int32Array {
  return pages.subarray(starts[entry], starts[entry + 1]);
}
