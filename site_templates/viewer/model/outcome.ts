/** The view that a step leads to if it was not precomputed. */

import { arranged } from "../arrange/arrange";
import { termTable } from "../data/terms";
import { smallestHolding, variant } from "../data/views";
import { t } from "../phrases";
import { checked } from "./checking";
import { afterDeletes, deleted, enlarged, merged, narrowed, renamed, withGivenNames } from "./edits";
import { criteriaOf, hitsOf } from "./search";
import { byFold, fold, mergedName, type Step } from "./steps";
import { deletedDocuments, spellingOf, type Target, targetOf } from "./targets";
import { type Draft, findPlace, flagsWhere, regionsOf, sizesOf, tally, type View } from "./view";

export const keywordsOf = (targets: Target[]) => targets.map(({ keyword }) => keyword);

/** `keywords` are those of a merge's parts. */
export function nameIsTaken(view: View, name: string, keywords: string[]): boolean {
  return !keywords.map(fold).includes(fold(name)) && findPlace(view, name)?.sub === -1;
}

/** The step's distinct targets, sorted by keyword. It is undefined if a keyword stands for nothing. */
export async function targetsOf(view: View, { keywords }: Step): Promise<Target[] | undefined> {
  const targets = await Promise.all(keywords.map((keyword) => targetOf(view, keyword)));
  if (!targets.every((target) => target !== undefined)) return undefined;
  const distinct = new Map(targets.map((target) => [spellingOf(view, target), target]));
  return [...distinct].sort(([a], [b]) => byFold(a, b)).map(([, target]) => target);
}

async function finished(draft: Draft): Promise<View> {
  return arranged({ ...draft, regions: await checked(draft) }, await termTable());
}

/**
 * The smallest trained view that holds the documents knows most about them. Documents of several regions stay
 * in those, unless that view is smaller than the present one. `deletes` are the keywords deleted so far.
 */
export async function focused(
  view: View,
  documents: Uint8Array,
  deletes: string[],
): Promise<View | undefined> {
  const counts = tally(view, documents);
  if (!counts.total) return undefined;
  const trained = view.refilled ? undefined : await variant(await smallestHolding(documents, counts.total));
  const areSpread = regionsOf(view).filter(counts.of).length > 1;
  if (!trained || (areSpread && sizesOf(trained).total >= sizesOf(view).total)) {
    return finished(narrowed(view, documents));
  }
  const finest = await afterDeletes(trained, deletes);
  const isExact = sizesOf(finest).total === counts.total;
  return withGivenNames(view, isExact ? finest : await finished(narrowed(finest, documents)));
}

export async function mapped(view: View, step: Step, deletes: string[]): Promise<View | undefined> {
  const hits = await hitsOf(criteriaOf(step), view);
  const documents = flagsWhere(view, (doc) => hits?.[doc]);
  return focused(view, documents, deletes);
}

/** The result is undefined if the step cannot be applied. */
export async function reshaped(
  view: View,
  step: Step,
  targets: Target[],
  deletes: string[],
): Promise<View | undefined> {
  const [first] = targets;
  if (step.kind === "enlarge") return finished(enlarged(view, first));
  if (step.kind === "focus") return focused(view, first.documents, deletes);
  if (step.kind === "delete") {
    const going = await deletedDocuments(view, first);
    const count = tally(view, going).total;
    return count && count < sizesOf(view).total ? finished(deleted(view, first.keyword, going)) : undefined;
  }
  const name = mergedName(step.name, keywordsOf(targets));
  if (nameIsTaken(view, name, keywordsOf(targets))) throw new Error(t("name_taken"));
  if (targets.length === 1 && !step.name) return undefined;
  if (targets.length === 1 && first.place) return renamed(view, first, first.place, name);
  return finished(await merged(view, targets, name));
}
