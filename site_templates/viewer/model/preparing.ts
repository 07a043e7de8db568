/** Makes the reader's first search and first step as quick as the later ones. */

import { titles } from "../data/core";
import { fitTable } from "../data/fits";
import { termTable } from "../data/terms";
import { wordIndex } from "../data/words";
import { once } from "../memo";
import { prepareExcerpts, titleLines } from "../search/texts";
import { FIRST } from "./address";
import { reshaped, targetsOf } from "./outcome";
import { precomputedAfter, viewAfter } from "./resolve";
import { shownAt } from "./shown";
import type { Step } from "./steps";
import { flagsWhere } from "./view";

/** Words with and without spaces take different ways through the search. */
const WORDS_TO_REHEARSE = "an 日";
/** On a larger map a rehearsal would itself hold the reader up. */
const MOST_REHEARSED = 30_000;

/** Takes a step and drops its view. That has the code compiled, and the terms' documents unpacked. */
async function rehearse(kind: "merge" | "delete"): Promise<void> {
  if (titles.length > MOST_REHEARSED) return;
  const view = await viewAfter([]);
  const step: Step = { kind, keywords: [0, -1].map((at) => view.regions.at(at)?.keyword ?? ""), name: "" };
  // A delete of scattered documents, like that of a word, has every place checked.
  const scattered = { keyword: "", documents: flagsWhere(view, (doc) => doc % 10 === 0) };
  await precomputedAfter([], step);
  await reshaped(view, step, kind === "merge" ? ((await targetsOf(view, step)) ?? []) : [scattered], []);
}

const PARTS = [
  termTable,
  async () => (await wordIndex()).has("a b"), // This makes the tables of words and of pairs.
  titleLines,
  () => shownAt({ ...FIRST, q: WORDS_TO_REHEARSE }),
  fitTable,
  () => rehearse("merge"),
  () => rehearse("delete"),
  prepareExcerpts,
];

/** The browser is free between the parts. One that fails is tried again, and reported, when it is needed. */
export const prepare = once(async () => {
  for (const part of PARTS) {
    await new Promise((resume) => setTimeout(resume)).then<unknown>(part).catch(() => undefined);
  }
});
