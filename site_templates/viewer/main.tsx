/** The viewer. Python has found and named every region; this selects, arranges and shows them. */

import { computed, effect } from "@preact/signals";
import { render } from "preact";
import { dates, facets, titles } from "./data/core";
import type { Viewer } from "./live/viewer";
import { goUp } from "./model/goingBack";
import { valueCounts } from "./model/grouping";
import { titleOf } from "./model/names";
import { pathOf, viewAfter } from "./model/resolve";
import { address, flat, openDocument, shown, takeStep, ticked } from "./model/state";
import { documentsWhere, regionsOf, sizesOf, type View } from "./model/view";
import { t } from "./phrases";
import { Comparison } from "./ui/Comparison";
import { pendingLoads } from "./ui/loading";
import { Panel } from "./ui/Panel";
import { keepPositions } from "./ui/positions";
import { Controls, Stage, scene } from "./ui/Stage";
import { startSheet } from "./ui/sheet";
import { followSiteColours } from "./ui/siteColours";
import { Trail } from "./ui/Trail";

/** The years that the view's documents span, and the queries of a pooled map. */
function scopeOf(view: View): string {
  const documents = documentsWhere(view, () => true);
  let [first, last] = ["", ""];
  for (const doc of documents) {
    const date = dates[doc];
    if (date && (!first || date < first)) first = date;
    if (date > last) last = date;
  }
  const span = [...new Set([first.slice(0, 4), last.slice(0, 4)])].join("–");
  const facet = facets.find(({ kind }) => kind === "query");
  const counts = facet && valueCounts(facet, documents);
  const queries = facet?.values.filter((_, id) => counts?.[id]).join(", ");
  return [span, queries && t("queries", { queries })].map((part) => (part ? ` · ${part}` : "")).join("");
}

/** Keeps the header's counts and the documented attributes of `<html>` up to date. */
function announceViews(): void {
  const { dataset } = document.documentElement;
  const steps = computed(() => pathOf(shown.value.address.steps));
  const view = computed(() => shown.value.view);
  effect(() => {
    const { hits, counts } = shown.value;
    if (hits) dataset.found = String(counts.total);
    else delete dataset.found;
  });
  effect(() => {
    const documents = sizesOf(view.value).total;
    const regions = regionsOf(view.value).length;
    const size = `${t("documents", { count: documents })} · ${t("regions", { count: regions })}`;
    document.getElementById("size")?.replaceChildren(size);
    document.getElementById("scope")?.replaceChildren(scopeOf(view.value));
    Object.assign(dataset, { pages: documents, steps: steps.value, layout: view.value.layout });
    document.dispatchEvent(new Event("somsite:view"));
  });
}

function announceLoading(): void {
  effect(() => {
    const loading = address.value !== shown.value.address || pendingLoads.value > 0;
    document.documentElement.toggleAttribute("data-loading", loading);
  });
}

function onKeyDown(event: KeyboardEvent): void {
  const typing = event.target instanceof HTMLInputElement && event.target.type !== "checkbox";
  if (event.key === "Escape" && !event.isComposing) {
    event.preventDefault();
    goUp();
  } else if (event.key === "/" && !typing) {
    event.preventDefault();
    document.querySelector<HTMLElement>(".search input")?.focus();
  }
}

/** `somsite watch` reloads the page at each save, which must not move the author's camera. */
function keepCameraAcrossReloads(): void {
  const key = `somsite camera ${location.pathname}`;
  const saved = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  sessionStorage.removeItem(key);
  flat.value = Boolean(saved.flat);
  if (saved.pose) scene.value?.hold(saved.pose);
  addEventListener("pagehide", () => {
    sessionStorage.setItem(key, JSON.stringify({ flat: flat.value, pose: scene.value?.readersPose }));
  });
}

/** A page that was mailed, saved alone or put in a frame has no gallery beside it. */
function dropDeadGalleryLink(): void {
  const inItsSite = location.protocol.startsWith("http") || /\/output\/[^/]*$/.test(location.pathname);
  if (!inItsSite || window.parent !== window) document.querySelector('.gallery[href="index.html"]')?.remove();
}

const viewer = document.getElementById("viewer") as HTMLElement;
document.documentElement.classList.add("interactive");
document.getElementById("outline")?.remove();
dropDeadGalleryLink();
if ("siteStyle" in document.documentElement.dataset) followSiteColours();
render(
  <>
    <Trail />
    <Stage />
    <Comparison />
    <Controls />
    <Panel />
  </>,
  viewer,
);
startSheet(viewer.querySelector(".panel") as HTMLElement);
keepPositions(viewer);
announceViews();
announceLoading();
addEventListener("keydown", onKeyDown);
if (window.somsiteLive) keepCameraAcrossReloads();
window.somsiteLive?.startEditor?.({
  shown,
  ticked,
  titles,
  titleOf,
  openDocument,
  takeStep,
  viewAfter,
} satisfies Viewer);
