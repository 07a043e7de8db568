/** The reader's state. It lives in the address, so Back, Forward and a copied link restore it. */

import { batch, signal } from "@preact/signals";
import { type Address, FIRST, hashOf, NO_SELECTION, parseAddress } from "./address";
import { documentKey } from "./permalinks";
import { Redirect } from "./redirects";
import { pathOf } from "./resolve";
import { criteriaOf } from "./search";
import { type Shown, shownAt } from "./shown";
import type { Step } from "./steps";
import { findPlace, type Place, regionAt } from "./view";
import { current, onTraversal, record } from "./visits";

export const notice = signal("");
export const busy = signal(false);
export const flat = signal(false);
/** The keywords chosen for a merge, while one is being put together. */
export const picked = signal<string[] | undefined>(undefined);
/** The documents that the reader has ticked, in that order. They stay through searches, filters and steps. */
export const ticked = signal<ReadonlySet<number>>(new Set());
/** The address that was asked for. It is ahead of `shown` while its view is being unpacked. */
export const address = signal(parseAddress(location.hash));

const darkScheme = matchMedia("(prefers-color-scheme: dark)");
export const dark = signal(darkScheme.matches);
darkScheme.addEventListener("change", () => {
  dark.value = darkScheme.matches;
});

function fallBack(otherwise: Address, error: Error): Promise<Shown> {
  const to = error instanceof Redirect ? error.address : otherwise;
  batch(() => {
    notice.value = error.message;
    address.value = to;
  });
  record(hashOf(to), true);
  return shownAt(to);
}

export const shown = signal(await shownAt(address.value).catch((error) => fallBack(FIRST, error)));

/** The visit that `shown` belongs to. */
export const visit = signal(current);

let latest = 0;

export async function show(next: Address, otherwise: Address): Promise<void> {
  const turn = ++latest;
  batch(() => {
    address.value = next;
    notice.value = "";
    busy.value = pathOf(next.steps) !== pathOf(shown.value.address.steps);
  });
  const result = await shownAt(next).catch((error) =>
    turn === latest ? fallBack(otherwise, error) : shown.value,
  );
  if (turn !== latest) return;
  batch(() => {
    if (result.view !== shown.value.view) picked.value = undefined;
    shown.value = result;
    visit.value = current;
    busy.value = false;
  });
}

onTraversal(() => {
  picked.value = undefined;
  show(parseAddress(location.hash), FIRST);
});

export function go(change: Partial<Address>, replace = false): void {
  const next = { ...address.value, ...change };
  record(hashOf(next), replace || hashOf(next) === hashOf(address.value));
  show(next, shown.value.address);
}

export function goToSteps(steps: Step[]): void {
  go({ ...NO_SELECTION, steps, q: "" });
}

export function takeStep(step: Step): void {
  const steps = [...shown.value.address.steps, step];
  go({ ...NO_SELECTION, steps, q: "", ...(step.kind === "map" && { filters: [] }) });
}

/** Undoing "Map these" gives back its search and filters. Any filter that was set since then stays. */
export function undoStep(): void {
  const { steps, filters } = shown.value.address;
  const last = steps[steps.length - 1];
  const taken = last.kind === "map" ? criteriaOf(last) : FIRST;
  const since = filters.filter(([key]) => taken.filters.every(([other]) => other !== key));
  go({ ...NO_SELECTION, steps: steps.slice(0, -1), q: taken.q, filters: [...taken.filters, ...since] });
}

export function openPlace(place: Place): void {
  const { view } = shown.value;
  const sub = place.sub < 0 ? "" : regionAt(view, place).keyword;
  go({ ...NO_SELECTION, region: view.regions[place.region].keyword, sub });
}

/** An open region stays open while the reader looks at its cells. Moving between cells adds no history. */
export function openCell(cell: number): void {
  const { view, place } = shown.value;
  const region = view.cellRegion[cell] === place?.region ? address.value.region : "";
  go({ ...NO_SELECTION, region, cell: String(cell) }, Boolean(address.value.cell && !address.value.page));
}

export function openDocument(doc: number): void {
  go({ page: documentKey(doc) });
}

/** Picking a region unpicks its sub-regions, and picking a sub-region unpicks its region. */
export function togglePicked(keyword: string): void {
  const now = picked.value ?? [];
  const place = findPlace(shown.value.view, keyword);
  const overlaps = (other?: Place) =>
    other?.region === place?.region && [other?.sub, place?.sub].includes(-1);
  const others = now.filter((each) => each !== keyword && !overlaps(findPlace(shown.value.view, each)));
  picked.value = now.includes(keyword) ? others : [...others, keyword];
}

export function tick(documents: number[], wanted: boolean): void {
  const next = new Set(ticked.value);
  for (const doc of documents) next[wanted ? "add" : "delete"](doc);
  ticked.value = next;
}
