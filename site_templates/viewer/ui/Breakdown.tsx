/** What the documents in view are made of: a timeline, and each facet's histogram or leading values. */

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { type Facet, facets } from "../data/core";
import { choosing, chosenOf, facetKey } from "../facets/filters";
import { ratesAgainst } from "../facets/rates";
import { amountText, isOrdered, meanOf, type Scale, scaleOf } from "../facets/scale";
import { skippedWith } from "../facets/skipped";
import { facetName, rateText, ratioText, standingMark, valueText } from "../facets/wording";
import { css, groupColour } from "../map/colours";
import { documentsWithoutFilter, type Shown, wholeFor } from "../model/shown";
import { go, shown } from "../model/state";
import { number, t } from "../phrases";
import { CompareButton } from "./Comparison";
import { Histogram } from "./Histogram";
import { CountRow, GrowingList, Section } from "./lists";

const IN_BRIEF = 4;
const TALL_WINDOW = 1000;

/** What the reader has opened or closed stays so when they move to another place. */
const opened = signal<Record<string, boolean>>({});

/** Pressing a value turns its filter on or off. Its count is the documents that it alone would leave. */
export function ValueList({ facet, first }: { facet: Facet; first: number }) {
  const { address, grouping } = shown.value;
  const chosen = chosenOf(address.filters, facet);
  const [documents, whole] = [documentsWithoutFilter(shown.value, facet), wholeFor(shown.value, facet)];
  const rates = ratesAgainst(facet, whole)(documents);
  const { counts } = rates;
  const ids = [...counts.keys()].filter((id) => counts[id] || chosen.includes(facet.values[id]));
  ids.sort((a, b) => counts[b] - counts[a]);
  const isLegend = grouping?.facet === facet;
  const without = documents.filter((doc) => !(facet.starts[doc + 1] > facet.starts[doc])).length;
  return (
    <>
      <GrowingList items={ids} first={first} class={isLegend ? "rows legend" : "rows values"}>
        {(id) => {
          const [value, rate] = [facet.values[id], rates.of(id)];
          const pressed = chosen.includes(value);
          const next = pressed ? chosen.filter((other) => other !== value) : [...chosen, value];
          const isCompared = documents.length < whole.length && rate.count > 0;
          const skipped = skippedWith(shown.value, facet, value);
          return (
            <CountRow
              key={id}
              name={valueText(facet, value)}
              detail={isCompared && !isLegend ? rateText(rate) : ""}
              colour={isLegend ? css(groupColour(grouping, grouping.groups[id])) : "var(--accent)"}
              count={rate.count}
              most={counts[ids[0]]}
              pressed={pressed}
              onClick={() => go({ filters: choosing(address.filters, facet, next) })}
            >
              {skipped > 0 && <small class="figure">{t("skipped_more", { count: skipped })}</small>}
              {isCompared && (
                <span class="figure" title={rateText(rate)}>
                  {standingMark(rate) + ratioText(rate)}
                </span>
              )}
            </CountRow>
          );
        }}
      </GrowingList>
      {without > 0 && !isLegend && <p class="hint">{t("without_value", { count: without })}</p>}
    </>
  );
}

/** What the summary of a facet compares with. Under its own filter there is nothing to compare. */
function wholeInBrief(facet: Facet): number[] {
  const { address, documents } = shown.value;
  return chosenOf(address.filters, facet).length ? documents : wholeFor(shown.value, facet);
}

export function meanInBrief(scale: Scale): string {
  const [{ documents }, whole] = [shown.value, wholeInBrief(scale.facet)];
  if (Number.isNaN(meanOf(scale, documents))) return "";
  const [amount, usual] = [documents, whole].map((some) => amountText(scale, meanOf(scale, some)));
  // The timeline shows the whole's dates better than a second long date would.
  const isCompared = documents.length < whole.length && !scale.dated;
  return t("mean", { amount }) + (isCompared ? ` (${t("overall", { amount: usual })})` : "");
}

function inBrief(facet: Facet, values: number): string {
  const [{ documents }, scale] = [shown.value, scaleOf(facet)];
  if (scale) {
    const without = documents.filter((doc) => !Number.isFinite(scale.amounts[doc])).length;
    return [meanInBrief(scale), without && t("without_value", { count: without })]
      .filter(Boolean)
      .join(" · ");
  }
  const whole = wholeInBrief(facet);
  const rates = ratesAgainst(facet, whole)(documents);
  const named = rates.leading(values).map((id) => {
    const rate = rates.of(id);
    const against = documents.length < whole.length ? `,\u00a0${standingMark(rate)}${ratioText(rate)}` : "";
    return `${valueText(facet, facet.values[id])}\u00a0(${number(rate.count)}${against})`;
  });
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
  const { address } = shown.value;
  const [summary, scale] = [inBrief(facet, IN_BRIEF), scaleOf(facet)];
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
  return parts.length ? (
    <Section title={t("breakdown")} action={(brief || shown.value.place) && <CompareButton />}>
      {parts}
    </Section>
  ) : null;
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
    const gist = inBrief(facet, 1);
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
