/** What a step that was not precomputed leads to: a finished view, or a draft to arrange. */

import { smallestHolding, variant } from "../data/views";
import { t } from "../phrases";
import { type Draft, deleted, enlarged, merged, narrowed, renamed } from "./edits";
import { criteriaOf, hitsOf } from "./search";
import { byFold, fold, mergedName, type Step } from "./steps";
import { deletedDocuments, focusedDocuments, spellingOf, type Target, targetOf } from "./targets";
import { findPlace, flagsWhere, regionsOf, sizesOf, tally, type View } from "./view";

export type Outcome = View | Draft;

export function nameIsTaken(view: View, step: Step): boolean {
  const name = mergedName(step);
  return !step.keywords.map(fold).includes(fold(name)) && findPlace(view, name)?.sub === -1;
}

/** The step's distinct targets, sorted by keyword. It is undefined if a keyword stands for nothing. */
export async function targetsOf(view: View, { keywords }: Step): Promise<Target[] | undefined> {
  const targets = await Promise.all(keywords.map((keyword) => targetOf(view, keyword)));
  if (!targets.every((target) => target !== undefined)) return undefined;
  const distinct = new Map(targets.map((target) => [spellingOf(view, target), target]));
  return [...distinct].sort(([a], [b]) => byFold(a, b)).map(([, target]) => target);
}

/** Documents of one region are taken from the smallest trained view that holds them, which is finest. */
export async function focused(view: View, documents: Uint8Array): Promise<Outcome | undefined> {
  const counts = tally(view, documents);
  if (!counts.total) return undefined;
  if (view.refilled || regionsOf(view).filter(counts.of).length > 1) return narrowed(view, documents);
  const finest = await variant(await smallestHolding(documents, counts.total));
  return sizesOf(finest).total === counts.total ? finest : narrowed(finest, documents);
}

export async function mapped(view: View, step: Step): Promise<Outcome | undefined> {
  const hits = await hitsOf(criteriaOf(step), view);
  return (
    hits &&
    focused(
      view,
      flagsWhere(view, (doc) => hits[doc]),
    )
  );
}

/** The step must be spelt as its targets are. The result is undefined if it cannot be applied. */
export async function reshaped(view: View, step: Step, targets: Target[]): Promise<Outcome | undefined> {
  const [first] = targets;
  if (step.kind === "enlarge") return enlarged(view, first);
  if (step.kind === "focus") return focused(view, await focusedDocuments(view, first));
  if (step.kind === "delete") {
    const going = await deletedDocuments(view, first);
    const count = tally(view, going).total;
    return count && count < sizesOf(view).total ? deleted(view, first.keyword, going) : undefined;
  }
  if (nameIsTaken(view, step)) throw new Error(t("name_taken"));
  if (targets.length > 1) return merged(view, targets, mergedName(step));
  if (!step.name) return undefined;
  return first.place ? renamed(view, first, first.place, step.name) : merged(view, targets, step.name);
}
