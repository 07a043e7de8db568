/** How common a facet's value is among some documents, against how common it is in the whole. */

import type { Facet } from "../data/core";
import { valueCounts } from "../model/grouping";

export const LEAST_FACTOR = 1.25;
/** Two shares must differ by this many standard errors. That happens by chance once in fifty times. */
export const LEAST_DIFFERENCE = 2.33;
/** A standard error says little about fewer documents than this. */
export const LEAST_COUNT = 5;

export interface Rate {
  count: number;
  share: number;
  /** The share in the whole. */
  usual: number;
  ratio: number;
  /** It is 1 if the share is clearly above the usual one, -1 if it is clearly below, and otherwise 0. */
  standing: number;
}

/** `count` of `size` documents have a value, and so do `wholeCount` of the `wholeSize` that include them. */
export function rateOf(count: number, size: number, wholeCount: number, wholeSize: number): Rate {
  const usual = wholeCount / wholeSize;
  const expected = usual * size;
  const error = Math.sqrt(expected * (1 - usual) * (1 - size / wholeSize));
  const [less, more] = [Math.min(count, expected), Math.max(count, expected)];
  const isClear =
    more >= Math.max(LEAST_COUNT, LEAST_FACTOR * less) && more - less > LEAST_DIFFERENCE * error;
  const standing = isClear ? Math.sign(count - expected) : 0;
  return { count, share: count / size, usual, ratio: count / expected, standing };
}

/** The ids with the highest scores. This runs at each keystroke, so it does not sort thousands of authors. */
export function highest(scores: Int32Array, wanted: number): number[] {
  const best: number[] = [];
  for (let id = 0; id < scores.length; id++) {
    if (scores[id] <= (scores[best[wanted - 1]] ?? 0)) continue;
    best.push(id);
    best.sort((a, b) => scores[b] - scores[a]).splice(wanted);
  }
  return best;
}

interface Rates {
  counts: Int32Array;
  of(id: number): Rate;
  /** The values that are clearly commoner than in the whole come first, and then the other common ones. */
  leading(wanted: number): number[];
}

export function ratesAgainst(facet: Facet, whole: number[]): (documents: number[]) => Rates {
  const wholeCounts = valueCounts(facet, whole);
  return (documents) => {
    const counts = valueCounts(facet, documents);
    const of = (id: number) => rateOf(counts[id], documents.length, wholeCounts[id], whole.length);
    const score = (count: number, id: number) =>
      count && of(id).standing > 0 ? whole.length + count : count;
    return { counts, of, leading: (wanted) => highest(counts.map(score), wanted) };
  };
}
