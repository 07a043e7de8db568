// Runs only in pages that `somsite watch` serves: reloads them, and fetches the views that they lack.

import { once } from "../memo";
import { parseStep, stepText } from "../model/steps";
import { hideKeepingLines, showErrors, showKeepingLines } from "./panels";
import { ask, type KeepingLines, listen, type State } from "./server";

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
  listen((state) => {
    showErrors(state.errors);
    if (state.version === served.version) return;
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
