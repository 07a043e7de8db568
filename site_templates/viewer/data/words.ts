/** Reads what generator/page/search/ writes: words, some pairs of them, and the documents that hold each. */

import { once } from "../memo";
import { isUnspaced, type Negation } from "../search/patterns";
import { plain } from "../search/query";
import { type Lines, linesOf } from "../search/texts";
import { titles } from "./core";
import { offsets, readBlock } from "./packet";

/** A word is `IMPLIED` if it is only part of another, as in KMeans. More uses count up from `WRITTEN`. */
export const [IMPLIED, WRITTEN] = [1, 2];
/** For each strength, about how many uses it stands for. */
export const USES = [0, 0.5, 1, 2.5, 6, 18, 50];

interface Head {
  words: string[];
  small: string[];
  swaps: [from: string, to: string][];
  /** Each is a dictionary word and then its irregular forms, with spaces between. */
  irregular: string[];
  negation: Negation;
  /** Whether the pairs include the parts of compounds, however rare. */
  japanese: boolean;
  /** Whether a word may begin inside another, as in German. */
  compounds: boolean;
  /** False if some pairs were left out to keep the page small. */
  paired: boolean;
  /** How many words of each document a thinned index has, or else 0. */
  mostWords: number;
}

export interface Index extends Omit<Head, "words" | "small" | "irregular"> {
  /** The entries as Python folded them: the words, and then the pairs. */
  written: string[];
  words: Lines;
  pairs: Lines;
  /** For each plain spelling, an entry that has it. */
  known: Map<string, number>;
  /** Words that a search does not insist on. */
  small: Set<string>;
  /** For each word, the first word of its family. A family holds the forms of one word. */
  family: Int32Array;
  /** The irregular forms of a dictionary word, and the reverse. */
  irregular: Map<string, string[]>;
  lemmas: Map<string, string[]>;
  isNegator(word: string): boolean;
  /** For each document, how many words it has, where 1 is the mean. */
  lengths: Float32Array;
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

function irregularity(lines: string[]): Pick<Index, "irregular" | "lemmas"> {
  const [irregular, lemmas] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const [lemma, ...forms] of lines.map((line) => line.split(" "))) {
    irregular.set(lemma, [...(irregular.get(lemma) ?? []), ...forms]);
    for (const form of forms) lemmas.set(form, [...(lemmas.get(form) ?? []), lemma]);
  }
  return { irregular, lemmas };
}

export const wordIndex = once(async (): Promise<Index> => {
  const { head, arrays } = await readBlock<Head>("words");
  const [familyOffsets, counts, gaps, emphasis, firstGaps, inner, nextInner, seconds, pairCounts, pairGaps] =
    arrays;
  const [starts, documents] = [offsets(joined(counts, pairCounts)), joined(gaps, pairGaps)];
  for (let entry = 0; entry + 1 < starts.length; entry++) {
    for (let i = starts[entry] + 1; i < starts[entry + 1]; i++) documents[i] += documents[i - 1];
  }
  const written = head.words;
  const firsts = offsets(firstGaps).subarray(1);
  seconds.forEach((second, pair) => {
    const [first, entry] = [firsts[pair], counts.length + pair];
    const words = [first, inner[pair] - 1, nextInner[pair] - 1, second].flatMap(
      (word) => written[word] ?? [],
    );
    written.push(words.join(isUnspaced(written[second]) ? "" : " "));
    // A pair's documents are numbered among those of its rarer word.
    const from = starts[counts[first] <= counts[second] ? first : second];
    for (let i = starts[entry]; i < starts[entry + 1]; i++) documents[i] = documents[from + documents[i]];
  });
  const strengths = new Uint8Array(documents.length).fill(WRITTEN);
  for (let i = 0; i < emphasis.length; i++) strengths[i] = IMPLIED + emphasis[i];
  const lengths = new Float32Array(titles.length);
  for (let i = 0; i < gaps.length; i++) lengths[documents[i]] += titles.length / gaps.length;
  const words = await linesOf(written.slice(0, counts.length));
  const pairs = await linesOf(written.slice(counts.length));
  const negation = Object.fromEntries(
    Object.entries(head.negation).map(([kind, all]) => [kind, all.map(plain)]),
  ) as Negation;
  const negator = new RegExp(`^(?:${negation.negators.join("|") || "(?!)"})$`);
  const isNegator = (word: string) => negator.test(word);
  return {
    ...head,
    ...irregularity((await linesOf(head.irregular)).texts),
    written,
    words,
    pairs,
    negation,
    isNegator,
    lengths,
    known: new Map([...words.texts, ...pairs.texts].map((text, entry) => [text, entry])),
    small: new Set((await linesOf(head.small)).texts.filter((word) => !isNegator(word))),
    family: familyOffsets.map((back, word) => word - back),
    starts,
    documents,
    strengths,
  };
});

export function documentsWith({ documents, starts }: Index, entry: number): Int32Array {
  return documents.subarray(starts[entry], starts[entry + 1]);
}
