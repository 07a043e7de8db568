/** The figures of each region and sub-region, which the topic table and the report both state. */

import { core, type Facet, facets, idOf, textsOf, titles } from "../data/core";
import { type Rate, ratesAgainst } from "../facets/rates";
import { isOrdered, meanOf, type Scale, scaleOf } from "../facets/scale";
import { type Trend, type Trends, trendsOf } from "../facets/trends";
import { valueText } from "../facets/wording";
import { NO_SELECTION } from "../model/address";
import { typicalFirst } from "../model/ordering";
import { type Shown, shownAt } from "../model/shown";
import { documentsByPlace, largestFirst, type Place, regionsOf, subregionsOf } from "../model/view";

export const QUOTATIONS = 3;
export const LEADING_VALUES = 3;
const LONGEST_QUOTATION = 300; // characters
/** Quotations are chosen among this many documents, since some may say the same. */
const CANDIDATES = 3 * QUOTATIONS;

export interface Quotation {
  doc: number;
  /** It is empty where it only repeats the text's opening, or the id. */
  title: string;
  text: string;
}

export interface Figures {
  documents: number[];
  share: number;
  /** One for each of the summary's `numbers`. */
  means: number[];
  /** The leading values of each of the summary's `segmenting` facets. */
  segments: [value: string, rate: Rate][][];
}

export interface Topic extends Figures {
  place: Place;
  trend?: Trend;
  quotations: Quotation[];
}

export interface Summary {
  shown: Shown;
  numbers: Scale[];
  segmenting: Facet[];
  trends?: Trends;
  whole: Figures;
  /** The largest region first, each followed by its sub-regions. Empty ones are left out. */
  topics: Topic[];
}

async function quotable({ view, hits }: Shown, place: Place): Promise<number[]> {
  const distinct = new Map<string, number>();
  for (const doc of await typicalFirst(view, place)) {
    const key = `${core.documents.checksums[doc]} ${titles[doc]}`;
    if ((!hits || hits[doc]) && !distinct.has(key)) distinct.set(key, doc);
    if (distinct.size === CANDIDATES) break;
  }
  return [...distinct.values()];
}

const onOneLine = (text: string) => text.replace(/\s+/g, " ").trim();

/** Where no text is published, the title is quoted. */
function quotationOf(doc: number, published = ""): Quotation {
  const title = titles[doc] === idOf(doc) ? "" : onOneLine(titles[doc]);
  const letters = [...(onOneLine(published) || title)];
  const opening = letters.slice(0, LONGEST_QUOTATION).join("");
  const text = letters.length > LONGEST_QUOTATION ? `${opening.replace(/ \S{0,20}$/, "")}…` : opening;
  return { doc, text, title: text.startsWith(title.replace(/…$/, "")) ? "" : title };
}

/** The texts of all the places are read together, so that each block of them is unpacked once. */
async function quotationsOf(shown: Shown, places: Place[]): Promise<Quotation[][]> {
  const candidates = await Promise.all(places.map((place) => quotable(shown, place)));
  const all = candidates.flat();
  const texts = new Map((await textsOf(all)).map((text, i) => [all[i], text]));
  return candidates.map((documents) =>
    documents
      .map((doc) => quotationOf(doc, texts.get(doc)))
      .filter(({ text }, i, others) => text && others.findIndex((other) => other.text === text) === i)
      .slice(0, QUOTATIONS),
  );
}

/** It covers all that the steps, the search and the filters leave, whatever is open. */
export async function summaryOf({ address }: Shown): Promise<Summary> {
  const shown = await shownAt({ ...address, ...NO_SELECTION });
  const { view, hits, counts, documents: all } = shown;
  const numbers = facets.flatMap((facet) => (facet.numbers && scaleOf(facet)) || []);
  const segmenting = facets.filter((facet) => !isOrdered(facet));
  const raters = segmenting.map((facet) => ratesAgainst(facet, all));
  const figuresOf = (documents: number[]): Figures => ({
    documents,
    share: documents.length / all.length,
    means: numbers.map((scale) => meanOf(scale, documents)),
    segments: segmenting.map((facet, i) => {
      const rates = raters[i](documents);
      return rates.leading(LEADING_VALUES).map((id) => [valueText(facet, facet.values[id]), rates.of(id)]);
    }),
  });
  const places = largestFirst(regionsOf(view), counts)
    .flatMap((place) => [place, ...largestFirst(subregionsOf(view, place.region), counts)])
    .filter(counts.of);
  const [inPlace, trends] = [documentsByPlace(view, all), trendsOf(view, hits)];
  const quotations = await quotationsOf(shown, places);
  const topics = places.map((place, i) => ({
    ...figuresOf(inPlace(place)),
    place,
    trend: trends?.of(place),
    quotations: quotations[i],
  }));
  return { shown, numbers, segmenting, trends, whole: figuresOf(all), topics };
}
