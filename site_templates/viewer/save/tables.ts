/** Counts as spreadsheets: the topic table, and the regions by the values of a facet. */

import { idOf } from "../data/core";
import type { Crosstab } from "../facets/crosstab";
import { skippedAt } from "../facets/skipped";
import { mixText } from "../facets/trends";
import { titleOf } from "../model/names";
import { type Place, regionAt, regionsOf, subregionsOf, type View } from "../model/view";
import { scopeOf } from "./captions";
import { csvOf, type Field, written } from "./files";
import { type Figures, LEADING_VALUES, QUOTATIONS, type Summary, type Topic } from "./summary";

type Row = Record<string, Field | undefined>;

const DIGITS = 6;
const rounded = (value: number) => Number(value.toFixed(DIGITS)) || Number(value.toPrecision(DIGITS));

/** The columns that say which place a row is about. Keywords join it to the documents' own file. */
function placeFields(view: View, place: Place): Row {
  const region = regionAt(view, place);
  return {
    level: place.sub < 0 ? "region" : "subregion",
    region: view.regions[place.region].keyword,
    subregion: place.sub < 0 ? "" : region.keyword,
    name: titleOf(region),
  };
}

function figureFields({ numbers, segmenting }: Summary, { means, segments }: Figures): Row {
  const row: Row = {};
  for (const [i, { facet }] of numbers.entries()) row[`mean ${facet.name}`] = means[i];
  for (const [i, facet] of segmenting.entries()) {
    const isNamesake =
      facet.kind === "column" && segmenting.some(({ kind }) => kind !== "column" && kind === facet.name);
    for (let rank = 0; rank < LEADING_VALUES; rank++) {
      const [value, rate] = segments[i][rank] ?? [];
      const name = `top ${isNamesake ? "facet " : ""}${facet.name} ${rank + 1}`;
      Object.assign(row, { [name]: value, [`${name} count`]: rate?.count, [`${name} ratio`]: rate?.ratio });
    }
  }
  return row;
}

function topicRow(summary: Summary, topic: Topic): Row {
  const { view } = summary.shown;
  const { place, documents, share, trend, quotations } = topic;
  const { coverage, mixed, terms } = regionAt(view, place);
  const quoted = Array.from({ length: QUOTATIONS }, (_, i) => [
    [`quotation_${i + 1}`, quotations[i]?.text],
    [`quotation_${i + 1}_id`, quotations[i] && idOf(quotations[i].doc)],
  ]);
  return {
    ...placeFields(view, place),
    count: documents.length,
    share,
    ...(trend && {
      recent_from: summary.trends?.since,
      earlier_count: trend.counts[0],
      recent_count: trend.counts[1],
      earlier_share: trend.earlier,
      recent_share: trend.recent,
      change: trend.recent - trend.earlier,
      trend: trend.direction,
      follows: trend.mix && mixText(trend.mix),
    }),
    ...figureFields(summary, topic),
    coverage: coverage ?? "",
    mixed: written(mixed),
    terms: terms.join("; "),
    ...Object.fromEntries(quoted.flat()),
  };
}

/** The last rows give the total, which names the steps, search and filters, and the rows that were skipped. */
export function topicTableFile(summary: Summary): Blob {
  const { shown, whole, trends, topics } = summary;
  const total = {
    level: "total",
    name: [document.title, ...scopeOf(shown)].join(" · "),
    count: whole.documents.length,
    share: 1,
    recent_from: trends?.since,
    earlier_count: trends?.totals[0],
    recent_count: trends?.totals[1],
    ...figureFields(summary, whole),
  };
  const skipped = skippedAt(shown.address).map(([name, count]) => ({ level: "skipped", name, count }));
  const rows: Row[] = [...topics.map((topic) => topicRow(summary, topic)), total, ...skipped];
  const header = Object.keys(rows[0]);
  const field = (value: Field = "") => (typeof value === "number" ? rounded(value) : value);
  return csvOf([header, ...rows.map((row) => header.map((name) => field(row[name])))]);
}

export function crosstabFile(view: View, { columns, row }: Crosstab): Blob {
  const places = regionsOf(view).flatMap((place) => [place, ...subregionsOf(view, place.region)]);
  const rows = places.map((place) => {
    const { count, rates } = row(place);
    return [
      ...(Object.values(placeFields(view, place)) as Field[]),
      count,
      ...rates.map((rate) => rate.count),
    ];
  });
  const header = [...Object.keys(placeFields(view, places[0])), "count", ...columns.map(({ name }) => name)];
  return csvOf([header, ...rows]);
}
