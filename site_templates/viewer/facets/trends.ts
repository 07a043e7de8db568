/** Which places are growing or fading: those whose share of the recent documents differs from before. */

import { type Facet, facets } from "../data/core";
import { type Grouping, groupingBy } from "../model/grouping";
import { documentsByPlace, documentsWhere, type Place, regionAt, type View } from "../model/view";
import { percent, t } from "../phrases";
import { facetKey } from "./filters";
import { LEAST_COUNT, LEAST_DIFFERENCE, LEAST_FACTOR } from "./rates";
import { binCounts, isOrdered, type Scale, scaleOf } from "./scale";
import { facetName } from "./wording";

/** This share of the dated documents counts as recent, as nearly as the timeline's bins allow. */
const RECENT = 1 / 3;
/** A trend follows a facet only if at most this share of it is left within the facet's values. */
const MOST_LEFT = 0.5;

type Periods = [earlier: number, recent: number];

/** The value whose own share of the documents has changed, and has taken a place's share with it. */
export interface Mix {
  facet: Facet;
  /** It is undefined for the rare values and the documents without one, which count as one segment. */
  value?: string;
  shares: Periods;
}

export interface Trend {
  place: Place;
  counts: Periods;
  earlier: number;
  recent: number;
  /** It is undefined if the share has not clearly changed. */
  direction?: "growing" | "fading";
  mix?: Mix;
}

export interface Trends {
  timeline: Scale;
  firstRecent: number;
  /** The first recent period. */
  since: string;
  totals: Periods;
  of(place: Place): Trend;
}

const dating = facets.find(({ kind, dates }) => kind === "date" || dates);

/** Undefined where all the documents are of one period. */
function firstRecentBin(counts: number[]): number | undefined {
  const total = sum(counts);
  const shareFrom = (bin: number) => sum(counts.slice(bin)) / total;
  const miss = (bin: number) => Math.abs(shareFrom(bin) - RECENT);
  return [...counts.keys()]
    .filter((bin) => counts[bin] && shareFrom(bin) < 1)
    .sort((a, b) => miss(a) - miss(b))[0];
}

function sum(values: number[]): number {
  return values.reduce((a, b) => a + b, 0);
}

/** A place's documents, and all documents, in each period of one segment. */
type Stratum = [counts: Periods, totals: Periods];

/**
 * The change of a place's share within the strata, as the Mantel-Haenszel risk difference, and its variance
 * if there were no change. With one stratum this is the plain difference of two shares.
 */
function changeWithin(strata: Stratum[]) {
  let [change, variance, weights] = [0, 0, 0];
  for (const [counts, totals] of strata) {
    if (!totals[0] || !totals[1]) continue;
    const [weight, pooled] = [(totals[0] * totals[1]) / sum(totals), sum(counts) / sum(totals)];
    change += weight * (counts[1] / totals[1] - counts[0] / totals[0]);
    variance += weight * pooled * (1 - pooled);
    weights += weight;
  }
  return { change: change / weights, variance: variance / weights ** 2 };
}

function isClear(earlier: number, { change, variance }: ReturnType<typeof changeWithin>): boolean {
  const [less, more] = [earlier, earlier + change].sort((a, b) => a - b);
  return more - less > LEAST_DIFFERENCE * Math.sqrt(variance) && more >= LEAST_FACTOR * less;
}

/** Whether a clear change is gone within the strata, so that only their mix has made it. */
function followsMix(whole: Stratum, strata: Stratum[]): boolean {
  const [plain, within] = [changeWithin([whole]), changeWithin(strata)];
  const left = within.change / plain.change;
  // Segments that hardly outlast one period, such as versions, are too weak a ground for this claim.
  const error = Math.sqrt(Math.max(within.variance - plain.variance, 0));
  const isLess = left <= MOST_LEFT && Math.abs(plain.change - within.change) > LEAST_DIFFERENCE * error;
  const remains = left > 0 && isClear(whole[0][0] / whole[1][0], within);
  return isLess && !remains;
}

/** Names the segment whose changing share has done most to move the place's. */
function mixOf({ facet, names }: Grouping, [counts, totals]: Stratum, strata: Stratum[]): Mix {
  const sign = Math.sign(changeWithin([[counts, totals]]).change);
  const shares = strata.map(([, own]): Periods => [own[0] / totals[0], own[1] / totals[1]]);
  const pulls = strata.map(([inPlace, own], i) => {
    const excess = sum(inPlace) / sum(own) - sum(counts) / sum(totals);
    return sign * excess * (shares[i][1] - shares[i][0]) || 0;
  });
  const strongest = pulls.indexOf(Math.max(...pulls));
  return { facet, value: names[strongest], shares: shares[strongest] };
}

/** Undefined if the documents have no dates, or are all of one period. */
export function trendsOf(view: View, hits?: Uint8Array): Trends | undefined {
  const timeline = dating && scaleOf(dating);
  if (!timeline) return undefined;
  const { bins, documentBin } = timeline;
  const dated = documentsWhere(view, (doc) => documentBin[doc] >= 0 && (!hits || hits[doc]));
  const firstRecent = firstRecentBin(binCounts(timeline, dated));
  if (firstRecent === undefined) return undefined;
  const counted = (documents: number[], segments?: Grouping) => {
    const counts = Array.from({ length: (segments?.names.length ?? 0) + 1 }, (): Periods => [0, 0]);
    for (const doc of documents)
      counts[segments?.documentGroup[doc] ?? 0][Number(documentBin[doc] >= firstRecent)]++;
    return counts;
  };
  const [[totals], inPlace] = [counted(dated), documentsByPlace(view, dated)];
  // A number such as a rating is as likely to follow a topic as to lead it, so numbers make no segments.
  const segmentings = facets
    .flatMap((facet) => (isOrdered(facet) ? [] : (groupingBy(facetKey(facet)) ?? [])))
    .map((segments) => ({ segments, sizes: counted(dated, segments) }));

  /** Of several facets that would account for the change, the one whose mix has moved most is named. */
  function mixBehind(documents: number[], whole: Stratum): Mix | undefined {
    const shift = ({ shares }: Mix) => Math.abs(shares[1] - shares[0]);
    const mixes = segmentings.flatMap(({ segments, sizes }) => {
      const strata = counted(documents, segments).map((counts, i): Stratum => [counts, sizes[i]]);
      return followsMix(whole, strata) ? mixOf(segments, whole, strata) : [];
    });
    return mixes.sort((a, b) => shift(b) - shift(a))[0];
  }

  function of(place: Place): Trend {
    const [counts] = counted(inPlace(place));
    const trend = { place, counts, earlier: counts[0] / totals[0], recent: counts[1] / totals[1] };
    // A mixed place is no topic, so there is nothing to say has grown.
    if (regionAt(view, place).mixed) return trend;
    // Among many small places, some always have their handful of documents in one period.
    const excess = counts[1] - (sum(counts) * totals[1]) / sum(totals);
    if (Math.abs(excess) < LEAST_COUNT || !isClear(trend.earlier, changeWithin([[counts, totals]])))
      return trend;
    const direction = trend.recent > trend.earlier ? "growing" : "fading";
    return { ...trend, direction, mix: mixBehind(inPlace(place), [counts, totals]) };
  }

  return { timeline, firstRecent, since: bins[firstRecent][0], totals, of };
}

/** A trend that follows a mix is not called growing or fading. */
export function trendMark({ direction, mix }: Trend): string {
  if (mix) return `≈ ${t("mix_of", { facet: facetName(mix.facet) })}`;
  return direction ? `${direction === "growing" ? "▲" : "▼"} ${t(direction)}` : "";
}

export function mixText({ facet, value = t("other_or_none"), shares }: Mix): string {
  const [earlier, recent] = shares.map(percent);
  return t("follows_mix", { facet: facetName(facet), value, earlier, recent });
}
