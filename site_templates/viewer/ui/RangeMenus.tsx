/** The two ends of a range of bins, for keyboards and fingers. */

import type { Scale } from "../facets/scale";
import { endText, facetName } from "../facets/wording";
import { t } from "../phrases";

export type Span = [first: number, last: number];

interface Props {
  scale: Scale;
  covered: boolean[];
  /** Without a span once it takes in all the bins. */
  onChoose(span?: Span): void;
}

export function RangeMenus({ scale, covered, onChoose }: Props) {
  const whole: Span = [0, scale.bins.length - 1];
  const span: Span = covered.includes(true) ? [covered.indexOf(true), covered.lastIndexOf(true)] : whole;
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
          value={span[end]}
          onChange={(event) => move(end, Number(event.currentTarget.value))}
        >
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
