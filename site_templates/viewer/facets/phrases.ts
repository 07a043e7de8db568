/** The words for facets, filters and orders, in the language of `<html lang>`. */

import type { Facet } from "../data/library";
import { t as common, number } from "../phrases";
import type { Interval } from "./bins";
import { type Filter, facetAt, intervalOf } from "./filters";
import { isOrdered } from "./scale";

const SHOWN_DIGITS = 6;

const en = {
  breakdown: "Breakdown",
  filters: "Filters",
  clear: "Clear all",
  removeFilter: (filter: string) => `Remove the filter ${filter}`,
  from: "From",
  to: "To",
  meanOf: (name: string) => `Mean ${name}`,
  mean: (amount: string) => `mean ${amount}`,
  withoutValue: (n: number) => `${number(n)} without a value`,
  other: "Other or none",
  trends: "Growing and fading",
  growing: "Growing",
  fading: "Fading",
  trendPeriods: (since: string) => `Share of the pages before ${since}, and from then on.`,
  noTrends: (since: string) => `No region's share of the pages has clearly changed since ${since}.`,
  sort: "Order",
  typical: "Most typical first",
  relevant: "Best match first",
  asMapped: "As on the map",
  title: "Title",
  descending: (name: string, dated: boolean) => `${name}, ${dated ? "newest" : "highest"} first`,
  ascending: (name: string, dated: boolean) => `${name}, ${dated ? "oldest" : "lowest"} first`,
  andOthers: (names: string) => `${names} et al.`,
  new: "New",
  newCount: (n: number) => `${number(n)} new`,
  newSince: "New since the previous edition",
};

const ja: typeof en = {
  breakdown: "内訳",
  filters: "絞り込み",
  clear: "すべて解除",
  removeFilter: (filter) => `絞り込み「${filter}」を解除`,
  from: "下限",
  to: "上限",
  meanOf: (name) => `${name}の平均`,
  mean: (amount) => `平均 ${amount}`,
  withoutValue: (n) => `値なし ${number(n)}件`,
  other: "その他・値なし",
  trends: "増えている領域・減っている領域",
  growing: "増加",
  fading: "減少",
  trendPeriods: (since) => `${since}より前と、それ以降のページに占める割合。`,
  noTrends: (since) => `${since}以降、割合がはっきり変わった領域はありません。`,
  sort: "並び順",
  typical: "代表的な順",
  relevant: "関連の高い順",
  asMapped: "地図の順",
  title: "タイトル順",
  descending: (name, dated) => `${name}の${dated ? "新しい" : "大きい"}順`,
  ascending: (name, dated) => `${name}の${dated ? "古い" : "小さい"}順`,
  andOthers: (names) => `${names} ほか`,
  new: "新着",
  newCount: (n) => `新着${number(n)}`,
  newSince: "前の版からの新着",
};

export const f = document.documentElement.lang === "ja" ? ja : en;

export function facetName({ kind, name }: Facet): string {
  return kind === "column" ? name : kind === "new" ? f.new : common[kind];
}

/** A computed value has more digits than anyone reads. */
export function endText(end: string): string {
  const isLong = /\.\d{7}/.test(end) && Number.isFinite(Number(end));
  return isLong ? `${Number(Number(end).toPrecision(SHOWN_DIGITS))}` : end;
}

export function intervalText(interval: Interval): string {
  const [from, to] = interval.map(endText);
  if (!from || !to) return from ? `≥ ${from}` : `≤ ${to}`;
  return from === to ? from : `${from} – ${to}`;
}

export function valueText(facet: Facet, value: string): string {
  if (facet.kind === "new") return f.newSince;
  return isOrdered(facet) ? intervalText(intervalOf(value)) : value;
}

export function filterText([key, value]: Filter): string {
  const facet = facetAt(key);
  if (!facet) return key === "new" ? f.new : key.replace(/^\./, "");
  return facet.kind === "new" ? f.new : `${facetName(facet)}: ${valueText(facet, value)}`;
}
