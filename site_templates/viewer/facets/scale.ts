/** A facet of numbers or dates, as places along one axis. */

import { dates, type Facet, titles } from "../data/core";
import { memo } from "../memo";
import { number } from "../phrases";
import { dateIntervals, type Interval, isSkewed, numberIntervals } from "./bins";

const DAYS_A_YEAR = 365.25;
const DAY_MILLISECONDS = 86_400_000;

/** Both ends are included. */
export type Bounds = [low: number, high: number];

export interface Scale {
  facet: Facet;
  dated: boolean;
  skewed: boolean;
  /** Each document's place on the axis, or NaN. A date is YYYYMMDD, with zeros for its missing parts. */
  places: Float64Array;
  /** Each document's value for computing means. A date is a year with its fraction. */
  amounts: Float64Array;
  bins: Interval[];
  /** Each document's bin, or -1. */
  documentBin: Int32Array;
}

function datePlace(date: string, filler: "0" | "9"): number {
  return /^\d{4}(-\d\d){0,2}$/.test(date) ? Number(date.replaceAll("-", "").padEnd(8, filler)) : Number.NaN;
}

/** The place of a number or a date on its axis. */
export function placeOf(reading: number | string | null): number {
  return typeof reading === "string" ? datePlace(reading, "0") : (reading ?? Number.NaN);
}

function yearsOf(date: string): number {
  const year = date.slice(0, 4);
  return Number(year) + (Date.parse(date) - Date.parse(year)) / DAY_MILLISECONDS / DAYS_A_YEAR;
}

/** An end that is left out is open, and one that cannot be read is NaN. */
export function boundsOf(dated: boolean, [from, to]: Interval): Bounds {
  const place = (end: string, filler: "0" | "9") => (dated ? datePlace(end, filler) : Number(end));
  return [from ? place(from, "0") : -Infinity, to ? place(to, "9") : Infinity];
}

function byDocument<Value>(facet: Facet, values: (Value | null)[], none: Value): Value[] {
  const { starts, ids } = facet;
  return titles.map((_, doc) => (starts[doc + 1] > starts[doc] ? values[ids[starts[doc]]] : none) ?? none);
}

function binned(scale: Omit<Scale, "documentBin">): Scale {
  const bounds = scale.bins.map((bin) => boundsOf(scale.dated, bin));
  const binOf = (place: number) => bounds.findIndex(([low, high]) => low <= place && place <= high);
  return { ...scale, documentBin: Int32Array.from(scale.places, binOf) };
}

function dateScale(facet: Facet, each: string[]): Scale {
  const places = Float64Array.from(each, placeOf);
  const bins = dateIntervals(each.filter(Boolean).sort());
  return binned({
    facet,
    dated: true,
    skewed: false,
    places,
    amounts: Float64Array.from(each, yearsOf),
    bins,
  });
}

function numberScale(facet: Facet, each: number[]): Scale {
  const places = Float64Array.from(each);
  const sorted = [...places.filter(Number.isFinite).sort()];
  const bins = numberIntervals(sorted);
  return binned({ facet, dated: false, skewed: isSkewed(sorted), places, amounts: places, bins });
}

export function isOrdered({ kind, numbers, dates }: Facet): boolean {
  return kind === "date" || Boolean(numbers ?? dates);
}

/** Undefined where the values have no order. */
export const scaleOf = memo((facet: Facet): Scale | undefined => {
  if (facet.kind === "date") return dateScale(facet, dates);
  if (facet.dates) return dateScale(facet, byDocument(facet, facet.dates, ""));
  return facet.numbers && numberScale(facet, byDocument(facet, facet.numbers, Number.NaN));
}, Infinity);

export function binCounts({ bins, documentBin }: Scale, documents: number[]): number[] {
  const counts = bins.map(() => 0);
  for (const doc of documents) if (documentBin[doc] >= 0) counts[documentBin[doc]]++;
  return counts;
}

/** The mean of the documents that have a value, or NaN if none has. */
export function meanOf({ amounts }: Scale, documents: number[]): number {
  let [sum, count] = [0, 0];
  for (const doc of documents) {
    if (!Number.isFinite(amounts[doc])) continue;
    sum += amounts[doc];
    count++;
  }
  return sum / count;
}

/** Writes a mean as precisely as the scale's bins are written. */
export function amountText({ dated, bins }: Scale, amount: number): string {
  const { length } = bins[0][0];
  // No year has five digits, so a larger amount can have its thousands marked.
  if (!dated && Math.abs(amount) >= 10_000) return number(Math.round(amount));
  if (!dated) return Math.abs(amount) < 10 ? `${Number(amount.toPrecision(3))}` : amount.toFixed(1);
  if (length === "YYYY".length) return amount.toFixed(1);
  const time = Date.UTC(Math.floor(amount)) + Math.round((amount % 1) * DAYS_A_YEAR) * DAY_MILLISECONDS;
  return new Date(time).toISOString().slice(0, length);
}
