/** The search index: each word as written, and the pages that hold it. */

import { memo, once } from "../memo";
import { core, titles } from "./library";
import { offsets, readBlock } from "./packet";

/** Any case, width or accent; katakana as hiragana. Voicing marks stay, as they change the word. */
export function plain(text: string): string {
  const lower = text.toLowerCase();
  if (!/[^ -~]/.test(lower)) return lower;
  return lower
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase()
    .replace(/ß/g, "ss")
    .replace(/ς/g, "σ")
    .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60));
}

export const NOT_A_LETTER = /[^\p{L}\p{N}\p{M}]+/gu;

export interface Index {
  words: string[];
  /** The same words as Python folded them. */
  written: string[];
  known: Set<string>;
  stopWords: Set<string>;
  /** Raises the flag of each page that holds the word: from 1 for a mention to 4 for many. */
  mark(word: number, pages: Uint8Array): void;
  /** Flags the pages whose title holds the text. Titles are plain, with a space before and after each word. */
  titled(text: string): Uint8Array;
}

const NO_WORDS = { head: { words: [], stopWords: [] }, arrays: Array(3).fill(new Int32Array()) };
const BATCH = 4000;

/** Lets the browser breathe between batches, so that a large index never blocks typing. */
async function mapGently(texts: string[], convert: (text: string) => string): Promise<string[]> {
  const results: string[] = [];
  for (const text of texts) {
    if (results.push(convert(text)) % BATCH === 0) await new Promise((resume) => setTimeout(resume));
  }
  return results;
}

/** `MiniBatchKMeans` is found by its parts too. */
function titleWords(title: string): string {
  const parted = title.replace(/([a-z])([A-Z])/g, "$1 $2");
  return ` ${plain(parted === title ? title : `${title} ${parted}`).replace(NOT_A_LETTER, " ")} `;
}

/** One pass over all titles in one string is many times as fast as a pass over each. */
async function titleFinder(): Promise<Index["titled"]> {
  const lines = await mapGently(titles, titleWords);
  const starts = offsets(new Int32Array(lines.length).map((_, page) => lines[page].length + 1));
  const all = lines.join("\n");
  return memo((text) => {
    const pages = new Uint8Array(lines.length);
    const pattern = new RegExp(text, "g");
    for (let page = 0; pattern.test(all); pattern.lastIndex = starts[++page]) {
      while (starts[page + 1] < pattern.lastIndex) page++;
      pages[page] = 1;
    }
    return pages;
  });
}

export const wordIndex = once(async (): Promise<Omit<Index, "titled">> => {
  const { head, arrays } =
    core.text === "none" ? NO_WORDS : await readBlock<Record<"words" | "stopWords", string[]>>("words");
  const [counts, gaps, emphasis] = arrays;
  const starts = offsets(counts);
  const words = await mapGently(head.words, plain);
  return {
    words,
    written: head.words,
    known: new Set(words),
    stopWords: new Set(head.stopWords.map(plain)),
    mark(word, pages) {
      for (let i = starts[word], page = 0; i < starts[word + 1]; i++) {
        page += gaps[i];
        pages[page] = Math.max(pages[page], emphasis[i]);
      }
    },
  };
});

const indexOf = memo(
  async (_documents: number) => ({ ...(await wordIndex()), titled: await titleFinder() }),
  1,
);

/** Documents that a live search has brought since are found by their titles. */
export function searchIndex(): Promise<Index> {
  return indexOf(titles.length);
}
