/** Round intervals that cover a column of numbers or dates. */

const MOST_BINS = 36;
const FEW_VALUES = 12;
const NUMBER_BINS = 16;
/** The number of digits that a float holds for certain. */
const DIGITS = 12;
const MOST_DECIMALS = 100;
/** This share of values at each end may go into the outermost bin, so that outliers squeeze no others. */
const STRAYS = 0.01;
/** Counts such as citations are skewed: their median lies within this share of their range. */
const SKEWED_MEDIAN = 0.1;
/** The timeline goes by months, or by days, only if this share of the dates is that precise. */
const PRECISE_ENOUGH = 0.9;
const [YEAR, MONTH, DAY] = ["YYYY", "YYYY-MM", "YYYY-MM-DD"].map((form) => form.length);

/** Both ends are included, and are written as in an address. */
export type Interval = [from: string, to: string];

export function quantile<Value>(sorted: Value[], share: number): Value {
  return sorted[Math.round(share * (sorted.length - 1))];
}

function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((each) => each * power).find((step) => step >= least) as number;
}

export function isSkewed(sorted: number[]): boolean {
  const [least, median, most] = [0, 0.5, 1].map((share) => quantile(sorted, share));
  return least >= 0 && median - least < SKEWED_MEDIAN * (most - least) && most > NUMBER_BINS * (least || 1);
}

function evenStarts(sorted: number[], unit: number, bins: number): number[] {
  const stepFor = (strays: number) =>
    roundStep(Math.max((quantile(sorted, 1 - strays) - quantile(sorted, strays)) / bins, unit));
  const step = stepFor(STRAYS);
  const strays = step < stepFor(0) ? STRAYS : 0;
  const [first, last] = [strays, 1 - strays].map((share) =>
    Math.floor(quantile(sorted, share) / step + 1e-9),
  );
  return Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step);
}

/** The bins start at 1, 2, 5, 10, 20 and so on. */
function growingStarts(sorted: number[], unit: number): number[] {
  const starts = [0];
  const first = Math.max(quantile(sorted, STRAYS), unit);
  for (let next = roundStep(first); next <= quantile(sorted, 1); next = roundStep(1.5 * next))
    starts.push(next);
  return starts;
}

/** Each bin ends one `unit` before the next starts. The outermost bins reach the extreme values. */
function between(starts: number[], sorted: number[], unit: number): [number, number][] {
  const inner = starts.slice(1).filter((start) => start > sorted[0]);
  return [sorted[0], ...inner].map((start, i) => [
    start,
    i < inner.length ? inner[i] - unit : quantile(sorted, 1),
  ]);
}

export function numberIntervals(sorted: number[]): Interval[] {
  const distinct = [...new Set(sorted)];
  if (distinct.length <= FEW_VALUES) return distinct.map((value) => [`${value}`, `${value}`]);
  const magnitude = Math.ceil(Math.log10(Math.max(-sorted[0], quantile(sorted, 1))));
  const finest = Math.min(DIGITS - magnitude, MOST_DECIMALS);
  let decimals = 0;
  while (decimals < finest && distinct.some((each) => Number(each.toFixed(decimals)) !== each)) decimals++;
  const unit = 10 ** -decimals;
  const starts = isSkewed(sorted) ? growingStarts(sorted, unit) : evenStarts(sorted, unit, NUMBER_BINS);
  const written = (value: number) => `${distinct.includes(value) ? value : Number(value.toFixed(decimals))}`;
  return between(starts, sorted, unit).map(([from, to]) => [written(from), written(to)]);
}

/** The days or months from the first date to the last, or undefined if there are too many. */
function periods(sorted: string[], length: number): Interval[] | undefined {
  const precise = sorted.filter((date) => date.length >= length);
  if (precise.length < PRECISE_ENOUGH * sorted.length) return undefined;
  const [all, day] = [[] as Interval[], new Date(precise[0].slice(0, length))];
  while (all.length <= MOST_BINS) {
    const period = day.toISOString().slice(0, length);
    all.push([period, period]);
    if (quantile(precise, 1).startsWith(period)) return all;
    if (length === DAY) day.setUTCDate(day.getUTCDate() + 1);
    else day.setUTCMonth(day.getUTCMonth() + 1);
  }
  return undefined;
}

export function dateIntervals(sorted: string[]): Interval[] {
  const short = periods(sorted, DAY) ?? periods(sorted, MONTH);
  if (short) return short;
  const years = sorted.map((date) => Number(date.slice(0, YEAR)));
  const written = (year: number) => `${year}`.padStart(YEAR, "0");
  return between(evenStarts(years, 1, MOST_BINS), years, 1).map(([from, to]) => [written(from), written(to)]);
}
