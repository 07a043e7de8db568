/** What a step that was not precomputed leads to: a finished view, or a draft to arrange. */

import { smallestHolding } from "../data/focuses";
import { variant } from "../data/views";
import { t } from "../phrases";
import { type Draft, deleted, enlarged, merged, narrowed, renamed } from "./edits";
import { hitsOf, sieveOf } from "./hits";
import { byFold, fold, mergedName, type Step } from "./steps";
import { deletedPages, focusedPages, spellingOf, type Target, targetOf } from "./targets";
import { census, findPlace, flagsWhere, regionsOf, tally, type View } from "./view";

export type Outcome = View | Draft;

export function nameIsTaken(view: View, step: Step): boolean {
  const name = mergedName(step);
  return !step.keywords.map(fold).includes(fold(name)) && findPlace(view, name)?.sub === -1;
}

/** Each once, in the order of their keywords. Undefined if a keyword stands for nothing. */
export async function targetsOf(view: View, { keywords }: Step): Promise<Target[] | undefined> {
  const targets = await Promise.all(keywords.map((keyword) => targetOf(view, keyword)));
  if (!targets.every((target) => target !== undefined)) return undefined;
  const distinct = new Map(targets.map((target) => [spellingOf(target), target]));
  return [...distinct.values()].sort((a, b) => byFold(spellingOf(a), spellingOf(b)));
}

/** Within one region, the finest trained view that holds the pages knows most about them. */
export async function focused(view: View, pages: Uint8Array): Promise<Outcome | undefined> {
  const counts = tally(view, pages);
  if (!counts.total) return undefined;
  if (view.refilled || regionsOf(view).filter(counts.of).length > 1) return narrowed(view, pages);
  const finest = await variant(await smallestHolding(pages, counts.total));
  return census(finest).total === counts.total ? finest : narrowed(finest, pages);
}

export async function mapped(view: View, step: Step): Promise<Outcome | undefined> {
  const hits = await hitsOf(sieveOf(step), view);
  return (
    hits &&
    focused(
      view,
      flagsWhere(view, (page) => hits[page]),
    )
  );
}

/** The step is spelt as its targets are. Undefined if it would delete all pages or none. */
export async function reshaped(view: View, step: Step, targets: Target[]): Promise<Outcome | undefined> {
  const [first] = targets;
  if (step.kind === "enlarge") return enlarged(view, first);
  if (step.kind === "focus") return focused(view, await focusedPages(view, first));
  if (step.kind === "delete") {
    const going = await deletedPages(view, first);
    const count = tally(view, going).total;
    return count && count < census(view).total ? deleted(view, first.keyword, going) : undefined;
  }
  if (nameIsTaken(view, step)) throw new Error(t("name_taken"));
  if (targets.length > 1) return merged(view, targets, mergedName(step));
  if (!step.name) return undefined;
  return first.place ? renamed(view, first, first.place, step.name) : merged(view, targets, step.name);
}
