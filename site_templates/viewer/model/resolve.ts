/** From a chain of steps to its view: precomputed, else trained by `somsite watch`, else kept. */

import { core } from "../data/library";
import { liveView, variant } from "../data/views";
import { memo } from "../memo";
import { t } from "../phrases";
import { applyKept } from "./kept";
import { fold, mergedName, parseStep, type Step, stepKey, stepText } from "./steps";
import { findPlace, regionAt, type View } from "./view";

declare global {
  interface Window {
    somsiteLive?: { fetchView(steps: string[]): Promise<unknown> };
  }
}

interface Position {
  view: View;
  /** The variant that `view` shows, if any. */
  index?: number;
  /** The names that the reader gave to that variant's regions, by their folded keywords. */
  names: Map<string, string>;
}

const movesFrom = memo(
  (index: number) =>
    new Map(Object.entries(core.moves[index]).map(([text, to]) => [stepKey(parseStep(text)), to])),
);

function move(index: number | undefined, step: Step): number | undefined {
  return index === undefined ? undefined : movesFrom(index).get(stepKey(step));
}

function renamed(view: View, names: Map<string, string>): View {
  if (!names.size) return view;
  // Where a merge sums terms, its name is a term too, and stands wherever terms do.
  const term = (word: string) => (core.regionsAreTerms && names.get(fold(word))) || word;
  const regions = view.regions.map((each) => {
    const keyword = names.get(fold(each.keyword));
    const subregions = each.subregions.map((part) => ({ ...part, keyword: term(part.keyword) }));
    return { ...each, terms: each.terms.map(term), subregions, ...(keyword && { keyword, companion: "" }) };
  });
  return { ...view, regions, cellKeywords: (cell) => view.cellKeywords(cell).map(term) };
}

/** Spelt as in the view, whatever the letter case in the address. */
function spelt(view: View, step: Step): Step {
  const keywords = step.keywords.map((keyword) => {
    const place = findPlace(view, keyword);
    return place ? regionAt(view, place).keyword : keyword;
  });
  return { ...step, keywords };
}

/** A name changes no layout, so a named merge is the unnamed one, renamed. */
async function precomputed({ view, index, names }: Position, step: Step): Promise<Position | undefined> {
  const original = (keyword: string) => [...names].find(([, name]) => name === keyword)?.[0] ?? keyword;
  const unnamed = { ...step, keywords: step.keywords.map(original), name: "" };
  const isRename = step.kind === "merge" && step.keywords.length === 1;
  if (isRename && findPlace(view, step.keywords[0])?.sub === -1) {
    const shownNames = new Map([[fold(step.keywords[0]), step.name]]);
    return {
      view: renamed(view, shownNames),
      index,
      names: new Map(names).set(fold(unnamed.keywords[0]), step.name),
    };
  }
  const to = move(index, unnamed);
  if (to === undefined) return undefined;
  const next = new Map(step.kind === "focus" ? [] : names);
  if (step.kind === "merge") next.set(fold(mergedName(unnamed)), mergedName(step));
  return { view: renamed(await variant(to), next), index: to, names: next };
}

export function nameIsTaken(view: View, { keywords, name }: Step): boolean {
  return !keywords.map(fold).includes(fold(name)) && findPlace(view, name)?.sub === -1;
}

async function advance(from: Position, step: Step, chain: string[]): Promise<Position> {
  const exact = from.names.size ? undefined : move(from.index, step);
  if (exact !== undefined) return { view: await variant(exact), index: exact, names: new Map() };
  if (window.somsiteLive) {
    return { view: await liveView(await window.somsiteLive.fetchView(chain)), names: new Map() };
  }
  if (nameIsTaken(from.view, step)) throw new Error(t.nameTaken);
  const known = await precomputed(from, step);
  const view = known?.view ?? (await applyKept(from.view, step));
  if (!view) throw new Error(t.cannotApply(stepText(step)));
  return known ?? { view, names: new Map() };
}

const positionAfter = memo(async (path: string): Promise<Position> => {
  if (!path) return { view: await variant(0), index: 0, names: new Map() };
  const chain = path.split("/");
  const from = await positionAfter(chain.slice(0, -1).join("/"));
  return advance(from, spelt(from.view, parseStep(chain[chain.length - 1])), chain);
}, 64);

export function pathOf(steps: Step[]): string {
  return steps.map((step) => stepText(step)).join("/");
}

/** The view after one more step, if the page holds it. */
export async function foreseen(steps: Step[], step: Step): Promise<View | undefined> {
  return (await precomputed(await positionAfter(pathOf(steps)), step))?.view;
}

/** Rejects with a message for the reader where a step cannot be applied. */
export async function viewAfter(steps: Step[]): Promise<View> {
  return (await positionAfter(pathOf(steps))).view;
}
