/** Finds the view after a chain of steps: a precomputed one, one from `somsite watch`, or one arranged here. */

import { core } from "../data/core";
import { liveView, variant } from "../data/views";
import { memo } from "../memo";
import { t } from "../phrases";
import { keywordsOf, mapped, nameIsTaken, reshaped, targetsOf } from "./outcome";
import { criteriaOf } from "./search";
import { mergedName, parseStep, type Step, stepKey, stepText, unquoted } from "./steps";
import { spellingOf } from "./targets";
import { findPlace, type View } from "./view";

declare global {
  interface Window {
    somsiteLive?: {
      startEditor?(viewer: unknown): void;
      fetchView(steps: string[]): Promise<unknown>;
      fetchIndex(): Promise<Record<string, string>>;
    };
  }
}

interface Position {
  view: View;
  /** The number of the variant, if this very chain was precomputed. */
  index?: number;
}

const movesFrom = memo(
  (index: number) =>
    new Map(Object.entries(core.moves[index]).map(([text, to]) => [stepKey(parseStep(text)), to])),
);

async function precomputed({ index }: Position, step: Step): Promise<Position | undefined> {
  const to = index === undefined ? undefined : movesFrom(index).get(stepKey(step));
  return to === undefined ? undefined : { view: await variant(to), index: to };
}

/** A name changes no layout, so a named merge is the precomputed one, renamed. */
async function renamedMerge(from: Position, step: Step, parts: string[]): Promise<Position | undefined> {
  const isFree = step.name && !nameIsTaken(from.view, step.name, parts);
  const known = isFree && (await precomputed(from, { ...step, name: "" }));
  const isRegion = (keyword: string) => known && findPlace(known.view, keyword)?.sub === -1;
  const keyword = mergedName("", parts);
  if (!known || !isRegion(keyword) || isRegion(step.name)) return undefined;
  return inBrowser(known, { ...step, keywords: [keyword] }, []);
}

async function inBrowser(from: Position, written: Step, deletes: string[]): Promise<Position | undefined> {
  const at = (view?: View) => view && { view };
  if (written.kind === "map") return at(await mapped(from.view, written, deletes));
  const targets = await targetsOf(from.view, written);
  if (!targets) return undefined;
  const step = { ...written, keywords: targets.map((target) => spellingOf(from.view, target)) };
  const known = (await precomputed(from, step)) ?? (await renamedMerge(from, step, keywordsOf(targets)));
  return known ?? at(await reshaped(from.view, step, targets, deletes));
}

/** The keywords that these steps have deleted, as their views spelt them. */
async function deletesIn(steps: Step[]): Promise<string[]> {
  const keywords = [];
  for (const [i, step] of steps.entries()) {
    if (step.kind === "delete")
      keywords.push(...keywordsOf((await targetsOf(await viewAfter(steps.slice(0, i)), step)) ?? []));
  }
  return [...new Set(keywords.flatMap((keyword) => [keyword, unquoted(keyword)]))];
}

/** Only the page can search, and only it knows which documents are new. */
function needsPage(step: Step): boolean {
  const { q, filters } = criteriaOf(step);
  return step.kind === "map" && (q !== "" || filters.some(([key]) => key === "new"));
}

const positionAfter = memo(async (path: string): Promise<Position> => {
  if (!path) return { view: await variant(0), index: 0 };
  const chain = path.split("/");
  const from = await positionAfter(chain.slice(0, -1).join("/"));
  const steps = chain.map(parseStep);
  const step = steps[steps.length - 1];
  const server = steps.some(needsPage) ? undefined : window.somsiteLive;
  const position =
    (await precomputed(from, step)) ??
    (server
      ? { view: await liveView(await server.fetchView(chain)) }
      : await inBrowser(from, step, await deletesIn(steps.slice(0, -1))));
  if (!position) throw new Error(t("cannot_apply", { step: stepText(step) }));
  return position;
}, 64);

export function pathOf(steps: Step[]): string {
  return steps.map((step) => stepText(step)).join("/");
}

/** The view after one more step, if the page holds that very chain, or that merge without its name. */
export async function precomputedAfter(steps: Step[], step: Step): Promise<View | undefined> {
  const from = await positionAfter(pathOf(steps));
  return ((await precomputed(from, step)) ?? (await renamedMerge(from, step, step.keywords)))?.view;
}

/** Rejects with a message for the reader where a step cannot be applied. */
export async function viewAfter(steps: Step[]): Promise<View> {
  return (await positionAfter(pathOf(steps))).view;
}
