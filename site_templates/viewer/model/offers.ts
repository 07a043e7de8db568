/** Which steps on a keyword would change the map, and how many pages each acts on. */

import { gainsRoom } from "../arrange/shares";
import { core } from "../data/library";
import { enlarged } from "./edits";
import { focused } from "./outcome";
import { foreseen } from "./resolve";
import type { Step } from "./steps";
import { deletedPages, focusedPages, type Target, targetOf } from "./targets";
import { census, pagesWhere, regionsOf, tally, type View } from "./view";

export interface Offer {
  pages: number;
  possible: boolean;
}

export type Offers = Record<"enlarge" | "focus" | "delete", Offer> & { target: Target };

export function isFull(steps: Step[]): boolean {
  return steps.length >= core.longestChain;
}

/** A focus on all the pages still helps where it divides the only region. */
async function focusOffer(view: View, target: Target): Promise<Offer> {
  const chosen = await focusedPages(view, target);
  const pages = tally(view, chosen).total;
  if (pages < census(view).total) return { pages, possible: pages > 0 };
  const after = regionsOf(view).length === 1 ? await focused(view, chosen) : undefined;
  const regions = after && ("source" in after ? after.regions : regionsOf(after));
  return { pages, possible: Boolean(regions && regions.length > 1) };
}

/** The first paper's enlarge weighs a term, and training may then give it no more cells than before. */
async function enlargeOffer(view: View, steps: Step[], target: Target): Promise<Offer> {
  const { keyword, pages } = target;
  const after =
    core.regionsAreTerms && (await foreseen(steps, { kind: "enlarge", keywords: [keyword], name: "" }));
  const area = (of: View) => of.cellRegion.filter((region) => of.regions[region].keyword === keyword).length;
  const possible = after ? area(after) > area(view) : gainsRoom(enlarged(view, target));
  return { pages: tally(view, pages).total, possible };
}

async function deleteOffer(view: View, steps: Step[], target: Target): Promise<Offer> {
  const step: Step = { kind: "delete", keywords: [target.keyword], name: "" };
  // What a new search no longer finds goes too.
  const left = core.refilled.length ? await foreseen(steps, step) : undefined;
  const pages = left
    ? pagesWhere(view, (page) => !(left.pageCell[page] >= 0)).length
    : tally(view, await deletedPages(view, target)).total;
  return { pages, possible: Boolean(left) || (pages > 0 && pages < census(view).total) };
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
