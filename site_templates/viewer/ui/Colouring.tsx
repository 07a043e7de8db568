/** The choice of what colours the map, and its legend. */

import { allFacets } from "../data/core";
import { facetKey } from "../facets/filters";
import type { Means } from "../facets/means";
import { amountText, isOrdered } from "../facets/scale";
import { facetName, intervalText } from "../facets/wording";
import { css, LOW_TO_HIGH } from "../map/colours";
import { MEAN } from "../model/grouping";
import { go, shown } from "../model/state";
import { t } from "../phrases";
import { scaleInBrief, ValueList } from "./Breakdown";
import { Histogram } from "./Histogram";

const CHOICES = [
  ["", t("region")],
  ...allFacets.map((facet) => [facetKey(facet), facetName(facet)]),
  ...allFacets
    .filter(isOrdered)
    .map((facet) => [MEAN + facetKey(facet), t("mean_of", { facet: facetName(facet) })]),
];

function Ramp({ means: { scale, ends } }: { means: Means }) {
  if (!Number.isFinite(ends[0])) return null;
  const [low, high] = ends.map((end) => amountText(scale, end));
  return (
    <p class="ramp">
      {intervalText(["", low])}
      <i style={{ background: `linear-gradient(to right, ${LOW_TO_HIGH.map(css)})` }} />
      {intervalText([high, ""])}
    </p>
  );
}

function Legend() {
  const { grouping, means, documents } = shown.value;
  if (means) return <Ramp means={means} />;
  if (!grouping?.scale) return grouping ? <ValueList facet={grouping.facet} first={12} /> : null;
  return (
    <div class="legend">
      <Histogram scale={grouping.scale} />
      <p class="hint">{scaleInBrief(grouping.scale, documents)}</p>
    </div>
  );
}

export function Colouring() {
  const { grouping, address } = shown.value;
  if (!allFacets.length) return null;
  return (
    <section>
      <label class="colouring">
        {t("colour_by")}
        <select
          value={grouping ? address.by : ""}
          onChange={(event) => go({ by: event.currentTarget.value })}
        >
          {CHOICES.map(([by, name]) => (
            <option key={by} value={by}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <Legend />
    </section>
  );
}
