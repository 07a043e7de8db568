/** The regions by the values of a facet. */

import type { Facet } from "../data/core";
import { type Grouping, groupingBy, valueCounts } from "../model/grouping";
import { documentsByPlace, type Place, type View } from "../model/view";
import { t } from "../phrases";
import { facetKey, valuesCovering } from "./filters";
import { highest, type Rate, rateOf } from "./rates";
import { scaleOf } from "./scale";
import { valueText } from "./wording";

const MOST_COLUMNS = 12;

export interface Column {
  name: string;
  /** The filter that leaves its documents. There is none for the column of all other documents. */
  values?: string[];
  documents: number[];
}

export interface Crosstab {
  total: number;
  columns: Column[];
  /** The place's count, and its share of each column against its share of all the documents. */
  row(place: Place): { count: number; rates: Rate[] };
}

/** Numbers and dates go by the intervals that colour the map, and other facets by their commonest values. */
function columnsOf(facet: Facet, documents: number[]): Column[] {
  const scale = scaleOf(facet);
  if (scale) {
    const { names, groups, documentGroup } = groupingBy(facetKey(facet)) as Grouping;
    return names.map((name, group) => ({
      name,
      values: valuesCovering(
        scale,
        groups.map((each) => each === group),
      ),
      documents: documents.filter((doc) => documentGroup[doc] === group),
    }));
  }
  const ids = highest(valueCounts(facet, documents), MOST_COLUMNS);
  const holders = new Map(ids.map((id): [number, number[]] => [id, []]));
  for (const doc of documents) {
    for (let i = facet.starts[doc]; i < facet.starts[doc + 1]; i++) holders.get(facet.ids[i])?.push(doc);
  }
  return [...holders].map(([id, own]) => ({
    name: valueText(facet, facet.values[id]),
    values: [facet.values[id]],
    documents: own,
  }));
}

export function crosstabOf(view: View, facet: Facet, documents: number[]): Crosstab {
  const named = columnsOf(facet, documents);
  const listed = new Set(named.flatMap((column) => column.documents));
  const rest = { name: t("other_or_none"), documents: documents.filter((doc) => !listed.has(doc)) };
  const columns = [...named, rest].filter((column) => column.documents.length);
  const [inAll, ...inColumn] = [{ documents }, ...columns].map((each) =>
    documentsByPlace(view, each.documents),
  );
  return {
    total: documents.length,
    columns,
    row(place) {
      const count = inAll(place).length;
      const rates = columns.map((column, i) =>
        rateOf(inColumn[i](place).length, column.documents.length, count, documents.length),
      );
      return { count, rates };
    },
  };
}
