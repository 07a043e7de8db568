/** Suggests a correction for a query that has a typo. */

import { facets } from "../data/core";
import { type Index, wordIndex } from "../data/words";
import { once } from "../memo";
import type { Finding } from "../model/search";
import type { Lines } from "./lines";
import { negationOf } from "./negation";
import { anyOf, escaped, isUnspaced, RUN } from "./patterns";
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

const facetWords = once(() => [
  ...new Set(facets.flatMap((facet) => valueLines(facet).all.match(RUN) ?? [])),
]);

/** Of the words that are one edit away, this takes the one that most documents have. */
function corrected(index: Index, typed: string): string {
  if (typed.length < SHORTEST_WORD || index.has(typed) || /^[^\p{L}]*$/u.test(typed)) return typed;
  let [best, most] = [facetWords().find((word) => isOneEditFrom(typed, word)) ?? typed, 0];
  // One edit leaves the beginning or the end as it is.
  const middle = typed.length >> 1;
  const halves = anyOf([typed.slice(0, middle), typed.slice(middle + 1)].map(escaped));
  const consider = (lines: Lines, first: number) => {
    for (const line of lines.matching(halves)) {
      if (!isOneEditFrom(typed, lines.at(line)) || negationOf(lines.at(line))) continue;
      const documents = index.documentsWith(first + line).length;
      if (documents > most) [best, most] = [index.written(first + line), documents];
    }
  };
  consider(index.words, 0);
  if (isUnspaced(typed)) consider(index.pairs(), index.words.length);
  return best;
}

/** The query with a correction for each word that found nothing, or "" if there is none to make. */
export async function suggestion(query: string, found: Finding[]): Promise<string> {
  const index = await wordIndex();
  let mended = query;
  for (const { clause, grades, unsure } of found.toReversed()) {
    if (clause.unwanted || grades.some(Boolean) || unsure.some(Boolean)) continue;
    const words = clause.text.replace(/\S+/g, (word) => corrected(index, word));
    if (words !== clause.text)
      mended = mended.slice(0, clause.span[0]) + words + mended.slice(clause.span[1]);
  }
  return mended === query ? "" : mended;
}
