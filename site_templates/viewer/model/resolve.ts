/** Finds the view after a chain of steps: a precomputed one, one from `somsite watch`, or one arranged here. */

import { arranged } from "../arrange/arrange";
import { core } from "../data/core";
import { liveView, variant } from "../data/views";
import { memo } from "../memo";
import { t } from "../phrases";
import { mapped, nameIsTaken, type Outcome, reshaped, targetsOf } from "./outcome";
import { mergedName, parseStep, type Step, stepKey, stepText } from "./steps";
import { spellingOf } from "./targets";
import { findPlace, type View } from "./view";

declare global {
  interface Window {
    somsiteLive?: {
      start?: string[];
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
async function renamedMerge(from: Position, step: Step): Promise<Position | undefined> {
  const unnamed = { ...step, name: "" };
  const known = step.name && !nameIsTaken(from.view, step) && (await precomputed(from, unnamed));
  const isRegion = (keyword: string) => known && findPlace(known.view, keyword)?.sub === -1;
  if (!known || !isRegion(mergedName(unnamed)) || isRegion(step.name)) return undefined;
  return inBrowser(known, { ...step, keywords: [mergedName(unnamed)] });
}

function finished(outcome?: Outcome): Position | undefined {
  return outcome && { view: "source" in outcome ? arranged(outcome) : outcome };
}

async function inBrowser(from: Position, written: Step): Promise<Position | undefined> {
  if (written.kind === "map") return finished(await mapped(from.view, written));
  const targets = await targetsOf(from.view, written);
  if (!targets) return undefined;
  const step = { ...written, keywords: targets.map((target) => spellingOf(from.view, target)) };
  const known = (await precomputed(from, step)) ?? (await renamedMerge(from, step));
  return known ?? finished(await reshaped(from.view, step, targets));
}

const positionAfter = memo(async (path: string): Promise<Position> => {
  if (!path) return { view: await variant(0), index: 0 };
  const chain = path.split("/");
  const from = await positionAfter(chain.slice(0, -1).join("/"));
  const steps = chain.map(parseStep);
  const step = steps[steps.length - 1];
  // Only the page can search, so Python cannot follow a chain past "Map these".
  const server = steps.some(({ kind }) => kind === "map") ? undefined : window.somsiteLive;
  const position =
    (await precomputed(from, step)) ??
    (server ? { view: await liveView(await server.fetchView(chain)) } : await inBrowser(from, step));
  if (!position) throw new Error(t("cannot_apply", { step: stepText(step) }));
  return position;
}, 64);

export function pathOf(steps: Step[]): string {
  return steps.map((step) => stepText(step)).join("/");
}

/** The view after one more step, if the page holds that very chain. */
export async function precomputedAfter(steps: Step[], step: Step): Promise<View | undefined> {
  return (await precomputed(await positionAfter(pathOf(steps)), step))?.view;
}

/** Rejects with a message for the reader where a step cannot be applied. */
export async function viewAfter(steps: Step[]): Promise<View> {
  return (await positionAfter(pathOf(steps))).view;
}
