/** Runs only in pages that `somsite watch` serves. It reloads them, and fetches the views that they lack. */

import { once } from "../memo";
import { parseStep, stepText } from "../model/steps";
import { t } from "../phrases";
import { hideKeepingLines, type KeepingLines, showErrors, showKeepingLines, showNotes } from "./panels";

interface State {
  version: string;
  errors: string[];
  notes: string[];
  start: string[];
}

function address(what: string, steps: string[] = []): string {
  const query = new URLSearchParams([["live", what], ...steps.map((step) => ["step", step])]);
  return `${location.pathname}?${query}`;
}

async function ask<T>(what: "view" | "keep" | "index", steps: string[] = []): Promise<T> {
  const reply = await fetch(address(what, steps)).catch(() => {
    throw new Error(t("no_answer"));
  });
  if (!reply.ok) throw new Error(await reply.text());
  return (await reply.json()) as T;
}

/** A hidden tab closes its connection, since a browser allows only six connections to one host. */
function listen(onState: (state: State) => void): void {
  let events: EventSource | undefined;
  const connect = (): void => {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(address("events"));
    events.onmessage = (event) => onState(JSON.parse(event.data) as State);
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}

function currentSteps(): string[] {
  return (document.documentElement.getAttribute("data-steps") ?? "").split("/").filter(Boolean);
}

const live = {
  start: [] as string[],
  fetchView: (steps: string[]) => ask("view", steps),
  fetchIndex: once(() => ask("index")),
};

/**
 * Each entry of the history holds the `start` that its steps were taken after. Steps that the author has since
 * moved into `start` must leave its address, or they would apply twice.
 */
function dropKeptSteps(): void {
  const kept = live.start.slice((history.state?.start ?? live.start).length);
  const [path = "", ...search] = location.hash.split("?");
  const steps = path.split("/").slice(1).filter(Boolean);
  const same = (step: string, i: number) =>
    i >= kept.length || step === stepText(parseStep(kept[i]), encodeURIComponent);
  const rest = steps.every(same) ? steps.slice(kept.length) : steps;
  history.replaceState(
    { ...history.state, start: live.start },
    "",
    kept.length ? [`#/${rest.join("/")}`, ...search].join("?") : undefined,
  );
}

async function offerToKeep(): Promise<void> {
  const steps = currentSteps();
  hideKeepingLines();
  const lines = steps.length ? await ask<KeepingLines>("keep", steps).catch(() => undefined) : undefined;
  if (lines && steps.join("/") === currentSteps().join("/")) showKeepingLines(lines, steps.length);
}

function follow(): void {
  const served = JSON.parse(document.getElementById("somsite-state")?.textContent ?? "") as State;
  live.start = served.start;
  dropKeptSteps();
  showErrors(served.errors);
  showNotes(served.notes);
  listen((state) => {
    showErrors(state.errors);
    if (state.version === served.version) return showNotes(state.notes);
    live.start = state.start;
    dropKeptSteps();
    // A map whose spec was removed has neither a version nor an error.
    if (state.version || state.errors.length) location.reload();
    else location.assign("./");
  });
}

Object.assign(window, { somsiteLive: live });
addEventListener("popstate", dropKeptSteps);
document.addEventListener("somsite:view", offerToKeep);
document.addEventListener("DOMContentLoaded", follow);
