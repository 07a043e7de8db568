/** Reads what generator/page/term_holders.py writes: the pages that a step on a term acts on. */

import { memo, once } from "../memo";
import { fold } from "../model/steps";
import { titles } from "./library";
import { offsets, readBlock } from "./packet";
import { pagesWith, wordIndex } from "./words";

export interface Term {
  name: string;
  pages: Uint8Array;
}

export const termTable = once(async () => {
  const [index, { head: names, arrays }] = await Promise.all([wordIndex(), readBlock<string[]>("terms")]);
  const [back, counts, gaps] = arrays;
  const wordTerm = new Int32Array(back.length);
  for (let word = 0, next = 0; word < back.length; word++) {
    wordTerm[word] = back[word] === 1 ? next++ : back[word] ? wordTerm[word + 1 - back[word]] : -1;
  }
  return {
    index,
    names,
    folded: names.map((name) => name && fold(name)),
    wordTerm,
    gaps,
    starts: offsets(counts),
  };
});

/** By any folded spelling. */
export const termSpelt = memo(async (key: string): Promise<Term | undefined> => {
  const { index, names, folded, wordTerm, gaps, starts } = await termTable();
  const term = wordTerm[index.written.indexOf(key)] ?? folded.indexOf(key);
  if (term < 0 || !key) return undefined;
  const pages = new Uint8Array(titles.length);
  for (let word = wordTerm.indexOf(term); word >= 0; word = wordTerm.indexOf(term, word + 1)) {
    for (const page of pagesWith(index, word)) pages[page] = 1;
  }
  for (let i = starts[term], page = 0; i < starts[term + 1]; i++) {
    page += gaps[i];
    pages[page] = Number(!pages[page]);
  }
  return { name: names[term] || index.written[wordTerm.indexOf(term)], pages };
});
