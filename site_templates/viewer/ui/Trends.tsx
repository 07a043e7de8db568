/** The places that are growing or fading. */

import { facets } from "../data/core";
import { scaleOf } from "../facets/scale";
import { trendsOf } from "../facets/trends";
import { nameOf } from "../model/names";
import { openPlace, shown } from "../model/state";
import { type Place, regionAt } from "../model/view";
import { percent, t } from "../phrases";
import { PlaceSwatch, Section } from "./lists";

/** Only this many of the fastest growing sub-regions are listed, and as many of the fastest fading. */
const PARTS_AN_END = 4;

const dating = facets.find(({ kind, dates }) => kind === "date" || dates);

/** If no place has changed, this shows nothing unless `always` is set. */
export function Trends({ places, always }: { places: Place[]; always?: boolean }) {
  const { view, hits } = shown.value;
  const timeline = dating && scaleOf(dating);
  const trends = timeline && trendsOf(view, timeline, hits);
  // A mixed place is no topic, so there is nothing to say has grown.
  const topics = places.filter((place) => !regionAt(view, place).mixed);
  const [regions, parts] = [true, false].map(
    (whole) => trends?.among(topics.filter(({ sub }) => sub < 0 === whole)) ?? [],
  );
  const changed = [
    ...regions,
    ...parts.filter((_, i) => i < PARTS_AN_END || i >= parts.length - PARTS_AN_END),
  ];
  if (!trends || !(changed.length || always)) return null;
  return (
    <Section title={t("trends")}>
      <p class="hint">{t(changed.length ? "trend_periods" : "no_trends", { date: trends.since })}</p>
      <ul class="rows trends">
        {changed.map(({ place, earlier, recent }) => (
          <li key={`${place.region}/${place.sub}`}>
            <button type="button" onClick={() => openPlace(place)}>
              <PlaceSwatch place={place} />
              <span class="name">
                <b>{nameOf(regionAt(view, place))}</b> {place.sub >= 0 && nameOf(view.regions[place.region])}
              </span>
              <small>{recent > earlier ? `▲ ${t("growing")}` : `▼ ${t("fading")}`}</small>
              <span class="count">
                {percent(earlier)} → {percent(recent)}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </Section>
  );
}
