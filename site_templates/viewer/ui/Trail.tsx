/** The steps taken so far. Each leads back to the map as it was then. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { pathOf } from "../model/resolve";
import { goToSteps, shown, undoStep } from "../model/state";
import type { Step } from "../model/steps";
import { sizesOf } from "../model/view";
import { t } from "../phrases";
import { Icon } from "./Icon";
import { Menu } from "./Menu";

function verbOf(step: Step): string {
  if (step.kind === "map") return t("map_of");
  return step.kind === "merge" && step.keywords.length === 1 ? t("rename") : t(step.kind);
}

/** Leads to the map after so many steps. */
function Crumb({ steps, taken }: { steps: Step[]; taken: number }) {
  const step = steps[taken - 1];
  return (
    <button
      type="button"
      aria-current={taken === steps.length && "step"}
      onClick={() => goToSteps(steps.slice(0, taken))}
    >
      {step ? verbOf(step) : t("whole_map")} {step && <b>{shown.value.subjects[taken - 1]}</b>}
    </button>
  );
}

/** The start and the latest steps. Those that there is no room for fold into a menu of all. */
function Crumbs({ steps }: { steps: Step[] }) {
  const list = useRef<HTMLOListElement>(null);
  const [width, setWidth] = useState(0);
  const layout = `${width} ${pathOf(steps)}`;
  const [fit, setFit] = useState({ layout, folded: 0 });
  const folded = fit.layout === layout ? fit.folded : 0;
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    observer.observe(list.current as Element);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    const parts = [
      list.current as Element,
      ...(list.current?.querySelectorAll(":scope > :last-child *") ?? []),
    ];
    // In Firefox an inline element has a width to scroll, but no width of its own.
    const boxes = parts.filter((part) => getComputedStyle(part).display !== "inline");
    const cut = boxes.some((box) => box.scrollWidth > box.clientWidth);
    if (cut && folded < steps.length) setFit({ layout, folded: folded + 1 });
  }, [layout, folded]);
  const crumbs = [...Array(steps.length + 1).keys()].map((taken) => (
    <li key={taken}>
      <Crumb steps={steps} taken={taken} />
    </li>
  ));
  // The start is the last to fold.
  const start = folded < steps.length ? [crumbs[0]] : [];
  const menu = (
    <li key="menu">
      <Menu id="all-steps" label={t("all_steps", { count: steps.length })} icon="more">
        {[...crumbs.keys()].slice(start.length).map((taken) => (
          <Crumb key={taken} steps={steps} taken={taken} />
        ))}
      </Menu>
    </li>
  );
  return <ol ref={list}>{folded ? [...start, menu, ...crumbs.slice(folded + start.length)] : crumbs}</ol>;
}

export function Trail() {
  const { address, view } = shown.value;
  const { steps } = address;
  if (!steps.length) return null;
  return (
    <nav class="trail" aria-label={t("steps")}>
      <button type="button" class="chip" onClick={undoStep}>
        <Icon name="undo" />
        <span>{t("undo")}</span>
      </button>
      <Crumbs steps={steps} />
      <span class="hint" role="status">
        {t("documents", { count: sizesOf(view).total })}
      </span>
    </nav>
  );
}
