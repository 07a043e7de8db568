/** Where patterns, which are for plain text, are found in text as it is written. */

import { REST_OF_WORD } from "./patterns";
import { HUMP, plain } from "./plain";

export type Span = [start: number, end: number];

/** A letter with its marks, a number with its commas, or else one character. */
const UNIT = /\d(?:,(?=\d{3}))?|[\s\S][\p{M}\uff9e\uff9f]*/gu;

/** `breaks` are places in the text where a word is taken to begin. */
function matches(text: string, patterns: RegExp[], breaks: Set<number>): Span[] {
  let flat = "";
  const origins: number[] = [];
  for (const { 0: unit, index } of text.matchAll(UNIT)) {
    flat += (breaks.has(index) ? "_" : "") + (/^\d/.test(unit) ? unit[0] : plain(unit));
    while (origins.length < flat.length) origins.push(index);
  }
  origins.push(text.length);
  return patterns.flatMap((pattern) =>
    Array.from(flat.matchAll(new RegExp(pattern)), ({ 0: match, index }): Span => {
      REST_OF_WORD.lastIndex = index + match.length - 1;
      REST_OF_WORD.test(flat);
      return [origins[index], origins[Math.max(REST_OF_WORD.lastIndex, index + match.length)]];
    }),
  );
}

/** In order, and none overlapping. A mark runs to the end of its word. */
export function spansIn(text: string, patterns: RegExp[]): Span[] {
  const humps = new Set(Array.from(text.matchAll(HUMP), ({ index }) => index));
  const found = [
    ...matches(text, patterns, new Set()),
    ...(humps.size ? matches(text, patterns, humps) : []),
  ];
  const spans: Span[] = [];
  for (const [start, end] of found.sort(([a], [b]) => a - b)) {
    const last = spans.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else spans.push([start, end]);
  }
  return spans;
}
