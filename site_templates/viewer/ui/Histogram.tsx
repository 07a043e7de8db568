/** Documents along a scale. A press on a bar filters by it, and a drag or the two menus filter by a range. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { choosing, chosenOf, coveredBins, valuesCovering } from "../facets/filters";
import { rateOf } from "../facets/rates";
import { binCounts, type Scale } from "../facets/scale";
import { skippedWith } from "../facets/skipped";
import { endText, facetName, intervalText, rateText } from "../facets/wording";
import { css, groupColour } from "../map/colours";
import { documentsWithoutFilter, wholeFor } from "../model/shown";
import { go, shown } from "../model/state";
import { number, t } from "../phrases";

type Span = [first: number, last: number];

interface RangeProps {
  scale: Scale;
  covered: boolean[];
  /** The span is undefined if it covers all the bins. */
  onChoose(span?: Span): void;
}

function RangeMenus({ scale, covered, onChoose }: RangeProps) {
  const whole: Span = [0, scale.bins.length - 1];
  const span: Span = covered.includes(true) ? [covered.indexOf(true), covered.lastIndexOf(true)] : whole;
  // Separate bars are no range, so the menus name no ends for them.
  const isBroken = covered.slice(span[0], span[1] + 1).includes(false) && covered.includes(true);
  const move = (end: number, bin: number) => {
    const moved: Span = end ? [Math.min(span[0], bin), bin] : [bin, Math.max(span[1], bin)];
    onChoose(`${moved}` === `${whole}` ? undefined : moved);
  };
  return (
    <div class="range">
      {[t("from"), t("to")].map((label, end) => (
        <select
          key={label}
          aria-label={`${facetName(scale.facet)}: ${label}`}
          value={isBroken ? -1 : span[end]}
          onChange={(event) => move(end, Number(event.currentTarget.value))}
        >
          {isBroken && (
            <option value={-1} disabled>
              {label}
            </option>
          )}
          {scale.bins.map((bin, i) => (
            <option key={bin[0]} value={i}>
              {endText(bin[end])}
            </option>
          ))}
        </select>
      ))}
    </div>
  );
}

/** Up to this many bars are wide enough to be buttons. With more, menus serve keyboards and fingers. */
const FEW_BINS = 6;
const TICKS = 5;

function choose(scale: Scale, flags: boolean[]): void {
  go({ filters: choosing(shown.value.address.filters, scale.facet, valuesCovering(scale, flags)) });
}

function spanned({ bins }: Scale, span: Span): boolean[] {
  return bins.map((_, bin) => Math.min(...span) <= bin && bin <= Math.max(...span));
}

/** The handlers for the row of bars, and the span while it is being dragged. */
function useDrag(scale: Scale) {
  const [span, setSpan] = useState<Span>();
  type Event = PointerEvent & { currentTarget: HTMLElement };
  const binAt = ({ currentTarget, clientX }: Event) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const bin = Math.floor(((clientX - left) / width) * scale.bins.length);
    return Math.min(Math.max(bin, 0), scale.bins.length - 1);
  };
  const handlers = {
    onPointerDown: (event: Event) => event.button || setSpan([binAt(event), binAt(event)]),
    onPointerMove(event: Event) {
      if (!span || binAt(event) === span[1]) return;
      if (!event.buttons) return setSpan(undefined);
      // Once the pointer is captured, letting go no longer counts as a press on a bar.
      event.currentTarget.setPointerCapture(event.pointerId);
      setSpan([span[0], binAt(event)]);
    },
    onPointerUp(event: Event) {
      if (span && event.currentTarget.hasPointerCapture(event.pointerId)) choose(scale, spanned(scale, span));
      setSpan(undefined);
    },
    onPointerCancel: () => setSpan(undefined),
  };
  return { handlers, dragged: span && span[0] !== span[1] ? spanned(scale, span) : undefined };
}

interface BarProps {
  label: string;
  pressed: boolean;
  isButton: boolean;
  onClick(): void;
  children: ComponentChildren;
}

function Bar({ label, pressed, isButton, ...rest }: BarProps) {
  const shared = { ...rest, class: pressed ? "bin pressed" : "bin", title: label };
  return isButton ? (
    <button type="button" aria-label={label} aria-pressed={pressed} {...shared} />
  ) : (
    <div role="img" aria-label={label} {...shared} />
  );
}

export function Histogram({ scale }: { scale: Scale }) {
  const { address, documents, grouping, means } = shown.value;
  const { handlers, dragged } = useDrag(scale);
  const covered = coveredBins(scale, chosenOf(address.filters, scale.facet));
  const [documentsOffered, whole] = [documentsWithoutFilter, wholeFor].map((of) =>
    of(shown.value, scale.facet),
  );
  const [offered, left, inWhole] = [documentsOffered, documents, whole].map((some) => binCounts(scale, some));
  const isCompared = documentsOffered.length > 0 && documentsOffered.length < whole.length;
  const rates = offered.map((count, bin) =>
    rateOf(count, documentsOffered.length, inWhole[bin], whole.length),
  );
  const expected = rates.map(({ usual }) => (isCompared ? usual * documentsOffered.length : 0));
  const most = Math.ceil(Math.max(...offered, ...expected, 1));
  const few = scale.bins.length <= FEW_BINS;
  const every = Math.ceil(scale.bins.length / TICKS);
  const isTicked = (bin: number) => bin > 0 && bin % every === 0 && bin + every / 2 < scale.bins.length;
  const colourOf = (bin: number) =>
    grouping?.scale === scale && !means ? css(groupColour(grouping, grouping.groups[bin])) : "";
  return (
    <div class={few ? "histogram few" : "histogram"}>
      <div class="bins" data-most={number(most)} {...handlers}>
        {scale.bins.map((interval, bin) => {
          const solid = dragged ? Number(dragged[bin]) : left[bin] / (offered[bin] || 1);
          const skipped = skippedWith(shown.value, scale.facet, interval.join(".."));
          const notes = [
            t("documents", { count: offered[bin] }),
            expected[bin] && rateText(rates[bin]),
            skipped && t("skipped_more", { count: skipped }),
          ];
          return (
            <Bar
              key={interval[0]}
              label={`${intervalText(interval)}: ${notes.filter(Boolean).join(" · ")}`}
              pressed={dragged?.[bin] ?? covered[bin]}
              isButton={few}
              onClick={() => choose(scale, covered.with(bin, !covered[bin]))}
            >
              {few ? (
                <b>{intervalText(interval)} </b>
              ) : (
                isTicked(bin) && <span class="tick">{interval[0]}</span>
              )}
              <span
                class="column"
                style={{ "--share": offered[bin] / most, "--usual": expected[bin] / most }}
              >
                <i style={{ "--solid": solid, color: colourOf(bin) }} hidden={!offered[bin]} />
                {expected[bin] > 0 && <span class="usual" />}
              </span>
              {few && <small>{number(offered[bin]) + (skipped ? ` +${number(skipped)}` : "")}</small>}
            </Bar>
          );
        })}
      </div>
      {isCompared && <small class="usual-key">{t("if_usual")}</small>}
      {!few && (
        <RangeMenus
          scale={scale}
          covered={covered}
          onChoose={(span) => choose(scale, span ? spanned(scale, span) : [])}
        />
      )}
    </div>
  );
}
