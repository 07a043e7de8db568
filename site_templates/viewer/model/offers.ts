/** Which steps on a keyword would change the map, and how many documents each gives or takes. */

import { gainsRoom } from "../arrange/shares";
import { core } from "../data/core";
import { method } from "./method";
import { focused, keywordsOf, targetsOf } from "./outcome";
import { precomputedAfter } from "./resolve";
import { mergedName, type Step } from "./steps";
import { deletedDocuments, type Target, targetOf } from "./targets";
import { documentsWhere, findPlace, regionsOf, sizesOf, tally, type View } from "./view";

interface Offer {
  documents: number;
  possible: boolean;
}

export type Offers = Record<"enlarge" | "focus" | "delete", Offer> & { target: Target };

export function isFull(steps: Step[]): boolean {
  return steps.length >= core.longestChain;
}

/** A focus on all the documents is still offered if it divides the only region. */
async function focusOffer(view: View, { documents: chosen }: Target): Promise<Offer> {
  const documents = tally(view, chosen).total;
  if (documents < sizesOf(view).total) return { documents, possible: documents > 0 };
  const after = regionsOf(view).length === 1 ? await focused(view, chosen, []) : undefined;
  return { documents, possible: Boolean(after && regionsOf(after).length > 1) };
}

function sizeOfRegion(view: View, keyword: string): number {
  const place = findPlace(view, keyword);
  return place?.sub === -1 ? sizesOf(view).of(place) : 0;
}

/** In `sano` an enlarge only weighs a term more. Training may then give it more documents, or no more cells. */
async function enlargeOffer(view: View, steps: Step[], target: Target): Promise<Offer> {
  const { keyword, documents } = target;
  const after =
    !method.enlargesSurely &&
    (await precomputedAfter(steps, { kind: "enlarge", keywords: [keyword], name: "" }));
  const area = (of: View) => of.cellRegion.filter((region) => of.regions[region].keyword === keyword).length;
  const possible = after ? area(after) > area(view) : gainsRoom(view, documents);
  const size = after && possible ? sizeOfRegion(after, keyword) : tally(view, documents).total;
  return { documents: size, possible };
}

/** The documents of the merged region. In `sano` a trained merge also draws in those of other regions. */
export async function mergedSize(view: View, steps: Step[], step: Step): Promise<number> {
  const targets = (await targetsOf(view, step)) ?? [];
  const keywords = keywordsOf(targets);
  const after = method.sumsTerms && (await precomputedAfter(steps, { ...step, keywords }));
  if (after) return sizeOfRegion(after, mergedName(step.name, keywords));
  return documentsWhere(view, (doc) => targets.some(({ documents }) => documents[doc])).length;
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
