// Runs only in pages that `somsite watch` serves: reloads them, and fetches the views that they lack.

import { showErrors, showKeepingLines } from "./panels";
import { ask, type KeepingLines, listen, type State } from "./server";

function currentSteps(): string[] {
  return (document.documentElement.getAttribute("data-steps") ?? "").split("/").filter(Boolean);
}

/** Steps that the author has just moved into `start` must leave the address, or they would apply twice. */
function dropKeptSteps(before: string[], after: string[]): void {
  const steps = currentSteps();
  const kept = after.slice(before.length);
  if (!kept.length || !kept.every((step, i) => step === steps[i])) return;
  const [path = "", ...search] = location.hash.split("?");
  const rest = path.split("/").slice(1 + kept.length);
  history.replaceState(null, "", [`#/${rest.join("/")}`, ...search].join("?"));
}

async function offerToKeep(): Promise<void> {
  const steps = currentSteps();
  const lines = steps.length ? await ask<KeepingLines>("keep", steps).catch(() => undefined) : undefined;
  if (steps.join("/") === currentSteps().join("/")) showKeepingLines(lines);
}

function follow(): void {
  const served = JSON.parse(document.getElementById("somsite-state")?.textContent ?? "") as State;
  showErrors(served.errors);
  listen((state) => {
    showErrors(state.errors);
    if (state.version === served.version) return;
    dropKeptSteps(served.start, state.start);
    // A map whose spec was removed has neither a version nor an error.
    if (state.version || state.errors.length) location.reload();
    else location.assign("./");
  });
}

Object.assign(window, { somsiteLive: { fetchView: (steps: string[]) => ask("view", steps) } });
document.addEventListener("somsite:view", offerToKeep);
document.addEventListener("DOMContentLoaded", follow);
