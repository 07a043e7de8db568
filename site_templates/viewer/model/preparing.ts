/** Makes the reader's first search and first step as quick as the later ones. */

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

/** A merge runs nearly all the code of a step, which the browser then has compiled. The view is dropped. */
async function rehearseStep(): Promise<void> {
  const view = await viewAfter([]);
  const keywords = [view.regions[0], view.regions[view.regions.length - 1]].map(({ keyword }) => keyword);
  const step: Step = { kind: "merge", keywords, name: "" };
  await precomputedAfter([], step);
  await reshaped(view, step, (await targetsOf(view, step)) ?? [], []);
}

const PARTS = [
  termTable,
  async () => (await wordIndex()).has("a b"), // This makes the tables of words and of pairs.
  titleLines,
  () => shownAt({ ...FIRST, q: "an" }),
  fitTable,
  rehearseStep,
  prepareExcerpts,
];

/** The browser is free between the parts. One that fails is tried again, and reported, when it is needed. */
export const prepare = once(async () => {
  for (const part of PARTS) {
    await new Promise((resume) => setTimeout(resume)).then<unknown>(part).catch(() => undefined);
  }
});
