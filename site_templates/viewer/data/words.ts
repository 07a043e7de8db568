/** Reads what generator/page/search/ writes: words, some pairs of them, and the documents that hold each. */

import { once } from "../memo";
import { Lines, plainLines } from "../search/lines";
import { isUnspaced, type Negation, UNSPACED_LETTER } from "../search/patterns";
import { plain } from "../search/query";
import { titles } from "./core";
import { offsets, readBlock } from "./packet";

/** A word is `IMPLIED` if it is only part of another, as in KMeans. More uses count up from `WRITTEN`. */
export const [IMPLIED, WRITTEN] = [1, 2];
/** For each strength, about how many uses it stands for. */
export const USES = [0, 0.5, 1, 2.5, 6, 18, 50];

const SPACE = 32;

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
  /** The entries are the words, and then the pairs. Both are in their plain form here. */
  words: Lines;
  pairs(): Lines;
  /** An entry as Python folded it. */
  written(entry: number): string;
  /** An entry that has this plain spelling. */
  entryOf(text: string): number | undefined;
  has(text: string): boolean;
  /** Words that a search does not insist on. */
  small: Set<string>;
  /** The forms of a word, if the index has it. */
  familyOf(text: string): string[];
  /** The irregular forms of a dictionary word, and the reverse. */
  irregular: Map<string, string[]>;
  lemmas: Map<string, string[]>;
  isNegator(word: string): boolean;
  /** For each document, how many words it has, where 1 is the mean. */
  lengths: Float32Array;
  documentsWith(entry: number): Int32Array;
  /** For each of those documents, its strength less `IMPLIED`. A pair has none, and counts as `WRITTEN`. */
  emphasisOf(entry: number): Int32Array | undefined;
}

function irregularity(lines: string[]): Pick<Index, "irregular" | "lemmas"> {
  const [irregular, lemmas] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const [lemma, ...forms] of lines.map((line) => line.split(" "))) {
    irregular.set(lemma, [...(irregular.get(lemma) ?? []), ...forms]);
    for (const form of forms) lemmas.set(form, [...(lemmas.get(form) ?? []), lemma]);
  }
  return { irregular, lemmas };
}

/** For each pair: its first word, the words between or -1, and its second word. */
type PairWords = Int32Array[];

/** Turns each entry's gaps into numbers, in place. The result gives an entry's numbers. */
function summed(gaps: Int32Array, starts: Int32Array): (entry: number) => Int32Array {
  for (let entry = 0; entry + 1 < starts.length; entry++) {
    for (let i = starts[entry] + 1, end = starts[entry + 1]; i < end; i++) gaps[i] += gaps[i - 1];
  }
  return (entry) => gaps.subarray(starts[entry], starts[entry + 1]);
}

function lengthsOf(documents: Int32Array): Float32Array {
  const counts = new Int32Array(titles.length);
  for (let i = 0; i < documents.length; i++) counts[documents[i]]++;
  return new Float32Array(counts).map((count) => (count * titles.length) / documents.length);
}

/**
 * `back` says how far before each word the first of its group stands. For that first word it is `itself`.
 * The result lists the group of a first word.
 */
export function groupsOf(back: Int32Array, itself = 0): (first: number) => number[] {
  const next = new Int32Array(back.length);
  for (let word = back.length - 1; word >= 0; word--) {
    if (back[word] <= itself) continue;
    const first = word - back[word] + itself;
    next[word] = next[first];
    next[first] = word;
  }
  return (first) => {
    const group = [first];
    for (let word = next[first]; word; word = next[word]) group.push(word);
    return group;
  };
}

/** Copies the letters of the pairs' words, since joining so many strings would take many times as long. */
function pairLines(words: Lines, parts: PairWords): Lines {
  const [{ all, starts }, seconds] = [words, parts[3]];
  const unspaced = new Uint8Array(words.length);
  for (const word of words.matching(UNSPACED_LETTER)) unspaced[word] = 1;
  let size = 0;
  for (const part of parts) {
    for (let pair = 0; pair < part.length; pair++)
      if (part[pair] >= 0) size += starts[part[pair] + 1] - starts[part[pair]];
  }
  const [letters, ends] = [new Uint16Array(size), new Int32Array(seconds.length + 1)];
  let at = 0;
  for (let pair = 0; pair < seconds.length; pair++) {
    for (let place = 0; place < parts.length; place++) {
      const word = parts[place][pair];
      if (word < 0) continue;
      if (place && !unspaced[seconds[pair]]) letters[at++] = SPACE;
      for (let i = starts[word], end = starts[word + 1] - 1; i < end; i++) letters[at++] = all.charCodeAt(i);
    }
    ends[pair + 1] = ++at;
  }
  return new Lines(new TextDecoder("utf-16le", { ignoreBOM: true }).decode(letters.subarray(0, at)), ends);
}

export const wordIndex = once(async (): Promise<Index> => {
  const { head, arrays } = await readBlock<Head>("words");
  const [familyOffsets, counts, gaps, emphasis, firstGaps, inner, nextInner, seconds, pairCounts, pairGaps] =
    arrays;
  const between = [inner, nextInner].map((some) => some.map((word) => word - 1));
  const parts = [offsets(firstGaps).subarray(1), ...between, seconds];
  const starts = offsets(counts);
  const [ofWord, ofPair] = [summed(gaps, starts), once(() => summed(pairGaps, offsets(pairCounts)))];
  const documentsWith = (entry: number) => {
    if (entry < counts.length) return ofWord(entry);
    // A pair's documents are numbered among those of its rarer word.
    const pair = entry - counts.length;
    const rarer = ofWord(counts[parts[0][pair]] <= counts[seconds[pair]] ? parts[0][pair] : seconds[pair]);
    return ofPair()(pair).map((rank) => rarer[rank]);
  };
  const words = plainLines(head.words);
  const pairs = once(() => pairLines(words, parts));
  const written = (entry: number) => {
    if (entry < words.length) return head.words[entry];
    const own = parts.flatMap((part) => head.words[part[entry - words.length]] ?? []);
    return own.join(isUnspaced(own[own.length - 1]) ? "" : " ");
  };
  const entryOf = (text: string) => {
    const [pair] = text.includes(" ") || isUnspaced(text) ? pairs().equalTo(text) : [];
    return pair === undefined ? words.equalTo(text)[0] : words.length + pair;
  };
  const relatives = once(() => groupsOf(familyOffsets));
  const familyOf = (text: string) => {
    const [word] = words.equalTo(text);
    return word === undefined ? [] : relatives()(word - familyOffsets[word]).map((each) => words.at(each));
  };
  const negation = Object.fromEntries(
    Object.entries(head.negation).map(([kind, all]) => [kind, all.map(plain)]),
  ) as Negation;
  const negator = new RegExp(`^(?:${negation.negators.join("|") || "(?!)"})$`);
  const isNegator = (word: string) => negator.test(word);
  return {
    ...head,
    ...irregularity(head.irregular.map(plain)),
    written,
    words,
    pairs,
    negation,
    isNegator,
    lengths: lengthsOf(gaps),
    entryOf,
    has: (text) => entryOf(text) !== undefined,
    small: new Set(head.small.map(plain).filter((word) => !isNegator(word))),
    familyOf,
    documentsWith,
    emphasisOf: (entry) => (entry < counts.length ? emphasis.subarray(starts[entry]) : undefined),
  };
});
