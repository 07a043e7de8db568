/** The steps taken so far. Each leads back to the map as it was then. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { sieveOf } from "../model/hits";
import { goToSteps, shown } from "../model/state";
import { mergedName, type Step } from "../model/steps";
import { census } from "../model/view";
import { t } from "../phrases";
import { Icon } from "./Icon";

function verbOf(step: Step): string {
  if (step.kind === "map") return t.mapOf;
  return step.kind === "merge" && step.keywords.length === 1 ? t.rename : t[step.kind];
}

function subjectOf(step: Step): string {
  if (step.kind === "map") return [sieveOf(step).q.trim(), sieveOf(step).only].filter(Boolean).join(" · ");
  return step.kind === "merge" ? mergedName(step) : step.keywords[0];
}

export function Trail() {
  const { address, view } = shown.value;
  const { steps } = address;
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => list.current?.scrollTo(list.current.scrollWidth, 0), [steps]);
  if (!steps.length) return null;
  return (
    <nav class="trail" aria-label={t.trail}>
      <button type="button" class="chip" onClick={() => goToSteps(steps.slice(0, -1))}>
        <Icon name="undo" />
        {t.undo}
      </button>
      <ol ref={list}>
        {[undefined, ...steps].map((step, taken) => (
          <li key={taken}>
            <button
              type="button"
              aria-current={taken === steps.length && "step"}
              onClick={() => goToSteps(steps.slice(0, taken))}
            >
              {step ? verbOf(step) : t.start} {step && <b>{subjectOf(step)}</b>}
            </button>
          </li>
        ))}
      </ol>
      <span class="hint" role="status">
        {t.pages(census(view).total)}
      </span>
    </nav>
  );
}
