/** Scores the documents for a query: first by the grades of their matches, and within a grade much as BM25 does. */

import { titles } from "../data/core";
import { wordIndex } from "../data/words";
import type { Match } from "./matches";
import { spacedOut } from "./patterns";
import { type Clause, plain, withoutSymbols } from "./query";
import { titleLines } from "./texts";

/** BM25's k1 and b: how soon more uses stop counting, and how much a long text is discounted. */
const [SATURATION, LENGTH_WEIGHT] = [1.2, 0.5];
/** These are in the unit of uses, which together never reach 1. */
const [IN_TITLE, SIDE_BY_SIDE, SMALL_WORD_IN_TITLE] = [1, 0.5, 0.02];
const [A_GRADE, IS_TITLE] = [10, 10_000];

export async function scoresFor(
  query: string,
  found: (Match & { clause: Clause; optional: boolean })[],
): Promise<Float32Array> {
  const index = await wordIndex();
  const [scores, wanted] = [new Float32Array(titles.length), found.filter(({ clause }) => !clause.unwanted)];
  const rarities = wanted.map(({ grades, optional }) => {
    let holders = 1;
    for (const grade of grades) if (grade) holders++;
    return optional ? 0 : Math.log(1 + titles.length / holders);
  });
  const total = rarities.reduce((sum, rarity) => sum + rarity, 0);
  wanted.forEach(({ grades, uses, titled, optional }, i) => {
    for (let doc = 0; doc < scores.length; doc++) {
      const damping = SATURATION * (1 + LENGTH_WEIGHT * ((index.lengths[doc] ?? 1) - 1));
      const evidence = uses[doc] / (uses[doc] + damping) + titled[doc] * IN_TITLE;
      scores[doc] += optional
        ? titled[doc] * SMALL_WORD_IN_TITLE
        : grades[doc] * A_GRADE + (evidence * rarities[i]) / total;
    }
  });

  const words = wanted.map(({ clause }) => clause.text);
  const phrases = new Set(
    [words, ...words.slice(1).map((word, i) => [words[i], word])].map((all) => all.join(" ")),
  );
  for (const phrase of words.length > 1 ? phrases : []) {
    const entry = index.entryOf(phrase);
    for (const doc of entry ? index.documentsWith(entry) : []) scores[doc] += SIDE_BY_SIDE / phrases.size;
  }
  const asTitle = withoutSymbols(plain(query));
  const { whole } = titleLines();
  // Taking the symbols out of every title would be slow, so a pattern first finds the few that may be equal.
  for (const doc of asTitle ? whole.matching(spacedOut(asTitle)) : []) {
    if (withoutSymbols(whole.at(doc)) === asTitle) scores[doc] += IS_TITLE;
  }
  return scores;
}
