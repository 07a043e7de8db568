/** The editor's state, and the sending of an edit. */

import { computed, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Shown } from "../model/shown";
import { parseStep, stepText } from "../model/steps";
import type { View } from "../model/view";
import { type Edit, type Outcome, post, sending, served, state } from "./server";
import type { Viewer } from "./viewer";

export let viewer: Viewer;
export let first: View;
// The viewer has its own copy of the signals library, so its signals are mirrored here.
export const shown = signal(undefined as unknown as Shown);
export const ticked = signal<number[]>([]);
export const failure = signal("");
/** The form that is open in place of the buttons. */
export const form = signal<ComponentChildren>(undefined);
export const busy = computed(() => sending.value || state.value.version !== served.version);

/** What outlasts the reload after an edit. */
interface Memory extends Omit<Outcome, "state"> {
  version?: string;
  keptUpTo?: number;
  reviewing?: boolean;
}

const MEMORY_KEY = `somsite editor ${location.pathname}`;
const stored: Memory = JSON.parse(sessionStorage.getItem(MEMORY_KEY) ?? "{}");
export const memory = signal<Memory>(
  stored.version === served.version ? stored : { reviewing: stored.reviewing },
);

export function remember(next: Memory): void {
  sessionStorage.setItem(MEMORY_KEY, JSON.stringify(next));
  if (!next.version || next.version === served.version) memory.value = next;
}

/** An edit changes the whole map, so the page returns to that and opens what was edited. */
function addressAfter({ action, name }: Edit, { steps = [] }: Outcome): string {
  if (steps.length)
    return `#/${steps.map((step) => stepText(parseStep(step), encodeURIComponent)).join("/")}`;
  const { address, place, view } = shown.value;
  const query = new URLSearchParams(location.hash.split("?")[1]);
  for (const key of ["cell", "sub", ...(address.steps.length ? ["region"] : [])]) query.delete(key);
  if (action === "move") return `#/?${query}`;
  if (action === "rename" && place && place.sub >= 0)
    return `#/?${new URLSearchParams({ region: view.regions[place.region].keyword, sub: name ?? "" })}`;
  return name && ["rename", "merge", "topic"].includes(action)
    ? `#/?${new URLSearchParams({ region: name })}`
    : "#/";
}

export async function send(edit: Edit): Promise<void> {
  sending.value = true;
  failure.value = "";
  try {
    const outcome = await post(edit);
    const { state: next, moved, hidden, steps = [] } = outcome;
    const keptUpTo = steps.length < (edit.steps?.length ?? 0) ? steps.length : 0;
    remember({ version: next.version, moved, hidden, keptUpTo, reviewing: memory.value.reviewing });
    if (edit.action !== "save" && next.version !== served.version)
      history.replaceState(null, "", addressAfter(edit, outcome));
    state.value = next;
    form.value = undefined;
  } catch (error) {
    failure.value = (error as Error).message;
  }
  sending.value = false;
}

export function open(content?: ComponentChildren): void {
  failure.value = "";
  form.value = content;
}

export async function connect(given: Viewer): Promise<void> {
  [viewer, first] = [given, await given.viewAfter([])];
  viewer.shown.subscribe((value) => {
    shown.value = value;
    open();
  });
  viewer.ticked.subscribe((value) => {
    ticked.value = [...value];
    open();
  });
}
