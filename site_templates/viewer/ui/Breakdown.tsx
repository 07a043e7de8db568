/** What the documents in view are made of: a timeline, and each facet's histogram or leading values. */

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { type Facet, facets } from "../data/core";
import { choosing, chosenOf, facetKey } from "../facets/filters";
import { amountText, isOrdered, meanOf, type Scale, scaleOf } from "../facets/scale";
import { facetName, valueText } from "../facets/wording";
import { css, groupColour } from "../map/colours";
import { valueCounts } from "../model/grouping";
import { documentsWithoutFilter, type Shown } from "../model/shown";
import { go, shown } from "../model/state";
import { number, t } from "../phrases";
import { Histogram } from "./Histogram";
import { CountRow, GrowingList, Section } from "./lists";

const IN_BRIEF = 4;
const TALL_WINDOW = 1000;

/** What the reader has opened or closed stays so when they move to another place. */
const opened = signal<Record<string, boolean>>({});

/** The ids with the highest counts. This runs at each keystroke, so it does not sort thousands of authors. */
function leading(counts: Int32Array, wanted: number): number[] {
  const best: number[] = [];
  for (let id = 0; id < counts.length; id++) {
    if (counts[id] <= (counts[best[wanted - 1]] ?? 0)) continue;
    best.push(id);
    best.sort((a, b) => counts[b] - counts[a]).splice(wanted);
  }
  return best;
}

/** Pressing a value turns its filter on or off. Its count is the documents that it alone would leave. */
export function ValueList({ facet, first }: { facet: Facet; first: number }) {
  const { address, grouping } = shown.value;
  const chosen = chosenOf(address.filters, facet);
  const counts = valueCounts(facet, documentsWithoutFilter(shown.value, facet));
  const ids = [...counts.keys()].filter((id) => counts[id] || chosen.includes(facet.values[id]));
  ids.sort((a, b) => counts[b] - counts[a]);
  const isLegend = grouping?.facet === facet;
  return (
    <GrowingList items={ids} first={first} class={isLegend ? "rows legend" : "rows values"}>
      {(id) => {
        const value = facet.values[id];
        const pressed = chosen.includes(value);
        const next = pressed ? chosen.filter((other) => other !== value) : [...chosen, value];
        return (
          <CountRow
            key={id}
            name={valueText(facet, value)}
            colour={isLegend ? css(groupColour(grouping, grouping.groups[id])) : "var(--accent)"}
            count={counts[id]}
            most={counts[ids[0]]}
            pressed={pressed}
            onClick={() => go({ filters: choosing(address.filters, facet, next) })}
          />
        );
      }}
    </GrowingList>
  );
}

export function scaleInBrief(scale: Scale, documents: number[]): string {
  const without = documents.filter((doc) => !Number.isFinite(scale.amounts[doc])).length;
  const mean =
    without < documents.length && t("mean", { amount: amountText(scale, meanOf(scale, documents)) });
  return [mean, without && t("without_value", { count: without })].filter(Boolean).join(" · ");
}

function inBrief(facet: Facet, documents: number[], values: number): string {
  const scale = scaleOf(facet);
  if (scale) return scaleInBrief(scale, documents);
  const counts = valueCounts(facet, documents);
  const named = leading(counts, values).map((id) => `${facet.values[id]}\u00a0(${number(counts[id])})`);
  return named.join(" · ");
}

interface FoldProps {
  id: string;
  title: string;
  summary: string;
  startsOpen: boolean;
  children: ComponentChildren;
}

function foldOf(id: string, startsOpen = false) {
  const open = opened.value[id] ?? startsOpen;
  const toggle = () => {
    opened.value = { ...opened.value, [id]: !open };
  };
  return { open, toggle };
}

function Fold({ id, title, summary, startsOpen, children }: FoldProps) {
  const { open, toggle } = foldOf(id, startsOpen);
  return (
    <div class="facet" data-facet={id}>
      <button type="button" class="summary" aria-expanded={open} onClick={toggle}>
        <b>{title}</b> <span>{summary}</span>
      </button>
      {open && children}
    </div>
  );
}

function Part({ facet, brief }: { facet: Facet; brief?: boolean }) {
  const { documents, address } = shown.value;
  const [summary, scale] = [inBrief(facet, documents, IN_BRIEF), scaleOf(facet)];
  if (!summary && !chosenOf(address.filters, facet).length) return null;
  const startsOpen = brief ? facet.kind === "date" : Boolean(scale);
  return (
    <Fold id={facetKey(facet)} title={facetName(facet)} summary={summary} startsOpen={startsOpen}>
      {scale ? <Histogram scale={scale} /> : <ValueList facet={facet} first={8} />}
    </Fold>
  );
}

/** Ordered facets come first. The facet that colours the map is left out, since it has a legend. */
function listedFacets({ grouping, means, documents, address }: Shown): Facet[] {
  const others = facets.filter((facet) => means || facet !== grouping?.facet);
  const listed = documents.length || address.filters.length ? others : [];
  return listed.sort((a, b) => Number(isOrdered(b)) - Number(isOrdered(a)));
}

/** In `brief`, only the timeline starts open. */
export function Breakdown({ brief }: { brief?: boolean }) {
  const parts = listedFacets(shown.value).map((facet) => (
    <Part key={facetKey(facet)} facet={facet} brief={brief} />
  ));
  return parts.length ? <Section title={t("breakdown")}>{parts}</Section> : null;
}

/** A small screen has no row to spare above a search's results, so a chip opens their breakdown. */
export function BreakdownChip() {
  const { open, toggle } = foldOf("results");
  return listedFacets(shown.value).length ? (
    <button type="button" class="chip" aria-expanded={open} onClick={toggle}>
      {t("breakdown")}
    </button>
  ) : null;
}

export function OpenedBreakdown() {
  return foldOf("results").open ? <Breakdown brief /> : null;
}

/** The breakdown above a search's results. It is folded, so that the results stay in sight. */
export function FoldedBreakdown() {
  const listed = listedFacets(shown.value);
  if (!listed.length) return null;
  const gists = listed.flatMap((facet) => {
    const gist = inBrief(facet, shown.value.documents, 1);
    return !gist ? [] : isOrdered(facet) ? `${facetName(facet)}: ${gist}` : gist;
  });
  return (
    <Fold
      id="results"
      title={t("breakdown")}
      summary={gists.join(" · ")}
      startsOpen={innerHeight >= TALL_WINDOW}
    >
      {listed.map((facet) => (
        <Part key={facetKey(facet)} facet={facet} brief />
      ))}
    </Fold>
  );
}
