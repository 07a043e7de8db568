/** Reads what generator/page/search/ writes: words, some pairs of them, and the documents that hold each. */

import { once } from "../memo";
import { isUnspaced } from "../search/patterns";
import { type Lines, linesOf } from "../search/texts";
import { offsets, readBlock } from "./packet";

/** A word is `IMPLIED` if it is only part of another, as in KMeans. More uses count up from `WRITTEN`. */
export const [IMPLIED, WRITTEN] = [1, 2];

interface Head {
  words: string[];
  small: string[];
  swaps: [from: string, to: string][];
  /** Whether a word may begin inside another, as in German. */
  compounds: boolean;
  /** False if some pairs were left out to keep the page small. */
  paired: boolean;
  /** How many words of each document a thinned index has, or else 0. */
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
  /** For each word, the first word of its family. A family holds the forms of one word. */
  family: Int32Array;
  /** An entry's part of `documents` and `strengths` runs from `starts[entry]` up to `starts[entry + 1]`. */
  starts: Int32Array;
  documents: Int32Array;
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
  const [familyOffsets, counts, gaps, emphasis, firstGaps, links, seconds, pairCounts, pairGaps] = arrays;
  const [starts, documents] = [offsets(joined(counts, pairCounts)), joined(gaps, pairGaps)];
  for (let entry = 0; entry + 1 < starts.length; entry++) {
    for (let i = starts[entry] + 1; i < starts[entry + 1]; i++) documents[i] += documents[i - 1];
  }
  const written = head.words;
  const firsts = offsets(firstGaps).subarray(1);
  seconds.forEach((second, pair) => {
    const [first, entry] = [firsts[pair], counts.length + pair];
    const words = [first, links[pair] - 1, second].flatMap((word) => written[word] ?? []);
    written.push(words.join(isUnspaced(written[second]) ? "" : " "));
    // A pair's documents are numbered among those of its rarer word.
    const from = starts[counts[first] <= counts[second] ? first : second];
    for (let i = starts[entry]; i < starts[entry + 1]; i++) documents[i] = documents[from + documents[i]];
  });
  const strengths = new Uint8Array(documents.length).fill(WRITTEN);
  for (let i = 0; i < emphasis.length; i++) strengths[i] = IMPLIED + emphasis[i];
  const entries = await linesOf(written);
  return {
    ...head,
    written,
    wordCount: counts.length,
    entries,
    known: new Map(entries.texts.map((text, entry) => [text, entry])),
    small: new Set((await linesOf(head.small)).texts),
    family: familyOffsets.map((back, word) => word - back),
    starts,
    documents,
    strengths,
  };
});

export function documentsWith({ documents, starts }: Index, entry: number): Int32Array {
  return documents.subarray(starts[entry], starts[entry + 1]);
}
