/** Reads what generator/page/term_holders.py writes: the documents that a step on a term acts on. */

import { memo, once } from "../memo";
import { fold } from "../model/steps";
import { titles } from "./core";
import { offsets, readBlock } from "./packet";
import { documentsWith, wordIndex } from "./words";

interface Term {
  name: string;
  documents: Uint8Array;
}

const TERMS_KEPT = 128;

export type TermTable = Awaited<ReturnType<typeof termTable>>;

export const termTable = once(async () => {
  const [index, { head: names, arrays }] = await Promise.all([wordIndex(), readBlock<string[]>("terms")]);
  const [back, counts, gaps] = arrays;
  const wordTerm = new Int32Array(back.length);
  for (let word = 0, next = 0; word < back.length; word++) {
    wordTerm[word] = back[word] === 1 ? next++ : back[word] ? wordTerm[word + 1 - back[word]] : -1;
  }
  const folded = names.map((name) => name && fold(name));
  const starts = offsets(counts);
  const termOf = new Map(folded.map((name, term): [string, number] => [name, term]).reverse());
  for (const [word, term] of wordTerm.entries()) termOf.set(index.written[word], term);

  const termAt = memo((term: number): Term => {
    const documents = new Uint8Array(titles.length);
    for (let word = wordTerm.indexOf(term); word >= 0; word = wordTerm.indexOf(term, word + 1)) {
      for (const doc of documentsWith(index, word)) documents[doc] = 1;
    }
    for (let i = starts[term], doc = 0; i < starts[term + 1]; i++) {
      doc += gaps[i];
      documents[doc] = Number(!documents[doc]);
    }
    return { name: names[term] || index.written[wordTerm.indexOf(term)], documents };
  }, TERMS_KEPT);

  return {
    /** Finds a term by any of its spellings. */
    spelt(spelling: string): Term | undefined {
      const term = termOf.get(fold(spelling)) ?? -1;
      return spelling && term >= 0 ? termAt(term) : undefined;
    },
  };
});
