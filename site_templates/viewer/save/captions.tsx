/** The caption and the legend of a saved picture, which let it be understood without the page. */

import { isNew } from "../data/core";
import { amountText } from "../facets/scale";
import { facetName, filterText, intervalText } from "../facets/wording";
import { amountColour, css, groupColour, type Theme } from "../map/colours";
import { FONT } from "../map/placing";
import { greyName } from "../model/grouping";
import { titleOf } from "../model/names";
import { criteriaOf, criteriaText } from "../model/search";
import type { Shown } from "../model/shown";
import { type Step, stepText } from "../model/steps";
import { documentsWhere, regionAt, sizesOf } from "../model/view";
import { t } from "../phrases";

export const LINE_HEIGHT = 22;
export const MARGIN = 20;
const FONT_SIZE = 14;
const RAMP_STEPS = 5;

type Entry = [text: string, colour?: string];

export function textWidth(text: string): number {
  const context = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  context.font = `${FONT_SIZE}px ${FONT}`;
  return context.measureText(text).width;
}

/** Breaks text into lines, between words where it can and otherwise between letters. */
function wrapped(text: string, width: number): string[] {
  const letters = [...text];
  const over = letters.findIndex((_, i) => i > 0 && textWidth(letters.slice(0, i + 1).join("")) > width);
  if (over < 0) return [text];
  const end = letters.lastIndexOf(" ", over) > 0 ? letters.lastIndexOf(" ", over) : over;
  return [letters.slice(0, end).join(""), ...wrapped(letters.slice(end).join("").trim(), width)];
}

function stepInWords(step: Step): string {
  return step.kind === "map" ? `${t("map_of")} ${criteriaText(criteriaOf(step))}` : stepText(step, String);
}

/** Counts the open place, which is what a picture then shows, or else the whole view. */
export function countOf({ view, hits, counts, place }: Shown): string {
  const [found, count] = [counts, sizesOf(view)].map((each) => (place ? each.of(place) : each.total));
  return hits ? t("found_of", { found, count }) : t("documents", { count });
}

/** A line for each of the steps, the open place, the search and the filters that there are. */
export function scopeOf({ address, view, place }: Shown): string[] {
  return [
    address.steps.length && `${t("steps")}: ${address.steps.map(stepInWords).join(" / ")}`,
    place && `${t("region")}: ${titleOf(regionAt(view, place))}`,
    address.q.trim() && `${t("search")}: ${address.q.trim()}`,
    address.filters.length && `${t("filters")}: ${address.filters.map(filterText).join(" · ")}`,
  ].flatMap((line) => line || []);
}

export function captionOf(shown: Shown, width: number): Entry[] {
  const { view, hits } = shown;
  const lines = [
    `${document.title} · ${countOf(shown)}`,
    ...scopeOf(shown),
    documentsWhere(view, (doc) => isNew(doc) && (!hits || hits[doc])).length && `● ${t("new_since")}`,
  ];
  return lines.flatMap((line) => (line ? wrapped(line, width - 2 * MARGIN) : [])).map((line) => [line]);
}

export function legendOf({ view, grouping, means }: Shown): Entry[] {
  if (!grouping) return [];
  const { facet, names, documentGroup } = grouping;
  const hasGrey = documentsWhere(view, (doc) => documentGroup[doc] === names.length).length > 0;
  const grey: Entry[] = hasGrey ? [[greyName(grouping), css(groupColour(grouping, names.length))]] : [];
  if (!means) {
    const groups = names.map((name, group): Entry => [name, css(groupColour(grouping, group))]);
    return [[facetName(facet)], ...groups, ...grey];
  }
  const [low, high] = means.ends;
  const steps = Array.from({ length: Number.isFinite(low) ? RAMP_STEPS : 0 }, (_, step): Entry => {
    const amount = low + ((high - low) * step) / (RAMP_STEPS - 1);
    const text = amountText(means.scale, amount);
    return [
      intervalText([step ? text : "", step < RAMP_STEPS - 1 ? text : ""]),
      css(amountColour(means, amount)),
    ];
  });
  return [[t("mean_of", { facet: facetName(facet) })], ...steps, ...grey];
}

export function Lines({ entries, at: [x, y], theme }: { entries: Entry[]; at: number[]; theme: Theme }) {
  return entries.map(([text, colour], line) => (
    <g
      key={line}
      transform={`translate(${x} ${y + LINE_HEIGHT * line})`}
      font-family={FONT}
      font-size={FONT_SIZE}
    >
      {colour && <circle cx={6} cy={-5} r={6} fill={colour} />}
      <text x={colour ? MARGIN : 0} fill={css(theme.ink)}>
        {text}
      </text>
    </g>
  ));
}
