/** Reads what generator/page/term_holders.py writes: the documents that a step on a term acts on. */

import { memo, once } from "../memo";
import { fold } from "../model/steps";
import { plain } from "../search/query";
import { titles } from "./core";
import { offsets, readBlock } from "./packet";
import { groupsOf, wordIndex } from "./words";

interface Term {
  name: string;
  documents: Uint8Array;
}

/** A step may check every term that the regions show. A term takes a byte for each document. */
const TERMS_KEPT = Math.ceil(16e6 / titles.length);

export type TermTable = Awaited<ReturnType<typeof termTable>>;

export const termTable = once(async () => {
  const [index, { head: names, arrays }] = await Promise.all([wordIndex(), readBlock<string[]>("terms")]);
  const [back, counts, gaps] = arrays;
  const [wordTerm, firstWords, wordsOf] = [new Int32Array(back.length), [] as number[], groupsOf(back, 1)];
  for (let word = 0; word < back.length; word++) {
    wordTerm[word] =
      back[word] === 1 ? firstWords.push(word) - 1 : back[word] ? wordTerm[word + 1 - back[word]] : -1;
  }
  const starts = offsets(counts);
  const termsByName = once(() => {
    const terms = new Map<string, number>();
    for (let term = names.length - 1; term >= 0; term--) if (names[term]) terms.set(fold(names[term]), term);
    return terms;
  });
  const termOf = (folded: string) => {
    const word = index.words.equalTo(plain(folded)).find((word) => index.written(word) === folded);
    return word === undefined ? termsByName().get(folded) : wordTerm[word];
  };

  const termAt = memo((term: number): Term => {
    const documents = new Uint8Array(titles.length);
    for (const word of term < firstWords.length ? wordsOf(firstWords[term]) : []) {
      const holders = index.documentsWith(word);
      for (let i = 0; i < holders.length; i++) documents[holders[i]] = 1;
    }
    for (let i = starts[term], doc = 0; i < starts[term + 1]; i++) {
      doc += gaps[i];
      documents[doc] = Number(!documents[doc]);
    }
    return { name: names[term] || index.written(firstWords[term]), documents };
  }, TERMS_KEPT);

  return {
    /** Finds a term by any of its spellings. */
    spelt(spelling: string): Term | undefined {
      const term = termOf(fold(spelling)) ?? -1;
      return spelling && term >= 0 ? termAt(term) : undefined;
    },
  };
});
