/** The choice of what colours the map, and its legend. */

import { allFacets } from "../data/core";
import { facetKey } from "../facets/filters";
import type { Means } from "../facets/means";
import { amountText, isOrdered } from "../facets/scale";
import { facetName, intervalText } from "../facets/wording";
import { css, groupColour, LOW_TO_HIGH } from "../map/colours";
import { type Grouping, greyName, MEAN } from "../model/grouping";
import { documentsWithoutFilter } from "../model/shown";
import { go, shown } from "../model/state";
import { number, t } from "../phrases";
import { meanInBrief, ValueList } from "./Breakdown";
import { Histogram } from "./Histogram";
import { Swatch } from "./lists";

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

function Grey({ grouping }: { grouping: Grouping }) {
  const grey = grouping.names.length;
  const documents = documentsWithoutFilter(shown.value, grouping.facet);
  const count = documents.filter((doc) => grouping.documentGroup[doc] === grey).length;
  return count ? (
    <p class="hint grey">
      <Swatch colour={css(groupColour(grouping, grey))} /> {greyName(grouping)}: {number(count)}
    </p>
  ) : null;
}

function Legend({ grouping }: { grouping: Grouping }) {
  const { means } = shown.value;
  if (means) return <Ramp means={means} />;
  if (!grouping.scale) return <ValueList facet={grouping.facet} first={12} />;
  return (
    <div class="legend">
      <Histogram scale={grouping.scale} />
      <p class="hint">{meanInBrief(grouping.scale)}</p>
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
      {grouping && <Legend grouping={grouping} />}
      {grouping && <Grey grouping={grouping} />}
    </section>
  );
}
