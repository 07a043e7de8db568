/** The places that are growing or fading. */

import { mixText, type Trend, trendMark, trendsOf } from "../facets/trends";
import { nameOf } from "../model/names";
import { openPlace, shown } from "../model/state";
import { type Place, regionAt } from "../model/view";
import { percent, t } from "../phrases";
import { PlaceSwatch, Section } from "./lists";

/** Only this many of the fastest growing sub-regions are listed, and as many of the fastest fading. */
const PARTS_AN_END = 4;

/** From the greatest gain to the greatest loss, with regions first. Those that only follow a mix come last. */
function listed(trends: Trend[]): Trend[] {
  const changed = trends
    .filter(({ direction }) => direction)
    .sort((a, b) => b.recent - b.earlier - (a.recent - a.earlier));
  const ends = (some: Trend[]) => some.filter((_, i) => i < PARTS_AN_END || i >= some.length - PARTS_AN_END);
  const parts = [false, true]
    .flatMap((follows) =>
      ends(changed.filter(({ place, mix }) => place.sub >= 0 && Boolean(mix) === follows)),
    )
    .slice(0, 2 * PARTS_AN_END);
  const regions = changed.filter(({ place }) => place.sub < 0);
  return [...regions, ...parts].sort((a, b) => Number(Boolean(a.mix)) - Number(Boolean(b.mix)));
}

/** If no place has changed, this shows nothing unless `always` is set, which also explains any mix. */
export function Trends({ places, always }: { places: Place[]; always?: boolean }) {
  const { view, hits } = shown.value;
  const trends = trendsOf(view, hits);
  const changed = trends ? listed(places.map(trends.of)) : [];
  if (!trends || !(changed.length || always)) return null;
  const mixes = new Set(changed.flatMap(({ mix }) => (mix && always ? mixText(mix) : [])));
  return (
    <Section title={t("trends")}>
      <p class="hint">{t(changed.length ? "trend_periods" : "no_trends", { date: trends.since })}</p>
      <ul class="rows trends">
        {changed.map((trend) => {
          const { place, earlier, recent, mix } = trend;
          return (
            <li key={`${place.region}/${place.sub}`}>
              <button type="button" title={mix && mixText(mix)} onClick={() => openPlace(place)}>
                <PlaceSwatch place={place} />
                <span class="name">
                  <b>{nameOf(regionAt(view, place))}</b>{" "}
                  {place.sub >= 0 && nameOf(view.regions[place.region])}
                </span>
                <small>{trendMark(trend)}</small>
                <span class="count">
                  {percent(earlier)} → {percent(recent)}
                </span>
              </button>
            </li>
          );
        })}
      </ul>
      {mixes.size > 0 && <p class="hint mix-note">{[t("mix_note"), ...mixes].join(" ")}</p>}
    </Section>
  );
}
