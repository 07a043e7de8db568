/** Suggests a correction for a query that has a typo. */

import { facets } from "../data/core";
import { documentsWith, type Index, wordIndex } from "../data/words";
import { once } from "../memo";
import type { Finding } from "../model/search";
import { negationOf } from "./negation";
import { isUnspaced, RUN } from "./patterns";
import { valueLines } from "./texts";

const SHORTEST_WORD = 3;

/** Whether one letter is wrong, missing or added, or two letters are swapped. */
function isOneEditFrom(typed: string, word: string): boolean {
  if (Math.abs(typed.length - word.length) > 1) return false;
  let at = 0;
  while (at < typed.length && typed[at] === word[at]) at++;
  const goOn = (inTyped: number, inWord: number) => typed.slice(at + inTyped) === word.slice(at + inWord);
  const swapped = typed[at] === word[at + 1] && typed[at + 1] === word[at];
  return goOn(1, 1) || goOn(1, 0) || goOn(0, 1) || (swapped && goOn(2, 2));
}

const facetWords = once(async () => {
  const values = (await Promise.all(facets.map(valueLines))).flatMap(({ texts }) => texts);
  return [...new Set(values.join(" ").match(RUN))];
});

/** Of the words that are one edit away, this takes the one that most documents have. */
function corrected(index: Index, inFacets: string[], typed: string): string {
  if (typed.length < SHORTEST_WORD || index.known.has(typed) || /^[^\p{L}]*$/u.test(typed)) return typed;
  let [best, most] = [inFacets.find((word) => isOneEditFrom(typed, word)) ?? typed, 0];
  const entries = isUnspaced(typed) ? [...index.words.texts, ...index.pairs.texts] : index.words.texts;
  entries.forEach((word, entry) => {
    if (!isOneEditFrom(typed, word) || negationOf(word)) return;
    const documents = documentsWith(index, entry).length;
    if (documents > most) [best, most] = [index.written[entry], documents];
  });
  return best;
}

/** The query with a correction for each word that found nothing, or "" if there is none to make. */
export async function suggestion(query: string, found: Finding[]): Promise<string> {
  const index = await wordIndex();
  let mended = query;
  for (const { clause, grades, unsure } of found.toReversed()) {
    if (clause.unwanted || grades.some(Boolean) || unsure.some(Boolean)) continue;
    const inFacets = await facetWords();
    const words = clause.text.replace(/\S+/g, (word) => corrected(index, inFacets, word));
    if (words !== clause.text)
      mended = mended.slice(0, clause.span[0]) + words + mended.slice(clause.span[1]);
  }
  return mended === query ? "" : mended;
}
