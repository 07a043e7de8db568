/** Which steps on a keyword would change the map, and how many documents each acts on. */

import { gainsRoom } from "../arrange/shares";
import { core } from "../data/core";
import { enlarged } from "./edits";
import { method } from "./method";
import { focused } from "./outcome";
import { precomputedAfter } from "./resolve";
import type { Step } from "./steps";
import { deletedDocuments, focusedDocuments, type Target, targetOf } from "./targets";
import { documentsWhere, regionsOf, sizesOf, tally, type View } from "./view";

interface Offer {
  documents: number;
  possible: boolean;
}

export type Offers = Record<"enlarge" | "focus" | "delete", Offer> & { target: Target };

export function isFull(steps: Step[]): boolean {
  return steps.length >= core.longestChain;
}

/** A focus on all the documents is still offered if it divides the only region. */
async function focusOffer(view: View, target: Target): Promise<Offer> {
  const chosen = await focusedDocuments(view, target);
  const documents = tally(view, chosen).total;
  if (documents < sizesOf(view).total) return { documents, possible: documents > 0 };
  const after = regionsOf(view).length === 1 ? await focused(view, chosen, []) : undefined;
  return { documents, possible: Boolean(after && regionsOf(after).length > 1) };
}

/** In `sano` an enlarge only weighs a term more, and training may then give it no more cells than before. */
async function enlargeOffer(view: View, steps: Step[], target: Target): Promise<Offer> {
  const { keyword, documents } = target;
  const after =
    !method.enlargesSurely &&
    (await precomputedAfter(steps, { kind: "enlarge", keywords: [keyword], name: "" }));
  const area = (of: View) => of.cellRegion.filter((region) => of.regions[region].keyword === keyword).length;
  const possible = after ? area(after) > area(view) : gainsRoom(enlarged(view, target));
  return { documents: tally(view, documents).total, possible };
}

async function deleteOffer(view: View, steps: Step[], target: Target): Promise<Offer> {
  const step: Step = { kind: "delete", keywords: [target.keyword], name: "" };
  // A delete that searches again also removes the documents that the new search no longer finds.
  const left = core.refilled.length ? await precomputedAfter(steps, step) : undefined;
  const documents = left
    ? documentsWhere(view, (doc) => !(left.documentCell[doc] >= 0)).length
    : tally(view, await deletedDocuments(view, target)).total;
  return { documents, possible: Boolean(left) || (documents > 0 && documents < sizesOf(view).total) };
}

export async function offersOn(view: View, steps: Step[], keyword: string): Promise<Offers | undefined> {
  const target = await targetOf(view, keyword);
  if (!target) return undefined;
  return {
    target,
    enlarge: await enlargeOffer(view, steps, target),
    focus: await focusOffer(view, target),
    delete: await deleteOffer(view, steps, target),
  };
}
