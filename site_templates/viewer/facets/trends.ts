/** Which places are growing or fading: those whose share of the recent documents differs from before. */

import { documentsWhere, flagsWhere, type Place, tally, type View } from "../model/view";
import { binCounts, type Scale } from "./scale";

/** This share of the dated documents counts as recent, as nearly as the timeline's bins allow. */
const RECENT = 1 / 3;
const LEAST_FACTOR = 1.25;
/** The shares must differ by this many standard errors. That happens by chance to one place in fifty. */
const LEAST_DIFFERENCE = 2.33;

interface Trend {
  place: Place;
  earlier: number;
  recent: number;
}

export interface Trends {
  /** The first recent period. */
  since: string;
  /** Those that have clearly changed, from the greatest gain to the greatest loss. */
  among(places: Place[]): Trend[];
}

/** Undefined where all the documents are of one period. */
function firstRecentBin(counts: number[]): number | undefined {
  const total = counts.reduce((a, b) => a + b);
  const shareFrom = (bin: number) => counts.slice(bin).reduce((a, b) => a + b) / total;
  const miss = (bin: number) => Math.abs(shareFrom(bin) - RECENT);
  return [...counts.keys()]
    .filter((bin) => counts[bin] && shareFrom(bin) < 1)
    .sort((a, b) => miss(a) - miss(b))[0];
}

function isClear({ earlier, recent }: Trend, before: number, after: number): boolean {
  const pooled = (earlier * before + recent * after) / (before + after);
  const error = Math.sqrt(pooled * (1 - pooled) * (1 / before + 1 / after));
  const [less, more] = [earlier, recent].sort((a, b) => a - b);
  return more - less > LEAST_DIFFERENCE * error && more >= LEAST_FACTOR * less;
}

export function trendsOf(view: View, timeline: Scale, hits?: Uint8Array): Trends | undefined {
  const { bins, documentBin } = timeline;
  const counted = (doc: number) => documentBin[doc] >= 0 && (!hits || hits[doc]);
  const first = firstRecentBin(binCounts(timeline, documentsWhere(view, counted)));
  if (first === undefined) return undefined;
  const [before, after] = [false, true].map((isRecent) =>
    tally(
      view,
      flagsWhere(view, (doc) => counted(doc) && documentBin[doc] >= first === isRecent),
    ),
  );
  return {
    since: bins[first][0],
    among: (places) =>
      places
        .map((place) => ({
          place,
          earlier: before.of(place) / before.total,
          recent: after.of(place) / after.total,
        }))
        .filter((trend) => isClear(trend, before.total, after.total))
        .sort((a, b) => b.recent - b.earlier - (a.recent - a.earlier)),
  };
}
