// Takes random steps among those that the page offers, and says what is wrong with each map on the way.
// For test_chains.py and benchmarks/walks.py.

import { facets, titles } from "../../site_templates/viewer/data/core";
import { facetKey, type Filter } from "../../site_templates/viewer/facets/filters";
import { centre, neighbour, SIDES } from "../../site_templates/viewer/map/hex";
import { hitsOf, mapStep } from "../../site_templates/viewer/model/search";
import { method } from "../../site_templates/viewer/model/method";
import { offersOn } from "../../site_templates/viewer/model/offers";
import { nameIsTaken } from "../../site_templates/viewer/model/outcome";
import { pathOf, viewAfter } from "../../site_templates/viewer/model/resolve";
import { byFold, mergedName, parseStep, type Step, stepText } from "../../site_templates/viewer/model/steps";
import * as views from "../../site_templates/viewer/model/view";

const { cellsOf, sizesOf, documentsWhere, places, regionAt, regionsOf, tally } = views;
const MUST_DIVIDE = 40;
const KINDS = ["delete", "delete", "focus", "focus", "enlarge", "merge", "map"] as const;

type Choose = <Item>(items: readonly Item[]) => Item;
/** `left` is how many documents the button promises to leave. */
type Choice = { step: Step; left: number; documents?: Uint8Array };

function chooser(seed: number): Choose {
  let state = (seed + 1) * 7919;
  return (items) => {
    state = (state * 48271) % 2147483647;
    return items[state % items.length];
  };
}

async function choice(view: views.View, steps: Step[], choose: Choose, searching: boolean): Promise<Choice | undefined> {
  const [kind, total] = [choose(KINDS), sizesOf(view).total];
  const all = places(view).filter(sizesOf(view).of);
  const keywords = (some: views.Place[]) => some.map((place) => regionAt(view, place).keyword);
  const terms = view.regions.flatMap((region) => region.terms);
  const keyword = choose(choose([keywords(regionsOf(view)), keywords(regionsOf(view)), keywords(all), terms])) ?? "?";
  if (kind === "map") {
    const facet = searching && choose([true, false]) ? undefined : choose(facets);
    const filters: Filter[] = facet ? [[facetKey(facet), choose(facet.values)]] : [];
    const criteria = { q: facet ? "" : keyword, filters };
    const left = facet || searching ? tally(view, await hitsOf(criteria, view)).total : 0;
    return left && left < total ? { step: mapStep(criteria), left } : undefined;
  }
  if (kind === "merge") {
    const mergeable = all.filter((place) => !method.isTerm(place));
    const [a, b] = [choose(regionsOf(view)), choose(choose([mergeable, regionsOf(view)]))];
    const parts = keywords(a.region === b.region ? [b] : [a, b]);
    const step = { kind, keywords: parts, name: choose(["", "", `Mine ${steps.length}`, choose(keywords(all))]) };
    const changes = parts.length > 1 || (step.name && step.name !== parts[0]);
    return changes && !nameIsTaken(view, mergedName(step.name, parts.toSorted(byFold)), parts) ? { step, left: total } : undefined;
  }
  const offers = await offersOn(view, steps, keyword);
  if (!offers?.[kind].possible) return undefined;
  const left = { enlarge: total, focus: offers.focus.documents, delete: total - offers.delete.documents }[kind];
  return { step: { kind, keywords: [offers.target.keyword], name: "" }, left, documents: offers.target.documents };
}

function isConnected(view: views.View, place: views.Place): boolean {
  const cells = new Set(cellsOf(view, place));
  const reached = new Set([...cells].slice(0, 1));
  for (const cell of reached) {
    for (const side of SIDES) if (cells.has(neighbour(view, cell, side))) reached.add(neighbour(view, cell, side));
  }
  return reached.size === cells.size && cells.size > 0;
}

/** The cells that these documents have, if each sub-region's are shared evenly among its documents. */
function room(view: views.View, documents: Uint8Array): number {
  const [all, own] = [sizesOf(view), tally(view, documents)];
  return cellsOf(view).reduce((sum, cell) => {
    const place = { region: view.cellRegion[cell], sub: view.cellSubregion[cell] };
    return sum + own.of(place) / (all.of(place) || 1);
  }, 0);
}

function faults(before: views.View, view: views.View, { step, left, documents }: Choice): string[] {
  const total = sizesOf(view).total;
  // The first paper's training gives scattered regions, and some without documents.
  const pinned = view.layout === "kept" || method.enlargesSurely;
  const renames = step.kind === "merge" && view.documentCell.every((cell, doc) => cell === before.documentCell[doc]);
  const names = (of: views.View) => places(of).map((place) => regionAt(of, place).keyword).join();
  const colour = (cell: number) => view.regions[view.cellRegion[cell]]?.colour;
  const clashes = (cell: number, next: number) =>
    view.cellRegion[cell] !== view.cellRegion[next] && colour(cell) === colour(next);
  const area = (of: views.View) => of.cellRegion.filter((region) => of.regions[region].keyword === step.keywords[0]).length;
  const gain = pinned && documents ? room(view, documents) - room(before, documents) : area(view) - area(before);
  const found = {
    count: total !== left,
    hole: view.cellRegion.includes(-1) || (pinned && !renames && !places(view).every(sizesOf(view).of)),
    split: pinned && !renames && !places(view).every((place) => isConnected(view, place)),
    blob: ["focus", "map"].includes(step.kind) && total >= MUST_DIVIDE && regionsOf(view).length < 2,
    idle:
      step.kind === "enlarge"
        ? gain <= 0
        : total === sizesOf(before).total && names(view) === names(before),
    colour: cellsOf(view).some((cell) => SIDES.some((side) => clashes(cell, neighbour(view, cell, side)))),
  };
  return Object.entries(found).flatMap(([fault, is]) => (is ? [fault] : []));
}

/** Of the median document, as a share of the map's width. */
function move(before: views.View, view: views.View): number {
  const moves = documentsWhere(view, () => true).map((doc) => {
    const [[x, y], [u, v]] = [before, view].map((each) => centre(each, each.documentCell[doc]));
    return Math.hypot(x - u, y - v) / view.cols;
  });
  return moves.sort((a, b) => a - b)[moves.length >> 1];
}

function placesByTitle(view: views.View) {
  const entries = documentsWhere(view, () => true).map((doc) => {
    const region = view.regions[view.cellRegion[view.documentCell[doc]]];
    const part = region.subregions[view.cellSubregion[view.documentCell[doc]]];
    return [titles[doc], [region.keyword, part?.keyword ?? null]];
  });
  return Object.fromEntries(entries);
}

function claims(view: views.View) {
  return places(view).map((place) => {
    const { keyword, companion, terms, typical, coverage, mixed, partial } = regionAt(view, place);
    const within = view.regions[place.region].keyword;
    return { within, keyword, companion, terms, typical: typical.map((doc) => titles[doc]), coverage, mixed, partial: Boolean(partial) };
  });
}

async function walk(seed: number, length: number, searching: boolean, listing: boolean, start: string[] = []) {
  const [choose, steps, log] = [chooser(seed), start.map(parseStep), [] as object[]];
  let before = await viewAfter(steps);
  for (let tries = 0; steps.length < length && tries < 20 * length; tries++) {
    const chosen = await choice(before, steps, choose, searching);
    // Or most walks would soon be renaming the only region of a map of three documents.
    const dull = chosen && (chosen.left < 20 || (chosen.step.kind === "merge" && chosen.step.keywords.length < 2));
    if (!chosen || (dull && choose([0, 1, 2, 3, 4, 5]))) continue;
    steps.push(chosen.step);
    const started = performance.now();
    const view = await viewAfter(steps);
    const sameGrid = view.rows === before.rows && view.cols === before.cols;
    log.push({
      milliseconds: performance.now() - started,
      steps: steps.map((step) => stepText(step)),
      path: pathOf(steps),
      kind: chosen.step.kind,
      layout: view.layout,
      faults: faults(before, view, chosen),
      move: sameGrid && !["focus", "map"].includes(chosen.step.kind) ? move(before, view) : null,
      places: listing ? placesByTitle(view) : null,
      claims: listing ? claims(view) : null,
    });
    before = view;
  }
  return log;
}

Object.assign(window, { walk });
